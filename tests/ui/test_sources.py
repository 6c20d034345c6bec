import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from tests.support import furnished
from tests.support.furnished import texts
from workbench.memory.sources import Passage
from workbench.ui.theme import colors

pytestmark = pytest.mark.usefixtures("no_models")
TEXT = "𝜎 and 🐜 come first. Ants dig tunnels. Bees **fly** far. Cats nap."


def marked(page, color):
    marks = page.text.extraSelections()
    return [m.cursor.selectedText() for m in marks if m.format.background().color().name() == color]


def test_it_shows_what_was_kept_what_waits_and_what_was_passed_over(window, ui, memory):
    notes, span = furnished.source(memory, TEXT)
    home = furnished.concept(memory, "Ants")
    furnished.chunk(memory, home, "They dig.", [span("Ants dig tunnels.")])
    furnished.propose_chunks(
        memory, "Cats", "They nap.", spans=[span("Cats nap.")], source_id=notes.id
    )
    page = ui.go(notes.id).page
    assert marked(page, colors().highlight) == ["Ants dig tunnels."]
    assert marked(page, colors().selected) == ["Cats nap."]
    page.text.select_range(*span("dig")[1:])
    ui.follow(page.here, "They dig.")
    assert window.navigator.location.place == "concept"


def test_a_book_arrives_whole_with_a_late_span_selected_and_marked(window, ui, memory, qtbot):
    book = "".join(f"Line {number} has a 𝜎 in it.\n" for number in range(20_000)) + TEXT
    _, span = furnished.source(memory, book)
    furnished.chunk(memory, furnished.concept(memory, "Cats"), "They nap.", [span("Cats nap.")])
    page = ui.go("sources", span("Ants dig tunnels.")).page
    qtbot.waitUntil(lambda: page.text.textCursor().selectedText() == "Ants dig tunnels.")
    assert page.text.toPlainText() == book
    assert marked(page, colors().highlight) == ["Cats nap."]


def test_selected_text_becomes_a_chunk_or_evidence(window, ui, memory):
    _, span = furnished.source(memory, TEXT)
    ui.go("sources", span(" Bees **fly** far. "))
    ui.press(Qt.Key.Key_C)
    ui.pick("Bees")
    assert texts(memory, "Bees") == ["Bees fly far."]
    ui.go("sources", span("Cats nap."))
    ui.click("Attach")
    ui.pick("fl")
    (chunk,) = memory.store.tree.saying("Bees fly far.")
    assert memory.store.tree.spans(chunk.id) == (span("Bees **fly** far."), span("Cats nap."))


def test_the_citation_is_edited_and_a_bad_date_is_refused(window, ui, memory):
    notes, _ = furnished.source(memory, TEXT)
    furnished.source(memory, "Other.", "Another")
    view = ui.go(notes.id)
    for name, text in {"authors": "Doe, J.; Roe, R.", "date": "soon"}.items():
        view.page.form.fields[name].setFocus()
        ui.type(text)
    ui.press(Qt.Key.Key_Return)
    assert memory.store.records.find(notes.id).authors == ("Doe, J.", "Roe, R.")
    assert "“soon” is not a date" in ui.toasts()
    assert view.page.form.fields["date"].text() == "soon"
    view.filter.setText("roe")
    assert view.list.keys == [notes.id]


def test_the_original_opens_at_its_page_but_a_program_never_runs(
    window, ui, memory, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    for name in ("paper.pdf", "run.sh", "gone.pdf"):
        if name != "gone.pdf":
            (tmp_path / name).touch()
        _, span = furnished.source(memory, TEXT, name, pages=(0, 30), origin=str(tmp_path / name))
        ui.go("sources", span("Cats"))
        ui.click("Open original")
    assert opened == [f"{(tmp_path / 'paper.pdf').as_uri()}#page=2", f"{tmp_path.as_uri()}#page=2"]
    assert "There is no file at" in ui.toasts()


def test_a_failed_passage_is_named_and_read_on(window, ui, memory):
    text = "Ants dig long tunnels under the forest floor."
    notes, _ = furnished.source(
        memory, text, passage=Passage(0, len(text), 1, "", "failed", "Cut off.")
    )
    page = ui.go(notes.id).page
    assert "Cut off." in page.here.text()
    ui.follow(page.legend, "Read on verbatim")
    assert memory.store.queue.count() == 1
    assert "failed" not in page.legend.text()
