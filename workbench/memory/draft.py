"""Checks a list of edits and works out all that it would change."""

from collections.abc import Iterable
from typing import Literal

from workbench.errors import InvalidInput, Outdated
from workbench.memory import consequences
from workbench.memory.edits import Create, Delete, Delta, Edit, Update, patched
from workbench.memory.overlay import Overlay
from workbench.memory.records import (
    ORDERED_WITHIN,
    Chunk,
    Concept,
    Link,
    Premise,
    Record,
    Relation,
    title_of,
)
from workbench.memory.rules import cleaned
from workbench.memory.tables import leads_to
from workbench.text import shorten

# hand: deletions take their contents along. proposal: they never do, and locks hold.
# revert: the edits apply exactly or not at all. replay: the same, with no consequences.
Mode = Literal["hand", "proposal", "revert", "replay"]


class Draft:
    def __init__(self, view: Overlay, mode: Mode) -> None:
        self.view = view
        self._mode = mode
        self._exact = mode in ("revert", "replay")
        self._stand_ins: dict[str, str] = {}  # Ids of records that turned out to exist as others.
        self._already_there: set[str] = set()

    def resolve(self, edits: Iterable[Edit]) -> list[Delta]:
        """Raises Outdated or InvalidInput unless all of `edits` can be applied."""
        self._take(edits)
        if self._mode != "replay":
            consequences.follow(self.view)
        return self.view.deltas()

    def admits(self, edits: Iterable[Edit]) -> bool:
        """Take `edits` on top of the earlier ones if that is possible, and else leave no trace."""
        stand_ins = self._stand_ins.copy()
        try:
            self._take(edits)
        except (Outdated, InvalidInput):
            self.view.take_back()
            self._stand_ins = stand_ins
            return False
        return True

    def _take(self, edits: Iterable[Edit]) -> None:
        self.view.begin()
        for edit in edits:
            match edit:
                case Create():
                    self._create(edit.record)
                case Update():
                    self._update(edit)
                case Delete():
                    heir = edit.heir and self._stand_ins.get(edit.heir, edit.heir)
                    self._delete(self._as_seen(edit), heir)
        for delta in self.view.latest():
            if delta.after:  # Also one that was removed and put back unchanged.
                self._check_references(delta.after)
            if delta.before != delta.after:
                self._check(delta)

    def _create(self, record: Record) -> None:
        if self.view.find(record.id):
            if self._exact:
                raise Outdated(f"{_named(record)} already exists.")
            self._already_there.add(record.id)
        elif self._exact:
            self.view.put(record)
        elif not self._came_with_its_chunk(record):
            self._place(record.id, self._repointed(cleaned(record), self._stand_ins))

    def _came_with_its_chunk(self, record: Record) -> bool:
        """A sibling proposal made the chunk, and its links may have been curated since."""
        owner = getattr(record, record.OWNERS[0]) if isinstance(record, Link) else None
        return self._mode == "proposal" and owner in self._already_there

    def _place(self, id: str, record: Record) -> None:
        twin = self.view.twin(record)
        if not twin and self._mode == "proposal" and isinstance(record, Concept):
            twin = self.view.aliased(record.name)
        if twin:
            self._stand_ins[id] = twin.id
        else:
            self.view.put(record)

    def _update(self, edit: Update) -> None:
        record = self._as_seen(edit)
        self._already_there.discard(record.id)  # The links that follow are this proposal's own.
        changed = patched(record, edit.after)
        if changed == record:
            return
        if isinstance(record, Link) or changed.id != record.id:
            raise InvalidInput(f"{_named(record)} cannot be changed in that way.")
        if edit.after.keys() & {"text", "kind", "locked"}:
            self._respect_lock(record)
        self.view.put(
            changed if self._exact else self._repointed(cleaned(changed), self._stand_ins)
        )

    def _delete(self, record: Record, heir: str | None) -> None:
        self._respect_lock(record)
        if heir and (heir == record.id or heir[0] != record.PREFIX or not self.view.find(heir)):
            raise Outdated(f"What was to replace {_named(record)} is gone.")
        doomed = [(record, heir)]
        while doomed:
            record, heir = doomed.pop()
            self.view.remove(record.id)
            if self._exact:
                continue
            for referrer in self.view.referrers(record.id):
                if heir:
                    doomed += self._inherit(referrer, record, heir)
                else:
                    doomed += self._orphan(referrer, record)

    def _inherit(
        self, referrer: Record, gone: Record, heir: str
    ) -> list[tuple[Record, str | None]]:
        """Pass `referrer` to the heir. Returns it, with its own heir, if it is now redundant."""
        moved = self._repointed(referrer, {gone.id: heir})
        if isinstance(moved, Concept) and moved.id == heir and isinstance(gone, Concept):
            moved = moved.but(parent_id=gone.parent_id, position=gone.position)
        elif getattr(referrer, ORDERED_WITHIN.get(type(referrer), ""), None) == gone.id:
            moved = moved.but(position=None)
        if _is_loop(moved):
            return [(referrer, None)]
        twin = self.view.twin(moved)
        if twin and not getattr(referrer, "locked", False):
            return [(referrer, twin.id)]
        self.view.remove(referrer.id)
        self.view.put(moved)
        return []

    def _orphan(self, referrer: Record, gone: Record) -> list[tuple[Record, str | None]]:
        """Clear the pointers of `referrer`. Returns it if it goes with its owner."""
        fields = [name for name, target in referrer.references().items() if target == gone.id]
        if not set(fields) & set(referrer.OWNERS):
            self.view.put(referrer.but(**dict.fromkeys(fields)))
            return []
        if self._mode == "proposal" and isinstance(referrer, Chunk | Concept):
            raise Outdated(f"{_named(gone)} now holds {_named(referrer)}.")
        return [(referrer, None)]

    def _as_seen(self, edit: Update | Delete) -> Record:
        record = self.view.find(self._stand_ins.get(edit.id, edit.id))
        if record is None:
            words = edit.before.get("name") or edit.before.get("text")
            raise Outdated(f"{f'“{shorten(words)}”' if words else 'A record'} is gone.")
        if patched(record, edit.before | {"id": record.id}) != record:
            raise Outdated(f"{_named(record)} has changed since.")
        return record

    def _respect_lock(self, record: Record) -> None:
        if self._mode == "proposal" and isinstance(record, Chunk) and record.locked:
            raise Outdated(f"{_named(record)} is locked.")

    @staticmethod
    def _repointed(record: Record, new_ids: dict[str, str]) -> Record:
        fields = {name: new_ids[id] for name, id in record.references().items() if id in new_ids}
        if not fields:
            return record
        return patched(record, fields | {"id": "" if isinstance(record, Link) else record.id})

    def _check_references(self, record: Record) -> None:
        for field, target in record.references().items():
            if not leads_to(field, target) or not self.view.find(target):
                raise Outdated(f"Something that {_named(record)} refers to is gone.")

    def _check(self, delta: Delta) -> None:
        record = delta.after
        if record is None:
            if self._exact and (users := self.view.referrers(delta.id)):
                raise Outdated(f"{_named(users[0])} depends on {_named(delta.record)}.")
            return
        if record.id[0] != record.PREFIX:
            raise InvalidInput(f"“{shorten(record.id)}” is not the id of a {record.TABLE} record.")
        if isinstance(record, Concept) and self.view.twin(record):
            raise InvalidInput(f"There is already a concept called {_named(record)}.")
        if _is_loop(record):
            raise InvalidInput("Nothing can be related to itself.")
        self._check_acyclic(delta)

    def _check_acyclic(self, delta: Delta) -> None:
        match delta.after:
            case Concept(id=start, parent_id=str(above)):
                if delta.before and "parent_id" not in delta.changed_fields():
                    return
            case Relation(type="hierarchical", subject_id=start, object_id=above):
                pass
            case Premise(chunk_id=start, premise_id=above):
                pass
            case _:
                return
        seen, waiting = set(), [above]
        while waiting:
            if (id := waiting.pop()) == start:
                culprit = self.view.find(start)
                assert culprit
                raise InvalidInput(f"{_named(culprit)} would end up beneath itself.")
            if id not in seen:
                seen.add(id)
                waiting += self._above(id)

    def _above(self, id: str) -> list[str]:
        record = self.view.find(id)
        if not isinstance(record, Concept):
            return [link.premise_id for link in self.view.linked(Premise, "chunk_id", id)]
        relations = self.view.linked(Relation, "subject_id", id)
        parents = [r.object_id for r in relations if r.type == "hierarchical"]
        return [*parents, record.parent_id] if record.parent_id else parents


def _is_loop(record: Record) -> bool:
    return isinstance(record, Relation | Premise) and len(set(record.references().values())) == 1


def _named(record: Record) -> str:
    return f"“{shorten(title_of(record))}”"
