import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QPlainTextEdit, QPushButton

from tests.support.fake_ollama import Raw
from tests.support.furnished import texts
from workbench.ui.features.ingest import ingest

CLAIM = "Tournament selection compares k random individuals and keeps the best one."


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "paper.md").write_text(f"# Selection\n\n{CLAIM}\n")
    return path


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(600, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(600, 300), *how))


def test_without_ollama_a_dropped_file_can_be_read_verbatim(no_models, window, ui, memory, paper):
    drop(window, paper)
    ui.settle()
    assert not ui.toasts()  # The view says it, once.
    assert "The model is not available" in ui.text(ui.view)
    next(b for b in ui.view.findChildren(QPushButton) if "verbatim" in b.text()).setFocus()
    ui.click("Read on verbatim")
    assert CLAIM in ui.text(ui.view)
    ui.press(Qt.Key.Key_Return)
    assert texts(memory) == [CLAIM]
    ingest(window, paper, verbatim=True)
    ui.settle()
    assert "already known" in ui.toasts()


def test_pasted_text_is_kept_until_it_is_read(no_models, window, ui, memory):
    ui.trigger("paste-text")
    ui.dialog().findChild(QPlainTextEdit).setPlainText(CLAIM)
    ui.click("Cancel", ui.dialog())
    ui.trigger("paste-text")
    ui.dialog().findChild(QCheckBox).setChecked(True)
    ui.click("Read it", ui.dialog())
    assert CLAIM in ui.text(ui.view)
    ui.trigger("paste-text")
    assert CLAIM not in ui.dialog().findChild(QPlainTextEdit).toPlainText()


def test_a_failing_model_is_told_apart_and_retried(no_models, window, ui, memory, ollama, paper):
    ollama.fallback = lambda request: "no JSON at all"
    ingest(window, paper)
    ui.settle()
    assert "failed" in ui.toasts()
    assert "no JSON at all" in ui.toasts()
    assert "1 source not fully read" in ui.text(ui.view)
    asked = len(ollama.requests)
    ui.click("Read on", ui.view)
    assert len(ollama.requests) > asked
    asked = len(ollama.requests)
    ui.click("Retry")
    assert len(ollama.requests) > asked
    ui.click("Add by hand")
    assert CLAIM in ui.view.page.text.toPlainText()


def test_an_unreadable_file_is_named(no_models, window, ui, tmp_path):
    ingest(window, tmp_path / "missing.txt", verbatim=True)
    ui.settle()
    assert "missing.txt" in ui.toasts()


def test_editing_goes_on_while_the_model_works_and_cancel_stops_it(
    no_models, window, ui, memory, ollama, paper, qtbot
):
    release = threading.Event()
    ollama.fallback = lambda request: Raw(wait=release)
    home = memory.add("Ants", "They dig.").concept_id
    ingest(window, paper)
    qtbot.waitUntil(lambda: bool(ollama.requests) and window.progress.isVisible(), timeout=30_000)
    assert "Working on it" in ui.text(ui.view)
    window.go(home)
    ui.view.composer.field.setPlainText("They march.")
    ui.view.composer.add()
    qtbot.waitUntil(lambda: "They march." in ui.view.list.text())
    ui.click("Cancel", window.progress)
    release.set()
    assert not window.progress.isVisible()


@pytest.mark.ollama
def test_a_real_model_in_a_real_worker(real_writer, ui, memory, paper):
    window = ui.open(memory, background=True)
    ingest(window, paper)
    ui.settle(timeout=300_000)
    assert ui.toasts().startswith("Selection: ")
    assert memory.store.queue.calls()
    assert window.sidebar.count("review") == memory.store.queue.count()
