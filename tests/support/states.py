"""Ways to fill a memory and to compare its states."""

from workbench.memory import curation
from workbench.memory.edits import Create
from workbench.memory.history import now
from workbench.memory.proposals import Option, Proposal
from workbench.memory.records import RECORD_TYPES, Chunk, Source, Span, Version


def curated(memory):
    """Every record that the history governs, by id."""
    kinds = set(RECORD_TYPES.values()) - {Source, Version}
    return {record.id: record for kind in kinds for record in memory.store.records.where(kind)}


def texts(memory):
    return sorted(chunk.text for chunk in memory.store.records.where(Chunk))


def store_source(memory, title, *sentences):
    """Returns the source, and the span of each sentence."""
    source, text = Source(title=title), " ".join(sentences)
    version = Version(source_id=source.id, stored_at=now(), words=len(text.split()))
    memory.store.sources.add(source, version, text, [])
    return source, [Span(version.id, text.index(s), text.index(s) + len(s)) for s in sentences]


def sourced_chunk(memory, concept, *spans):
    """The edits that add the text at the first span as a chunk."""
    home = curation.concept_named(memory.store, concept)
    chunk = Chunk(concept_id=home.id, text=memory.store.sources.quote(spans[0]), origin="source")
    return [Create(home), *curation.new_chunk(chunk, spans)]


def propose(memory, edits, operator="add", **fields):
    options = (Option("Do it", tuple(edits)),)
    return memory.store.propose(Proposal(operator=operator, reason="", options=options, **fields))
