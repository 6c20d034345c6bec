"""Search by keywords and by meaning at once."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import msgspec

from workbench.errors import ModelUnavailable
from workbench.inference.models import Models
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.search.fusion import fused
from workbench.search.words import content_words, words
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.inference.network import Floats
    from workbench.search.vector_index import VectorIndex

_CANDIDATES = 60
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
        self._pool = ThreadPoolExecutor(1, "keywords")  # Looks up while the query is embedded.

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
        store, count = self._store, max(limit, _CANDIDATES)
        lookups = self._pool.submit(self._by_keywords, terms, count)
        vector = self._embedded(query, task, wait) if meaning else None
        near = (
            dict(self._index.nearest(vector, count)) if self._index and vector is not None else {}
        )
        keywords, concept_names = lookups.result()
        cosines = {id: cosine for id, cosine in near.items() if cosine >= _UNRELATED_BELOW}
        if self._index and vector is not None:
            ids, vectors = self._index.vectors(list(keywords))
            cosines.update(zip(ids, (vectors @ vector).tolist(), strict=True))
        with store.file.reading():
            homes = store.tree.homes({*keywords, *cosines})
            scores = fused(
                keywords, cosines, max(0, min(near.values(), default=0)), concept_names, homes
            )
            # Whoever types a chunk's very words wants that chunk.
            scores |= {c.id: max(scores.values(), default=0) + 1 for c in store.tree.saying(query)}
            best = sorted(scores, key=lambda id: (-scores[id], id))[:limit]
            chunks = store.records.many(Chunk, best)
            concepts = store.records.many(Concept, {chunk.concept_id for chunk in chunks})
        names = {concept.id: concept.name for concept in concepts}
        return [Hit(c.id, names[c.concept_id], c.text, round(scores[c.id], 4)) for c in chunks]

    def _by_keywords(
        self, terms: list[str], count: int
    ) -> tuple[dict[str, float], dict[str, float]]:
        match = self._store.keywords.match
        return dict(match(Chunk, terms, count)), dict(match(Concept, terms, count))

    def _embedded(self, query: str, task: Task, wait: bool) -> Floats | None:
        try:
            vector: Floats = self.index(task, wait=wait).embedder.embed([query], task)[0]
        except ModelUnavailable as error:
            task.note(f"Searched by keywords only. {error}")
            return None
        return vector
