"""Questions that a concept leaves open, and answers to those already asked."""

from collections.abc import Iterator, Sequence
from functools import partial

import msgspec

from workbench.memory.proposals import Check, Proposal
from workbench.memory.records import Chunk
from workbench.operators import builders, gap_answers, signals, writing
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.signals import Topic
from workbench.search.words import vocabulary

_SHOWN = 4
_MOST = 2
_ON_TOPIC = 0.3
_ASKED_BEFORE = 0.8
_ANSWERED = 0.75  # The share of a question's words that one chunk has.
_FOR_A_MECHANISM = ("How ", "Why ")  # Asked in the very words of a chunk, these are still open.
_VALUE = 0.25


class Questions(msgspec.Struct):
    questions: list[str]


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    store = context.store
    gaps = [c for c in scope.chunks(store) if c.kind == "gap" and not c.answer_id]
    if isinstance(scope, signals.Changes):  # Any new chunk may answer any gap.
        gaps = store.records.many(Chunk, store.tree.open_gap_ids())
    yield from gap_answers.survey(context, gaps, not isinstance(scope, signals.Changes))
    chunks = signals.contents(store, scope)
    asking = {chunk.concept_id for chunk in chunks if chunk.kind == "gap" and not chunk.answer_id}
    named = signals.picked_concepts(scope)
    for topic in signals.topics(context, scope, filter(signals.is_sound, chunks)):
        if topic.concept.id in named or (topic.concept.id not in asking and len(topic.chunks) > 1):
            shown = topic.typical(_SHOWN)
            mark = signals.mark("find-gap", *(chunk.text for chunk in shown))
            yield Opportunity(mark, _VALUE, partial(_propose, context, topic, shown))


def _propose(context: Context, topic: Topic, shown: Sequence[Chunk]) -> Iterator[Proposal]:
    concept = topic.concept
    values = writing.shown(shown) | {"concept": concept.name}
    reply = context.ask("find_gap", values, Questions, narrow={"questions": {"maxItems": _MOST}})
    gaps: list[Chunk] = []
    for question in reply.questions[:_MOST]:
        text = writing.in_language(context, question, shown)
        gap = Chunk(concept_id=concept.id, text=text, kind="gap", origin="derived")
        asks = writing.is_wording(text) and text.endswith(("?", "？", "؟"))
        if asks and _is_open(context, topic, gap, gaps):
            gaps.append(gap)
    if gaps:
        edits = [edit for gap in gaps for edit in builders.derive(concept, gap, shown)]
        checks = [Check("Not asked before", True)]
        reason = f"What {concept.name} leaves open."
        marks = writing.marks_of(gaps)
        yield writing.proposal("find-gap", reason, concept, edits, checks, _VALUE, marks=marks)


def _is_open(context: Context, topic: Topic, gap: Chunk, earlier: Sequence[Chunk]) -> bool:
    """On topic, not asked before, and not just a chunk turned into a question."""
    vector, *asked = context.index.embed([c.text for c in (gap, *earlier)], context.task)
    cosines = dict(context.index.nearest(vector, 5))
    near = context.store.records.many(Chunk, cosines)
    repeats = [cosines[c.id] for c in near if c.kind == "gap"] + [float(vector @ v) for v in asked]
    words = vocabulary(gap.text)
    echoed = max((len(words & vocabulary(c.text)) for c in near if c.is_claim), default=0)
    return (
        float(vector @ topic.centre) >= _ON_TOPIC
        and max(repeats, default=0) < _ASKED_BEFORE
        and (gap.text.startswith(_FOR_A_MECHANISM) or echoed < _ANSWERED * len(words))
        and not any(context.offered(mark) for mark, _ in writing.marks_of([gap]))
    )
