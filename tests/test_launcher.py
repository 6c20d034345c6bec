import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"])
def test_the_pins_satisfy_the_project(file):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"] * ("dev" in file)
    pins = list(map(Requirement, (ROOT / "packaging" / file).read_text("utf-8").splitlines()))
    for need in map(Requirement, wanted):
        versions = [
            s.version for p in pins if p.name == canonicalize_name(need.name) for s in p.specifier
        ]
        assert versions, f"{need} is not pinned: run packaging/pin.sh"
        assert all(version in need.specifier for version in versions)


def test_without_the_right_to_install_the_exact_line_is_printed(monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr("shutil.which", lambda program: program == "apt-get")
    launcher = runpy.run_path(ROOT / "packaging" / "run.py")
    with pytest.raises(SystemExit, match="sudo apt-get install libegl1 libgl1"):
        launcher["install_system_packages"](["libegl1", "libgl1"])
