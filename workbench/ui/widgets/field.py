"""A text field that wraps and grows with what is typed."""

from math import ceil

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from workbench.ui.widgets.basic import set_role


class Field(QPlainTextEdit):
    """Enter submits, Shift+Enter starts a new line and Esc leaves. None of them drops text."""

    submitted = Signal()
    escaped = Signal()
    left = Signal()  # The focus went elsewhere in the window.
    grown = Signal()

    def __init__(self, name: str, hint: str = "", *, role: str = "", lines: int = 8) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        set_role(self, role)
        self._most_lines = lines
        self.document().setDocumentMargin(2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._grow)

    def text(self) -> str:
        # toPlainText() would turn no-break spaces into plain ones.
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def set_text(self, text: str) -> None:
        if text != self.text():
            self.setPlainText(text)

    def start_typing(self) -> None:
        self.setFocus()
        self.moveCursor(QTextCursor.MoveOperation.End)

    def sizeHint(self) -> QSize:
        lines = max(1, min(int(self.document().size().height()), self._most_lines))
        frame = self.contentsMargins().top() + self.contentsMargins().bottom()
        return QSize(200, lines * ceil(QFontMetricsF(self.font()).lineSpacing()) + frame + 5)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.sizeHint().height())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def event(self, event: QEvent) -> bool:
        asked, undo = event.type() == QEvent.Type.ShortcutOverride, QKeySequence.StandardKey.Undo
        if asked and isinstance(event, QKeyEvent) and event.matches(undo):
            # With no typing to take back, Undo is the memory's.
            event.setAccepted(self.document().isUndoAvailable())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        reasons = Qt.FocusReason
        if event.reason() not in (reasons.PopupFocusReason, reasons.ActiveWindowFocusReason):
            self.left.emit()

    def _grow(self) -> None:
        self.updateGeometry()
        self.grown.emit()
