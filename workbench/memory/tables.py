"""Records to rows and back."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, get_origin

import msgspec

from workbench.errors import Outdated
from workbench.memory.edits import Delta, R
from workbench.memory.file import MemoryFile
from workbench.memory.records import (
    ORDERED_WITHIN,
    RECORD_TYPES,
    Chunk,
    Concept,
    Page,
    Record,
    Relation,
    Source,
    Statement,
    Version,
)
from workbench.text import text_key

# The kind of record that each reference leads to.
_TARGETS = {
    **dict.fromkeys(("parent_id", "concept_id", "analog_id"), Concept.PREFIX),
    **dict.fromkeys(("subject_id", "object_id"), Concept.PREFIX),
    **dict.fromkeys(("chunk_id", "premise_id", "answer_id", "first_id", "second_id"), Chunk.PREFIX),
    "relation_id": Relation.PREFIX,
    "source_id": Source.PREFIX,
    "version_id": Version.PREFIX,
    "page_id": Page.PREFIX,
}


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Tables:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def find(self, id: str) -> Record | None:
        kind = RECORD_TYPES.get(id[:1])
        return next(iter(self.select(kind, "id = ?", id)), None) if kind else None

    def get(self, kind: type[R], id: str) -> R:
        for record in self.select(kind, "id = ?", id):
            return record
        raise Outdated(f"The memory has no {kind.__name__.lower()} with the id “{id}”.")

    def many(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        """Those of these records that exist, in the order asked for."""
        ids = list(ids)
        rows = self.select(kind, "id IN (SELECT value FROM json_each(?))", as_json(ids))
        found = {record.id: record for record in rows}
        return [found[id] for id in ids if id in found]

    def where(self, kind: type[R], /, **fields: object) -> list[R]:
        """The records with these values, or all of them: by position, else by id."""
        condition = " AND ".join(f'"{name}" IS ?' for name in fields) or "1"
        order = f"{ORDERED_WITHIN[kind]}, position, id" if kind in ORDERED_WITHIN else "id"
        return self.select(kind, f"{condition} ORDER BY {order}", *fields.values())

    def count(self, kind: type[Record], /, **fields: object) -> int:
        condition = " AND ".join(f'"{name}" IS ?' for name in fields) or "1"
        sql = f"SELECT count(*) FROM {kind.TABLE} WHERE {condition}"
        return int(self._file.value(sql, *fields.values()))

    def referrers(self, id: str) -> list[Record]:
        return [
            record
            for kind in RECORD_TYPES.values()
            for field in kind.OWNERS + kind.POINTERS
            if _TARGETS[field] == id[0]
            for record in self.select(kind, f"{field} = ?", id)
        ]

    def last_position(self, kind: type[Record], within: str | None) -> float:
        sql = f"SELECT max(position) FROM {kind.TABLE} WHERE {ORDERED_WITHIN[kind]} IS ?"
        return float(self._file.value(sql, within) or 0)

    def select(self, kind: type[R], condition: str, *values: object) -> list[R]:
        """For this package only, since `condition` is SQL."""
        names, nested = kind.__struct_fields__, _json_fields(kind)
        records = []
        for row in self._file.rows(f"{_select(kind)} WHERE {condition}", *values):
            fields = dict(zip(names, row, strict=True))
            for name in nested:
                fields[name] = msgspec.json.decode(fields[name])
            records.append(msgspec.convert(fields, kind, strict=False))
        return records

    def write(self, deltas: Iterable[Delta]) -> None:
        gone: dict[type[Record], list[tuple[str]]] = defaultdict(list)
        kept: dict[type[Record], list[list[Any]]] = defaultdict(list)
        for delta in deltas:
            if delta.after:
                kept[type(delta.after)].append(_row(delta.after))
            else:
                gone[type(delta.record)].append((delta.id,))
        for kind, ids in gone.items():
            self._file.many(f"DELETE FROM {kind.TABLE} WHERE id = ?", ids)
        for kind, rows in kept.items():
            self._file.many(_upsert(kind), rows)


def leads_to(field: str, id: str) -> bool:
    """Whether `id` is of the kind that the reference `field` holds."""
    return _TARGETS[field] == id[:1]


def _row(record: Record) -> list[Any]:
    nested = _json_fields(type(record))
    fields = msgspec.structs.asdict(record).items()
    row = [as_json(value) if name in nested else value for name, value in fields]
    return [*row, text_key(record.text)] if isinstance(record, Chunk) else row


@cache
def _json_fields(kind: type[Record]) -> frozenset[str]:
    return frozenset(
        field.name
        for field in msgspec.structs.fields(kind)
        if get_origin(field.type) is tuple or field.type is Statement
    )


@cache
def _select(kind: type[Record]) -> str:
    columns = ", ".join(f'"{name}"' for name in kind.__struct_fields__)
    return f"SELECT {columns} FROM {kind.TABLE}"


def _upsert(kind: type[Record]) -> str:
    names = [f'"{name}"' for name in kind.__struct_fields__] + (["key"] if kind is Chunk else [])
    updates = ", ".join(f"{name} = excluded.{name}" for name in names[1:])
    return (
        f"INSERT INTO {kind.TABLE} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))}) "
        f"ON CONFLICT (id) DO UPDATE SET {updates}"
    )
