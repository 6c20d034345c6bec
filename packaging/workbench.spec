# One folder with two programs: `workbench` for the terminal, and one that opens no console.
# Build on the system that it is for: pyinstaller packaging/workbench.spec
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from workbench import __version__
from workbench.paths import APP_ID

analysis = Analysis(
    [str(ROOT / "workbench" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "workbench/resources"),
        *collect_data_files("py3langid"),
        *copy_metadata("ollama"),
        *copy_metadata("Markdown"),
    ],
    # Operators, commands and the window's features are imported by name.
    hiddenimports=[*collect_submodules("workbench"), *collect_submodules("markdown.extensions")],
    excludes=["tkinter", "pytest", "hypothesis", "mypy"],
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, name=name, console=console, exclude_binaries=True)
    for name, console in (("workbench", True), ("workbench-gui", False))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="memory-workbench")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Memory Workbench.app",
        bundle_identifier=APP_ID,
        version=__version__,
        info_plist={"CFBundleExecutable": "workbench-gui", "LSBackgroundOnly": False},
    )
