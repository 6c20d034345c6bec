"""The append-only history. Its last id is the cursor from which every view refreshes."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from workbench.errors import InvalidInput
from workbench.memory.edits import Delta
from workbench.memory.file import MemoryFile
from workbench.memory.records import AnyRecord, Chunk, Record
from workbench.memory.tables import as_json
from workbench.text import word_count

ChangeKind = Literal["edit", "import", "apply", "reject", "restore", "revert", "undo", "redo"]
Status = Literal["pending", "applied", "rejected", "outdated", "superseded"]

_RECORD = msgspec.json.Decoder(AnyRecord)


class Change(msgspec.Struct, frozen=True):
    id: int
    at: str
    who: str
    kind: ChangeKind
    label: str
    # The changes that undo and redo reverse next. Each change links on to the one before it,
    # which makes both stacks persistent and unlimited without ever rewriting an entry.
    undo_id: int | None
    redo_id: int | None
    words: int  # In all chunks, after this change.


class Decision(NamedTuple):
    """A proposal's move from one status to another."""

    proposal_id: int
    before: Status
    after: Status
    skipped: tuple[str, ...] = ()  # The records left out when it was applied in part.

    def reversed(self) -> "Decision":
        return self._replace(before=self.after, after=self.before)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class History:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def cursor(self) -> int:
        return int(self._file.value("SELECT max(id) FROM changes") or 0)

    def find(self, id: int | None) -> Change | None:
        return next(iter(self._select("id = ?", id)), None)

    def get(self, id: int) -> Change:
        if change := self.find(id):
            return change
        raise InvalidInput(f"The history has no change {id}.")

    def latest(self, limit: int = -1, before: int | None = None) -> list[Change]:
        """Newest first."""
        return self._select("id < ? ORDER BY id DESC LIMIT ?", before or self.cursor() + 1, limit)

    def of_record(self, id: str) -> list[tuple[Change, Delta]]:
        """Newest first."""
        sql = "SELECT change_id, before, after FROM deltas WHERE record_id = ? ORDER BY rowid DESC"
        rows = self._file.rows(sql, id)
        return [(self.get(change), _delta(id, before, after)) for change, before, after in rows]

    def to_undo(self) -> Change | None:
        last = self.find(self.cursor())
        return last and self.find(last.undo_id)

    def to_redo(self) -> Change | None:
        last = self.find(self.cursor())
        return last and self.find(last.redo_id)

    def touched_since(self, cursor: int) -> list[str]:
        return self._file.column(
            "SELECT DISTINCT record_id FROM deltas WHERE change_id > ?", cursor
        )

    def between(self, start: int, end: int) -> list[Delta]:
        """The net difference from the state after change `start` to that after change `end`."""
        if start > end:
            return [delta.reversed() for delta in self.between(end, start)]
        sql = """SELECT record_id, before, after FROM deltas WHERE change_id > ? AND change_id <= ?
            ORDER BY change_id, rowid"""
        net: dict[str, tuple[str | None, str | None]] = {}
        for id, before, after in self._file.rows(sql, start, end):
            net[id] = (net[id][0] if id in net else before, after)
        return [_delta(id, before, after) for id, (before, after) in net.items() if before != after]

    def decisions(self, change_id: int) -> list[Decision]:
        sql = "SELECT proposal_id, before, after, skipped FROM decisions WHERE change_id = ?"
        return [
            Decision(id, before, after, tuple(msgspec.json.decode(skipped)))
            for id, before, after, skipped in self._file.rows(sql, change_id)
        ]

    def append(
        self, kind: ChangeKind, label: str, deltas: Sequence[Delta], decisions: Sequence[Decision]
    ) -> Change:
        last = self.find(self.cursor())
        id = last.id + 1 if last else 1
        words = (last.words if last else 0) + sum(
            _words(d.after) - _words(d.before) for d in deltas
        )
        change = Change(id, now(), _person(), kind, label, *self._stacks(kind, id, last), words)
        sql = "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._file.rows(sql, *msgspec.structs.astuple(change))
        self._file.many(
            "INSERT INTO deltas VALUES (?, ?, ?, ?)",
            (
                (id, d.id, d.before and as_json(d.before), d.after and as_json(d.after))
                for d in deltas
            ),
        )
        self._file.many(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?)",
            ((id, d.proposal_id, d.before, d.after, as_json(d.skipped)) for d in decisions),
        )
        return change

    def _stacks(
        self, kind: ChangeKind, id: int, last: Change | None
    ) -> tuple[int | None, int | None]:
        if kind == "undo" and last and last.undo_id:
            earlier = self.find(last.undo_id - 1)
            return (earlier.undo_id if earlier else None), id
        if kind == "redo" and last and last.redo_id:
            return id, self.get(last.redo_id - 1).redo_id
        return id, None

    def _select(self, condition: str, *values: object) -> list[Change]:
        rows = self._file.rows(f"SELECT * FROM changes WHERE {condition}", *values)
        return [Change(*row) for row in rows]


def _delta(id: str, before: str | None, after: str | None) -> Delta:
    return Delta(id, *(_RECORD.decode(side) if side else None for side in (before, after)))


def _words(record: Record | None) -> int:
    return word_count(record.text) if isinstance(record, Chunk) else 0


@cache
def _person() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "user"
