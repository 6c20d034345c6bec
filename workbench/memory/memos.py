"""What background work remembers between runs. None of it is knowledge or an undo step."""

from collections.abc import Iterable, Mapping

from workbench.memory.file import MemoryFile
from workbench.memory.tables import as_json


class Memos:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def get(self, key: str) -> str | None:
        return self.many([key]).get(key)

    def many(self, keys: Iterable[str]) -> dict[str, str]:
        sql = "SELECT key, value FROM memos WHERE key IN (SELECT value FROM json_each(?))"
        return dict(self._file.rows(sql, as_json(list(keys))))

    def put(self, memos: Mapping[str, str]) -> None:
        self._file.many("INSERT OR REPLACE INTO memos VALUES (?, ?)", memos.items())
