import random
from contextlib import suppress

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QAbstractItemModelTester

import workbench
from tests.support import furnished
from workbench.errors import WorkbenchError
from workbench.memory import curation
from workbench.memory.edits import Create, delete, update
from workbench.memory.records import Chunk, Concept, Relation
from workbench.ui import tree_model
from workbench.ui.tree import Tree
from workbench.ui.tree_model import dragged

MOVE = Qt.DropAction.MoveAction


@pytest.fixture
def tree(window):
    return window.findChild(Tree)


def outline(tree):
    rows, index = [], tree.model().index(0, 0)
    while index.isValid():
        depth, above = 0, index.parent()
        while above.isValid():
            depth, above = depth + 1, above.parent()
        rows.append("  " * depth + index.data())
        index = tree.indexBelow(index)
    return rows


def test_it_opens_to_sub_concepts_chunks_and_relations(tree, ui, memory, qtbot):
    ants, bees = furnished.concept(memory, "Ants"), furnished.concept(memory, "Bees")
    furnished.concept(memory, "Queens", ants)
    dig = furnished.chunk(memory, ants, "They dig.")
    memory.edit("Relate", [Create(Relation(subject_id=ants.id, object_id=bees.id, label="rob"))])
    ui.settle()
    assert outline(tree) == ["Ants", "Bees"]
    tree.expandToDepth(0)
    assert outline(tree) == [
        "Ants",
        "  Queens",
        "  They dig.",
        "  → rob Bees",
        "Bees",
        "  ← Ants rob this",
    ]
    point = tree.visualRect(tree.nodes.reveal(dig.id)).center()
    qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert ui.view.list.selected_keys() == [dig.id]
    assert tree.hasFocus()
    titles = [action.text() for action in ui.window.registry.context_menu(tree).actions()]
    assert {"Lock", "Delete", "Move To…"} <= set(titles)
    assert "Unlock" not in titles


def test_dropping_moves_reorders_and_refuses_a_cycle(tree, ui, memory):
    ants, bees, cats = (furnished.concept(memory, name) for name in ("Ants", "Bees", "Cats"))
    chunk = furnished.chunk(memory, ants, "They dig.")
    ui.settle()

    def drop(record, on, row=-1):
        target = tree.nodes.reveal(on.id) if on else QModelIndex()
        data = tree.nodes.mimeData([tree.nodes.reveal(record.id)])
        accepted = tree.nodes.dropMimeData(data, MOVE, row, 0, target)
        ui.settle()
        return accepted

    drop(cats, None, 0)
    drop(bees, ants)
    drop(chunk, bees)
    assert not drop(chunk, None)
    drop(ants, bees)
    assert "beneath itself" in ui.toasts()
    tree.expandAll()
    assert outline(tree) == ["Cats", "Ants", "  Bees", "    They dig."]
    assert not tree.nodes.canDropMimeData(dragged([]), MOVE, 0, 0, QModelIndex())


def test_selection_expansion_and_scroll_survive_edits_and_undo(tree, ui, memory):
    concepts = [Concept(name=f"Concept {number}") for number in range(80)]
    memory.edit("Add", map(Create, concepts))
    chunks = [Chunk(concept_id=concepts[60].id, text=f"Fact {number}.") for number in range(60)]
    memory.edit("Add", map(Create, chunks))
    ui.settle()
    tree.expand(tree.nodes.reveal(concepts[60].id))
    view = ui.go(chunks[40].id)

    def state():
        ui.settle()
        top = view.list.keys[view.list.rowAt(0)]
        return outline(tree), tree.selected_ids(), tree.indexAt(tree.rect().topLeft()).data(), top

    before = state()
    assert before[1] == [chunks[40].id]
    memory.edit("Delete", [delete(chunks[0])])
    assert state()[1:] == before[1:]
    memory.undo()
    assert state() == before
    memory.edit("Delete", [delete(concepts[60])])
    assert state()[1] == []
    memory.undo()
    assert state()[:2] == before[:2]
    ui.window.close()
    reopened = ui.open(workbench.open(memory.path)).findChild(Tree)
    assert outline(reopened) == before[0]


def test_a_long_list_comes_in_pages(ui, memory, monkeypatch):
    monkeypatch.setattr(tree_model, "PAGE", 2)
    concepts = [furnished.concept(memory, name) for name in "ABCDEF"]
    tree = ui.open(memory).findChild(Tree)
    assert outline(tree) == ["A", "B", "Show more (4 left)"]
    ui.go(concepts[5].id)
    assert outline(tree)[2:] == ["Show more (4 left)", "F"]
    tree.setFocus()
    ui.press(Qt.Key.Key_Up)
    ui.press(Qt.Key.Key_Return)
    assert outline(tree)[:5] == ["A", "B", "C", "D", "Show more (2 left)"]


def test_the_models_stay_valid_under_random_edits(tree, ui, memory, qtmodeltester):
    chance, records = random.Random(7), memory.store.records
    home = furnished.concept(memory, "Home")
    view = ui.go(home.id)
    qtmodeltester.check(view.list.model(), force_py=True)

    def step(number):
        concepts, chunks = (sorted(records.where(k), key=str_of) for k in (Concept, Chunk))
        one, other, chunk = (
            chance.choice(concepts),
            chance.choice(concepts),
            chance.choice(chunks or [home]),
        )
        return chance.choice(
            [
                [Create(Concept(name=f"C{number}", parent_id=chance.choice([None, one.id])))],
                [Create(Chunk(concept_id=one.id, text=f"K{number}"))],
                [Create(Chunk(concept_id=home.id, text=f"K{number}"))],
                [Create(Relation(subject_id=one.id, object_id=other.id))],
                curation.move(memory.store, [one], other.parent_id, other.id),
                curation.move(memory.store, [one], other.id),
                [update(chunk, position=-float(number))],
                [delete(chunk)] if chunks else [],
            ]
        )

    def str_of(record):
        return getattr(record, "name", "") or record.text

    def expected(id):
        return [
            (child, expected(child) if child[0] == "c" else [])
            for child in ui.window.session.browsing.contents(id, 999)[0]
        ]

    def actual(node):
        return [(child.id, actual(child)) for child in node.children]

    tester = QAbstractItemModelTester(
        tree.nodes, QAbstractItemModelTester.FailureReportingMode.Warning
    )
    for number in range(45):
        with suppress(WorkbenchError):
            memory.undo() if number % 7 == 6 else memory.edit("Edit", step(number))
        ui.settle()
    del tester
    qtmodeltester.check(tree.nodes)
    assert actual(tree.nodes.node(QModelIndex())) == expected(None)
