import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import workbench
from tests.support import furnished
from tests.support.furnished import HOSTILE, propose, propose_chunks, propose_repair, texts
from workbench.memory.edits import Create, delete, update
from workbench.memory.proposals import Option, Proposal
from workbench.memory.records import Concept, Conflict, Statement

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
pytestmark = pytest.mark.usefixtures("no_models")
HELPS, HURTS = "Large steps help exploration.", "Large steps hurt performance."


@pytest.fixture
def three(memory):
    return [propose_chunks(memory, name, f"{name} matters.") for name in ("Ant", "Bee", "Cat")]


@pytest.fixture
def conflict(memory):
    _, old = furnished.source(memory, f"Intro. {HELPS}", "Primer", date="2001")
    _, new = furnished.source(memory, HURTS, "Study", date="2020")
    stored = furnished.chunk(memory, furnished.concept(memory, "Steps"), HELPS, [old(HELPS)])
    return propose_repair(memory, stored, Statement(HURTS, "Steps", (new(HURTS),)))


def statuses(memory, ids):
    return [memory.store.queue.entry(id).status for id in ids]


def choose(box, text):
    if hasattr(box, "fill"):
        box.fill()
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
    box.activated.emit(box.currentIndex())


def test_all_that_a_new_concept_brings_is_shown_as_typed(window, ui, memory):
    concept = Concept(name="Ant", aliases=("Emmet",), description=HOSTILE, tags=("insects",))
    options = (Option("Add", (Create(concept),)),)
    memory.store.propose(Proposal(operator="add", reason="New.", options=options))
    shown = ui.text(ui.go("review"))
    assert all(s in shown for s in (f"Description: {HOSTILE}", "Aliases: Emmet", "Tags: insects"))


def test_triage_by_keyboard_moves_on_by_itself(three, window, ui, memory):
    view = ui.go("review")
    assert "Ant matters." in ui.text(view)
    ui.press(Key.Key_Right)
    assert "2 of 3" in ui.text(view)
    ui.press(Key.Key_Return)
    assert "Cat matters." in ui.text(view)
    ui.press(Key.Key_Backspace)
    assert statuses(memory, three) == ["pending", "applied", "rejected"]
    assert window.sidebar.count("review") == 1
    assert "Reject “add” in Cat" in ui.text(view)
    ui.press(Key.Key_Return)
    assert "All reviewed" in ui.text(view)
    ui.press(Key.Key_Z, CTRL)
    assert ui.toasts() == "Undid: Apply “add” in Ant"
    ui.press(Key.Key_Z, CTRL)
    assert view.current == three[2]
    ui.press(Key.Key_Return)
    assert sorted(texts(memory)) == ["Bee matters.", "Cat matters."]


@pytest.mark.parametrize("way", ["button", "menu"])
def test_apply_by_button_and_menu(three, window, ui, memory, way):
    ui.go("review")
    ui.click("Apply  ↵") if way == "button" else ui.trigger("apply")
    assert texts(memory) == ["Ant matters."]


def test_the_keys_work_on_a_proposal_that_arrives_in_an_empty_review(window, ui, memory):
    ui.go("review")
    ui.activate(ui.open(None))
    ui.window.close()
    ui.activate(window)
    assert ui.view.isAncestorOf(window.focusWidget())
    assert window.focusWidget().isVisible()
    propose_chunks(memory, "Ant", "Ant matters.")
    ui.settle()
    ui.press(Key.Key_Return)
    assert texts(memory) == ["Ant matters."]


def test_a_burst_of_enters_applies_only_what_was_on_screen(three, window, ui, memory, qtbot):
    view = ui.go("review")
    for _ in range(3):
        window.trigger("apply")
    ui.settle()
    assert texts(memory) == ["Ant matters."]
    assert view.current == three[1]


def test_the_keys_do_nothing_while_typing_elsewhere(three, window, ui, memory):
    ui.go("review")
    window.sidebar.search.setFocus()
    ui.press(Key.Key_Return)
    assert statuses(memory, three) == ["pending"] * 3


def test_edit_leave_out_and_apply(window, ui, memory):
    propose_chunks(memory, "Ant", "One.", "Two.", "Three.")
    view = ui.go("review")
    view.pane.lines.select(1)
    ui.press(Key.Key_E)
    ui.type(" Set else 1")
    ui.press(Key.Key_Backspace)
    ui.press(Key.Key_Escape)
    assert "in your words" in ui.text(view)
    ui.press(Key.Key_Down)
    ui.press(Key.Key_Space)
    assert "left out" in ui.text(view)
    ui.press(Key.Key_Return)
    assert texts(memory) == ["One. Set else", "Three."]


def test_nothing_is_applied_when_every_line_is_left_out(window, ui, memory):
    id = propose_chunks(memory, "Ant", "One.")
    ui.go("review")
    ui.press(Key.Key_Space)
    ui.press(Key.Key_Return)
    assert "Every line is left out" in ui.toasts()
    assert statuses(memory, [id]) == ["pending"]


def test_a_wording_survives_new_proposals_and_a_restart(three, window, ui, memory):
    view = ui.go("review")
    view.pane.lines.select(1)
    ui.press(Key.Key_E)
    ui.type(" Much.")
    propose_chunks(memory, "First", "It jumps the queue.", value=9)
    memory.add("Other", "A change from elsewhere.")
    ui.settle()
    ui.type(" So.")
    window.close()
    again = ui.open(workbench.open(memory.path)).memory
    ui.go("review", three[0])
    ui.press(Key.Key_Return)
    assert texts(again, "Ant") == ["Ant matters. Much. So."]


def test_a_doubted_rewrite_takes_the_sources_sentence_with_one_key(window, ui, memory):
    _, span = furnished.source(memory, "Before. Ants **may** dig. After.", pages=(0, 4))
    propose_chunks(
        memory, "Ant", "Ants always dig.", spans=[span("Ants **may** dig.")], passed=False
    )
    view = ui.go("review")
    assert "Use the source’s sentence" in ui.text(view)
    assert "Notes, page 2" in view.pane.evidence.toPlainText()
    ui.press(Key.Key_S)
    ui.press(Key.Key_Return)
    assert texts(memory) == ["Ants may dig."]


def test_a_conflict_shows_both_sides_and_its_options(conflict, window, ui, memory):
    view = ui.go("review")
    for words in (HELPS, HURTS, "Primer, 2001", "Study, 2020"):
        assert words in view.pane.lines.text()
    labels = [option.label for option in memory.store.queue.get(conflict).options]
    ui.press(Key(Key.Key_1.value + labels.index("Write my own")))
    view.pane.lines.editor.setPlainText("It depends.")
    ui.press(Key.Key_Return)
    ui.press(Key(Key.Key_1.value + labels.index("Keep the new")))
    assert "It depends." not in ui.text(view)
    ui.click(f"{labels.index('Write my own') + 1}  Write my own")
    ui.press(Key.Key_Escape)
    ui.press(Key.Key_Return)
    assert texts(memory) == ["It depends."]
    assert window.sidebar.count("conflicts") == 0
    ui.follow(view.frame.recent, "Apply “repair-conflict”")
    assert "applied by" in ui.text(view)
    assert "It depends." in view.pane.lines.text()


def test_a_rejected_repair_leaves_a_conflict_to_settle_or_dismiss(conflict, window, ui, memory):
    ui.go("review")
    assert window.sidebar.count("conflicts") == 1
    ui.press(Key.Key_Backspace)
    view = ui.go("conflicts")
    assert window.sidebar.count("conflicts") == 1
    assert f"Intro. {HELPS}" in view.evidence.toPlainText()
    ui.click("Settle")
    assert HURTS in ui.view.pane.lines.text()
    assert window.sidebar.count("conflicts") == 1
    ui.press(Key.Key_Backspace)
    ui.go("conflicts")
    ui.click("Dismiss", view)
    assert [c.status for c in memory.store.records.where(Conflict)] == ["dismissed"]
    assert "No open conflicts" in ui.text(view)


def test_apply_all_that_passed_spares_conflicts_removals_and_doubts(
    conflict, three, window, ui, memory
):
    doubted = propose_chunks(memory, "Dog", "Dogs fly.", passed=False)
    removal = propose(memory, [delete(memory.add("Eel", "Eels swim."))], "prune")
    ui.go("review")
    ui.click("Apply all that passed")
    assert statuses(memory, [conflict, doubted, removal]) == ["pending"] * 3
    assert statuses(memory, three) == ["applied"] * 3
    ui.trigger("undo")
    assert statuses(memory, three) == ["pending"] * 3


def test_several_from_the_list_are_one_undo_step(three, window, ui, memory):
    view = ui.go("review")
    ui.press(Key.Key_L)
    view.queue.setFocus()
    ui.press(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert "2 proposals are selected" in ui.text(view)
    ui.press(Key.Key_Return)
    assert statuses(memory, three) == ["applied", "applied", "pending"]
    ui.click("Undo", window.toasts.shown[0])
    assert texts(memory) == []


def test_filters(three, window, ui, memory):
    paper, _ = furnished.source(memory, "Text.", "Paper")
    odd = propose_chunks(
        memory, "Dog", "Dogs fly.", passed=False, operator="infer", source_id=paper.id
    )
    view = ui.go("review")
    for name, value in {
        "operator": "Infer",
        "concept": "Dog",
        "source_id": "Paper",
        "passed": "Doubted",
    }.items():
        choose(view.filters.by[name], value)
        assert view.queue.keys == [odd]
        choose(view.filters.by[name], "Any")
    choose(view.filters.by["passed"], "Not checked")
    ui.click("Clear the filters")
    assert len(view.queue.keys) == 4


def test_a_rejected_proposal_is_found_and_restored(three, window, ui, memory):
    view = ui.go("review")
    ui.press(Key.Key_Backspace)
    choose(view.filters.statuses, "Rejected")
    ui.settle()
    assert "rejected by" in ui.text(view)
    ui.press(Key.Key_Return)
    assert texts(memory) == []
    ui.press(Key.Key_R)
    assert statuses(memory, three) == ["pending"] * 3


def test_an_outdated_proposal_stays_on_screen_and_cannot_apply(conflict, window, ui, memory):
    view = ui.go("review")
    (stored,) = memory.store.tree.saying(HELPS)
    with workbench.open(memory.path) as other:
        other.edit("Reword", [update(stored, text="Mine.")])
    ui.settle()
    assert "Outdated, so it cannot be applied" in ui.text(view)
    ui.press(Key.Key_Return)
    assert texts(memory) == ["Mine."]
    ui.click("Propose afresh")
    assert "Large steps hurt" in str(memory.store.queue.get(memory.store.queue.ids()[0]))


def test_try_again_with_a_hint_and_the_model_call(conflict, window, ui, memory, ollama):
    ollama.fallback = lambda request: {
        "statement": "Large steps help exploration but hurt performance."
    }
    view = ui.go("review")
    ui.press(Key.Key_T)
    ui.dialog().findChild(QLineEdit).setText("be brief")
    ui.click("Try again", ui.dialog())
    ui.activate(window)
    assert "be brief" in ollama.prompts()[0]
    assert "Written by tiny" in ui.text(view)
    ui.follow(view.frame.credit, "model call")
    assert "be brief" in ui.text(ui.dialog())


def test_diffs_mark_words_in_either_layout_and_show_text_as_typed(window, ui, memory):
    stored = memory.add(HOSTILE, f"Take 0.5 of {HOSTILE}")
    propose(memory, [update(stored, text=f"Take 0.05 of {HOSTILE}")], concept=HOSTILE)
    view = ui.go("review")
    unified = view.pane._render(0)
    ui.press(Key.Key_D)
    assert window.state.flag("side-by-side")
    assert view.pane._render(0) != unified
    for html in (unified, view.pane._render(0)):
        assert 'line-through">0.5</span>' in html
        assert '600">0.05</span>' in html
    assert f"Take 0.05 of {HOSTILE}" in view.pane.lines.text()
