"""The principle that several chunks have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept
from workbench.operators import signals, writing
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.search.words import vocabulary

_AKIN = 0.4  # The least cosine between any two of the observations.
_VALUE = 0.4


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for group in _groups(context, scope):
        mark = signals.mark("generalize", *(chunk.text for chunk in group))
        yield Opportunity(mark, _VALUE, partial(_propose, context, group))


def _groups(context: Context, scope: Scope) -> Iterator[list[Chunk]]:
    if picked := writing.picked_premises(context, scope, 2):
        yield picked
        return
    chunks = signals.contents(context.store, scope)
    observations = (c for c in chunks if signals.is_given(c) and c.kind != "principle")
    for topic in signals.topics(context, scope, observations):
        # Chunks that only have their subject in common are not cases of one thing.
        concepts = (topic.concept, *context.store.tree.ancestors(topic.concept))
        subject = vocabulary(" ".join(concept.name for concept in concepts))
        for group in topic.groups(_AKIN, 3, 4):
            counts = Counter(s for chunk in group for s in vocabulary(chunk.text) - subject)
            if max(counts.values(), default=0) >= 3:
                yield group


def _propose(context: Context, group: Sequence[Chunk]) -> Iterator[Proposal]:
    home = context.store.records.get(Concept, group[0].concept_id)
    text = writing.sentence(context, "generalize", group, concept=home.name)
    if len(text) > 0.8 * sum(len(chunk.text) for chunk in group):
        return  # It lists the observations instead of rising above them.
    if (checks := writing.novelty(context, text, group)) is not None:
        checks.append(writing.consistent(context, text, group))
        reason = f"{len(group)} chunks point to one principle."
        yield writing.derivation("generalize", reason, home, text, group, checks, _VALUE)
