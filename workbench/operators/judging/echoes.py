"""What a chunk repeats or contradicts, for pointing it out as soon as it is written."""

from typing import NamedTuple

from workbench.memory.records import Chunk
from workbench.operators.context import Context
from workbench.operators.judging.compare import NEIGHBOURS, Bearing, Candidate, compare


class Echo(NamedTuple):
    chunk: Chunk  # The other one.
    bearing: Bearing


def echoes(context: Context, chunk_id: str) -> list[Echo]:
    """Conflicts first."""
    store = context.store
    chunks = [chunk for chunk in store.records.many(Chunk, [chunk_id]) if chunk.is_claim]
    if not chunks:
        return []
    text = chunks[0].text
    found = {other.id: Echo(other, "same") for other in store.tree.saying(text)}
    if index := context.optional_index:
        cosines = dict(index.nearest(index.embed([text], context.task)[0], NEIGHBOURS + len(found)))
        others = [c for c in store.records.many(Chunk, cosines) if c.is_claim and c.id not in found]
        comparisons = compare(context, [Candidate(c.text, text, cosines[c.id]) for c in others])
        found |= {c.id: Echo(c, said.bearing) for c, said in zip(others, comparisons, strict=True)}
    relevant = (e for id, e in found.items() if id != chunk_id and e.bearing != "different")
    return sorted(relevant, key=lambda echo: echo.bearing != "conflict")
