import pytest
from PySide6.QtCore import Qt

from tests.support import furnished
from tests.support.furnished import HOSTILE
from workbench.memory.edits import update

Key = Qt.Key


def test_a_gap_is_answered_with_a_chunk(no_models, window, ui, memory):
    gap, answer = (
        memory.add("Ants", "Why do ants dig?", "gap"),
        memory.add("Ants", "Ants dig for shelter."),
    )
    view = ui.go("gaps")
    assert window.sidebar.count("gaps") == 1
    ui.click("Answer with")
    ui.pick("")
    assert memory.store.records.find(gap.id).answer_id == answer.id
    assert "No open gaps" in ui.text(view)


def test_a_flagged_chunk_gets_another_look(no_models, window, ui, memory):
    home = furnished.concept(memory, "Ants")
    premise = furnished.chunk(memory, home, "They dig.")
    derived = furnished.chunk(memory, home, "Soil moves.", premises=[premise])
    memory.edit("Reword", [update(premise, text="They rest.")])
    view = ui.go("doubts")
    assert "A premise changed." in view.list.text()
    assert "Rests on They rest." in view.inspector.text.toPlainText()
    ui.click("Keep as it is")
    assert not memory.store.records.find(derived.id).flag
    assert window.sidebar.count("doubts") == 0


def search(ui, text):
    ui.press(Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    ui.type(text)
    ui.settle()
    return ui.view


def test_search_as_you_type_then_open_and_go_back(no_models, window, ui, memory, qtbot):
    tunnels = memory.add("Ants", "They dig tunnels.")
    memory.add("Bees", "They fly.")
    ui.go("gaps")
    view = search(ui, "tunn")
    assert view.list.keys == [tunnels.id]
    assert window.sidebar.search.hasFocus()
    qtbot.waitUntil(lambda: "keywords only" in ui.text(view))
    ui.press(Key.Key_Down)
    ui.press(Key.Key_Return)
    assert window.navigator.location == ("concept", tunnels.id)
    ui.trigger("back")
    ui.trigger("back")
    assert window.navigator.location.place == "gaps"
    assert search(ui, "ant").list.keys[0] == tunnels.concept_id
    ui.press(Key.Key_Escape)
    assert window.navigator.location.place == "gaps"


def test_matches_by_meaning_follow(window, ui, memory, qtbot):
    wanted = memory.add("Selection", "Elitism keeps the best individual.")
    memory.add("Weather", "It rains in April.")
    view = search(ui, "elite survives")
    qtbot.waitUntil(lambda: view.list.keys == [wanted.id], timeout=60_000)


@pytest.mark.parametrize("query", ['"open NOT *', "?", HOSTILE])
def test_odd_queries_find_nothing_and_break_nothing(no_models, window, ui, memory, qtbot, query):
    memory.add("Ants", "They dig.")
    view = search(ui, query)
    qtbot.waitUntil(lambda: "Nothing matches" in ui.text(view))
    assert not ui.toasts()
