"""A source's text, with some of its spans marked."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.ui.widgets.basic import set_role

Mark = tuple[int, int, str]  # Start, end and colour.
_LINE_LENGTH = 120
_SCREENFUL = 30_000  # characters
_SLICE = 40_000  # Characters that Qt takes in within a frame. A book arrives bit by bit.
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
        self._coming: deque[str] = deque()
        self._marks: list[Mark] = []
        self._wanted: tuple[int, int] | None = None  # To be selected once it has arrived.
        self._loader = QTimer(self)
        self._loader.timeout.connect(self._load_more)
        self.setUndoRedoEnabled(False)
        self.verticalScrollBar().valueChanged.connect(self._show_marks)

    def show_text(self, text: str) -> None:
        self._wide = [found.start() for found in _ASTRAL.finditer(text)]
        self._wide_in_qt = [offset + number for number, offset in enumerate(self._wide)]
        self._coming = deque(text[at : at + _SLICE] for at in range(_SLICE, len(text), _SLICE))
        self._marks, self._wanted = [], None
        self.setExtraSelections([])
        self.setPlainText(text[:_SLICE])
        self._loader.start()

    def mark(self, marks: Iterable[Mark]) -> None:
        self._marks = list(marks)
        self._show_marks()

    def selected_range(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return self._offset(cursor.selectionStart()), self._offset(cursor.selectionEnd())

    def select_range(self, start: int, end: int) -> None:
        self._wanted = (start, end) if self._coming else None
        if not self._wanted:
            self.setTextCursor(self._cursor(start, end))
            self.centerCursor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Lines keep a readable length on a wide screen."""
        spare = self.width() - _LINE_LENGTH * self.fontMetrics().averageCharWidth()
        self.setViewportMargins(0, 0, max(spare, 0), 0)
        super().resizeEvent(event)

    def _load_more(self) -> None:
        if self._coming:
            end = QTextCursor(self.document())
            end.movePosition(end.MoveOperation.End)
            end.insertText(self._coming.popleft())
            return
        self._loader.stop()
        if self._wanted:
            self.select_range(*self._wanted)
        self._show_marks()

    def _show_marks(self) -> None:
        """Only those in sight, since Qt goes through all of them for every line that it paints."""
        top = self._offset(self.cursorForPosition(self.viewport().rect().topLeft()).position())
        selections = []
        for start, end, color in self._marks:
            if start <= top + _SCREENFUL and top <= end:
                look = QTextCharFormat()
                look.setBackground(QColor(color))
                selection: Any = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = self._cursor(start, end), look
                selections.append(selection)
        self.setExtraSelections(selections)

    def _offset(self, position: int) -> int:
        return position - bisect_left(self._wide_in_qt, position)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(start + bisect_left(self._wide, start), last))
        cursor.setPosition(
            min(end + bisect_left(self._wide, end), last), cursor.MoveMode.KeepAnchor
        )
        return cursor
