import re

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QTextEdit

from workbench.errors import ModelUnavailable
from workbench.inference.models import Models
from workbench.ui.widgets.rich import follow
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window


class Driver:
    """Uses the newest open window as a person would. Each step waits for the jobs it starts."""

    def __init__(self, qtbot):
        self.qtbot = qtbot

    @property
    def window(self):
        return Window.all_open[-1]

    @property
    def view(self):
        return self.window.navigator.currentWidget()

    def open(self, memory, background=False):
        """A window on `memory`, or on None. With `background`, its lanes are real processes."""
        window = Window(memory, background=background)
        window.show()
        self.activate(window)
        return window

    def activate(self, widget):
        widget.activateWindow()
        self.qtbot.waitUntil(widget.isActiveWindow)

    def settle(self, timeout=60_000):
        """Wait until every job is done and the window shows all that was written."""

        def idle():
            if self.window.has_memory:
                self.window.session.poll()
            QApplication.processEvents()
            were_done = not self.window.jobs.unfinished
            QApplication.processEvents()  # Qt shows the widgets that a callback made a round later.
            return were_done and not self.window.jobs.unfinished

        if Window.all_open:
            self.qtbot.waitUntil(idle, timeout=timeout)

    def go(self, where, target=None):
        self.settle()
        self.window.go(where, target)
        self.settle()
        return self.view

    def trigger(self, name):
        self.settle()
        self.window.registry.update()
        assert self.window.registry[name].isEnabled(), f"{name} is disabled"
        self.window.registry[name].trigger()
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def click(self, text, within=None):
        """Click the visible button whose text starts with `text`."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        found = [b for b in buttons if b.isVisible() and b.text().replace("&", "").startswith(text)]
        assert found, f"No button “{text}” among {[b.text() for b in buttons if b.isVisible()]}"
        assert found[0].isEnabled(), f"“{text}” is disabled"
        found[0].click()
        self.settle()

    def dialog(self):
        (dialog,) = [d for d in self.window.findChildren(QDialog) if d.isVisible()]
        self.activate(dialog)
        return dialog

    def pick(self, text, title=None):
        """Type into the open picker, and take its first offer or the one with this title."""
        picker = self.dialog()
        picker.query.setText(text)
        picker.list.select([offer.title for offer in picker.offers].index(title) if title else 0)
        self.qtbot.keyClick(picker.query, Qt.Key.Key_Return)
        self.activate(self.window)
        self.settle()

    def follow(self, widget, text):
        """Click the link that says `text` in a RichLabel or RichText."""
        html = widget.text() if isinstance(widget, QLabel) else widget._html
        (href, *_) = re.findall(rf'href="([^"]+)"[^>]*>{re.escape(text)}', html)
        follow(href, widget.linked)
        self.settle()

    def text(self, within=None):
        """All that the visible labels, texts and rich lists say."""
        readers = {QLabel: QLabel.text, QTextEdit: QTextEdit.toPlainText, RichList: RichList.text}
        return "\n".join(
            read(widget)
            for kind, read in readers.items()
            for widget in (within or self.window).findChildren(kind)
            if widget.isVisible()
        )

    def toasts(self):
        return "\n".join(toast.text for toast in self.window.toasts.shown)


@pytest.fixture
def ui(qtbot, caplog, request):
    """A Driver. The test fails if the window met an unexpected error."""
    if "memory" in request.fixturenames:
        request.getfixturevalue("memory")  # First, so that it outlasts its window.
    yield Driver(qtbot)
    for window in list(Window.all_open):
        window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    bugs = [r for r in caplog.get_records("call") if r.message == "Unexpected error"]
    assert not bugs, bugs[0].exc_text


@pytest.fixture
def window(ui, memory):
    """A window on `memory`, whose lanes are threads that share that very object."""
    return ui.open(memory)


@pytest.fixture
def no_models(monkeypatch):
    """As on a first start offline. It also spares a test the loading of the two small models."""

    def missing(self, task=None):
        raise ModelUnavailable("The model could not be downloaded.")

    monkeypatch.setattr(Models, "embedder", missing)
    monkeypatch.setattr(Models, "judge", missing)
