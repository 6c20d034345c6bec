"""Processor time and peak memory of import and export: python -m tests.benchmarks.exchange"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHUNKS, CONCEPTS = 100_000, 10_000


def measure(folder: str, title: str, *arguments: str) -> None:
    command = [
        sys.executable,
        "-m",
        "workbench",
        *(a.replace("@", f"{folder}/") for a in arguments),
    ]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    print(
        f"{title}: {usage.ru_utime + usage.ru_stime:.0f} s, {usage.ru_maxrss // 1024} MB",
        flush=True,
    )


def main() -> None:
    text = "Statement {} says that a large mutation strength improves exploration."
    rows = ({"concept": f"Concept {n % CONCEPTS}", "text": text.format(n)} for n in range(CHUNKS))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        measure(folder, "Import JSON Lines", "import", "@memory", "@rows.jsonl", "--no-index")
        measure(folder, "Export a folder", "export", "@memory", "@vault")
        measure(folder, "Export JSON Lines", "export", "@memory", "@all.jsonl")
        measure(folder, "Compare the folder with its memory", "import", "@memory", "@vault")


if __name__ == "__main__":
    main()
