"""Going back to a backup, whatever state the memory is in."""

import shutil
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from workbench.errors import StorageError
from workbench.memory import integrity, timeline
from workbench.memory.backups import Backup
from workbench.memory.file import is_in_use
from workbench.memory.store import Store


class InUse(StorageError):
    """The file cannot be replaced while a program has it open."""


def restore(path: Path, backup: Backup) -> str:
    """Returns what was done, in words. Nothing that the file held is lost either way.

    A sound memory goes back by a new change, which other programs follow like any other.
    """
    path = path.expanduser().resolve()
    label = f"Restore the backup of {backup.at:%Y-%m-%d %H:%M} UTC"
    point = None
    with suppress(StorageError), closing(Store(path, create=False)) as store:
        point = None if integrity.problems(store) else _point_in_history(store, backup)
    if point is None:
        return _replace(path, backup)
    with closing(Store(path, create=False)) as store:
        if timeline.restore(store, point, label):
            return "The backup is restored. Undo takes that back."
    return "The memory already holds what the backup holds."


def _point_in_history(store: Store, backup: Backup) -> int | None:
    """The change at which the backup was made, unless it is of another history."""
    for id, at in backup.rows("SELECT id, at FROM changes ORDER BY id DESC LIMIT 1"):
        change = store.history.find(id)
        return id if change and change.at == at else None
    versions = [id for (id,) in backup.rows("SELECT id FROM versions")]
    return 0 if any(map(store.records.find, versions)) else None


def _replace(path: Path, backup: Backup) -> str:
    if path.exists() and is_in_use(path):
        raise InUse(f"{path} has to be replaced. Close every program that has it open.")
    if backup.rows("PRAGMA integrity_check") != [("ok",)]:
        raise StorageError(f"The backup {backup.path} is damaged. Try an older one.")
    draft = path.with_name(f".{path.name}.partial")
    aside = path.with_name(f"{path.name}.replaced-{datetime.now(UTC):%Y%m%dT%H%M%S%f}")
    try:
        shutil.copy(backup.path, draft)
        # A log that stayed behind would be played into the restored file.
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise StorageError(f"{path} cannot be replaced: {error.strerror}.") from error
    kept = f" The file that it replaced is now {aside}." if aside.exists() else ""
    return f"The backup is restored.{kept}"
