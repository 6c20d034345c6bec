"""A parent concept over siblings that are of one kind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
import numpy as np

from workbench.inference.embedder import unit
from workbench.inference.prompts import numbered
from workbench.memory.proposals import Check, Proposal
from workbench.memory.records import Concept
from workbench.operators import builders, signals, writing
from workbench.operators.context import Context
from workbench.operators.ingestion.standalone import leans_on_context
from workbench.operators.names import name_key
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.signals import Topic
from workbench.search.words import stems, vocabulary

_AKIN = 0.38  # The least cosine between any two of the concepts, by name and content.
_LEAST, _MOST = 3, 5
_VALUE = 0.45


class Parent(msgspec.Struct):
    shared: str  # First, since a model names a thing better once it has described it.
    name: str


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for group in _groups(context, scope):
        mark = signals.mark("abstract", *(topic.concept.name for topic in group))
        yield Opportunity(mark, _VALUE, partial(_propose, context, group))


def _groups(context: Context, scope: Scope) -> Iterator[Sequence[Topic]]:
    store = context.store
    together = len(signals.picked_concepts(scope)) > 1
    chunks = signals.contents(store, scope if together else Scope())
    topics = signals.topics(context, scope, filter(signals.is_sound, chunks))
    if together:
        yield from [topics] if len(topics) > 1 else []
        return
    inside = {concept.id for concept in scope.concepts(store)}
    families = defaultdict(list)
    for topic in topics:
        families[topic.concept.parent_id].append(topic)
    for parent_id, siblings in families.items():
        # A parent with few children is their abstraction already.
        if len(siblings) < _LEAST or (parent_id and len(siblings) <= _MOST):
            continue
        names = context.index.embed([topic.concept.name for topic in siblings], context.task)
        vectors = unit(names + np.array([topic.centre for topic in siblings]))
        for rows in signals.cliques(vectors, _AKIN, _LEAST, _MOST):
            group = [siblings[row] for row in rows]
            if parent_id in inside or any(topic.concept.id in inside for topic in group):
                yield group


def _propose(context: Context, group: Sequence[Topic]) -> Iterator[Proposal]:
    children: list[Concept] = [topic.concept for topic in group]
    premises = [chunk for topic in group for chunk in topic.typical(1)]
    listed = numbered(f"{c.name}: {p.text}" for c, p in zip(children, premises, strict=True))
    reply = context.ask("abstract", writing.shown(premises) | {"concepts": listed}, Parent)
    name = writing.as_name(context, reply.name)
    if any(name_key(name) in map(name_key, (child.name, *child.aliases)) for child in children):
        return
    parent, edits = builders.abstract(context.store, name, children)
    if all(child.parent_id == parent.id for child in children):
        return
    shared = writing.in_language(context, reply.shared, premises)
    checks: list[Check] = []
    says_more = not vocabulary(shared) <= vocabulary(name) and not leans_on_context(shared)
    if says_more and (novel := writing.novelty(context, shared, premises)) is not None:
        chunk = builders.derived("generalize", parent, shared)
        edits += builders.derive(parent, chunk, premises)
        checks = [*novel, writing.consistent(context, shared, premises)]
    said = " ".join(f"{t.concept.name} {chunk.text}" for t in group for chunk in t.chunks)
    if vocabulary(name).isdisjoint(stems(said)):
        checks.append(Check(f"None of their chunks speaks of {name}", False))
    reason = f"{', '.join(child.name for child in children)} are kinds of {parent.name}."
    yield writing.proposal("abstract", reason, parent, edits, checks, _VALUE)
