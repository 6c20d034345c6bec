"""Stored proposals and the model calls behind them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from workbench.errors import InvalidInput
from workbench.memory.edits import Create, Delete, Delta, Update
from workbench.memory.file import MemoryFile
from workbench.memory.history import Decision, Status, now
from workbench.memory.proposals import Line, Proposal
from workbench.memory.records import Concept, Premise, Record, Relation
from workbench.memory.tables import as_json
from workbench.text import canonical

OPEN: tuple[Status, ...] = ("pending", "outdated")
_HIERARCHY = "hierarchy"  # Watched by proposals that could close a cycle of parents or premises.
_LOSS = "loss"  # Watched by proposals that have nothing left to change, since they may again.


class Entry(msgspec.Struct, frozen=True, array_like=True):
    """What lists and filters need to know of a proposal."""

    id: int
    status: Status
    operator: str
    reason: str
    concept: str
    source_id: str | None
    author: str
    is_conflict: bool
    passed: bool | None  # Whether all its checks passed; None if some or all were not made.
    removes: bool

    @property
    def safe(self) -> bool:
        """Fit to apply in bulk."""
        return bool(self.passed) and not self.is_conflict and not self.removes


class Queue:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def ids(self, status: Status = "pending", **fields: object) -> list[int]:
        """In review order: conflicts first, then by value. `fields` are those of Entry."""
        condition = "".join(f' AND "{name}" IS ?' for name in fields)
        sql = f"""SELECT id FROM proposals WHERE status = ? {condition}
            ORDER BY is_conflict DESC, value DESC, id"""
        return self._file.column(sql, status, *fields.values())

    def count(self, status: Status = "pending") -> int:
        return int(self._file.value("SELECT count(*) FROM proposals WHERE status = ?", status))

    def entry(self, id: int) -> Entry:
        row = self._row(f"{', '.join(Entry.__struct_fields__)} FROM proposals WHERE id", id)
        return msgspec.convert(row, Entry, strict=False)

    def get(self, id: int) -> Proposal:
        (body,) = self._row("body FROM proposal_bodies WHERE proposal_id", id)
        return msgspec.json.decode(body, type=Proposal)

    def lines_as_proposed(self, id: int) -> list[Line]:
        (lines,) = self._row("lines FROM proposal_bodies WHERE proposal_id", id)
        return msgspec.json.decode(lines, type=list[Line])

    def fates(self, mark: str) -> set[Status]:
        """What became of the proposals that offered this. A part left out counts as rejected."""
        sql = """
            SELECT iif(record_id IN (SELECT value FROM json_each(skipped)), 'rejected', status)
            FROM proposal_marks JOIN proposals ON proposals.id = proposal_id WHERE mark = ?
            AND NOT EXISTS (SELECT 1 FROM sources WHERE sources.id = source_id AND removed)"""
        return set(self._file.column(sql, mark))

    def add(self, proposal: Proposal, status: Status, lines: Sequence[Line]) -> int:
        default = proposal.options[0]
        results = {check.passed for check in default.checks}
        removes = any(isinstance(edit, Delete) for edit in default.edits)
        with self._file.writing():
            id: int = self._file.value(
                """INSERT INTO proposals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]')
                RETURNING id""",
                *(status, proposal.operator, proposal.reason, proposal.concept),
                *(proposal.source_id, proposal.author, proposal.is_conflict),
                False if False in results else True if results == {True} else None,
                *(removes, proposal.value),
            )
            sql = "INSERT INTO proposal_bodies VALUES (?, ?, ?)"
            self._file.rows(sql, id, as_json(proposal), as_json(lines))
            marks = ((mark, id, record_id) for mark, record_id in proposal.marks)
            self._file.many("INSERT OR IGNORE INTO proposal_marks VALUES (?, ?, ?)", marks)
            watches = ((watched, id) for watched in _watched(proposal))
            self._file.many("INSERT INTO proposal_watches VALUES (?, ?)", watches)
        return id

    def record(self, decisions: Iterable[Decision]) -> None:
        self._file.many(
            "UPDATE proposals SET status = ?, skipped = ? WHERE id = ?",
            (
                (d.after, as_json(d.skipped if d.after == "applied" else ()), d.proposal_id)
                for d in decisions
            ),
        )

    def watch_for_losses(self, id: int) -> None:
        self._file.many("INSERT OR IGNORE INTO proposal_watches VALUES (?, ?)", [(_LOSS, id)])

    def affected_by(self, deltas: Sequence[Delta], decisions: Sequence[Decision]) -> list[int]:
        """The undecided proposals that a change may have outdated, or made valid again."""
        if not self.count() and not self.count("outdated"):
            return []
        touched = {watched for delta in deltas for watched in _touched(delta)}
        touched.update(mark for d in decisions for mark, _ in self.get(d.proposal_id).marks)
        sql = """
            SELECT DISTINCT proposal_id FROM json_each(?) AS touched
            CROSS JOIN proposal_watches ON watched = touched.value
            CROSS JOIN proposals ON proposals.id = proposal_id
            WHERE status IN ('pending', 'outdated')"""
        return self._file.column(sql, as_json(touched))

    def add_call(self, call: object) -> int:
        with self._file.writing():
            sql = "INSERT INTO calls (at, body) VALUES (?, ?) RETURNING id"
            return int(self._file.value(sql, now(), as_json(call)))

    def calls(self, ids: Iterable[int] | None = None) -> list[dict[str, Any]]:
        """These model calls, or all: model, options, messages, reply, error and seconds."""
        sql = "SELECT body FROM calls WHERE ? OR id IN (SELECT value FROM json_each(?))"
        bodies = self._file.column(sql, ids is None, as_json(list(ids or ())))
        return [msgspec.json.decode(body) for body in bodies]

    def _row(self, query: str, id: int) -> Any:
        for row in self._file.rows(f"SELECT {query} = ?", id):
            return row
        raise InvalidInput(f"There is no proposal {id}.")


def _watched(proposal: Proposal) -> set[str]:
    """All that the default option reads or writes, but for concepts that it only ensures."""
    watched = set(proposal.carries)
    created: set[str] = set()
    for edit in proposal.options[0].edits:
        match edit:
            case Create(record=record):
                targets = set(record.references().values())
                watched.update(id for id in targets if id not in created or id[0] != Concept.PREFIX)
                created.add(record.id)
                if _is_an_edge(record) and getattr(record, record.OWNERS[0]) not in created:
                    watched.add(_HIERARCHY)
            case Update():
                new = (value for name, value in edit.after.items() if name.endswith("_id"))
                watched.update((edit.id, *filter(None, new)))
                watched.update([_HIERARCHY] if "parent_id" in edit.after else [])
                watched.update([_name(edit.after["name"])] if "name" in edit.after else [])
            case Delete():
                watched.update((edit.id, _contents(edit.id)))
                watched.update((edit.heir, _HIERARCHY) if edit.heir else ())
    return watched


def _touched(delta: Delta) -> Iterator[str]:
    yield from (delta.id, _LOSS) if delta.before else (delta.id,)
    for side in filter(None, (delta.before, delta.after)):
        yield from map(_contents, side.references().values())
        if isinstance(side, Concept):
            yield _name(side.name)
    moved = delta.before and delta.after and "parent_id" in delta.changed_fields()
    if moved or _is_an_edge(delta.before) or _is_an_edge(delta.after):
        yield _HIERARCHY


def _is_an_edge(record: Record | None) -> bool:
    hierarchical = isinstance(record, Relation) and record.type == "hierarchical"
    return hierarchical or isinstance(record, Premise)


def _name(name: str) -> str:
    return f"name {canonical(name)}"


def _contents(id: str) -> str:
    """Stands for everything that refers to a record."""
    return f"{id}/"
