"""The tree, the concept view, and the actions for curating by hand."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from workbench.memory.records import Chunk, Concept, Kind, Relation
from workbench.ui.actions import Action
from workbench.ui.editing import Editing
from workbench.ui.places import Place, lazily
from workbench.ui.tree import Tree
from workbench.ui.widgets.basic import IconButton, label, row
from workbench.ui.window import Window

_CURATED = (Concept, Chunk, Relation)


def install(window: Window) -> None:
    editing = Editing(window)
    window.add_place(
        Place("concept", "Concept", lazily("concept.ConceptView", window), opens=_CURATED)
    )
    _add_creating(window, editing)
    _add_changing(window, editing)
    if window.has_memory:
        if window.background:
            window.navigator.prepare("concept", 600)
        tree = Tree(window)
        tree.nodes.dropped.connect(editing.move)
        add = IconButton("add", "New concept", editing.new_concept)
        window.sidebar.body.addLayout(row(8, label("Concepts", "section"), None, add))
        window.sidebar.body.addWidget(tree, 1)
        window.add_action(Action("go-tree", "Concept Tree", tree.setFocus, "Go", "Ctrl+0", 60))


def _add_creating(window: Window, editing: Editing) -> None:
    def shown() -> str:
        return window.navigator.request("concept", "concept_id") or ""

    def in_concept(run: Callable[[str], object]) -> None:
        run(shown())

    run = editing.new_concept
    window.add_action(
        Action("new-concept", "New Concept…", run, "Edit", "Ctrl+Shift+N", 20, context=True)
    )
    for name, title, keys, step in (
        ("new-subconcept", "New Sub-concept…", "", editing.new_concept),
        ("new-chunk", "New Chunk", "Ctrl+Return", editing.write_in),
        ("new-relation", "New Relation…", "Ctrl+L", editing.relate),
    ):
        run, enabled = partial(in_concept, step), lambda: bool(shown())
        window.add_action(Action(name, title, run, "Edit", keys, 20, enabled, context=True))


def _add_changing(window: Window, editing: Editing) -> None:
    def add(
        name: str,
        title: str,
        run: Callable[[], object],
        keys: str,
        group: int,
        enabled: Callable[[], bool],
        menu: str = "Edit",
    ) -> None:
        window.add_action(Action(name, title, run, menu, keys, group, enabled, context=True))

    def any_of(*kinds: type[Concept | Chunk | Relation]) -> Callable[[], bool]:
        return lambda: any(window.selection.of(kind) for kind in kinds)

    def chunks() -> list[Chunk]:
        return window.session.store.records.many(Chunk, window.selection.chunk_ids)

    def first_is(test: Callable[[Chunk], object]) -> Callable[[], bool]:
        def ask() -> bool:
            first = window.selection.chunk_ids[:1]
            return any(map(test, window.session.store.records.many(Chunk, first) if first else ()))

        return ask

    def lock(locked: bool) -> None:
        editing.change("Lock" if locked else "Unlock", chunks(), locked=locked)

    def set_kind(kind: Kind) -> None:
        editing.change("Change the kind of", chunks(), kind=kind)

    movable = partial(_is_one, window, Concept, Chunk)
    doubted = first_is(lambda chunk: chunk.flag or chunk.standing == "unsupported")
    add("edit", "Edit or Rename", editing.edit, "F2", 30, partial(_is_one, window, *_CURATED))
    add("lock", "Lock", partial(lock, True), "", 30, first_is(lambda chunk: not chunk.locked))
    add("unlock", "Unlock", partial(lock, False), "", 30, first_is(lambda chunk: chunk.locked))
    add(
        "answer",
        "Answer with a Chunk…",
        editing.answer,
        "",
        30,
        first_is(lambda c: c.kind == "gap"),
    )
    add("vouch", "Keep as It Is", editing.vouch, "", 30, doubted)
    for kind in get_args(Kind):
        run = partial(set_kind, kind)
        add(f"kind-{kind}", kind.capitalize(), run, "", 30, any_of(Chunk), "Edit/Kind")
    add("move", "Move To…", editing.move_to, "Ctrl+Shift+M", 40, any_of(Concept, Chunk))
    add("move-up", "Move Up", partial(editing.shift, -1), "Alt+Up", 40, movable)
    add("move-down", "Move Down", partial(editing.shift, 1), "Alt+Down", 40, movable)
    add("delete", "Delete", editing.delete, "Del", 45, any_of(*_CURATED))


def _is_one(window: Window, *kinds: type[Concept | Chunk | Relation]) -> bool:
    return len(window.selection.ids) == 1 and any(window.selection.of(kind) for kind in kinds)
