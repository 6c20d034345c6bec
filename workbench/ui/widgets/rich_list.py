"""A list of rich-text rows of any length. Only the rows on screen are rendered and measured."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPalette,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QTableView

from workbench.ui.theme import colors
from workbench.ui.widgets.keyed import TOP, Index, arrange, runs_outside
from workbench.ui.widgets.rich import Document, follow

_PADDING = QPoint(10, 7)
_CACHED_ROWS = 300
_INTO_VIEW = QTableView.ScrollHint.EnsureVisible


class RowModel(QAbstractListModel):
    def __init__(self, render: Callable[[Any], str], parent: QTableView) -> None:
        super().__init__(parent)
        self.keys: list[Any] = []
        self.rendered: dict[Any, Document] = {}
        self.is_heading: Callable[[Any], bool] = lambda key: False
        self.row_flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        self._render = render

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.document(index.row()).toPlainText() if index.isValid() else None
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or self.is_heading(self.keys[index.row()]):
            return Qt.ItemFlag.NoItemFlags
        return self.row_flags

    def document(self, row: int) -> Document:
        key = self.keys[row]
        if key not in self.rendered:
            if len(self.rendered) > _CACHED_ROWS:
                self.rendered.clear()
            document = Document()
            document.setDocumentMargin(0)
            document.setHtml(self._render(key))
            self.rendered[key] = document
        return self.rendered[key]


class RichList(QTableView):
    """Holds unique keys, such as ids. `render(key)` gives a row's HTML, made with `markup`.

    Call `set_keys` again whenever anything changed: selection and scroll survive.
    """

    linked = Signal(str)  # The target of a `markup.link` that was clicked.
    chosen = Signal(object)  # A key, on Enter or a double click.
    selected = Signal()

    def __init__(self, name: str, render: Callable[[Any], str], *, multiple: bool = False) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.rows = RowModel(render, self)
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self))
        modes = self.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if multiple else modes.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(48)
        self.verticalScrollBar().valueChanged.connect(self.measure)
        self.selectionModel().selectionChanged.connect(self.selected)
        self.doubleClicked.connect(lambda index: self.chosen.emit(self.keys[index.row()]))
        self.heights: dict[Any, int] = {}  # Of rows that an editor covers.
        self.outlined = False  # For rows with tints of their own, which a fill would fight.

    @property
    def keys(self) -> list[Any]:
        return self.rows.keys

    def set_keys(self, keys: Sequence[Any], *, afresh: bool = False) -> None:
        """`afresh` is for a different list, which starts at the top with nothing selected."""
        self.rows.rendered.clear()
        if afresh:
            self.rows.beginResetModel()
            self.rows.keys = list(keys)
            self.rows.endResetModel()
            self.scrollToTop()
        elif keys != self.keys:
            top = self.rowAt(0)
            anchor, offset = self.keys[top : top + 1], self.rowViewportPosition(top)
            scrolled = self.verticalScrollBar().value() > 0
            arrange(self.rows, TOP, self.keys, keys)
            if scrolled and anchor and anchor[0] in self.keys:
                self.updateGeometries()
                position = self.verticalHeader().sectionPosition(self.keys.index(anchor[0]))
                self.verticalScrollBar().setValue(position - offset)
        self.measure()
        self.viewport().update()

    def redraw(self) -> None:
        self.set_keys(self.keys)

    def current(self) -> Any:
        """The key of the row with the cursor, or None."""
        index = self.currentIndex()
        return self.keys[index.row()] if index.isValid() else None

    def selected_keys(self) -> list[Any]:
        selection = self.selectionModel().selection()
        spans = sorted(
            (selection.at(n).top(), selection.at(n).bottom()) for n in range(selection.count())
        )
        keys = (key for top, bottom in spans for key in self.keys[top : bottom + 1])
        return [key for key in keys if not self.rows.is_heading(key)]

    def select(self, key: Any) -> None:
        if key in self.keys:
            index = self.rows.index(self.keys.index(key))
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(index, flag)
            self.scrollTo(index)

    def select_all(self, keys: Sequence[Any]) -> None:
        """Select just these, without scrolling."""
        if self.selected_keys() != keys:
            selection = QItemSelection()
            for first, last in runs_outside(self.keys, set(self.keys).difference(keys)):
                selection.select(self.rows.index(first), self.rows.index(last))
            self.selectionModel().select(
                selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )

    def text(self) -> str:
        """All rows as plain text."""
        return "\n".join(self.rows.document(row).toPlainText() for row in range(len(self.keys)))

    def measure(self) -> None:
        if not self.isVisible():
            return
        row = max(self.rowAt(0), 0)
        while row < len(self.keys) and self.rowViewportPosition(row) < self.viewport().height():
            self._fit(row)
            row += 1

    def scrollTo(self, index: Index, hint: QTableView.ScrollHint = _INTO_VIEW) -> None:
        """The rows that will be above it are measured first, or they would push it out again."""
        row, room = index.row(), self.viewport().height()
        while row >= 0 and room > 0 and self.isVisible():
            room -= self._fit(row)
            row -= 1
        self.updateGeometries()
        super().scrollTo(index, hint)

    def _fit(self, row: int) -> int:
        height = int(self.laid_out(row).size().height()) + 2 * _PADDING.y()
        self.setRowHeight(row, self.heights.get(self.keys[row], height))
        return self.rowHeight(row)

    def laid_out(self, row: int) -> Document:
        document, width = self.rows.document(row), self.viewport().width() - 2 * _PADDING.x()
        if document.textWidth() != width:
            document.setTextWidth(width)
        return document

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(20)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.measure()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.measure()
        if not event.spontaneous() and self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current() is not None:
            self.chosen.emit(self.current())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """It would render every row."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(
            shapes.PointingHandCursor if self._href(event) else shapes.ArrowCursor
        )
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        href = self._href(event) if event.button() == Qt.MouseButton.LeftButton else ""
        super().mouseReleaseEvent(event)
        follow(href, self.linked)

    def _href(self, event: QMouseEvent) -> str:
        index = self.indexAt(point := event.position().toPoint())
        if not index.isValid():
            return ""
        inside = point - self.visualRect(index).topLeft() - _PADDING
        return self.laid_out(index.row()).documentLayout().anchorAt(inside)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RichList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(1, self._view.rowHeight(index.row()))

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        if self._view.keys[index.row()] in self._view.heights:
            return
        c, states = colors(), QStyle.StateFlag
        painter.save()
        if option.state & states.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge, fill = (c.border, c.base) if self._view.outlined else (c.selected, c.selected)
            painter.setPen(QColor(c.accent if option.state & states.State_HasFocus else edge))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        painter.setClipRect(option.rect)
        painter.translate(option.rect.topLeft() + _PADDING)
        context: Any = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(c.text))
        self._view.laid_out(index.row()).documentLayout().draw(painter, context)
        painter.restore()
