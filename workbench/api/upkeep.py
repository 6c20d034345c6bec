"""Integrity, backups and purging."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.api.base import Base, PathName
from workbench.errors import StorageError
from workbench.memory.history import Change
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.memory.backups import Backup, Backups
    from workbench.memory.removal import Removal


class Upkeep(Base):
    def check(self, *, task: Task = UNWATCHED) -> list[str]:
        """What is wrong with the file, its references, history and indexes; usually nothing."""
        from workbench.memory import integrity

        return integrity.problems(self.store, task)

    def save_copy(self, path: PathName, *, overwrite: bool = False) -> Path:
        """Write the whole memory, history included, to one new file."""
        from workbench.memory.backups import save_copy

        return save_copy(self.store.file, Path(path), overwrite)

    def back_up(self) -> Backup:
        """Make a backup now. Closing a memory does so by itself when one is due."""
        return backups_of(self.path).make(self.store.file)

    def back_up_if_due(self) -> None:
        """Returns at once, even for a large memory."""
        backups_of(self.path).make_if_due(self.store.file)

    def backups(self) -> list[Backup]:
        """Newest first."""
        return backups_of(self.path).all()

    def source_removal(self, source: str) -> Removal:
        """What removing or purging the source with this id or title would affect."""
        from workbench.memory import removal

        return removal.preview(self.store, removal.source_called(self.store, source))

    def remove_source(self, source: str) -> Change | None:
        """Remove a source and flag what rested on it, as one undo step."""
        from workbench.memory import removal

        return removal.remove(self.store, removal.source_called(self.store, source))

    def purge_source(self, source: str, *, backups: bool = False, task: Task = UNWATCHED) -> None:
        """Erase a source's text for good. `backups` swaps those that hold it for a fresh one."""
        from workbench.memory import purge, removal

        id = removal.source_called(self.store, source).id
        purge.purge(self.store, id, task)
        if backups:
            self.back_up()
            backups_of(self.path).discard_those_with(id)

    def close(self) -> None:
        try:
            # A backup that fails must not fail the work, which is saved; `backups` shows the gap.
            with suppress(StorageError, OSError):
                if self.store.file.written:
                    self.back_up_if_due()
        finally:
            super().close()


def backups_of(memory: PathName) -> Backups:
    """The backups of a memory, which may be too damaged to open."""
    from workbench.memory.backups import Backups

    return Backups(Path(memory))


def restore_backup(memory: PathName, backup: Backup) -> str:
    """Go back to a backup. Returns what was done, in words."""
    from workbench.memory import recovery

    return recovery.restore(Path(memory), backup)
