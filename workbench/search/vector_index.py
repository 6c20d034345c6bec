"""Every chunk's vector in one matrix, kept in step with the history and scanned exactly."""

import threading
from collections.abc import Sequence

import numpy as np

from workbench.inference.embedder import Embedder
from workbench.inference.network import Floats
from workbench.memory.records import Chunk
from workbench.memory.store import Store
from workbench.task import Task
from workbench.text import canonical, text_key

_BATCH = 512
_STORED = np.float16


def highest(cosines: Floats, count: int) -> list[tuple[int, float]]:
    """The rows with the highest cosines, and those cosines, best first."""
    count = min(count, len(cosines))
    best = np.argpartition(cosines, -count)[-count:] if count else np.empty(0, int)
    best = best[np.argsort(-cosines[best], kind="stable")]
    return list(zip(best.tolist(), cosines[best].tolist(), strict=True))


class VectorIndex:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self._store = store
        self._lock = threading.RLock()
        self._cursor: int | None = None
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}
        self._matrix: Floats = np.empty((0, embedder.size), np.float32)
        self._missing: dict[str, None] = {}

    def missing(self) -> int:
        """How many chunks still lack a vector."""
        with self._lock:
            self._follow_history()
            return len(self._missing)

    def complete(self, task: Task) -> None:
        """Embed the chunks that lack a vector."""
        with self._lock:
            self._follow_history()
            ids = list(self._missing)
        for start in range(0, len(ids), _BATCH):
            if len(ids) > _BATCH:
                task.progress("Indexing", start, len(ids))
            batch = ids[start : start + _BATCH]
            self.embed([chunk.text for chunk in self._store.records.many(Chunk, batch)], task)
            with self._lock:
                self._load(batch)

    def embed(self, texts: Sequence[str], task: Task) -> Floats:
        """Vectors for statements, stored or not. Each text is embedded only once."""
        keys = [text_key(text) for text in texts]
        known = self._store.vectors.of_keys(self.embedder.identity, keys)
        if new := {
            key: canonical(t) for key, t in zip(keys, texts, strict=True) if key not in known
        }:
            vectors = self.embedder.embed(list(new.values()), task).astype(_STORED)
            made = dict(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
            self._store.vectors.put(self.embedder.identity, made)
            known |= made
        return self._decoded([known[key] for key in keys])

    def nearest(self, vector: Floats, count: int) -> list[tuple[str, float]]:
        """Chunk ids with their cosines, nearest first."""
        with self._lock:
            self._follow_history()
            cosines = self._matrix[: len(self._ids)] @ vector
            return [(self._ids[row], cosine) for row, cosine in highest(cosines, count)]

    def vectors(self, ids: Sequence[str] | None = None) -> tuple[list[str], Floats]:
        """A copy of the vectors of those of these chunks (or of all) that have one."""
        with self._lock:
            self._follow_history()
            found = [id for id in (self._ids if ids is None else ids) if id in self._rows]
            return found, self._matrix[[self._rows[id] for id in found]]

    def _follow_history(self) -> None:
        cursor = self._store.history.cursor()
        if self._cursor is None:
            self._load(None)
        elif cursor != self._cursor:
            touched = self._store.history.touched_since(self._cursor)
            self._load([id for id in touched if id[0] == Chunk.PREFIX])
        self._cursor = cursor

    def _load(self, ids: list[str] | None) -> None:
        with self._store.file.reading():
            usable = self._store.vectors.embedder() == self.embedder.identity
            rows = self._store.vectors.of_chunks(ids)
        for id in ids or ():
            self._drop(id)
        self._missing.update((id, None) for id, vector in rows if not (vector and usable))
        present = {id: vector for id, vector in rows if vector and usable}
        start, end = len(self._ids), len(self._ids) + len(present)
        if end > len(self._matrix):
            # Spare rows cost nothing until they are written.
            grown = np.empty((end * 2, self.embedder.size), np.float32)
            grown[:start] = self._matrix[:start]
            self._matrix = grown
        blobs = list(present.values())
        for at in range(0, len(blobs), _BATCH):
            batch = self._decoded(blobs[at : at + _BATCH])
            self._matrix[start + at : start + at + len(batch)] = batch
        self._ids += present
        self._rows.update(zip(present, range(start, end), strict=True))

    def _drop(self, id: str) -> None:
        self._missing.pop(id, None)
        if (row := self._rows.pop(id, None)) is None:
            return
        last = self._ids.pop()
        if last != id:  # The last row fills the hole.
            self._ids[row], self._rows[last] = last, row
            self._matrix[row] = self._matrix[len(self._ids)]

    def _decoded(self, blobs: list[bytes]) -> Floats:
        flat = np.frombuffer(b"".join(blobs), _STORED)
        return flat.reshape(-1, self.embedder.size).astype(np.float32)
