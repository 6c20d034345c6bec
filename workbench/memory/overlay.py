"""The memory as it would be after some changes, without writing any."""

from collections import defaultdict

from workbench.memory.edits import Delta, R
from workbench.memory.records import ORDERED_WITHIN, Chunk, Concept, Record, Relation
from workbench.memory.tables import Tables
from workbench.memory.tree import Tree
from workbench.text import text_key


class Overlay:
    def __init__(self, tables: Tables, tree: Tree) -> None:
        self._tables, self._tree = tables, tree
        self._stored: dict[str, Record | None] = {}
        self._changed: dict[str, Record | None] = {}
        self._before_step: dict[str, Record | None] = {}
        # Ids that at some point had this reference or identity; readers check that they still do.
        self._by_target: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_identity: dict[object, dict[str, None]] = defaultdict(dict)
        self._last_positions: dict[tuple[type[Record], str | None], float] = {}

    def stored(self, id: str) -> Record | None:
        if id not in self._stored:
            self._stored[id] = self._tables.find(id)
        return self._stored[id]

    def find(self, id: str) -> Record | None:
        return self._changed[id] if id in self._changed else self.stored(id)

    def put(self, record: Record) -> None:
        self._before_step.setdefault(record.id, self.find(record.id))
        self._changed[record.id] = record = self._positioned(record)
        for target in record.references().values():
            self._by_target[target][record.id] = None
        if identity := _identity(record):
            self._by_identity[identity][record.id] = None

    def remove(self, id: str) -> None:
        self._before_step.setdefault(id, self.find(id))
        self._changed[id] = None

    def referrers(self, id: str) -> list[Record]:
        stored = self._tables.referrers(id) if self.stored(id) else []
        records = self._current(stored, self._by_target.get(id, {}))
        return [record for record in records if id in record.references().values()]

    def linked(self, kind: type[R], field: str, id: str) -> list[R]:
        """The records of one kind whose `field` refers to `id`."""
        stored = self._tables.select(kind, f"{field} = ?", id) if self.stored(id) else []
        records = self._current(list(stored), self._by_target.get(id, {}))
        return [r for r in records if isinstance(r, kind) and getattr(r, field) == id]

    def twin(self, record: Record) -> Record | None:
        """Another record that is the same thing: by name, by text or by what it relates."""
        identity = _identity(record)
        if not identity:
            return None
        others = self._current(self._stored_twins(record), self._by_identity.get(identity, {}))
        return next((r for r in others if r.id != record.id and _identity(r) == identity), None)

    def aliased(self, name: str) -> Concept | None:
        concepts = self._current(list(self._tree.called(name)), {})
        return next((c for c in concepts if isinstance(c, Concept) and name in c.aliases), None)

    def begin(self) -> None:
        """Start a step, which `latest` reports and `take_back` reverses."""
        self._before_step = {}

    def latest(self) -> list[Delta]:
        return [Delta(id, self.stored(id), self.find(id)) for id in self._before_step]

    def take_back(self) -> None:
        self._changed |= self._before_step

    def deltas(self) -> list[Delta]:
        deltas = (Delta(id, self.stored(id), after) for id, after in self._changed.items())
        return [delta for delta in deltas if delta.before != delta.after]

    def _stored_twins(self, record: Record) -> list[Record]:
        match record:
            case Concept():
                return list(self._tree.called(record.name))
            case Chunk() if self.stored(record.concept_id):
                return list(self._tree.saying(record.text))
            case Relation() if self.stored(record.subject_id):
                ends = {"subject_id": record.subject_id, "object_id": record.object_id}
                return list(self._tables.where(Relation, **ends))
        return []

    def _current(self, stored: list[Record], changed: dict[str, None]) -> list[Record]:
        self._stored.update((record.id, record) for record in stored)
        ids = dict.fromkeys(record.id for record in stored) | changed
        return [record for id in ids if (record := self.find(id))]

    def _positioned(self, record: Record) -> Record:
        kind = type(record)
        if kind not in ORDERED_WITHIN:
            return record
        siblings = (kind, getattr(record, ORDERED_WITHIN[kind]))
        if siblings not in self._last_positions:
            self._last_positions[siblings] = self._tables.last_position(*siblings)
        last, position = self._last_positions[siblings], getattr(record, "position", None)
        if position is None:
            record = record.but(position=(position := last + 1))
        self._last_positions[siblings] = max(last, position)
        return record


def _identity(record: Record) -> object:
    match record:
        case Concept():
            return record.name
        case Chunk():
            return record.concept_id, text_key(record.text)
        case Relation():
            return record.subject_id, record.object_id, record.type, record.label
    return None
