import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDropEvent

import workbench
from tests.support import furnished
from tests.support.furnished import HOSTILE, texts
from workbench.memory.edits import delete, update
from workbench.memory.records import Chunk, Concept, Relation
from workbench.ui.tree_model import dragged

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
ALT, SHIFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def ants(memory, no_models):
    home = furnished.concept(memory, "Ants")
    return home, *(furnished.chunk(memory, home, text) for text in ("One.", "Two.", "Three."))


def stored(memory, record):
    return memory.store.records.find(record.id)


def visit(ui, record):
    view = ui.go(record.id)
    view.setFocus()
    return view


def test_from_nothing_to_a_described_concept_with_chunks(no_models, window, ui, memory):
    ui.trigger("new-concept")
    ui.pick("Ants")
    ui.type("Ants dig.")
    ui.press(Key.Key_Return)
    ui.view.composer.kind.setCurrentText("gap")
    ui.type("Why?")
    ui.press(Key.Key_Return)
    for name, text in {
        "description": "Small",
        "aliases": "(a,b)-ant; Emmet",
        "tags": "x, y",
    }.items():
        ui.view.form.fields[name].setFocus()
        ui.type(text)
    ui.press(Key.Key_Return)
    ants = memory.store.tree.concept("Emmet")
    assert (ants.description, ants.aliases, ants.tags) == (
        "Small",
        ("(a,b)-ant", "Emmet"),
        ("x", "y"),
    )
    assert [(c.text, c.kind) for c in memory.store.records.where(Chunk)] == [
        ("Ants dig.", "fact"),
        ("Why?", "gap"),
    ]
    ui.trigger("new-subconcept")
    ui.pick("Queens")
    assert memory.store.tree.concept("Queens").parent_id == ants.id


def test_rename_and_a_refused_name_keeps_what_was_typed(ants, window, ui, memory):
    bees = furnished.concept(memory, "Bees")
    view = visit(ui, ants[0])
    ui.press(Key.Key_F2)
    ui.type("Bees")
    ui.go(bees.id)
    assert "already a concept called “Bees”" in ui.toasts()
    visit(ui, ants[0])
    assert view.form.fields["name"].text() == "Bees"
    ui.press(Key.Key_F2)
    ui.type("Wasps")
    ui.press(Key.Key_Return)
    assert stored(memory, ants[0]).name == "Wasps"
    ui.press(Key.Key_Z, CTRL)
    assert view.form.fields["name"].text() == "Ants"


@pytest.mark.parametrize("how", ["enter", "escape", "click", "navigate", "close"])
def test_an_edit_in_place_is_saved_however_it_ends(ants, window, ui, memory, how):
    visit(ui, ants[2])
    ui.press(Key.Key_Return)
    ui.type(" More")
    furnished.chunk(memory, ants[0], "Four.")
    ui.settle()
    ui.type(".")
    {
        "enter": lambda: ui.press(Key.Key_Return),
        "escape": lambda: ui.press(Key.Key_Escape),
        "click": window.sidebar.search.setFocus,
        "navigate": lambda: window.go("review"),
        "close": window.close,
    }[how]()
    ui.settle()
    with workbench.open(memory.path) as again:
        assert texts(again) == ["One.", "Two. More.", "Three.", "Four."]


@pytest.mark.parametrize("other", [delete, lambda chunk: update(chunk, text="Theirs.")])
def test_an_edit_that_loses_a_race_comes_back_to_the_box(ants, window, ui, memory, other):
    view = visit(ui, ants[1])
    ui.press(Key.Key_F2)
    ui.type(" Mine.")
    memory.edit("Elsewhere", [other(ants[1])])
    ui.settle()
    ui.go(ants[0].id)
    assert view.composer.field.text() == "One. Mine."
    assert "Your text is kept" in ui.toasts()
    assert "One. Mine." not in texts(memory)


def test_an_unsent_chunk_outlives_the_window(ants, window, ui, memory):
    visit(ui, ants[0])
    ui.press(Key.Key_Return, CTRL)
    ui.type("Half a tho")
    window.close()
    ui.open(workbench.open(memory.path))
    assert ui.go(ants[0].id).composer.field.text() == "Half a tho"


def test_kind_lock_and_dates(ants, window, ui, memory):
    view = visit(ui, ants[1])
    ui.click("Locked")
    view.inspector.kind.textActivated.emit("rule")
    view.inspector.dates.fields["valid_from"].setFocus()
    ui.type("2020")
    ui.press(Key.Key_Return)
    chunk = stored(memory, ants[1])
    assert (chunk.locked, chunk.kind, chunk.valid_from) == (True, "rule", "2020")
    assert "rule · written by hand · from 2020 · locked" in view.list.text()


def test_several_chunks_are_deleted_and_come_back_selected(ants, window, ui, memory):
    view = visit(ui, ants[1])
    ui.press(Key.Key_Down, SHIFT)
    ui.press(Key.Key_Delete)
    assert texts(memory) == ["Three."]
    ui.press(Key.Key_Z, CTRL)
    assert view.list.selected_keys() == [ants[1].id, ants[2].id]
    assert window.selection.chunk_ids == (ants[1].id, ants[2].id)


def test_deleting_twice_never_takes_the_concept(ants, window, ui, memory):
    visit(ui, ants[3])
    ui.press(Key.Key_Delete)
    ui.press(Key.Key_Delete)
    assert stored(memory, ants[0])


def test_deleting_a_concept_says_what_went_with_it(ants, window, ui, memory):
    view = visit(ui, ants[0])
    ui.trigger("delete")
    assert "“Ants” with 3 chunks" in ui.toasts()
    ui.click("Undo", view)
    assert "Three." in ui.text(view)


def test_reordering_by_key_and_by_dragging_and_moving_elsewhere(ants, window, ui, memory):
    view = visit(ui, ants[1])
    ui.press(Key.Key_Down, ALT)
    assert texts(memory) == ["Two.", "One.", "Three."]
    data = dragged([ants[3].id])
    point = QPointF(20, view.list.rowViewportPosition(1) + 2)
    view.list.dropEvent(
        QDropEvent(
            point,
            Qt.DropAction.MoveAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    ui.settle()
    assert texts(memory) == ["Three.", "Two.", "One."]
    ui.trigger("move")
    ui.pick("Bees")
    assert texts(memory, "Bees") == ["One."]


def test_relations_are_added_retyped_followed_and_removed(ants, window, ui, memory):
    bees = furnished.concept(memory, "Bees")
    view = visit(ui, ants[0])
    ui.press(Key.Key_L, CTRL)
    ui.pick("bee")
    ui.type("rob")
    ui.press(Key.Key_Return)
    view.inspector.type.textActivated.emit("causal")
    ui.settle()
    assert [(r.label, r.type) for r in memory.store.records.where(Relation)] == [("rob", "causal")]
    view.list.linked.emit(bees.id)
    assert "Ants → rob → Bees" in view.list.text()
    ui.press(Key.Key_Left, ALT)
    assert view.form.fields["name"].text() == "Ants"
    ui.press(Key.Key_Delete)
    assert not memory.store.records.where(Relation)
    ui.press(Key.Key_Right, ALT)
    assert view.form.fields["name"].text() == "Bees"


def test_the_kinds_of_knowledge_stand_apart(ants, window, ui, memory):
    home = ants[0]
    furnished.chunk(memory, home, "Why?", kind="gap")
    furnished.chunk(memory, home, "Like bees.", kind="analogy")
    furnished.chunk(memory, home, "So **six**.", premises=ants[1:])
    shown = visit(ui, home).list.text()
    order = ["Knowledge", "Three.", "Derived", "So six.", "Analogies", "Like bees.", "Gaps", "Why?"]
    assert sorted(order, key=shown.index) == order


def test_evidence_leads_through_premises_to_the_source(ants, window, ui, memory):
    _, span = furnished.source(memory, "🐜🐜 Intro. Ants dig. Outro.", "Field notes")
    fact = furnished.chunk(memory, ants[0], "They dig.", [span("Ants dig.")])
    derived = furnished.chunk(memory, ants[0], "Soil moves.", premises=[fact])
    memory.edit("Sharpen", [update(derived, text="Soil shifts.")])
    text = visit(ui, derived).inspector.text
    for words in (
        "Rests on They dig.",
        "Intro. Ants dig. Outro.",
        "Sharpen",
        "It said: Soil moves.",
    ):
        assert words in text.toPlainText()
    ui.follow(text, "Field notes")
    assert ui.view.page.text.textCursor().selectedText() == "Ants dig."
    ui.follow(visit(ui, fact).inspector.text, "detach")
    assert stored(memory, fact).standing == "unsupported"


def test_a_contradiction_is_pointed_out_at_once(window, ui, memory):
    old = memory.add("Dropout", "Dropout improves accuracy on this benchmark.")
    view = ui.go(old.concept_id)
    view.composer.field.setPlainText("Dropout lowers accuracy on this benchmark.")
    ui.click("Add", view)
    assert f"This contradicts “{old.text}”" in ui.toasts()
    ui.click("Show it")
    assert window.selection.ids == (old.id,)


def test_a_repeat_is_pointed_out_without_any_model(ants, window, ui, memory):
    for home, said in (
        (ants[0], "already says exactly"),
        (furnished.concept(memory, "B"), "repeats"),
    ):
        ui.go(home.id).composer.field.setPlainText("One.")
        ui.click("Add", ui.view)
        assert said in ui.toasts()


def test_text_shows_as_typed(no_models, window, ui, memory):
    parent = furnished.concept(memory, HOSTILE)
    home = furnished.concept(memory, f"Sub {HOSTILE}", parent)
    _, span = furnished.source(memory, HOSTILE, HOSTILE)
    view = visit(ui, furnished.chunk(memory, home, HOSTILE, [span(HOSTILE)]))
    assert f"\n{HOSTILE}\n" in view.list.text()
    assert view.inspector.text.toPlainText().count(HOSTILE) == 2
    assert "<img" not in view.path.text()
    assert memory.store.records.count(Concept) == 2
