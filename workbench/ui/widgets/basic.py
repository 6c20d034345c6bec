"""Labels, buttons and layouts. Text given to any of them shows as typed."""

from collections.abc import Callable
from html import escape
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QFont, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.ui.icons import icon
from workbench.ui.state import State

LabelRole = Literal["", "title", "heading", "section", "muted", "good", "warning", "error"]
ButtonRole = Literal["", "primary", "quiet"]
Item = QWidget | QLayout | int | None  # A number is that much space; None stretches.
Box = TypeVar("Box", bound=QBoxLayout)

MARGIN = 20  # Around the content of a view.
_SCALES = {"title": 1.45, "heading": 1.15, "section": 0.9}
_KEY_SIGNS = {"Return": "↵", "Backspace": "⌫", "Right": "→", "Left": "←"}


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setText(text)
    set_role(made, role)
    return made


class Elided(QLabel):
    """A label of one line that gives way, instead of making its window wider."""

    def __init__(self, text: str = "", role: LabelRole = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        set_role(self, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        QPainter(self).drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


def set_role(widget: QWidget, role: str) -> None:
    """Besides those of labels and buttons, there are "panel", "card", "inline" and "page"."""
    if role in _SCALES:
        widget.setFont(scaled(_SCALES[role]))
    had = widget.property("role")
    widget.setProperty("role", role)
    if had is not None and had != role:
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def scaled(scale: float) -> QFont:
    font = QFont()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold)
    return font


def button(text: str, run: Callable[[], object], role: ButtonRole = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.clicked.connect(lambda: run())
    set_role(made, role)
    return made


def action_button(action: QAction, text: str = "", role: ButtonRole = "") -> QPushButton:
    """A button for a registered action. It shows the key, unless that is a chord."""
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.PortableText)
    sign = "" if "+" in keys else _KEY_SIGNS.get(keys, keys)
    made = button(f"{text or action.text()}  {sign}".strip(), action.trigger, role)
    made.setAccessibleName(text or action.text())
    made.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


class IconButton(QToolButton):
    def __init__(self, name: str, title: str, run: Callable[[], object]) -> None:
        super().__init__()
        self._name = name
        self.setIcon(icon(name))
        self.setToolTip(title)
        self.setAccessibleName(title)
        self.clicked.connect(lambda: run())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.setIcon(icon(self._name))
        super().changeEvent(event)


def tooltip(text: str) -> str:
    """For `setToolTip` and ToolTipRole, which would otherwise guess whether text is HTML."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>' if text else ""


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def framed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setLayout(layout)
    set_role(frame, role)
    return frame


def split(name: str, *panes: tuple[QWidget, int]) -> QSplitter:
    """Panes side by side, each with its first width. The widest one takes up any slack."""
    splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
    widths = [width for _, width in panes]
    for number, (pane, width) in enumerate(panes):
        splitter.addWidget(pane)
        splitter.setStretchFactor(number, width == max(widths))
    splitter.setSizes([int(width) for width in State().words(f"split/{name}")] or widths)
    splitter.splitterMoved.connect(lambda: State().setValue(f"split/{name}", splitter.sizes()))
    return splitter


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def confirm(parent: QWidget, text: str, verb: str, run: Callable[[], object]) -> QMessageBox:
    """Ask without blocking, and call `run` on a yes. Only for what undo cannot take back."""
    box = message_box(parent, verb, text)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: run())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
    return box


def _filled(box: Box, items: tuple[Item, ...], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QWidget):
            box.addWidget(item)
        else:
            box.addLayout(item)
    return box
