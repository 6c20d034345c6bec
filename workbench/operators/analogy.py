"""A mapping of roles between two concepts that say like things about unlike subjects."""

from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
import numpy as np

from workbench.inference.prompts import numbered
from workbench.memory.proposals import Check, Proposal
from workbench.memory.records import Chunk
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.signals import Topic
from workbench.search.space import Space
from workbench.search.words import stems, vocabulary
from workbench.text import canonical

_APART = (0.1, 0.45)  # The cosines of concepts that have something in common, but not a subject.
_PARALLEL = 0.25  # The share of a chunk's words that its counterpart has too; at least two.
_NEIGHBOURS = 8
_SHOWN = 3
_VALUE = 0.15

Parallels = tuple[Sequence[Chunk], Sequence[Chunk]]


class Role(msgspec.Struct):
    first: str
    second: str


class Roles(msgspec.Struct):
    roles: list[Role]


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for one, other, shown in _pairs(context, scope):
        mark = signals.mark("analogy", one.concept.name, other.concept.name)
        yield Opportunity(mark, _VALUE, partial(_propose, context, one, other, shown))


def _pairs(context: Context, scope: Scope) -> Iterator[tuple[Topic, Topic, Parallels]]:
    store, picked = context.store, signals.picked_concepts(scope)
    chunks = signals.contents(store, scope if len(picked) == 2 else Scope())
    topics = signals.topics(context, scope, filter(signals.is_sound, chunks))
    if len(picked) == len(topics) == 2:
        one, other = sorted(topics, key=lambda topic: picked.index(topic.concept.id))
        yield one, other, (one.typical(_SHOWN), other.typical(_SHOWN))
        return
    inside = {concept.id for concept in scope.concepts(store)}
    own = [row for row, topic in enumerate(topics) if topic.concept.id in inside]
    centres = np.array([topic.centre for topic in topics])
    for row, hits in zip(own, Space(centres).nearest(centres[own], _NEIGHBOURS), strict=True):
        context.task.check()
        one = topics[row]
        for other in (topics[at] for at, cosine in hits if _APART[0] <= cosine <= _APART[1]):
            shown = _parallels(one, other)
            if len(shown[0]) > 1 and _are_strangers(context, one, other):
                yield one, other, shown
                break


def _parallels(one: Topic, other: Topic) -> Parallels:
    """Chunks of each that are worded alike, in step."""
    free = {chunk: vocabulary(chunk.text) for chunk in other.typical(10)}
    left, right = [], []
    for chunk in one.typical(10):
        own = vocabulary(chunk.text)
        shared = {match: len(own & words) for match, words in free.items()}
        match = max(shared, key=shared.__getitem__, default=None)
        if match and shared[match] >= max(2, _PARALLEL * len(own)):
            del free[match]
            left.append(chunk)
            right.append(match)
    return left[:_SHOWN], right[:_SHOWN]


def _are_strangers(context: Context, one: Topic, other: Topic) -> bool:
    """Concepts that are related, or that mention each other, are of one field."""
    for a, b in ((one, other), (other, one)):
        related = (r.object_id for r in context.store.tree.relations(a.concept.id))
        analogs = (c.analog_id for c in context.store.records.where(Chunk, concept_id=a.concept.id))
        mentioned = {stem for chunk in a.chunks for stem in stems(chunk.text)}
        if b.concept.id in (a.concept.parent_id, *related, *analogs):
            return False
        if mentioned.issuperset(stems(b.concept.name)):
            return False
    return True


def _propose(context: Context, one: Topic, other: Topic, shown: Parallels) -> Iterator[Proposal]:
    first, second = one.concept, other.concept
    left, right = (" ".join(chunk.text for chunk in side) for side in shown)
    values = {"concepts": numbered((f"{first.name}: {left}", f"{second.name}: {right}"))}
    premises = [*shown[0], *shown[1]]
    narrow = {"roles": {"maxItems": 3}}
    reply = context.ask("analogy", writing.shown(premises) | values, Roles, narrow=narrow)
    own, others = vocabulary(f"{first.name} {left}"), vocabulary(f"{second.name} {right}")
    roles: dict[str, str] = {}
    for role in reply.roles:
        source, target = (canonical(n.replace("_", " ")) for n in (role.first, role.second))
        is_grounded = _belongs(source, own, others) and _belongs(target, others, own)
        if is_grounded and target not in roles.values():
            roles.setdefault(source, target)
    if len(roles) > 1:
        mapping = "; ".join(f"{source} ↔ {target}" for source, target in roles.items())
        text = f"{first.name} ~ {second.name}: {mapping}"
        chunk = Chunk(
            concept_id=first.id, text=text, kind="analogy", origin="derived", analog_id=second.id
        )
        checks = [Check("Each role occurs in its own concept", True)]
        reason = f"{first.name} and {second.name} have a similar structure."
        edits = builders.derive(first, chunk, premises)
        yield writing.proposal("analogy", reason, first, edits, checks, _VALUE)


def _belongs(role: str, own: set[str], others: set[str]) -> bool:
    """Its words are those of its own concept, and not also those of the other."""
    words = vocabulary(role)
    return writing.is_wording(role) and words <= own and not words <= others
