"""The tree in the sidebar. What is open and selected is kept by id, so it survives any change."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeView

from workbench.memory.records import Chunk, Concept, Relation
from workbench.text import digest
from workbench.ui.session import Touched
from workbench.ui.theme import colors
from workbench.ui.tree_model import MORE, TreeModel, homes
from workbench.ui.window import Window

_Select = QItemSelectionModel.SelectionFlag


class Tree(QTreeView):
    def __init__(self, window: Window) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=14)
        self.setAccessibleName("Concepts")
        self._window = window
        self._key = f"open/{digest(window.memory.path)}"
        self._open = set(window.state.words(self._key))
        self._shut: set[str] = set()  # A sole top concept opens by itself, unless it is here.
        self._chosen: set[str] = set()
        self._quiet = False
        self.nodes = TreeModel(window.session, self)
        self.setModel(self.nodes)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setDragDropMode(self.DragDropMode.DragDrop)
        self.setDefaultDropAction(Qt.DropAction.MoveAction)
        self.setAutoExpandDelay(700)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.expanded.connect(self._opened)
        self.collapsed.connect(self._closed)
        self.clicked.connect(self._clicked)
        self.selectionModel().selectionChanged.connect(self._selected)
        window.session.changed.connect(self._refresh)
        window.navigator.moved.connect(self._follow)
        window.closing.connect(lambda: window.state.setValue(self._key, sorted(self._open)))
        self.ensurePolished()  # Or the rows would keep the height that they have without a style.
        with self._quietly():
            self._restore()

    def selected_ids(self) -> list[str]:
        ids = (self.nodes.node(index).id for index in self.selectedIndexes())
        return [id for id in dict.fromkeys(ids) if id != MORE]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.nodes.rowCount():
            painter = QPainter(self.viewport())
            painter.setPen(QColor(colors().muted))
            hint = "None yet. Apply a proposal, or add one with +."
            painter.drawText(self.rect().adjusted(8, 0, -8, 0), Qt.TextFlag.TextWordWrap, hint)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._window.select(self.selected_ids())
        self._window.registry.context_menu(self).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.nodes.node(self.currentIndex()).id == MORE:
            self._clicked(self.currentIndex())
        elif view := self._window.navigator.currentWidget():
            view.setFocus()

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """For changes that are not the person's choice, and must lead nowhere."""
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def _selected(self) -> None:
        if self._quiet:
            return
        ids = self.selected_ids()
        self._chosen = set(ids)
        with self._quietly():
            if len(ids) == 1:
                self._window.go(ids[0])
        self._window.select(ids)

    def _clicked(self, index: QModelIndex) -> None:
        node = self.nodes.node(index)
        if node.id == MORE and node.parent:
            with self._quietly():
                self.setAutoScroll(False)
                self.setCurrentIndex(self.indexAbove(index))
                self.setAutoScroll(True)
                self.nodes.show_more(node.parent)
                self._restore()
        elif self._window.selection.ids != tuple(self.selected_ids()):
            self._selected()

    def _opened(self, index: QModelIndex) -> None:
        self._open.add(self.nodes.node(index).id)
        if not self._quiet:
            with self._quietly():
                self.nodes.fetchMore(index)
                self._restore()

    def _closed(self, index: QModelIndex) -> None:
        self._open.discard(self.nodes.node(index).id)
        self._shut.add(self.nodes.node(index).id)
        with self._quietly():
            self.nodes.unload(self.nodes.node(index))

    def _follow(self) -> None:
        if self._quiet:
            return
        place, target = self._window.navigator.location
        record = self._window.session.store.records.find(target) if place == "concept" else None
        with self._quietly():
            self._chosen = set()
            if not record:
                self.clearSelection()
                return
            # A chunk is marked by way of its concept, so that reading does not unfold the tree.
            shown = isinstance(record, Concept) or homes(record)[0] in self._open
            index = self.nodes.reveal(record.id if shown else homes(record)[0])
            self._chosen = {self.nodes.node(index).id}
            self.selectionModel().setCurrentIndex(index, _Select.ClearAndSelect)
            self.scrollTo(index)

    def _refresh(self, touched: Touched) -> None:
        if not touched.any(Concept, Chunk, Relation):
            return
        with self._quietly():
            scrolled = self.verticalScrollBar().value() > 0
            top = QPersistentModelIndex(self.indexAt(self.rect().topLeft()))
            self.setAutoScroll(False)
            self.nodes.refresh()
            self._restore()
            if scrolled and top.isValid():
                self.scrollTo(top, self.ScrollHint.PositionAtTop)
            self.setAutoScroll(True)

    def _restore(self) -> None:
        """Open and select again the rows that a move or an undo has brought back."""
        selection, nodes = QItemSelection(), [self.nodes.node(QModelIndex())]
        for node in nodes:
            for child in node.children:
                if child.id in self._chosen:
                    selection.select(self.nodes.index_of(child), self.nodes.index_of(child))
                alone = len(node.children) == 1 and not node.id and child.id not in self._shut
                if child.id in self._open or alone:
                    self.nodes.fetchMore(self.nodes.index_of(child))
                    self.expand(self.nodes.index_of(child))
                    nodes.append(child)
        self.selectionModel().select(selection, _Select.ClearAndSelect)
        if not selection.isEmpty() and not selection.contains(self.currentIndex()):
            self.selectionModel().setCurrentIndex(selection.indexes()[0], _Select.NoUpdate)
