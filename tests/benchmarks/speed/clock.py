"""Ways to time things, in seconds."""

import statistics
import subprocess
import sys
import time
from subprocess import DEVNULL, PIPE

# A child's peak starts from its parent's size, so a small process stands between.
WEIGH = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss)
sys.exit(bool(status))"""


def seconds(step):
    started = time.perf_counter()
    step()
    return time.perf_counter() - started


def median(steps):
    return statistics.median(map(seconds, steps))


def spread(times):
    """The median and the 95th percentile."""
    return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]


def process(command):
    """The time until its first line, and its lines."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=PIPE, stderr=DEVNULL, text=True) as child:
        lines = [child.stdout.readline()]
        waited = time.perf_counter() - started
        lines += child.stdout
    assert child.returncode == 0, command
    return waited, lines


def weighed(command):
    """The same, and its peak resident megabytes."""
    waited, (*lines, peak) = process([sys.executable, "-S", "-c", WEIGH, *command])
    return waited, lines, int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def start_up(command, runs=5):
    return statistics.median(process(command)[0] for _ in range(runs))
