"""One chunk in place of several that overlap."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from workbench.errors import InvalidInput
from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.compare import Candidate, compare
from workbench.operators.operator import Opportunity, Scope
from workbench.text import digest

_OVERLAP = 0.6
_CLEAR_OVERLAP = 0.72  # Tidy spends its few calls on these.
_MOST = 3


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    unasked = isinstance(scope, signals.Changes)
    for group in _groups(context, scope, _CLEAR_OVERLAP if unasked else _OVERLAP):
        # What Tidy passes over in silence is still shown to a person who asks.
        yield Opportunity(
            digest(_mark(group), unasked), 0.6, partial(_propose, context, group, unasked)
        )


def _groups(context: Context, scope: Scope, floor: float) -> Iterator[list[Chunk]]:
    if len(picked := signals.picked(context.store, scope)) > 1:
        if not all(chunk.is_claim and not chunk.locked for chunk in picked):
            raise InvalidInput("Locked chunks, analogies and gaps are not compressed.")
        yield picked
        return
    chunks = signals.contents(context.store, scope)
    free = (c for c in chunks if signals.is_given(c) and not c.locked and not c.valid_from)
    for topic in signals.topics(context, scope, free):
        yield from topic.groups(floor, 2, _MOST)


def _propose(context: Context, group: Sequence[Chunk], unasked: bool) -> Iterator[Proposal]:
    if len(group := _agreeing(context, group)) < 2:
        return
    originals = [chunk.text for chunk in group]
    text = writing.sentence(context, "compress", group)
    if not 0 < len(text) < sum(map(len, originals)):
        return
    kept = checks.kept(context, originals, text)
    verdicts = [*kept, checks.supported(context, text, originals)]
    doubted = any(check.passed is False for check in verdicts)
    if all(check.passed is False for check in kept) or (unasked and doubted):
        return
    home = context.store.records.get(Concept, group[0].concept_id)
    before, after = sum(len(original.split()) for original in originals), len(text.split())
    reason = f"{len(group)} chunks overlap: {before} words become {after}."
    edits, marks = builders.compress(group, text), ((_mark(group), ""),)
    yield writing.proposal("compress", reason, home, edits, verdicts, 0.55, marks=marks)


def _mark(group: Sequence[Chunk]) -> str:
    return signals.mark("compress", *(chunk.text for chunk in group))


def _agreeing(context: Context, group: Sequence[Chunk]) -> list[Chunk]:
    """The group without those that contradict an earlier one: a summary would hide the clash."""
    vectors = context.index.embed([chunk.text for chunk in group], context.task)
    pairs = list(combinations(range(len(group)), 2))
    candidates = [
        Candidate(group[a].text, group[b].text, float(vectors[a] @ vectors[b])) for a, b in pairs
    ]
    clashing: set[int] = set()
    for (a, b), comparison in zip(pairs, compare(context, candidates), strict=True):
        if comparison.bearing == "conflict" and a not in clashing:
            clashing.add(b)
    return [chunk for row, chunk in enumerate(group) if row not in clashing]
