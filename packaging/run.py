"""Set up an environment of pinned versions on first use, then start the product or its tests.

python3 packaging/run.py [ARGUMENT...]         the window, or any `workbench` command
python3 packaging/run.py test [ARGUMENT...]    the tests; the arguments go to pytest
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt's wheels expect of a Linux system, and the Debian package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Memory Workbench needs Python 3.11 or newer.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and (testing or len(arguments) < 2):
        install_system_packages([p for library, p in LIBRARIES.items() if not loads(library)])
    install("requirements-dev.txt" if testing else "requirements.txt")
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    # -P keeps the current folder, with whatever files it has, out of the import path.
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.call([PYTHON, "-P", "-m", "workbench", *arguments], env=environment)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(packages: list[str]) -> None:
    if not packages:
        return
    if not shutil.which("apt-get"):
        say(
            f"Qt may need your system's counterparts of these Debian packages: {' '.join(packages)}"
        )
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    steps = (["update", "-qq"], ["install", "-qq", "-y", "--no-install-recommends", *packages])
    allowed = not sudo or shutil.which("sudo")
    if not allowed or any(
        subprocess.call([*sudo, "apt-get", *s], stdout=sys.stderr) for s in steps
    ):
        sys.exit(f"Run this, then try again:\n\n    sudo apt-get install {' '.join(packages)}\n")


def install(requirements: str) -> None:
    pins = b"".join(file.read_bytes() for file in sorted((ROOT / "packaging").glob("require*.txt")))
    stamp = ENVIRONMENT / f"{requirements}.{hashlib.sha256(pins).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    say("Setting up, once. This takes a minute or two.")
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        try:
            import ensurepip  # noqa: F401
        except ImportError:  # Debian ships this part of Python separately.
            install_system_packages([f"python3.{sys.version_info.minor}-venv"])
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
    command = [PYTHON, "-m", "pip", "install", "-q", "-r", ROOT / "packaging" / requirements]
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit("The libraries could not be installed; pip's reason is above.")
    stamp.touch()


def say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
