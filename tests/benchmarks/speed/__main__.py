"""Times every interface beside mem0: python -m tests.benchmarks.speed DATA FOLDER

FOLDER keeps the memories and mem0's environment, which take long to build, for later runs.
It needs a display, such as xvfb-run's, and Linux or macOS.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import retrieval
from tests.benchmarks.speed import interfaces, memories
from tests.benchmarks.speed.clock import process, spread, weighed
from tests.benchmarks.speed.rival import Mem0

PARTS = ("search", "mem0", "commands", "mcp", "window", "loading", "tidy")


def peer(mem0, size, path, queries):
    mem0.fill(size, path)
    waited, lines, megabytes = weighed(mem0.command(size, "search", queries[:21]))
    search = spread([float(line) for line in lines[1:]])[0]
    return {"search": search, "start to first result": waited, "searching, MB": megabytes}


def peer_loading(mem0, data):
    shutil.rmtree(mem0.folder / "mem0-new", ignore_errors=True)
    lines = process(mem0.command("new", "add", memories.sentences(data, 1000)))[1]
    return {"add 1,000": statistics.fsum(map(float, lines))}


def measurements(options, size, scratch):
    """Yields each interface's name with its results."""
    data, parts = options.data, options.parts
    queries = [query["query"] for query in retrieval.queries(data)[::3]]
    original = memories.built(data, size, options.folder)
    path = shutil.copy(original, scratch / "copy.memory")
    if "search" in parts:
        yield "Python", interfaces.python(path, queries)
    if "mem0" in parts:
        yield "mem0", peer(Mem0(options.folder), size, original, queries)
    if "commands" in parts:
        yield "Command line", interfaces.command_line(path, queries, scratch)
    if "mcp" in parts:
        yield "MCP", interfaces.agent(path, queries)
    if "tidy" in parts:
        yield "Python", interfaces.tidying(path)
    if "window" in parts:
        yield "Window", interfaces.window(path, data / "documents" / "es_primer.txt", scratch)
    if "loading" in parts:
        yield "Python", interfaces.loading(data, size, scratch)
        yield "Command line", interfaces.reading(data, size, scratch)
        if size == 1000 and "mem0" in parts:
            yield "mem0", peer_loading(Mem0(options.folder), data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("WORKBENCH_MODEL", None)
    table = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            os.environ["WORKBENCH_CONFIG"] = scratch
            for interface, results in measurements(options, size, Path(scratch)):
                for name, value in results.items():
                    cell = f"{value:,.0f}" if "MB" in name else f"{value * 1000:,.1f} ms"
                    print(size, interface, name, cell, file=sys.stderr)
                    table.setdefault(f"{interface} | {name}", {})[size] = cell
    print("| Interface | Measure |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    for name, cells in table.items():
        print(f"| {name} |", " | ".join(cells.get(size, "") for size in options.sizes), "|")


if __name__ == "__main__":
    main()
