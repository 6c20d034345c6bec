"""Memories of real sentences, in awkward shapes."""

from itertools import cycle, islice

import workbench
from tests.benchmarks.retrieval import abstracts, write_rows
from workbench.memory.edits import Create, update
from workbench.memory.proposals import Option, Proposal
from workbench.memory.records import Chunk, Concept

BIG_CONCEPT = "One big concept"


def sentences(data, count, skip=0):
    """Beyond the 45,000 that there are, they repeat."""
    texts = (text for abstract in abstracts(data) for text in abstract["abstract"] if text.strip())
    return list(islice(cycle(dict.fromkeys(texts)), skip, skip + count))


def rows(data, size):
    """A twentieth of the chunks are in one concept, and there is a concept for every ten."""
    titles = [abstract["title"] for abstract in abstracts(data)]
    for at, text in enumerate(sentences(data, size)):
        number = int((at - size // 20) / 9.5)
        yield (
            (BIG_CONCEPT if at < size // 20 else f"{titles[number % len(titles)]} ({number})"),
            text,
        )


def built(data, size, folder):
    """With a history entry for every two chunks and a pending proposal for every twenty."""
    path = folder / f"{size}.memory"
    with workbench.open(path) as memory:
        store = memory.store
        if not memory.history(1):
            memory.import_(write_rows(folder / f"{size}.jsonl", rows(data, size)), index=False)
            concepts = store.records.where(Concept)
            with store.file.writing():
                for chunk in store.records.where(Chunk)[::2]:
                    memory.edit("Retype a chunk", [update(chunk, kind="observation")])
                for text, concept in zip(
                    sentences(data, size // 20, 20_000), concepts, strict=False
                ):
                    chunk = Chunk(concept_id=concept.id, text=f"Reportedly: {text}")
                    options = (Option("Add", (Create(concept), Create(chunk))),)
                    fields = {"reason": "1 new chunk.", "concept": concept.name}
                    store.propose(Proposal(operator="add", options=options, **fields))
        memory.index()
    return path
