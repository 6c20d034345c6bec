"""The typed edits that every change to a memory is made of."""

from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import msgspec

from workbench.errors import InvalidInput
from workbench.memory.records import ORDERED_WITHIN, AnyRecord, Link, Record

R = TypeVar("R", bound=Record)
Fields = dict[str, Any]

if TYPE_CHECKING:
    Stored = Record
else:
    Stored = AnyRecord  # Decoding needs the union; callers only know the base class.


class Create(msgspec.Struct, frozen=True, tag=True, gc=False):
    """Make sure that a record exists, so that sibling proposals apply in any order."""

    record: Stored

    @property
    def id(self) -> str:
        return self.record.id


class Update(msgspec.Struct, frozen=True, tag=True):
    """Set the fields in `after`, provided that those in `before` still hold."""

    id: str
    before: Fields
    after: Fields


class Delete(msgspec.Struct, frozen=True, tag=True):
    """Remove a record. What refers to it passes to `heir`, or else goes with it."""

    id: str
    before: Fields
    heir: str | None = None


Edit = Create | Update | Delete


class Delta(NamedTuple):
    """One record before and after a change; None where it does not exist."""

    id: str
    before: Record | None
    after: Record | None

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record
        return record

    def changed_fields(self) -> Fields:
        """The new values of a record that exists on both sides."""
        assert self.before
        assert self.after
        fields = msgspec.structs.asdict(self.after).items()
        return {name: value for name, value in fields if value != getattr(self.before, name)}

    def reversed(self) -> "Delta":
        return Delta(self.id, self.after, self.before)

    def edit(self) -> Edit:
        """The edit that makes this delta happen."""
        if self.before is None:
            return Create(self.record)
        if self.after is None:
            content = (name for name in self.before.__struct_fields__ if name != "position")
            return Delete(self.id, _values(self.before, *content))
        after = self.changed_fields()
        return Update(self.id, _values(self.before, *after), after)


def update(record: Record, **after: Any) -> Update:
    """Change fields of `record`. A record that moves goes last, unless given a position."""
    before = _values(record, *(name for name in after if name != "position"))
    within = ORDERED_WITHIN.get(type(record))
    if within in after and after[within] != before[within]:
        after.setdefault("position", None)
    return Update(record.id, before, after)


def expect(record: Record, *fields: str) -> Update:
    """Change nothing, but go outdated when these fields of `record` do."""
    return Update(record.id, _values(record, *fields), {})


def delete(record: Record, heir: Record | None = None) -> Delete:
    seen = () if isinstance(record, Link) else ("name", "text", "label")
    fields = (name for name in seen if hasattr(record, name))
    return Delete(record.id, _values(record, *fields), heir.id if heir else None)


def patched(record: R, fields: Fields) -> R:
    """`record` with `fields` set, which may be in the plain form that JSON gives them."""
    if not fields:
        return record
    kind = type(record)
    if unknown := fields.keys() - set(kind.__struct_fields__):
        raise InvalidInput(f"A {kind.__name__.lower()} has no field “{min(unknown)}”.")
    try:
        return msgspec.convert(msgspec.to_builtins(record) | msgspec.to_builtins(fields), kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"Not a valid {kind.__name__.lower()}: {error}") from error


def _values(record: Record, *fields: str) -> Fields:
    return {name: getattr(record, name, None) for name in fields}
