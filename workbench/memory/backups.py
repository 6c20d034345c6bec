"""Rotating copies of a memory. They are filed by its path, so a lost file still finds them."""

import os
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

import platformdirs

from workbench.errors import InvalidInput, StorageError
from workbench.memory.file import MemoryFile, is_in_use
from workbench.paths import APP_NAME
from workbench.text import digest

Reason = Literal["routine", "migration"]

INTERVAL_SECONDS = 30 * 60
QUICK_BYTES = 2 << 20  # A file up to this size is copied too quickly to be worth a process.
_STAMP = "%Y%m%dT%H%M%S.%fZ"
# How many of the latest moments, days, weeks and months each keep their newest backup.
_KEPT = {_STAMP: 4, "%Y%m%d": 5, "%G%V": 4, "%Y%m": 6}
# Grows with every change, proposal and stored text.
_REVISION = """SELECT (SELECT ifnull(max(id), 0) FROM changes) + (SELECT count(*) FROM versions)
    + (SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'proposals')"""


class Backup(NamedTuple):
    path: Path
    at: datetime
    reason: str
    revision: int

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Looks inside without touching the file. A damaged backup has no rows."""
        uri = f"{self.path.as_uri()}?immutable=1"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as copy:
            return copy.execute(sql, values).fetchall()
        return []

    @property
    def summary(self) -> str:
        for changes, chunks in self.rows(
            "SELECT ifnull(max(id), 0), (SELECT count(*) FROM chunks) FROM changes"
        ):
            upgrade = ", before an upgrade" if self.reason == "migration" else ""
            megabytes = self.path.stat().st_size / 1e6
            return f"up to change {changes:,}, chunks: {chunks:,}, {megabytes:.1f} MB{upgrade}"
        return "damaged"

    def may_hold(self, source_id: str) -> bool:
        """A damaged backup may hold anything."""
        return self.rows("SELECT count(*) FROM sources WHERE id = ?", source_id) != [(0,)]


class Backups:
    def __init__(self, memory: Path) -> None:
        self._memory = memory.expanduser().resolve()
        root = Path(os.environ.get("WORKBENCH_BACKUPS") or data_folder() / "backups").absolute()
        self.folder = root / f"{self._memory.stem[:40]}-{digest(self._memory)}"
        self._attempt = self.folder / "last-attempt"

    def all(self) -> list[Backup]:
        """Newest first."""
        found = []
        for path in sorted(self.folder.glob("*.memory"), reverse=True):
            with suppress(ValueError):  # Not a backup of ours.
                stamp, reason, revision = path.stem.split("_")
                at = datetime.fromisoformat(stamp)
                found.append(Backup(path, at, reason, int(revision)))
        return found

    def numbered(self, number: int) -> Backup:
        """1 is the newest."""
        if backup := dict(enumerate(self.all(), 1)).get(number):
            return backup
        raise InvalidInput(f"{self._memory} has no backup {number}.")

    def make(self, file: MemoryFile, reason: Reason = "routine") -> Backup:
        at, revision = datetime.now(UTC), file.value(_REVISION)
        path = self.folder / f"{at:{_STAMP}}_{reason}_{revision}.memory"
        self._note_attempt()
        file.copy_to(path)
        made = Backup(path, at, reason, revision)
        with suppress(OSError):  # Whatever stays goes the next time.
            unwanted = {old.path for old in surplus(self.all())} - {path}
            for old in (*unwanted, *self._unfinished(INTERVAL_SECONDS)):
                old.unlink()
        return made

    def make_if_due(self, file: MemoryFile) -> None:
        """A large memory is copied by a process of its own, which may outlive this one."""
        if not self._is_due(file):
            return
        if self._memory.stat().st_size + _log_size(self._memory) <= QUICK_BYTES:
            self.make(file)
            return
        self._note_attempt()
        module = [] if getattr(sys, "frozen", False) else ["-m", "workbench"]
        process = subprocess.Popen(
            [sys.executable, *module, "backup", self._memory],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"WORKBENCH_BACKUPS": str(self.folder.parent)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
        threading.Thread(target=process.wait, daemon=True).start()

    def discard_those_with(self, source_id: str) -> None:
        suspects = [b.path for b in self.all() if b.may_hold(source_id)]
        try:
            for path in (*suspects, *self._unfinished(0)):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"{error.filename} cannot be deleted: {error.strerror}.") from error

    def _unfinished(self, seconds_old: float) -> list[Path]:
        drafts = self.folder.glob(".*.partial*")
        return [path for path in drafts if time.time() - path.stat().st_mtime >= seconds_old]

    def _is_due(self, file: MemoryFile) -> bool:
        with suppress(OSError):
            if abs(time.time() - self._attempt.stat().st_mtime) < INTERVAL_SECONDS:
                return False
        newest = next((backup.revision for backup in self.all()), 0)
        return bool(file.value(_REVISION) != newest)

    def _note_attempt(self) -> None:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._attempt.touch()
        except OSError as error:
            raise StorageError(f"No backup can go to {self.folder}: {error.strerror}.") from error


def data_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CONFIG") or platformdirs.user_data_dir(APP_NAME))


def save_copy(file: MemoryFile, path: Path, overwrite: bool) -> Path:
    path = path.expanduser().resolve()
    if path.exists() and not overwrite:
        raise InvalidInput(f"{path} already exists. Choose another name.")
    if path.is_file() and is_in_use(path):
        raise InvalidInput(f"{path} is open, so it cannot be replaced. Choose another name.")
    file.copy_to(path)
    return path


def surplus(backups: Sequence[Backup]) -> list[Backup]:
    """Those that thinning out drops, of a list with the newest first."""
    routine = [backup for backup in backups if backup.reason == "routine"]
    kept: set[Backup] = set()
    for period, count in _KEPT.items():
        newest: dict[str, Backup] = {}
        for backup in routine:
            newest.setdefault(backup.at.strftime(period), backup)
        kept.update(list(newest.values())[:count])
    return [backup for backup in routine if backup not in kept]


def _log_size(memory: Path) -> int:
    log = Path(f"{memory}-wal")
    return log.stat().st_size if log.exists() else 0
