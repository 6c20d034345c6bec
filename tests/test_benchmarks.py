"""The benchmarks need data and minutes, so here they only have to load."""

from importlib import import_module
from pathlib import Path

import pytest

SCRIPTS = sorted(file.stem for file in (Path(__file__).parent / "benchmarks").glob("*.py"))


@pytest.mark.parametrize(
    "name", [*(name for name in SCRIPTS if name != "tokens"), "speed.__main__"]
)
def test_a_benchmark_loads(name):
    assert callable(import_module(f"tests.benchmarks.{name}").main)
