"""The benchmarks need data and minutes, so here they only have to start."""

import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "benchmarks"
SCRIPTS = [file.stem for file in FOLDER.glob("*.py") if "argparse" in file.read_text("utf-8")]


@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
@pytest.mark.parametrize("name", [*sorted(SCRIPTS), "speed"])
def test_a_benchmark_explains_itself(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module(f"tests.benchmarks.{name}", run_name="__main__")
    assert capsys.readouterr().out.startswith("usage:")
