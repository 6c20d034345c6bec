"""The edits behind common curation steps, for people and for operators alike."""

from collections.abc import Iterable, Sequence

from workbench.memory.edits import Create, Edit, delete, update
from workbench.memory.records import (
    ORDERED_WITHIN,
    Chunk,
    Citation,
    Concept,
    Evidence,
    Premise,
    Record,
    Relation,
    Source,
    Span,
)
from workbench.memory.store import Store
from workbench.text import canonical


def concept_named(store: Store, name: str) -> Concept:
    """The concept with exactly this name or alias, or else a new one that is not yet stored."""
    name = canonical(name)
    exact = (c for c in store.tree.called(name) if name in (c.name, *c.aliases))
    return next(exact, None) or Concept(name=name)


def new_chunk(chunk: Chunk, spans: Iterable[Span] = (), premises: Iterable[str] = ()) -> list[Edit]:
    return [Create(chunk), *support(chunk.id, spans, premises)]


def support(chunk_id: str, spans: Iterable[Span] = (), premises: Iterable[str] = ()) -> list[Edit]:
    evidence = [Evidence.of(chunk_id, span) for span in spans]
    links = [Premise(chunk_id=chunk_id, premise_id=id) for id in premises]
    return [Create(link) for link in (*evidence, *links)]


def new_relation(relation: Relation, chunk_ids: Iterable[str] = ()) -> list[Edit]:
    citations = (Citation(relation_id=relation.id, chunk_id=id) for id in chunk_ids)
    return [Create(record) for record in (relation, *citations)]


def remove_source(store: Store, source: Source) -> list[Edit]:
    return [update(source, removed=True), *map(delete, store.sources.evidence(source.id))]


def move(
    store: Store, records: Sequence[Record], into: str | None, before: str | None = None
) -> list[Edit]:
    """Put chunks, concepts or blocks (all of one kind) into a list: before a sibling, or last."""
    kind = type(records[0])
    within = ORDERED_WITHIN[kind]
    moving = {record.id for record in records}
    everyone = store.records.where(kind, **{within: into}) if before else []
    siblings = [record for record in everyone if record.id not in moving]
    ids = [record.id for record in everyone]
    at = (
        sum(id not in moving for id in ids[: ids.index(before)]) if before in ids else len(siblings)
    )
    if at == len(siblings):
        return [update(record, **{within: into, "position": None}) for record in records]
    positions = [float(getattr(sibling, "position", 0)) for sibling in siblings]
    high = positions[at]
    low = positions[at - 1] if at else high - 1
    step = (high - low) / (len(records) + 1)
    if step < 1e-6:  # The gap is used up, so number the whole list afresh.
        records, low, step = [*siblings[:at], *records, *siblings[at:]], 0, 1
    return [
        update(record, **{within: into, "position": low + step * number})
        for number, record in enumerate(records, 1)
    ]
