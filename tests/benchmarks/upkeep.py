"""Times the check, backups, the timeline and a purge on made-up memories of several sizes.

python -m tests.benchmarks.upkeep [CHUNKS...]

A memory has a tenth as many concepts as chunks, half as many changes, and a vector for each chunk.
"""

import os
import random
import tempfile
import time
from pathlib import Path

import click

import workbench
from tests.support.states import sourced_chunk, store_source
from workbench.api.upkeep import backups_of
from workbench.memory.edits import Create
from workbench.memory.records import Chunk, Concept, Relation
from workbench.text import text_key


def build(path, size):
    dice = random.Random(0)
    words = ["".join(dice.choices("aeioubdklmnprst", k=dice.randint(3, 9))) for _ in range(9000)]
    texts = [" ".join(dice.choices(words, k=16)) + "." for _ in range(size)]
    concepts = [Concept(name=f"Concept {number}") for number in range(size // 10)]
    chunks = [Chunk(concept_id=dice.choice(concepts).id, text=text) for text in texts[100:]]
    ends = (dice.sample(concepts, 2) for _ in concepts * 2)
    relations = [Relation(subject_id=a.id, object_id=b.id) for a, b in ends]
    memory = workbench.open(path)
    with memory.store.file.writing():
        memory.edit("Import", map(Create, (*concepts, *relations, *chunks[size // 2 :])))
        for span in store_source(memory, "Paper", *texts[:100])[1]:
            memory.edit("Quote", sourced_chunk(memory, "Concept 0", span))
        for chunk in chunks[: size // 2]:
            memory.edit("Add a chunk", [Create(chunk)])
        memory.store.vectors.put("made up", {text_key(t): dice.randbytes(768) for t in texts})
    memory.store.close()


def timed(name, work):
    wall, processor = time.perf_counter(), time.process_time()
    work()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    click.echo(f"  {name:<32}{wall * 1000:>9.1f} ms{processor * 1000:>9.1f} ms of CPU")


def measure(path):
    memory = workbench.open(path)
    memory.add("Concept 0", "One more.")
    timed("close, with a backup due", memory.close)
    while not backups_of(path).all():
        time.sleep(0.1)
    with workbench.open(path) as memory:
        last = memory.store.history.cursor()
        memory.neighbourhood()  # Imports networkx.
        timed("check", memory.check)
        timed("backup, waited for", memory.back_up)
        timed("diff of one change", lambda: memory.diff(last - 1, last, 1000))
        timed("diff of everything, as shown", lambda: memory.diff(0, last, 1000))
        timed("revert", lambda: memory.revert(last // 2))
        timed("overview", memory.overview)
        timed("graph", lambda: memory.neighbourhood("Concept 0", 2))
        timed("purge", lambda: memory.purge_source("Paper"))


@click.command()
@click.argument("sizes", nargs=-1, type=click.IntRange(1000))
def main(sizes):
    for size in sizes or (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WORKBENCH_CONFIG"] = folder
            build(path := Path(folder, "large.memory"), size)
            click.echo(f"{size:,} chunks, {path.stat().st_size / 1e6:.0f} MB")
            measure(path)


if __name__ == "__main__":
    main()
