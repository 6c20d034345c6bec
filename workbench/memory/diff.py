"""Deltas as lines that a person can read at a glance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from workbench.memory.edits import Delta
from workbench.memory.proposals import Line
from workbench.memory.records import (
    Block,
    Chunk,
    Citation,
    Concept,
    Conflict,
    Evidence,
    Link,
    Premise,
    Record,
    Relation,
    Span,
    title_of,
)
from workbench.memory.sources import Sources
from workbench.memory.stamps import stamped_id
from workbench.memory.tables import Tables
from workbench.text import shorten

_BOOKKEEPING = {"position", "baseline", "deltas", "answered", "cites", "by_hand"}
_BOOKKEEPING |= {"first_id", "second_id", "first", "second"}
_DETAILS = "description", "aliases", "tags", "valid_from", "valid_until", "locked", "question"
_FIELD_LABELS = {
    "name": "Rename",
    "answer_id": "Answer to",
    "analog_id": "Other concept of",
    "locked": "Lock on",
    "removed": "Removal of",
}


def describe(deltas: Sequence[Delta], tables: Tables, sources: Sources) -> list[Line]:
    return sorted(_Describer(deltas, tables, sources).lines(), key=lambda line: line.follows)


class _Describer:
    def __init__(self, deltas: Sequence[Delta], tables: Tables, sources: Sources) -> None:
        self._deltas = {delta.id: delta for delta in deltas}
        self._tables, self._sources = tables, sources
        self._links: dict[str, list[Delta]] = defaultdict(list)  # By the record they support.
        kept = (delta.after for delta in deltas if isinstance(delta.after, Concept))
        self._aliases = {alias: concept.name for concept in kept for alias in concept.aliases}
        for delta in deltas:
            if isinstance(delta.record, Link):
                self._links[_holder(delta.record)].append(delta)

    def lines(self) -> Iterator[Line]:
        for delta in self._deltas.values():
            if isinstance(delta.record, Link):
                yield from self._link(delta, delta.record)
            elif isinstance(delta.record, Conflict):
                yield from self._conflict(delta, delta.record)
            elif delta.before and delta.after:
                yield from self._changes(delta, delta.before, delta.after)
            else:
                verb = "New" if delta.after else "Remove"
                old, new = (self._wording(side) if side else None for side in delta[1:])
                label = f"{verb} {self._noun(delta.record)}{self._place(delta.record)}"
                if old and (heir := self._aliases.get(old)) and isinstance(delta.before, Concept):
                    label = f"Merge into {heir}"
                line = self._line(delta, label, old, new, editable=bool(delta.after))
                yield line._replace(details=self._details(delta.after) if delta.after else ())

    def _details(self, record: Record) -> tuple[str, ...]:
        fields = (field for field in _DETAILS if getattr(record, field, None))
        return tuple(f"{_spoken(field)}: {self._value(record, field)}" for field in fields)

    def _changes(self, delta: Delta, before: Record, after: Record) -> Iterator[Line]:
        fields = [name for name in delta.changed_fields() if name not in _BOOKKEEPING]
        name = f"“{shorten(title_of(before), 80)}”"
        if "text" in fields:
            label = f"Reword {self._noun(after)}{self._place(after)}"
            yield self._line(delta, label, title_of(before), title_of(after), editable=True)
            fields = [field for field in fields if field not in ("text", "standing", "flag")]
        elif isinstance(after, Chunk) and after.flag and "flag" in fields:
            label = f"Flag as {'unsupported' if after.standing == 'unsupported' else 'in doubt'}"
            line = self._line(delta, f"{label}: {after.flag}", after.text, after.text)
            yield line._replace(follows=True)
            fields = [field for field in fields if field not in ("standing", "flag")]
        elif fields == ["standing"] and "disputed" in (
            self._value(s, "standing") for s in (before, after)
        ):
            label, title = f"Mark as {self._value(after, 'standing')}", title_of(after)
            yield self._line(delta, label, title, title)._replace(follows=True)
            fields = []
        elif not fields and delta.changed_fields().keys() == {"position"}:
            yield self._line(
                delta, f"Reorder{self._place(after)}", title_of(after), title_of(after)
            )
        for field in fields:
            if field in ("concept_id", "parent_id"):
                old, new = (self._value(side, field) for side in (before, after))
                title = title_of(after)
                yield self._line(delta, f"Move from {old} to {new}", title, title)
                continue
            label = _FIELD_LABELS.get(field, f"{_spoken(field)} of")
            old, new = (self._value(side, field) for side in (before, after))
            yield self._line(delta, f"{label} {name}", old, new, editable=field == "name")

    def _link(self, delta: Delta, link: Link) -> Iterator[Line]:
        holder = self._deltas.get(_holder(link))
        if holder and (not holder.before or not holder.after or "text" in holder.changed_fields()):
            return  # It is shown with the record that it supports.
        if isinstance(link, Evidence):
            noun, text = "evidence for", self._sources.quote(link.span)
        else:
            noun, text = "premise of", self._title(_support(link))
        label = (
            f"{'New' if delta.after else 'Remove'} {noun} “{shorten(self._title(_holder(link)))}”"
        )
        spans = (link.span,) if isinstance(link, Evidence) else ()
        old, new = (None, text) if delta.after else (text, None)
        yield Line(link.id, label, old, new, spans=spans)

    def _conflict(self, delta: Delta, conflict: Conflict) -> Iterator[Line]:
        old, new = (side.status if isinstance(side, Conflict) else None for side in delta[1:])
        noted_in_passing = old is None and new != "open" and len(self._deltas) > 1
        if old == new or noted_in_passing:
            return
        pair = f"“{shorten(conflict.first.text)}” and “{shorten(conflict.second.text)}”"
        spans = conflict.first.spans + conflict.second.spans
        yield Line(delta.id, f"Conflict between {pair}", old, new, spans=spans, follows=True)

    def _line(
        self,
        delta: Delta,
        label: str,
        before: str | None,
        after: str | None,
        editable: bool = False,
    ) -> Line:
        links = self._support_of(delta)
        spans: list[Span] = sorted(link.span for link in links if isinstance(link, Evidence))
        premises = [self._title(_support(link)) for link in links if not isinstance(link, Evidence)]
        if isinstance(delta.record, Block):
            premises += (self._title(stamped_id(stamp)) for stamp in delta.record.cites)
        editable = editable and not isinstance(delta.record, Relation)
        return Line(delta.id, label, before, after, editable, tuple(spans), tuple(premises))

    def _support_of(self, delta: Delta) -> list[Link]:
        links: dict[str, Record | None] = {}
        if delta.before and isinstance(delta.record, Chunk):
            for kind in (Evidence, Premise):
                links |= {link.id: link for link in self._tables.where(kind, chunk_id=delta.id)}
        links |= {
            link.id: link.after if delta.after else link.record for link in self._links[delta.id]
        }
        return [link for link in links.values() if isinstance(link, Link)]

    def _wording(self, record: Record) -> str:
        if isinstance(record, Relation):
            subject, object = self._title(record.subject_id), self._title(record.object_id)
            return f"{subject} → {record.label} → {object}"
        return title_of(record)

    def _value(self, record: Record, field: str) -> str:
        value = getattr(record, field)
        if field.endswith("_id"):
            return self._title(value) if value else "top level" if field == "parent_id" else "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"

    def _place(self, record: Record) -> str:
        match record:
            case Block(section=section) if section:
                return f" in {self._title(record.page_id)} › {section}"
            case Chunk(concept_id=id) | Block(page_id=id):
                return f" in {self._title(id)}"
            case Concept(parent_id=str(id)):
                return f" under {self._title(id)}"
        return ""

    @staticmethod
    def _noun(record: Record) -> str:
        match record:
            case Chunk(origin="derived", kind="fact"):
                return "derived fact"
            case Block():
                return "paragraph"
            case Relation():
                return f"{record.type} relation"
        return str(getattr(record, "kind", getattr(record, "role", type(record).__name__.lower())))

    def _title(self, id: str) -> str:
        record = self._deltas[id].record if id in self._deltas else self._tables.find(id)
        return self._wording(record) if record else "(removed)"


def _spoken(field: str) -> str:
    return field.replace("_", " ").capitalize()


def _holder(link: Link) -> str:
    return str(getattr(link, link.OWNERS[0]))


def _support(link: Link) -> str:
    assert isinstance(link, Premise | Citation)
    return link.premise_id if isinstance(link, Premise) else link.chunk_id
