import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The victims are forked.")
def test_a_kill_at_any_moment_loses_nothing_confirmed_and_leaves_nothing_half_done():
    command = [sys.executable, "-m", "tests.benchmarks.kills", "--kills", "21"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("3 kills") == 7
