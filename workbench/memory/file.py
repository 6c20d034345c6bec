"""One memory file: opening it, its connections and its transactions."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.errors import InvalidInput, StorageError

APPLICATION_ID = int.from_bytes(b"MWBM")
FORMAT_VERSION = 1
_BUSY_SECONDS = 120  # Longer than the largest import holds the write lock.

_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a memory file, or is damaged",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a backup, in the window or with `restore-backup`",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is. Copy it to a folder of your own",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is writable",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space",
    sqlite3.SQLITE_BUSY: "is held by another program. Try again when that has finished",
}


class _Lease:
    """Only its thread holds it, so the connection closes when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()


class MemoryFile:
    """Usable from any thread: each has a connection of its own."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path.expanduser().resolve()
        if not create and not self.path.exists():
            raise StorageError(f"There is no memory at {path}.")
        self._local = threading.local()
        self._leases: weakref.WeakSet[_Lease] = weakref.WeakSet()
        self.written = False  # By this process, since it opened the file.
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for lease in list(self._leases):
            lease.connection.close()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "lease"):
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._leases.add(lease := _Lease(connection))
            connection.execute("PRAGMA secure_delete = ON")  # A purge relies on it.
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # macOS flushes the disk only with this.
            self._local.lease = lease
        own: sqlite3.Connection = self._local.lease.connection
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
        self.written = True
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """Several queries that see the same state. It blocks no writer."""
        return self._transaction("BEGIN")

    def pulse(self) -> tuple[int, int]:
        """Differs from this thread's last pulse if anyone has written since."""
        return self.value("PRAGMA data_version"), self.connection.total_changes

    def copy_to(self, target: Path) -> None:
        """Write a compact snapshot, whole or not at all. It blocks no writer."""
        draft = target.with_name(f".{target.name}.partial")
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            # Unlike a copy of the pages, this fails on a damaged file.
            self.connection.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(draft),))
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.chmod(self.path.stat().st_mode & 0o777 | 0o600)
            draft.replace(target)
        except (sqlite3.Error, OSError) as error:
            with suppress(OSError):
                draft.unlink()
            if _code(error) == sqlite3.SQLITE_CORRUPT:
                raise self._explained(error) from error
            cause = getattr(error, "strerror", error)
            raise StorageError(f"{target} cannot be written: {cause}.") from error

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

    def _explained(self, error: Exception) -> StorageError:
        return StorageError(f"{self.path} {_CAUSES.get(_code(error), f'failed: {error}')}.")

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
            self._migrate(back_up=not blank)
        while self.value("PRAGMA journal_mode") != "wal":
            try:
                self.rows("PRAGMA journal_mode = WAL")
                return
            except StorageError as error:
                if _code(error.__cause__) != sqlite3.SQLITE_BUSY:
                    raise
            # Another process is opening the new file too, and this pragma does not wait for it.
            with self.writing():
                pass

    def _migrate(self, back_up: bool) -> None:
        # Imported here because it would double the time that opening a current file takes.
        from sqlite_utils import Database

        from workbench.memory.backups import Backups
        from workbench.memory.schema import migrations

        if back_up:
            Backups(self.path).make(self, "migration")
        with self.writing():
            migrations.apply(Database(self.connection, execute_plugins=False))
            self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")


def is_in_use(path: Path) -> bool:
    """Whether any connection, of this process or another, has the file open."""
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as probe:
            probe.execute("PRAGMA locking_mode = EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return _code(error) == sqlite3.SQLITE_BUSY
    return False


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
