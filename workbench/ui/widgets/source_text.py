"""A source's text, with some of its spans marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.ui.widgets.basic import set_role

Mark = tuple[int, int, str]  # Start, end and colour.
_LINE_LENGTH = 120
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class SourceText(QPlainTextEdit):
    """Offsets here count characters, whereas Qt counts an emoji or a 𝜎 twice."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Text of the source")
        set_role(self, "page")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self._wide: list[int] = []
        self._wide_in_qt: list[int] = []

    def show_text(self, text: str) -> None:
        self._wide = [found.start() for found in _ASTRAL.finditer(text)]
        self._wide_in_qt = [offset + number for number, offset in enumerate(self._wide)]
        self.setExtraSelections([])
        self.setPlainText(text)

    def mark(self, marks: Iterable[Mark]) -> None:
        selections = []
        for start, end, color in marks:
            look = QTextCharFormat()
            look.setBackground(QColor(color))
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self._cursor(start, end), look
            selections.append(selection)
        self.setExtraSelections(selections)

    def selected_range(self) -> tuple[int, int]:
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        wide = self._wide_in_qt
        return start - bisect_left(wide, start), end - bisect_left(wide, end)

    def select_range(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor(start, end))
        self.centerCursor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Lines keep a readable length on a wide screen."""
        spare = self.width() - _LINE_LENGTH * self.fontMetrics().averageCharWidth()
        self.setViewportMargins(0, 0, max(spare, 0), 0)
        super().resizeEvent(event)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start + bisect_left(self._wide, start), last))
        cursor.setPosition(
            min(end + bisect_left(self._wide, end), last), cursor.MoveMode.KeepAnchor
        )
        return cursor
