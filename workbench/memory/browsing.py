"""The queries behind the window's lists. Each stays quick however large the memory is."""

from workbench.memory.file import MemoryFile


class Browsing:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def touched_since(self, cursor: int, limit: int) -> list[str] | None:
        """The ids that changed after `cursor`, or None if there are more than `limit`."""
        sql = "SELECT record_id FROM deltas WHERE change_id > ? LIMIT ?"
        ids = self._file.column(sql, cursor, limit + 1)
        return ids if len(ids) <= limit else None

    def newest_proposal(self) -> int:
        return int(self._file.value("SELECT max(id) FROM proposals") or 0)

    def is_empty(self) -> bool:
        """Whether there is no concept, source or proposal."""
        tables = ("concepts", "sources", "proposals")
        return not any(self._file.value(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)
