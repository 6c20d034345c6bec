"""Stored, pending and incoming statements in one form, and the search for their neighbours."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.inference.network import Floats
from workbench.memory.curation import new_chunk
from workbench.memory.edits import Create, Edit
from workbench.memory.records import Chunk, Concept, Evidence, Statement
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.judging.compare import NEIGHBOURS, Candidate, Comparison, compare
from workbench.operators.retrieve import Catalogue
from workbench.search.vector_index import highest
from workbench.text import canonical, digest

# When a statement bears on several others, the first of these decides what is proposed.
_URGENCY = ("conflict", "same", "covered", "refines", "unchecked")


class Claim(NamedTuple):
    chunk: Chunk
    statement: Statement
    edits: tuple[Edit, ...] = ()  # Those that store it; none if it is stored.

    @classmethod
    def stored(cls, store: Store, chunk: Chunk) -> "Claim":
        return cls(chunk, store.tree.statement(chunk))

    @classmethod
    def incoming(cls, catalogue: Catalogue, chunk: Chunk, statement: Statement) -> "Claim":
        home = catalogue.ensure(catalogue.get(chunk.concept_id))
        return cls(chunk, statement, (*home, *new_chunk(chunk, statement.spans)))


class Match(NamedTuple):
    other: Claim
    comparison: Comparison


def statement_mark(text: str) -> str:
    return digest("statement", canonical(text))


class Neighbours:
    """The whole memory, together with what waits in the queue and what this job has found."""

    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        queue = self._store.queue
        created = [
            (id, edit.record)
            for id in queue.ids(operator="add")
            for edit in queue.get(id).options[0].edits
            if isinstance(edit, Create)
        ]
        self.catalogue = Catalogue(self._store, (r for _, r in created if isinstance(r, Concept)))
        self._claims: list[Claim] = []
        self._texts: set[str] = set()
        self._vectors: Floats | None = None
        self._proposal_of = {record.id: id for id, record in created}
        spans: dict[str, list[Evidence]] = {}
        for _, record in created:
            if isinstance(record, Evidence):
                spans.setdefault(record.chunk_id, []).append(record)
        self._waiting = [(r, spans.get(r.id, [])) for _, r in created if isinstance(r, Chunk)]

    def has(self, text: str) -> bool:
        """Whether this job has already found the identical text."""
        return canonical(text) in self._texts

    def remember(self, text: str) -> None:
        self._texts.add(canonical(text))

    def queued(self, claims: Iterable[Claim], proposal_id: int) -> None:
        self._proposal_of.update((claim.chunk.id, proposal_id) for claim in claims)

    def add(self, claims: Sequence[Claim]) -> None:
        """Let later statements be compared with these."""
        if not claims or not (index := self._context.optional_index):
            return
        vectors = index.embed([claim.chunk.text for claim in claims], self._context.task)
        start, end = len(self._claims), len(self._claims) + len(claims)
        if self._vectors is None or end > len(self._vectors):
            old = vectors[:0] if self._vectors is None else self._vectors
            self._vectors = np.concatenate([old, np.zeros((end, vectors.shape[1]), np.float32)])
        self._vectors[start:end] = vectors
        self._claims += claims

    def match(self, text: str, vector: Floats, *, pending: bool = True) -> Match | None:
        """The neighbour that `text` repeats, refines or contradicts, if there is one."""
        near = self._stored_near(vector) + (self._pending_near(vector) if pending else [])
        near = sorted(near, key=lambda pair: -pair[1])[:NEIGHBOURS]
        candidates = [Candidate(other.chunk.text, text, cosine) for other, cosine in near]
        comparisons = compare(self._context, candidates)
        matches = [
            Match(other, comparison)
            for (other, _), comparison in zip(near, comparisons, strict=True)
            if comparison.bearing in _URGENCY
        ]
        return min(matches, key=lambda m: _URGENCY.index(m.comparison.bearing), default=None)

    def _stored_near(self, vector: Floats) -> list[tuple[Claim, float]]:
        cosines = dict(self._context.index.nearest(vector, 2 * NEIGHBOURS))
        # What held only until some date does not contradict what is said now.
        chunks = [
            c for c in self._store.records.many(Chunk, cosines) if c.is_claim and not c.valid_until
        ]
        return [(Claim.stored(self._store, c), cosines[c.id]) for c in chunks[:NEIGHBOURS]]

    def _pending_near(self, vector: Floats) -> list[tuple[Claim, float]]:
        self._load_waiting()
        if self._vectors is None:
            return []
        cosines = self._vectors[: len(self._claims)] @ vector
        near = ((self._claims[row], cosine) for row, cosine in highest(cosines, 2 * NEIGHBOURS))
        return [(claim, cosine) for claim, cosine in near if self._is_undecided(claim)]

    def _is_undecided(self, claim: Claim) -> bool:
        id = self._proposal_of.get(claim.chunk.id)
        waits = id is None or self._store.queue.entry(id).status == "pending"
        return waits and not self._store.records.find(claim.chunk.id)

    def _load_waiting(self) -> None:
        """Put off until a statement needs comparing, which a known text never does."""
        claims = []
        for chunk, evidence in self._waiting:
            name = self.catalogue.get(chunk.concept_id).name
            statement = Statement(chunk.text, name, tuple(link.span for link in evidence))
            claims.append(Claim.incoming(self.catalogue, chunk, statement))
        self._waiting = []
        self.add(claims)
