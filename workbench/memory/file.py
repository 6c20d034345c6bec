"""One memory file: opening it, its connections and its transactions."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from workbench.errors import InvalidInput, StorageError

APPLICATION_ID = int.from_bytes(b"MWBM")
FORMAT_VERSION = 1
_BUSY_SECONDS = 120  # Longer than the largest import holds the write lock.

_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a memory file",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a backup",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Copy it to a folder of your own",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is writable",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space",
    sqlite3.SQLITE_BUSY: "is held by another program. Try again when that has finished",
}


class MemoryFile:
    """Usable from any thread: each has a connection of its own."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path.expanduser().resolve()
        if not create and not self.path.exists():
            raise StorageError(f"There is no memory at {path}.")
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connections.append(connection)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # macOS flushes the disk only with this.
            self._local.connection = connection
        own: sqlite3.Connection = self._local.connection
        return own

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self.connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from error
        except (UnicodeEncodeError, OverflowError) as error:
            raise InvalidInput(f"That value cannot be stored or looked up: {error}") from error

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.writing():
            self.connection.executemany(sql, rows)

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that takes the write lock at once. Never hold it over a model call."""
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """Several queries that see the same state. It blocks no writer."""
        return self._transaction("BEGIN")

    def pulse(self) -> tuple[int, int]:
        """Differs from this thread's last pulse if anyone has written since."""
        return self.value("PRAGMA data_version"), self.connection.total_changes

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        try:
            connection = self.connection
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            try:
                yield
                connection.commit()
            except BaseException:
                connection.rollback()
                raise
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.Error) -> StorageError:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"failed: {error}")
        return StorageError(f"{self.path} {cause}.")

    def _prepare(self, create: bool) -> None:
        with self.reading():
            owner, version = self.value("PRAGMA application_id"), self.value("PRAGMA user_version")
            blank = not owner and not self.value("SELECT count(*) FROM sqlite_master")
        # SQLite takes a file of one byte for an empty database.
        blank = blank and self.path.stat().st_size != 1
        if owner != APPLICATION_ID and not (blank and create):
            raise StorageError(f"{self.path} is not a memory file.")
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{self.path} was saved by a newer Memory Workbench (format {version}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade to open it."
            )
        if version < FORMAT_VERSION:
            self._migrate()
        self.rows("PRAGMA journal_mode = WAL")

    def _migrate(self) -> None:
        # Imported here because it would double the time that opening a current file takes.
        from sqlite_utils import Database

        from workbench.memory.schema import migrations

        with self.writing():
            migrations.apply(Database(self.connection, execute_plugins=False))
            self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
