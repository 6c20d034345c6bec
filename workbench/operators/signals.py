"""Cheap signs of where an operator may help. Nothing here asks the writer or the judge."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.errors import InvalidInput
from workbench.inference.embedder import unit
from workbench.inference.network import Floats
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.ingestion.standalone import leans_on_context
from workbench.operators.operator import Scope
from workbench.search.space import Space
from workbench.text import digest

_MOST_PICKED = 12


class Changes(Scope):
    """Tidy's scope. Unlike a person's selection, its records need not belong together."""

    leaving: frozenset[str] = frozenset()  # Records whose removal waits in the queue.


@dataclass
class Topic:
    """A concept with some of its chunks and their vectors."""

    concept: Concept
    chunks: list[Chunk]
    vectors: Floats

    @cached_property
    def centre(self) -> Floats:
        return unit(self.vectors.sum(axis=0))

    def typical(self, count: int) -> list[Chunk]:
        """The chunks nearest to the centre, in their own order."""
        nearest = np.argsort(-(self.vectors @ self.centre), kind="stable")[:count]
        return [self.chunks[row] for row in sorted(nearest)]

    def part(self, rows: Sequence[int]) -> "Topic":
        return Topic(self.concept, [self.chunks[row] for row in rows], self.vectors[list(rows)])

    def groups(self, floor: float, least: int, most: int) -> Iterator[list[Chunk]]:
        """Disjoint groups in which every two chunks have a cosine of at least `floor`."""
        for rows in cliques(self.vectors, floor, least, most):
            yield [self.chunks[row] for row in rows]


def is_sound(chunk: Chunk) -> bool:
    """Fit to be a premise."""
    return chunk.is_claim and chunk.standing not in ("disputed", "unsupported")


def is_given(chunk: Chunk) -> bool:
    """Unasked, operators build on these alone, so that derivations and fragments do not breed."""
    if not is_sound(chunk) or chunk.origin == "derived" or chunk.valid_until:
        return False
    return not chunk.text.endswith(("?", ":")) and not leans_on_context(chunk.text)


def topics(context: Context, scope: Scope, chunks: Iterable[Chunk]) -> list[Topic]:
    """These chunks by concept, the largest concept first."""
    wanted = {chunk.id: chunk for chunk in chunks if chunk.id not in leaving(scope)}
    ids, vectors = context.index.vectors(list(wanted))
    rows = defaultdict(list)
    for row, id in enumerate(ids):
        rows[wanted[id].concept_id].append(row)
    found = [
        Topic(concept, [wanted[ids[row]] for row in rows[concept.id]], vectors[rows[concept.id]])
        for concept in context.store.records.many(Concept, rows)
        if concept.id not in leaving(scope)
    ]
    return sorted(found, key=lambda topic: (-len(topic.chunks), topic.concept.name))


def leaving(scope: Scope) -> frozenset[str]:
    return scope.leaving if isinstance(scope, Changes) else frozenset()


def contents(store: Store, scope: Scope) -> list[Chunk]:
    """All chunks of the concepts that the scope names or touches."""
    whole = scope if scope.is_whole else Scope(tuple(c.id for c in scope.concepts(store)))
    return whole.chunks(store)


def picked(store: Store, scope: Scope) -> list[Chunk]:
    """The chunks that a person selected, to be taken together."""
    if isinstance(scope, Changes):
        return []
    if len(scope.chunk_ids) > _MOST_PICKED:
        raise InvalidInput(f"Select at most {_MOST_PICKED} chunks, or select their concept.")
    return store.records.many(Chunk, scope.chunk_ids)


def picked_concepts(scope: Scope) -> tuple[str, ...]:
    return () if isinstance(scope, Changes) else scope.concept_ids


def cliques(vectors: Floats, floor: float, least: int, most: int) -> Iterator[list[int]]:
    """Disjoint sets of rows that are all near each other, the tightest first."""
    if len(vectors) < least:
        return
    neighbours = list(Space(vectors).nearest(vectors, 2 * most))
    taken: set[int] = set()
    for seed in sorted(range(len(vectors)), key=lambda row: -neighbours[row][least - 1][1]):
        group = [] if seed in taken else [seed]
        for row, _ in neighbours[seed] if group else ():
            free = row != seed and row not in taken and len(group) < most
            if free and (vectors[group] @ vectors[row]).min() >= floor:
                group.append(row)
        if len(group) >= least:
            taken.update(group)
            yield sorted(group)


def mark(operator: str, *texts: str) -> str:
    return digest(operator, *sorted(texts))


def origin(store: Store, concept: Concept, chunks: Sequence[Chunk]) -> str:
    """The concept in which most of these chunks began, which tells of past splits and merges."""
    homes: Counter[str] = Counter()
    for chunk in chunks:
        past = store.history.of_record(chunk.id)
        first = past[-1][1].record if past else chunk
        homes[first.concept_id if isinstance(first, Chunk) else concept.id] += 1
    return homes.most_common(1)[0][0] if homes else concept.id
