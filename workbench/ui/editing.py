"""The hand edits that the tree, the views and the menus share."""

from collections.abc import Sequence
from typing import Any

from workbench.memory import curation
from workbench.memory.edits import Create, Edit, delete, update
from workbench.memory.history import Change
from workbench.memory.records import Chunk, Concept, Record, Relation, title_of
from workbench.text import counted, shorten
from workbench.ui.choosing import choose_chunk, choose_concept
from workbench.ui.jobs import Job
from workbench.ui.tree_model import homes
from workbench.ui.widgets.picker import Offer
from workbench.ui.window import Window


class Editing:
    def __init__(self, window: Window) -> None:
        self._window = window

    def records(self, ids: Sequence[str] | None = None) -> list[Record]:
        """Those of these concepts, chunks and relations that exist; by default, the selected."""
        ids = self._window.selection.ids if ids is None else ids
        tables = self._window.session.store.records
        return [record for kind in (Concept, Chunk, Relation) for record in tables.many(kind, ids)]

    def change(self, verb: str, records: Sequence[Record], **fields: Any) -> Job:
        edits = [update(record, **fields) for record in records]
        return self._window.session.edit(f"{verb} {_named(records)}", edits)

    def confirm(self, change: Change | None) -> None:
        if change:
            self._window.toast(f"{change.label}: done.", ("Undo", lambda: self._undo(change)))

    def new_concept(self, parent_id: str | None = None) -> None:
        def create(concept: Concept) -> None:
            edit = Create(concept.but(parent_id=parent_id))
            job = self._window.session.edit(f"Add {_named([concept])}", [edit])
            job.then(lambda _: self.write_in(concept.id))

        choose_concept(self._window, "New concept", create, new=True)

    def write_in(self, concept_id: str) -> None:
        self._window.go(concept_id)
        self._window.navigator.request("concept", "compose")

    def edit(self) -> None:
        (id,) = self._window.selection.ids
        if not self._window.navigator.request("concept", "has_selected", id):
            self._window.go(id)
        self._window.navigator.request("concept", "edit")

    def delete(self) -> None:
        records, store = self.records(), self._window.session.store

        def work() -> Change | None:
            concepts = [record for record in records if isinstance(record, Concept)]
            inside = {id for c in concepts for id in store.tree.subtree_ids(c.id)}
            outermost = [record for record in records if inside.isdisjoint(homes(record))]
            chunks = sum(store.records.count(Chunk, concept_id=id) for id in inside)
            held = f" with {counted(chunks, 'chunk')}" if chunks else ""
            edits = map(delete, outermost)
            return self._window.memory.edit(f"Delete {_named(outermost)}{held}", edits)

        if records:
            self._window.session.write(work).then(self.confirm)

    def move(
        self, ids: Sequence[str], into: str | None, before: str | None = None, *first: Edit
    ) -> None:
        def work() -> Change | None:
            edits, store = list(first), self._window.session.store
            moved: list[Record] = []
            for kind in (Concept, Chunk) if into else (Concept,):
                if records := store.records.many(kind, ids):
                    edits += curation.move(store, records, into, before)
                    moved += records
            return self._window.memory.edit(f"Move {_named(moved)}", edits)

        self._window.session.write(work)

    def move_to(self) -> None:
        selection = self._window.selection
        top = Offer("Top level", "", lambda: self.move(selection.ids, None))
        choose_concept(
            self._window,
            "Move to",
            lambda concept: self.move(selection.ids, concept.id, None, Create(concept)),
            *([] if selection.chunk_ids else [top]),
        )

    def shift(self, step: int) -> None:
        """Move the selected chunk or concept up or down among its like."""
        for record in self.records()[:1]:
            tree, home = self._window.session.store.tree, homes(record)[0]
            if isinstance(record, Concept):
                ids = tree.child_ids(home or None)
            else:
                groups = dict(self._window.session.browsing.chunk_groups(home))
                ids = [id for id, group in groups.items() if group == groups.get(record.id)]
            if record.id in ids and 0 <= (at := ids.index(record.id) + step) < len(ids):
                ids.remove(record.id)
                self.move([record.id], home or None, ids[at] if at < len(ids) else None)

    def relate(self, subject_id: str) -> None:
        def create(other: Concept) -> None:
            relation = Relation(subject_id=subject_id, object_id=other.id)
            edits = [Create(other), Create(relation)]
            job = self._window.session.edit(f"Add a relation to {_named([other])}", edits)
            job.then(lambda change: describe(relation) if change else self._window.toast(known))

        def describe(relation: Relation) -> None:
            self._window.go(relation.id)
            self._window.navigator.request("concept", "edit")

        known = "These two are already related in that way."
        choose_concept(self._window, "Relate to", create)

    def answer(self) -> None:
        for gap in self.records()[:1]:
            choose_chunk(
                self._window,
                "Answer with a chunk",
                title_of(gap),
                lambda chunk, gap=gap: self.change("Answer", [gap], answer_id=chunk.id).then(  # type: ignore[misc]
                    self.confirm
                ),
            )

    def vouch(self) -> None:
        """The person has had another look, and the chunks stand."""
        chunks = [record for record in self.records() if isinstance(record, Chunk)]
        edits = [
            update(c, flag="", standing="unchecked" if c.standing == "unsupported" else c.standing)
            for c in chunks
        ]
        self._window.session.edit(f"Keep {_named(chunks)}", edits).then(self.confirm)

    def _undo(self, change: Change) -> None:
        if self._window.session.store.history.to_undo() == change:
            self._window.trigger("undo")
        else:
            self._window.toast("Other changes came after it. Revert it from the history.")


def _named(records: Sequence[Record]) -> str:
    if len(records) == 1:
        return f"“{shorten(title_of(records[0]), 40)}”"
    kinds = {type(record).__name__.lower() for record in records}
    return counted(len(records), kinds.pop() if len(kinds) == 1 else "item")
