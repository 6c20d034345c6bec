"""A consequence of two chunks, one of which begins where the other ends."""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from workbench.inference.language import is_english
from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept
from workbench.operators import signals, writing
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.operator import Opportunity, Scope
from workbench.search.space import Space
from workbench.search.words import stems, vocabulary

_APART = (0.2, 0.85)  # The cosines of chunks that are related without saying the same.
_NEIGHBOURS = 8
_STARTS = 40  # How many of a concept's chunks may begin a chain.
_CHAINS = 2  # For each concept.
_LINKED = 0.5
_VERBS_OF_EFFECT = """cause lead make result produce imply require determine trigger depend affect
    increase raise grow improve boost strengthen accelerate enable allow help reduce lower decrease
    shrink weaken slow limit prevent block inhibit harm"""
_EFFECTS = vocabulary(_VERBS_OF_EFFECT)
_VALUE = 0.35


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for premises in _premises(context, scope):
        mark = signals.mark("infer", *(chunk.text for chunk in premises))
        yield Opportunity(mark, _VALUE, partial(_propose, context, premises))


def _premises(context: Context, scope: Scope) -> Iterator[Sequence[Chunk]]:
    if picked := writing.picked_premises(context, scope, 2):
        yield picked
        return
    unasked = isinstance(scope, signals.Changes)

    def fits(chunk: Chunk) -> bool:
        """Tidy has few calls, and keeps them for causes and effects."""
        is_free = signals.is_given(chunk) and chunk.id not in signals.leaving(scope)
        return is_free and (not unasked or _is_causal(chunk))

    ids, vectors = context.index.vectors()
    space = Space(vectors)
    for topic in signals.topics(context, scope, filter(fits, scope.chunks(context.store))):
        context.task.check()
        chains: dict[tuple[Chunk, ...], float] = {}
        neighbours = space.nearest(topic.vectors[:_STARTS], _NEIGHBOURS)
        for chunk, hits in zip(topic.chunks, neighbours, strict=False):
            near = (ids[row] for row, cosine in hits if _APART[0] <= cosine <= _APART[1])
            for other in filter(fits, context.store.records.many(Chunk, near)):
                chains |= {pair: _link(*pair) for pair in permutations((chunk, other))}
        ranks = {
            p: (all(map(_is_causal, p)), link) for p, link in chains.items() if link >= _LINKED
        }
        yield from heapq.nlargest(_CHAINS, ranks, ranks.__getitem__)


def _link(first: Chunk, second: Chunk) -> float:
    """How well "A … B" and "B … C" chain: the share of the second's opening that ends the first."""
    one, other = stems(first.text), stems(second.text)
    opening, ending = set(one[: len(one) // 2]), set(one[len(one) // 2 :])
    subject = set(other[: max(1, min(3, len(other) // 2))])
    return len(subject & ending - opening) / len(subject) if subject else 0


def _is_causal(chunk: Chunk) -> bool:
    """Whether it tells of an effect. Without a word list, one in another language may."""
    return not _EFFECTS.isdisjoint(stems(chunk.text)) or not is_english(chunk.text)


def _propose(context: Context, premises: Sequence[Chunk]) -> Iterator[Proposal]:
    text = writing.sentence(context, "infer", premises)
    said = vocabulary(text)
    if any(said <= vocabulary(premise.text) for premise in premises):
        return  # It draws on one premise alone.
    if (verdicts := writing.novelty(context, text, premises)) is not None:
        verdicts.append(checks.supported(context, text, [premise.text for premise in premises]))
        home = context.store.records.get(Concept, premises[0].concept_id)
        reason = f"It follows from {len(premises)} chunks taken together."
        yield writing.derivation("infer", reason, home, text, premises, verdicts, _VALUE)
