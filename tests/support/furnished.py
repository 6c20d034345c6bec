"""Small memories and proposals for the window's tests, made without any model."""

from workbench.memory import curation
from workbench.memory.edits import Create
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept, Source, Span, Version
from workbench.memory.sources import Passage
from workbench.operators.repair_conflict import claim_for, conflict_between, repair
from workbench.task import UNWATCHED

HOSTILE = '<img src="/etc/hostname"> 2*a*b &amp; <b>x</b>'


def concept(memory, name, parent=None):
    made = Concept(name=name, parent_id=parent and parent.id)
    memory.edit("Add", [Create(made)])
    return made


def source(memory, text, title="Notes", passage=None, pages=(), **fields):
    """Returns the source, and a function that gives the span of some words in it."""
    made = Source(title=title, **fields)
    version = Version(source_id=made.id, stored_at="2024", words=9, page_starts=pages)
    memory.store.sources.add(made, version, text, [passage or Passage(0, len(text), 1, "", "read")])
    return made, lambda words: Span(version.id, text.index(words), text.index(words) + len(words))


def chunk(memory, home, text, spans=(), premises=(), **fields):
    origin = "derived" if premises else "source" if spans else "hand"
    made = Chunk(concept_id=home.id, text=text, origin=origin, **fields)
    memory.edit("Add", curation.new_chunk(made, spans, [premise.id for premise in premises]))
    return made


def propose(memory, edits, operator="add", passed=True, about="", **fields):
    option = Option("", tuple(edits), (Check("Supported by its span", passed, about),))
    proposal = Proposal(operator=operator, reason="Because.", options=(option,), **fields)
    return memory.store.propose(proposal)


def propose_chunks(memory, name, *texts, spans=(), passed=True, **fields):
    home = curation.concept_named(memory.store, name)
    chunks = [Chunk(concept_id=home.id, text=text) for text in texts]
    edits = [Create(home), *(edit for new in chunks for edit in curation.new_chunk(new, spans))]
    return propose(memory, edits, passed=passed, about=chunks[0].id, concept=name, **fields)


def propose_repair(memory, stored, statement):
    old = claim_for(memory.store, stored.id, memory.store.tree.statement(stored))
    new = claim_for(memory.store, None, statement)
    context = memory._context(UNWATCHED)
    return context.queue(repair(context, conflict_between(old, new), old, new, write=False))


def texts(memory, name=None):
    where = {"concept_id": memory.store.tree.concept(name).id} if name else {}
    return [stored.text for stored in memory.store.records.where(Chunk, **where)]
