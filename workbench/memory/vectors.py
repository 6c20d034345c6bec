"""Stored embeddings, keyed by text, so that undo and moves never embed again."""

from collections.abc import Iterable, Mapping

from workbench.memory.file import MemoryFile
from workbench.memory.memos import Memos
from workbench.memory.tables import as_json

_CHUNKS = "SELECT id, vector FROM chunks LEFT JOIN vectors USING (key)"


class Vectors:
    def __init__(self, file: MemoryFile, memos: Memos) -> None:
        self._file, self._memos = file, memos

    def embedder(self) -> str | None:
        """Which model made the stored vectors."""
        return self._memos.get("embedder")

    def of_chunks(self, ids: Iterable[str] | None = None) -> list[tuple[str, bytes | None]]:
        """Those of these chunks (or of all) that exist, each with its vector if it has one."""
        if ids is None:
            return self._file.rows(_CHUNKS)
        sql = f"{_CHUNKS} WHERE id IN (SELECT value FROM json_each(?))"
        return self._file.rows(sql, as_json(list(ids)))

    def of_keys(self, embedder: str, keys: Iterable[int]) -> dict[int, bytes]:
        sql = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
        with self._file.reading():
            current = self.embedder() == embedder
            return dict(self._file.rows(sql, as_json(list(keys)))) if current else {}

    def put(self, embedder: str, vectors: Mapping[int, bytes]) -> None:
        """Store vectors by text key. Those of any other embedder go: they cannot be compared."""
        with self._file.writing():
            if self.embedder() != embedder:
                self._file.rows("DELETE FROM vectors")
                self._memos.put({"embedder": embedder})
            self._file.many("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
