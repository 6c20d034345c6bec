"""The tree, the concept view, and the actions for curating by hand."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from workbench.memory.records import Chunk, Concept, Kind, Record, Relation
from workbench.ui.actions import Action
from workbench.ui.editing import Editing
from workbench.ui.places import Place, lazily
from workbench.ui.tree import Tree
from workbench.ui.widgets.basic import IconButton, label, row
from workbench.ui.window import Window

_CURATED = (Concept, Chunk, Relation)
_edit = partial(Action, menu="Edit", context=True)


def install(window: Window) -> None:
    editing, build = Editing(window), lazily("concept.ConceptView", window)
    window.add_place(Place("concept", "Concept", build, opens=_CURATED))
    for actions in (_creating, _changing, _arranging):
        for action in actions(window, editing):
            window.add_action(action)
    if not window.has_memory:
        return
    tree = Tree(window)
    tree.nodes.dropped.connect(editing.move)
    add = IconButton("add", "New concept", editing.new_concept)
    window.sidebar.body.addLayout(row(8, label("Concepts", "section"), None, add))
    window.sidebar.body.addWidget(tree, 1)
    window.add_action(Action("go-tree", "Concept Tree", tree.setFocus, "Go", "Ctrl+0", 60))
    if window.background:
        window.navigator.prepare("concept", 600)


def _creating(window: Window, editing: Editing) -> list[Action]:
    def shown() -> str:
        return window.navigator.request("concept", "concept_id") or ""

    inside = partial(_edit, group=20, enabled=lambda: bool(shown()))
    return [
        _edit(
            "new-concept", "New Concept…", editing.new_concept, shortcut="Ctrl+Shift+N", group=20
        ),
        inside("new-subconcept", "New Sub-concept…", lambda: editing.new_concept(shown())),
        inside("new-chunk", "New Chunk", lambda: editing.write_in(shown()), shortcut="Ctrl+Return"),
        inside("new-relation", "New Relation…", lambda: editing.relate(shown()), shortcut="Ctrl+L"),
    ]


def _changing(window: Window, editing: Editing) -> list[Action]:
    def chunks(limit: int | None = None) -> list[Chunk]:
        ids = window.selection.chunk_ids[:limit]
        return window.session.store.records.many(Chunk, ids) if ids else []

    def when(test: Callable[[Chunk], object]) -> Callable[..., Action]:
        """For an action that is enabled when the first selected chunk passes `test`."""
        return partial(_edit, group=30, enabled=lambda: any(map(test, chunks(1))))

    def setter(verb: str, **fields: object) -> Callable[[], object]:
        return lambda: editing.change(verb, chunks(), **fields)

    one = partial(_is_one, window, *_CURATED)
    retype = partial(_edit, menu="Edit/Kind", group=30, enabled=partial(_has, window, Chunk))
    doubted = when(lambda chunk: chunk.flag or chunk.standing == "unsupported")
    return [
        _edit("edit", "Edit or Rename", editing.edit, shortcut="F2", group=30, enabled=one),
        when(lambda chunk: not chunk.locked)("lock", "Lock", setter("Lock", locked=True)),
        when(lambda chunk: chunk.locked)("unlock", "Unlock", setter("Unlock", locked=False)),
        when(lambda chunk: chunk.kind == "gap")("answer", "Answer with a Chunk…", editing.answer),
        doubted("vouch", "Keep as It Is", editing.vouch),
        *(
            retype(f"kind-{kind}", kind.capitalize(), setter("Change the kind of", kind=kind))
            for kind in get_args(Kind)
        ),
    ]


def _arranging(window: Window, editing: Editing) -> list[Action]:
    some = partial(_edit, group=40, enabled=partial(_has, window, Concept, Chunk))
    one = partial(_edit, group=40, enabled=partial(_is_one, window, Concept, Chunk))
    anything = partial(_has, window, *_CURATED)
    return [
        some("move", "Move To…", editing.move_to, shortcut="Ctrl+Shift+M"),
        one("move-up", "Move Up", partial(editing.shift, -1), shortcut="Alt+Up"),
        one("move-down", "Move Down", partial(editing.shift, 1), shortcut="Alt+Down"),
        _edit("delete", "Delete", editing.delete, shortcut="Del", group=45, enabled=anything),
    ]


def _has(window: Window, *kinds: type[Record]) -> bool:
    return any(window.selection.of(kind) for kind in kinds)


def _is_one(window: Window, *kinds: type[Record]) -> bool:
    return len(window.selection.ids) == 1 and _has(window, *kinds)
