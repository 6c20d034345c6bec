"""Small memories in a short notation: {"Parent > Concept": ["A fact.", "gap: A question?"]}.

A chunk may start with its kind, or with "derived", which makes those before it its premises.
"""

from typing import get_args

from workbench.memory.curation import new_chunk
from workbench.memory.edits import Create
from workbench.memory.history import Decision
from workbench.memory.records import RECORD_TYPES, Chunk, Concept, Kind


def fill(memory, outline):
    """Returns the chunks, in the order given."""
    edits, concepts, chunks = [], {}, []
    for path, lines in outline.items():
        *parent, name = path.split(" > ")
        concepts[name] = Concept(name=name, parent_id=concepts[parent[-1]].id if parent else None)
        edits.append(Create(concepts[name]))
        for line in lines:
            prefix, _, rest = line.partition(": ")
            chunk, premises = Chunk(concept_id=concepts[name].id, text=line), []
            if prefix in get_args(Kind):
                chunk = chunk.but(text=rest, kind=prefix)
            elif prefix == "derived":
                chunk, premises = chunk.but(text=rest, origin="derived"), [c.id for c in chunks]
            edits += new_chunk(chunk, premises=premises)
            chunks.append(chunk)
    memory.edit("Fill", edits)
    return memory.store.records.many(Chunk, (chunk.id for chunk in chunks))


def discard_queue(memory):
    """Empty the queue without rejecting anything, which would keep it from being proposed."""
    queue = memory.store.queue
    queue.record([Decision(id, "pending", "superseded") for id in queue.ids()])


def records(memory):
    """Everything that the memory holds, to compare before and after."""
    return {record for kind in RECORD_TYPES.values() for record in memory.store.records.where(kind)}
