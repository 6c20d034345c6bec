"""Compares an edited export three ways: as it was written, as it is, and with the memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.errors import InvalidInput, Outdated
from workbench.formats.exports.ledger import fingerprint
from workbench.formats.imports.material import Material
from workbench.memory.edits import Create, Edit, delete, expect, update
from workbench.memory.proposals import Option, Proposal
from workbench.memory.records import Chunk, Concept, Record, Relation, Statement, title_of
from workbench.text import digest, shorten

OPERATOR = "import"

_EDITABLE: dict[type[Record], tuple[str, ...]] = {
    Concept: ("name", "description", "aliases", "tags", "parent_id"),
    Chunk: ("text", "kind", "concept_id"),
    Relation: ("label", "type"),
}
_DELETED_NOTES = ""  # Their removal is one proposal, since they may hold one another.


class _Item(NamedTuple):
    """One outside edit."""

    record_id: str
    edits: list[Edit]
    mark: str


class OutsideEdits:
    def __init__(self, material: Material) -> None:
        self._material, self._store = material, material.store
        self._items: dict[str, list[_Item]] = defaultdict(list)  # By concept.
        self._queued: list[int] = []
        baseline = material.baseline.values()
        self._deleted = {r.id for r in baseline if r.id not in material.records}
        self.unseen: list[Record] = []  # Exported from another memory, so there is no comparing.

    def propose(self) -> list[int]:
        """Queue what was edited outside, a proposal for each concept."""
        for theirs in self._material.records.values():
            if ours := self._store.records.find(theirs.id):
                if theirs.id in self._material.exported:
                    self._compare(theirs, ours)
            elif theirs.id not in self._material.exported:
                self._add(theirs)
            else:
                self._absent(theirs)
        self._removals()
        for concept_id, items in self._items.items():
            self._queue(concept_id, items)
        return self._queued

    def _compare(self, theirs: Record, ours: Record) -> None:
        for field in _EDITABLE.get(type(theirs), ()):
            value = _value(theirs, field)
            if value == _value(ours, field):
                continue
            past = self._past(theirs.id, field)
            if value in past or (value is None and theirs.id not in self._material.baseline):
                continue  # Only the memory has changed.
            mark = digest(
                OPERATOR, theirs.id, field, self._lasting(field, value), sorted(map(str, past))
            )
            if past == {_value(ours, field)}:
                edits = self._ensured(value) if field.endswith("_id") else []
                edits.append(update(ours, **{field: getattr(theirs, field)}))
                if isinstance(ours, Chunk) and field == "concept_id" and not self._stays(ours):
                    self._items[_DELETED_NOTES].append(_Item(ours.id, edits, mark))
                else:
                    self._items[_home(ours)].append(_Item(ours.id, edits, mark))
            elif isinstance(theirs, Chunk) and isinstance(ours, Chunk) and field == "text":
                self._both_reworded(theirs, ours, mark)
            else:
                what = field.removesuffix("_id")
                self._leave(f"The {what} of “{_title(ours)}”, which the memory has changed too")

    def _past(self, id: str, field: str) -> set[Any]:
        """The value at the export; where the export does not say, any that the field has had."""
        if base := self._material.baseline.get(id):
            return {getattr(base, field)}
        deltas = self._store.history.of_record(id)
        return {_value(delta.after, field) for _, delta in deltas if delta.after}

    def _both_reworded(self, theirs: Chunk, ours: Chunk, mark: str) -> None:
        beside = Chunk(concept_id=ours.concept_id, text=theirs.text, kind=theirs.kind)
        options = [Option("Keep both", (expect(ours, "text"), Create(beside)))]
        if not ours.locked:
            options.append(Option("Take the file's wording", (update(ours, text=theirs.text),)))
        stored = self._store.tree.statement(ours)
        proposal = Proposal(
            operator=OPERATOR,
            reason="Reworded both in the exported file and in the memory.",
            options=tuple(options),
            concept=stored.concept,
            pair=(stored, Statement(theirs.text, stored.concept)),
            is_conflict=True,
            marks=((mark, ""),),
        )
        if self._is_news(_Item(ours.id, list(options[0].edits), mark)):
            self._queued.append(self._store.propose(proposal))

    def _absent(self, theirs: Record) -> None:
        if not self._store.history.of_record(theirs.id):
            self.unseen.append(theirs)
        elif isinstance(theirs, Chunk) and _value(theirs, "text") not in self._past(
            theirs.id, "text"
        ):
            self._add(Chunk(concept_id=theirs.concept_id, text=theirs.text, kind=theirs.kind))
        elif type(theirs) in _EDITABLE:
            self._leave("Records that were removed from the memory since the export")

    def _add(self, record: Record) -> None:
        edits = [edit for id in record.references().values() for edit in self._ensured(id)]
        ends = [self._lasting(field, id) for field, id in record.references().items()]
        mark = digest(OPERATOR, record.PREFIX, title_of(record), ends)
        self._items[_home(record)].append(_Item(record.id, [*edits, Create(record)], mark))

    def _removals(self) -> None:
        """What the memory has changed or added since the export stays."""
        concepts = []
        for id, base in self._material.baseline.items():
            if id not in self._deleted or not (ours := self._store.records.find(id)):
                continue
            fields = _EDITABLE[type(ours)]
            if any(
                _value(ours, field) != getattr(base, field)
                for field in fields
                if field != "parent_id"
            ):
                self._leave(f"The removal of “{_title(ours)}”, which the memory has changed since")
            elif isinstance(ours, Concept):
                concepts.append(ours)
            else:
                home = _home(ours) if self._stays(ours) else _DELETED_NOTES
                self._items[home].append(_Item(id, [delete(ours)], digest(OPERATOR, id)))
        leaving = {item.record_id for item in self._items[_DELETED_NOTES]}
        for concept in sorted(concepts, key=lambda c: -len(self._store.tree.ancestors(c))):
            chunks = self._store.records.where(Chunk, concept_id=concept.id)
            if any(chunk.id not in leaving for chunk in chunks):
                self._leave(f"The removal of “{_title(concept)}”, which holds newer chunks")
            else:
                edits = [*self._lifted(concept, leaving), delete(concept)]
                item = _Item(concept.id, edits, digest(OPERATOR, concept.id))
                self._items[_DELETED_NOTES].append(item)
                leaving.add(concept.id)

    def _lifted(self, concept: Concept, leaving: set[str]) -> Iterator[Edit]:
        """The sub-concepts that remain move up."""
        above = (a.id for a in self._store.tree.ancestors(concept) if a.id not in self._deleted)
        parent_id = next(above, None)
        for child in self._store.records.where(Concept, parent_id=concept.id):
            if child.id not in leaving:
                yield update(child, parent_id=parent_id)

    def _queue(self, concept_id: str, items: list[_Item]) -> None:
        if concept_id == _DELETED_NOTES:  # These only make sense together.
            fresh = [item for item in items if not self._was_offered(item)]
            name, reason = "", "Notes were deleted from the exported files."
        else:
            fresh = [item for item in items if self._is_news(item)]
            concept = self._store.records.find(concept_id) or self._material.records[concept_id]
            name, reason = title_of(concept), "Edited in the exported files."
        if not fresh:
            return
        edits = tuple(edit for item in fresh for edit in item.edits)
        proposal = Proposal(
            operator=OPERATOR,
            reason=reason,
            options=(Option("Take the edits", edits),),
            concept=name,
            marks=tuple((item.mark, item.record_id) for item in fresh),
        )
        try:
            self._queued.append(self._store.propose(proposal))
        except (Outdated, InvalidInput) as error:
            self._leave(f"Edits that cannot be applied ({error})")

    def _was_offered(self, item: _Item) -> bool:
        return bool(self._store.queue.fates(item.mark) - {"outdated"})

    def _is_news(self, item: _Item) -> bool:
        if self._was_offered(item):
            return False
        try:
            return bool(self._store.resolve(item.edits))
        except (Outdated, InvalidInput) as error:
            self._leave(f"Edits that cannot be applied ({error})")
            return False

    def _ensured(self, concept_id: str | None) -> list[Edit]:
        """Creates a concept that the memory lacks, and those above it."""
        missing: dict[str, Record] = {}
        while concept_id and concept_id not in missing and not self._store.records.find(concept_id):
            if not isinstance(concept := self._material.records.get(concept_id), Concept):
                break
            missing[concept_id], concept_id = concept, concept.parent_id
        return [Create(concept) for concept in reversed(missing.values())]

    def _lasting(self, field: str, value: Any) -> Any:
        """A concept that was added outside gets another id on each import, so its name serves."""
        is_new = field.endswith("_id") and value not in self._material.exported
        added = self._material.records.get(value) if is_new else None
        return title_of(added) if added else value

    def _stays(self, record: Record) -> bool:
        return self._deleted.isdisjoint(getattr(record, field) for field in record.OWNERS)

    def _leave(self, what: str) -> None:
        self._material.left_out[what] += 1


def _value(record: Record, field: str) -> Any:
    value = getattr(record, field)
    return fingerprint(value) if field == "text" else value


def _home(record: Record) -> str:
    """The concept whose note holds a record."""
    return record.id if isinstance(record, Concept) else str(getattr(record, record.OWNERS[0]))


def _title(record: Record) -> str:
    return shorten(title_of(record))
