import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from tests.support.outline import fill, records
from workbench.memory.records import Chunk
from workbench.operators.registry import OPERATORS

ACTIVE, PASSIVE = "Selection reduces diversity.", "Diversity is reduced by selection."


@pytest.fixture
def select(ui, window, memory):
    """Selects concepts by name and chunks by number."""
    outline = {"Heart": ["It <b>pumps</b>.", "It beats.", "gap: Why?"], "Lung": ["It breathes."]}
    chunks, concept = fill(memory, outline), memory.store.tree.concept
    ui.settle()
    return lambda *what: window.select(
        chunks[one].id if isinstance(one, int) else concept(one).id for one in what
    )


def test_the_menu_has_every_operator(window):
    for name in OPERATORS:
        assert window.registry[f"propose-{name}"].isEnabled()
        assert window.registry[f"propose-{name}-everywhere"].isEnabled()


def test_an_operator_works_on_the_selection_or_everywhere(ui, window, memory):
    fill(memory, {"Selection": [ACTIVE, PASSIVE], "Owls": ["Owls hunt at night."]})
    ui.go(memory.store.tree.concept("Owls").id)
    ui.trigger("propose-prune")
    assert "Nothing here calls for prune." in ui.toasts()
    ui.trigger("propose-prune-everywhere")
    assert "1 proposal queued." in ui.toasts()
    ui.click("Review", window.toasts.shown[-1])
    assert window.navigator.location.place == "review"
    assert PASSIVE in ui.text()


def test_tidy_by_its_key(ui, window, memory):
    fill(memory, {"Step size": [], "Step sizes": []})
    ui.press(Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    assert [card.entry.operator for card in memory.review()] == ["merge"]


def test_specialize_asks_for_its_context(ui, window, memory, ollama):
    fill(memory, {"Prices": ["principle: A price ceiling causes a shortage."]})
    ollama.script({"sentence": "Rent control causes a shortage of flats."})
    ui.trigger("propose-specialize-everywhere")
    ui.dialog()
    ui.type("Rent control")
    ui.press(Qt.Key.Key_Return)
    assert [card.entry.concept for card in memory.review()] == ["Rent control"]


def test_a_missing_writer_is_explained(ui, select):
    select(0, 1)
    ui.trigger("propose-infer")
    assert "Ollama" in ui.toasts()


def test_searching_the_sources_needs_an_open_gap(ui, window, select):
    select(0)
    assert not window.registry["search-sources"].isEnabled()
    select(2)
    ui.trigger("search-sources")
    assert "Nothing" in ui.toasts()


@pytest.mark.parametrize(
    ("name", "selected", "typed", "label"),
    [
        ("update", [0], ["So: "], "Reword a chunk"),
        ("merge", ["Heart", "Lung"], [""], "Merge into Heart"),
        ("split", [1], ["Pulse"], "Split Heart"),
        ("connect", ["Heart", "Lung"], ["", "feeds"], "Connect Heart and Lung"),
        ("compress", [0, 1], [""], "Compress 2 chunks"),
        ("prune", [0, 1], [""], "Prune 2 chunks"),
        ("conflict", [0, 3], [], "Mark a conflict"),
        ("verify", [0], [""], "Mark 1 chunk as supported"),
        ("generalize", [0, 3], ["Organs move."], "Generalize in Heart"),
        ("specialize", [1], ["Sport", "It races."], "Specialize in Sport"),
        ("abstract", ["Heart", "Lung"], ["Organ"], "Abstract Organ"),
        ("infer", [0, 1], ["It lives."], "Infer in Heart"),
        ("analogy", ["Heart", "Lung"], ["", "Blood is like air."], "Add an analogy to Heart"),
        ("gap", ["Lung"], ["How?"], "Add a gap to Lung"),
        ("answer", [0, 2], [], "Answer a gap"),
    ],
)
def test_each_operator_by_hand(ui, window, memory, select, name, selected, typed, label):
    select(*selected)
    ui.trigger(f"hand-{name}")
    if typed:
        dialog = ui.dialog()
        for text in typed:
            ui.type(text)
            ui.press(Qt.Key.Key_Tab)
        ui.click(dialog.windowTitle(), dialog)
    assert memory.history(1)[0].label == label
    assert not [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]


def test_a_form_that_fails_stays_open_with_what_was_typed(ui, memory, select):
    before = records(memory)
    select(0, 2)
    ui.trigger("hand-infer")
    dialog = ui.dialog()
    assert "It <b>pumps</b>." in ui.text(dialog)
    ui.type("It lives.")
    ui.click("Infer", dialog)
    assert "asserts nothing" in ui.text(dialog)
    assert dialog.focusWidget().toPlainText() == "It lives."
    assert records(memory) == before
    assert not memory.store.records.count(Chunk, origin="derived")
    dialog.reject()
