"""Search by keywords and by meaning at once."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import msgspec

from workbench.errors import ModelUnavailable
from workbench.inference.models import Models
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.search.words import content_words, words
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.search.vector_index import VectorIndex

_CANDIDATES = 50
_SMALL_BACKLOG = 256
_MAX_QUERY_WORDS = 64
_UNRELATED_BELOW = 0.25  # cosine


class Hit(msgspec.Struct, frozen=True):
    id: str
    concept: str
    text: str
    score: float


class Search:
    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models
        self._index: VectorIndex | None = None

    def index(self, task: Task = UNWATCHED, *, wait: bool = True) -> VectorIndex:
        """The vectors; without `wait`, a large backlog is left out. May raise ModelUnavailable."""
        from workbench.search.vector_index import VectorIndex

        self._index = self._index or VectorIndex(self._store, self._models.embedder(task))
        if wait or self._index.missing() <= _SMALL_BACKLOG:
            self._index.complete(task)
        return self._index

    def find(
        self,
        query: str,
        limit: int = 10,
        task: Task = UNWATCHED,
        *,
        meaning: bool = True,
        wait: bool = True,
    ) -> list[Hit]:
        """Without `meaning` it needs no model, so it answers at once."""
        query = query.encode(errors="replace").decode()
        terms = list(dict.fromkeys(content_words(query) or words(query)))[:_MAX_QUERY_WORDS]
        if not terms or limit < 1:
            return []
        count = max(limit, _CANDIDATES)
        rankings = [self._store.keywords.match(Chunk, terms, count)]
        if meaning:
            rankings.append(self._by_meaning(query, count, task, wait))
        scores: Counter[str] = Counter()
        for ranking in rankings:
            scores.update({id: 1 / (60 + rank) for rank, (id, _) in enumerate(ranking)})
        with self._store.file.reading():
            chunks = self._store.records.many(Chunk, (id for id, _ in scores.most_common(limit)))
            concepts = self._store.records.many(Concept, {chunk.concept_id for chunk in chunks})
        names = {concept.id: concept.name for concept in concepts}
        return [Hit(c.id, names[c.concept_id], c.text, scores[c.id]) for c in chunks]

    def _by_meaning(
        self, query: str, count: int, task: Task, wait: bool
    ) -> list[tuple[str, float]]:
        try:
            index = self.index(task, wait=wait)
            nearest = index.nearest(index.embedder.embed([query], task)[0], count)
        except ModelUnavailable as error:
            task.note(f"Searched by keywords only. {error}")
            return []
        return [(id, cosine) for id, cosine in nearest if cosine >= _UNRELATED_BELOW]
