"""What a person sees first: what this is, and the ways to begin."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from workbench.text import shorten
from workbench.ui.features.model_setup import settings_of
from workbench.ui.places import View
from workbench.ui.widgets.basic import (
    MARGIN,
    ButtonRole,
    button,
    column,
    framed,
    label,
    row,
    tooltip,
)
from workbench.ui.window import TITLE, Window

_PITCH = (
    "Add papers and notes. A local model proposes what to remember, and you apply, edit or "
    "reject each proposal beside its evidence. Everything can be undone."
)
_RECENT = 3


class WelcomeView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.models = label(role="muted", wrap=True)
        logo = QLabel()
        logo.setPixmap(QGuiApplication.windowIcon().pixmap(72, 72))
        words = column(label(TITLE, "title"), label(_PITCH, "muted", wrap=True), spacing=4)
        head = row(logo, words, spacing=16)
        head.setStretch(1, 1)
        example = self._button("Try the Example", "example", "primary")
        about = "A small memory on evolution strategies, and notes that contradict it."
        cards = (
            _card("See how it works", label(about, "muted", wrap=True), example),
            self._own_work(),
            _card("Choose a model", self.models, self._button("Set Up Models…", "model-setup")),
        )
        page = framed(column(head, 12, *cards, row(*self._recent(), None), spacing=10))
        page.setMaximumWidth(720)
        middle = row(None, page, None)
        middle.setStretch(1, 100)
        self.setLayout(column(None, middle, None, margin=MARGIN))
        self.setFocusProxy(example)
        window.settings_changed.connect(lambda: self.display(None))

    def display(self, target: Any) -> None:
        model = settings_of(self._window).model
        without = "Optional. Without Ollama, a source's sentences are offered as they stand."
        self.models.setText(f"{model} writes the proposals." if model else without)

    def _own_work(self) -> QFrame:
        if self._window.has_memory:
            title, about = "Fill this memory", "Drop files on this window, or paste a text."
            steps = {"Add Files…": "ingest", "Paste…": "paste-text", "New Concept": "new-concept"}
        else:
            title, about = "Start your own", "A memory is one file, which you can keep anywhere."
            steps = {"New Memory…": "new", "Open…": "open"}
        return _card(
            title, label(about, "muted", wrap=True), *map(self._button, steps, steps.values())
        )

    def _recent(self) -> list[QLabel | QPushButton]:
        names = [] if self._window.has_memory else self._window.state.words("recent")[:_RECENT]
        links: list[QLabel | QPushButton] = [label("Recent", "muted")] if names else []
        for path in map(Path, names):
            links.append(button(shorten(path.stem, 24), partial(self._window.open, path), "quiet"))
            links[-1].setToolTip(tooltip(str(path)))
        return links

    def _button(self, text: str, action: str, role: ButtonRole = "") -> QPushButton:
        return button(text, lambda: self._window.trigger(action), role)


def _card(title: str, about: QLabel, *buttons: QPushButton) -> QFrame:
    layout = row(column(label(title, "heading"), about, spacing=2), *buttons, margin=16)
    layout.setStretch(0, 1)
    return framed(layout, "card")
