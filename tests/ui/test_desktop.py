import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QToolButton,
)

import workbench
from tests.support import furnished
from workbench.ui import startup, theme
from workbench.ui.window import Window

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
pytestmark = pytest.mark.usefixtures("no_models")


def choose_file(ui, action, path):
    ui.trigger(action)
    dialog = ui.dialog()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    ui.settle()


def test_new_save_a_copy_open_and_open_recent(ui, tmp_path):
    ui.open(None)
    choose_file(ui, "new", tmp_path / "first")
    ui.window.memory.add("Ants", "They dig.")
    choose_file(ui, "save-copy", tmp_path / "copy.memory")
    choose_file(ui, "new", tmp_path / "copy.memory")
    assert "never replaces a file" in ui.toasts()
    choose_file(ui, "open", tmp_path / "copy.memory")
    assert furnished.texts(ui.window.memory) == ["They dig."]
    ui.trigger("recent-0")
    assert [window.memory.path.name for window in Window.all_open] == ["first.memory"]
    ui.window.close()
    assert startup.first_window(None, background=False).memory.path.name == "first.memory"


def test_a_file_that_is_no_memory_is_refused_untouched(ui, tmp_path):
    (path := tmp_path / "notes.txt").write_text("My notes, which are no database.")
    window = startup.first_window(path, background=False)
    assert not window.has_memory
    assert "is not a memory file" in ui.toasts()
    assert path.read_text() == "My notes, which are no database."


def test_the_palette_runs_commands_and_finds_concepts(window, ui, memory):
    home = memory.add("Step size", "It shrinks.").concept_id
    ui.press(Key.Key_K, CTRL)
    ui.pick("gaps")
    assert window.navigator.location.place == "gaps"
    ui.trigger("palette")
    ui.pick("step s")
    assert window.navigator.location == ("concept", home)
    ui.trigger("keys")
    assert "Backspace" in ui.text(ui.dialog())


def test_every_feature_installs_and_no_two_actions_share_a_key(ui, memory, caplog):
    window = ui.open(memory)
    assert not caplog.records
    entries = window.registry.entries.values()
    keys = Counter((a.scope, key.toString()) for a, made in entries for key in made.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []
    assert not [key for scope, key in keys if scope and ("", key) in keys]


def test_every_view_fits_a_small_screen_and_names_its_controls(window, ui, memory):
    _, span = furnished.source(memory, "Text.", "Long title " * 40)
    chunk = furnished.chunk(
        memory, furnished.concept(memory, "Name " * 150), "x" * 900, [span("Text.")]
    )
    furnished.propose_chunks(memory, "Name " * 150, "y" * 900)
    window.state.setValue("list-queue", True)
    for place in ("review", "conflicts", "gaps", "doubts", "sources", chunk.id):
        view = ui.go(place)
        assert window.minimumSizeHint().width() <= 1280
        assert window.minimumSizeHint().height() <= 720
        for kind in (QLineEdit, QPlainTextEdit, QComboBox, QToolButton, QAbstractItemView):
            shown = [
                w
                for w in view.findChildren(kind)
                if w.isVisible() and not isinstance(w, QHeaderView)
            ]
            assert all(w.accessibleName() or isinstance(w.parent(), QLineEdit) for w in shown)


def test_the_layout_is_remembered(window, ui, memory):
    narrower = window.sidebar.width() - 30  # A wider one need not fit the offscreen display.
    window.centralWidget().moveSplitter(narrower, 1)
    window.close()
    assert ui.open(workbench.open(memory.path)).sidebar.width() == narrower


def test_the_theme_changes_live_diff_tints_included(window, ui, memory, monkeypatch):
    furnished.propose_chunks(memory, "Ants", "They dig.")
    lines = ui.go("review").pane.lines
    ui.trigger("theme-dark")
    assert theme.DARK.added in lines.rows.document(0).toHtml()
    ui.trigger("theme-system")
    assert theme.LIGHT.added in lines.rows.document(0).toHtml()
    monkeypatch.setattr(theme, "system_is_dark", lambda: True)
    QGuiApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert window.palette().window().color().name() == theme.DARK.base


def test_a_bug_gives_a_dialog_and_a_log_entry(window, ui, caplog):
    startup._report(KeyError, KeyError("<b>oops"), None)
    assert "<b>oops" in ui.dialog().detailedText()
    assert "<b>oops" in caplog.text
    caplog.clear()


def test_the_real_program_starts_without_heavy_imports_and_closes_to_one_file(memory):
    furnished.propose_chunks(memory, "Ants", "They dig.")
    memory.close()
    script = """if True:
        import os, sys, pathlib
        os.environ.pop("OLLAMA_HOST")
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
        from workbench.ui import app
        application = QApplication([])
        QTimer.singleShot(300, application.closeAllWindows)
        code = app.run(pathlib.Path(sys.argv[1]))
        print(code, *sorted({"numpy", "onnxruntime", "ollama", "markdown"} & set(sys.modules)))
    """
    done = subprocess.run(
        [sys.executable, "-c", script, memory.path], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["0"]
    assert [path.name for path in memory.path.parent.glob("test.memory*")] == ["test.memory"]
