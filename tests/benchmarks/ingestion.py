"""What reading a text costs: python -m tests.benchmarks.ingestion DATA --model NAME"""

import argparse
import tempfile
import time
from pathlib import Path

import workbench
from tests.benchmarks.tokens import prompt_tokens
from workbench.memory.records import Chunk, Concept, Relation
from workbench.task import Task


def measure(label, memory, path):
    queue = memory.store.queue
    calls, waiting, started = len(queue.calls()), queue.count(), time.monotonic()
    shown = []

    def watch(event):
        if not shown and queue.count() > waiting:
            shown.append(time.monotonic() - started)

    report = memory.ingest(path, task=Task(watch))
    seconds, made = time.monotonic() - started, queue.calls()[calls:]
    first = f", the first after {shown[0] / seconds:.0%} of the run" if shown else ""
    print(
        f"{label}: {len(made)} calls, {prompt_tokens(made):,} prompt tokens, {seconds:.0f} s, "
        f"{len(report.proposals)} cards{first}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--keep", type=Path, help="Save the memory of the primer here.")
    options = parser.parse_args()
    primer = options.data / "documents" / "es_primer.txt"
    text = primer.read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "another name.txt")
        with workbench.open(Path(folder, "cost.memory"), model=options.model) as memory:
            measure("The primer", memory, primer)
            if options.keep:
                memory.save_copy(options.keep)
            memory.apply_all()
            records = memory.store.records
            kept = sum(len(chunk.text.split()) for chunk in records.where(Chunk))
            counts = (f"{records.count(k)} {k.TABLE}" for k in (Concept, Chunk, Relation))
            print(f"  {', '.join(counts)}; {kept} of {len(text.split())} words kept")
            copy.write_text(text, "utf-8")
            measure("The same text under another name", memory, copy)
            paragraphs = text.split("\n\n")
            paragraphs[4] += " Recombination is also known as crossover in genetic algorithms."
            copy.write_text("\n\n".join(paragraphs), "utf-8")
            measure("One paragraph changed", memory, copy)


if __name__ == "__main__":
    main()
