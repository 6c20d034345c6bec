from itertools import combinations
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit

from tests.support.states import propose
from workbench.memory.edits import Create, delete
from workbench.memory.records import Concept, Relation, Statement

LEFT = Qt.MouseButton.LeftButton
ODD = "<img src=x> & co"


@pytest.fixture
def view(ui, window, memory):
    a, b, c = (Concept(name=name) for name in ("A", ODD, "C"))
    relations = [
        Relation(subject_id=s.id, object_id=o.id, label="feeds") for s, o in ((a, b), (b, c))
    ]
    memory.edit("Add", map(Create, (a, b, c, *relations)))
    window.select([a.id])
    ui.trigger("show-graph")
    return ui.view


def names(view):
    return [item.node.name for item in view.canvas.nodes]


def spot(view, number):
    return view.canvas.mapFromScene(view.canvas.nodes[number].pos())


def save(ui, path):
    ui.click("Save Picture")
    dialog = ui.dialog()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_an_empty_graph_explains_itself(ui, window):
    ui.go("graph")
    assert "No concepts to map yet" in ui.text()


def test_mouse_and_keys_walk_the_graph(ui, view, qtbot):
    assert (names(view), view.canvas.edges[0].caption.text) == (["A", ODD], "feeds")
    qtbot.mouseDClick(view.canvas.viewport(), LEFT, pos=spot(view, 1))
    ui.settle()
    assert names(view) == [ODD, "C", "A"]
    view.canvas.setFocus()
    ui.press(Qt.Key.Key_Right)
    ui.press(Qt.Key.Key_Return)
    assert view.title.text() == "C"
    view.reach.setCurrentIndex(1)
    ui.settle()
    assert names(view) == ["C", ODD, "A"]
    ui.click("Open Concept")
    assert ui.window.navigator.location == ("concept", view.canvas.nodes[0].node.id)


def test_a_dragged_concept_takes_its_edges_along_and_stays_put(ui, view, qtbot, memory):
    caption, start = view.canvas.edges[0].caption.pos(), spot(view, 1)
    qtbot.mousePress(view.canvas.viewport(), LEFT, pos=start)
    qtbot.mouseMove(view.canvas.viewport(), start + QPoint(0, 80))
    qtbot.mouseRelease(view.canvas.viewport(), LEFT, pos=start + QPoint(0, 80))
    memory.add("A", "Unrelated to the map.")
    ui.settle()
    assert spot(view, 1).y() == pytest.approx(start.y() + 80, abs=2)
    assert view.canvas.edges[0].caption.pos() != caption


def test_it_follows_new_conflicts_and_the_loss_of_its_centre(ui, view, memory):
    pair = Statement("Up.", "A"), Statement("Down.", "C")
    propose(memory, [Create(Concept(name="New"))], pair=pair, is_conflict=True)
    ui.settle()
    assert view.canvas.nodes[0].badge.text == "1 conflict"
    assert "conflict" in [item.edge.kind for item in view.canvas.edges]
    memory.edit("Delete", [delete(memory.store.tree.concept("A"))])
    ui.settle()
    assert sorted(names(view)) == [ODD, "C"]


def test_no_two_concepts_overlap_in_a_crowd(ui, view, memory):
    hub = memory.store.tree.concept("A")
    crowd = (Concept(name=f"A rather long name, number {n}", parent_id=hub.id) for n in range(40))
    memory.edit("Add", map(Create, crowd))
    ui.settle()
    assert "22 more concepts" in view.hint.text()
    boxes = [item.box.translated(item.pos()) for item in view.canvas.nodes]
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_it_saves_as_svg_and_png(ui, view, tmp_path):
    save(ui, tmp_path / "map")
    words = "".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert ODD in words
    assert "feeds" in words
    save(ui, tmp_path / "map.png")
    image = QImage(str(tmp_path / "map.png"))
    assert len({image.pixel(x, image.height() // 2) for x in range(image.width())}) > 2
