"""Choosing one thing by typing a part of its name."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from workbench.text import shorten
from workbench.ui.widgets.basic import column, label
from workbench.ui.widgets.markup import muted, plain
from workbench.ui.widgets.rich_list import RichList

_STEPS: dict[int, int] = {
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: 8,
    Qt.Key.Key_PageUp: -8,
}


class Offer(NamedTuple):
    title: str
    detail: str
    take: Callable[[], object]


class Picker(QDialog):
    """Opens at once, without blocking. `find(text)` gives the offers for what has been typed."""

    def __init__(
        self, parent: QWidget, title: str, hint: str, find: Callable[[str], list[Offer]]
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._find = find
        self.offers: list[Offer] = []
        self.query = QLineEdit(placeholderText=hint)
        self.query.setAccessibleName(title)
        self.list = RichList("Choices", self._render)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.status = label(role="muted")
        self.setLayout(column(self.query, self.list, self.status, margin=12))
        self.resize(600, 420)
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._take)
        self.list.clicked.connect(self._take)
        self._search("")
        self.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self.offers:
            wanted = self.list.current() + _STEPS[event.key()]
            self.list.select(max(0, min(wanted, len(self.offers) - 1)))
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        self.offers = self._find(text.strip())
        self.list.set_keys(range(len(self.offers)), afresh=True)
        self.list.select(0)
        idle = "Nothing matches." if text.strip() else "Start typing."
        self.status.setText("↑ ↓ choose    ↵ take    Esc cancel" if self.offers else idle)

    def _render(self, number: int) -> str:
        title, detail, _ = self.offers[number]
        left, right = plain(shorten(title, 200)), muted(shorten(detail, 36))
        cells = f'<td>{left}</td><td align="right" style="white-space: pre">{right}</td>'
        return f'<table width="100%" cellspacing="0"><tr>{cells}</tr></table>'

    def _take(self) -> None:
        if self.offers:
            offer = self.offers[self.list.current()]
            self.accept()
            offer.take()
