import pytest
from PySide6.QtCore import Qt

from tests.support.states import propose, texts
from workbench.memory.edits import Create, update
from workbench.memory.records import Chunk, Concept
from workbench.ui.views import history


@pytest.fixture
def view(ui, window, memory):
    first = memory.add("A", "One.")
    memory.add("A", "Two.")
    memory.edit("Reword <img src=x>", [update(first, text="Uno, 2*a*b.")])
    return ui.go("history")


def sides(view):
    return [(line.before, line.after) for line in view.diff.lines]


def select(ui, point):
    ui.view.points.select(point)
    ui.settle()


def test_an_empty_history_explains_itself_until_something_changes(ui, window, memory):
    ui.go("history")
    assert "Nothing has changed yet" in ui.text()
    memory.add("A", "One.")
    ui.settle()
    assert "One." in ui.text()


def test_the_latest_change_is_shown_first_and_as_typed(ui, view, qtmodeltester):
    assert view.points.text().startswith("Reword <img src=x>")
    assert "Uno, 2*a*b." in view.diff.text()
    qtmodeltester.check(view.points.model())


def test_any_two_points_compare_and_so_does_one_with_the_present(ui, view):
    view.points.setFocus()
    for _ in range(2):
        ui.press(Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert view.title.text() == "From change 1 to change 3"
    assert sides(view) == [(None, "Two."), ("One.", "Uno, 2*a*b.")]
    select(ui, 0)
    view.against.setCurrentIndex(1)
    ui.settle()
    assert sides(view) == [(None, "A"), (None, "Uno, 2*a*b."), (None, "Two.")]


def test_the_selection_survives_new_changes(ui, view, memory):
    select(ui, 2)
    memory.undo()
    ui.settle()
    assert view.points.text().startswith("Undo: Reword")
    assert (view.points.selected_keys(), sides(view)) == ([2], [(None, "Two.")])


def test_a_revert_works_or_says_what_depends_on_the_change(ui, view, memory):
    select(ui, 1)
    ui.click("Revert This Change")
    assert "Later changes that build on it: 3 (Reword <img src=x>), 2" in ui.toasts()
    select(ui, 2)
    ui.click("Revert This Change")
    assert texts(memory) == ["Uno, 2*a*b."]
    assert view.points.selected_keys() == [4]


def test_a_checkpoint_is_named_restored_and_forgotten(ui, view, memory):
    select(ui, 1)
    ui.click("Name a Checkpoint")
    ui.dialog()
    ui.type("Early <b>")
    ui.press(Qt.Key.Key_Return)
    view.scope.setCurrentIndex(1)
    assert view.points.keys == [3, 1, 0]
    assert "Early <b>" in view.points.text()
    ui.click("Restore This State")
    assert (texts(memory), memory.history(1)[0].label) == (["One."], "Restore “Early <b>”")
    select(ui, 1)
    ui.click("Forget Checkpoint")
    assert memory.checkpoints() == []


def test_an_applied_proposal_credits_its_author(ui, view, memory):
    change = memory.apply(propose(memory, [Create(Concept(name="B"))], author="an agent"))
    ui.go("history", change.id)
    assert "Proposed by an agent" in view.about.text()


def test_a_large_change_is_shown_in_part_and_says_so(ui, view, memory, monkeypatch):
    monkeypatch.setattr(history, "MOST_RECORDS", 3)
    home = memory.store.tree.concept("A")
    change = memory.edit("Many", [Create(Chunk(concept_id=home.id, text=t)) for t in "abcde"])
    ui.go("history", change.id)
    assert sides(view) == [(None, text) for text in "abc"]
    assert "At most 3 records" in view.about.text()
