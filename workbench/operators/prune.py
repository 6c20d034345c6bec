"""Removal of chunks that are redundant, obsolete or without support. It needs no writer."""

import datetime
from collections.abc import Iterator
from functools import partial
from itertools import islice

from workbench.memory.edits import expect
from workbench.memory.proposals import Check, Proposal
from workbench.memory.records import Chunk, Concept
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.compare import NEIGHBOURS, Bearing
from workbench.operators.judging.redundancy import NEAR, Near, redundancies, worth
from workbench.operators.judging.sweep import findings
from workbench.operators.operator import Opportunity, Scope
from workbench.text import shorten

_RANKED = 100


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for pair in _alike(context, scope):
        facts = (f"{c.id} {c.text} {c.locked} {c.standing == 'disputed'}" for c in pair[:2])
        yield Opportunity(
            signals.mark("prune", *facts), pair.cosine, partial(_duplicate, context, pair), 0
        )
    for chunk in scope.chunks(context.store):
        if chunk.is_claim and not chunk.locked and (reason := _fault(chunk, scope)):
            mark = signals.mark("prune", chunk.id, chunk.text, reason)
            yield Opportunity(mark, 0.2, partial(_faulty, context, chunk, reason), 0)


def _alike(context: Context, scope: Scope) -> Iterator[Near]:
    """The best covers first, so that all copies of a statement pass to the same one."""
    found = findings(context, scope)
    pairs = (Near(*f[:3]) for f in found if f.comparison.bearing != "conflict" and f.cosine >= NEAR)
    while batch := list(islice(pairs, _RANKED)):
        rank = {chunk: worth(context.store, chunk) for pair in batch for chunk in pair[:2]}
        yield from sorted(
            batch, key=lambda pair: max(map(rank.__getitem__, pair[:2])), reverse=True
        )


def _duplicate(context: Context, pair: Near) -> Iterator[Proposal]:
    store = context.store
    for redundancy in redundancies(context, [pair]):
        spare, cover, mutual = redundancy
        gone = signals.mark("spare", spare.id, spare.text)
        home, other = (store.records.get(Concept, chunk.concept_id) for chunk in (spare, cover))
        where = "" if home == other else f" in {other.name}"
        reason = f"Another chunk{where} says {'the same' if mutual else 'this and more'}."
        edits = builders.prune([spare], cover)
        bearing: Bearing = "same" if mutual else "covered"
        yield writing.proposal(
            "prune",
            reason,
            home,
            edits,
            [redundancy.check, *checks.on_pair(context, cover.text, spare.text, bearing)],
            0.6,
            marks=((gone, spare.id),),
            pair=(store.tree.statement(spare), store.tree.statement(cover)),
        )


def _fault(chunk: Chunk, scope: Scope) -> str:
    if chunk.standing == "unsupported":
        return f"It has no support. {chunk.flag}".strip()
    # Someone dated it in order to keep it, so Tidy does not suggest the opposite.
    today = datetime.date.today().isoformat()[: len(chunk.valid_until)]
    if chunk.valid_until < today and not isinstance(scope, signals.Changes):
        return f"It held only until {chunk.valid_until}."
    return ""


def _faulty(context: Context, chunk: Chunk, reason: str) -> Iterator[Proposal]:
    store = context.store
    hits = context.index.nearest(context.index.embed([chunk.text], context.task)[0], NEIGHBOURS + 1)
    near = store.records.many(Chunk, (id for id, cosine in hits if cosine >= NEAR))
    left = [other.text for other in near if other.id != chunk.id and signals.is_sound(other)]
    remains = (
        f"The nearest that stays is “{shorten(left[0], 200)}”" if left else "Nothing covers it"
    )
    edits = [expect(chunk, "standing", "valid_until"), *builders.prune([chunk])]
    home = store.records.get(Concept, chunk.concept_id)
    yield writing.proposal("prune", reason, home, edits, [Check(remains, None, chunk.id)], 0.2)
