"""What one concept holds, in sections. Chunks can be dragged within it and to the tree."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QPainter,
    QPaintEvent,
)

from workbench.memory.records import Chunk, Concept, Relation
from workbench.text import shorten
from workbench.ui.session import Session
from workbench.ui.theme import colors
from workbench.ui.tree_model import dragged, dragged_ids
from workbench.ui.views.rows import chunk_html, heading, record_link, relation_html
from workbench.ui.widgets.editable_list import EditableList
from workbench.ui.widgets.markup import muted

_HEADINGS = {
    "knowledge": "Knowledge",
    "derived": "Derived from other chunks",
    "analogies": "Analogies, never used as facts",
    "gaps": "Gaps",
    "relations": "Relations",
    "below": "Sub-concepts",
}


class ConceptList(EditableList):
    dropped = Signal(list, object, object)  # Ids, the concept to go into, the id to go before.

    def __init__(self, session: Session) -> None:
        self._drop_row: int | None = None
        super().__init__("Chunks and relations", self._render, multiple=True)
        self._session, self._concept_id = session, ""
        self._sizes: dict[str, int] = {}
        self.rows.is_heading = _HEADINGS.__contains__
        self.rows.row_flags |= Qt.ItemFlag.ItemIsDragEnabled
        self.setDragDropMode(self.DragDropMode.DragDrop)

    def load(self, concept_id: str) -> None:
        tree = self._session.store.tree
        sections: dict[str, list[str]] = {name: [] for name in _HEADINGS}
        for id, group in self._session.browsing.chunk_groups(concept_id):
            sections[group].append(id)
        sections["relations"] = [relation.id for relation in tree.relations(concept_id)]
        sections["below"] = tree.child_ids(concept_id)
        self._sizes = {name: len(ids) for name, ids in sections.items()}
        afresh, self._concept_id = concept_id != self._concept_id, concept_id
        keys = [key for name, ids in sections.items() if ids for key in (name, *ids)]
        self.set_keys(keys, afresh=afresh)

    def startDrag(self, supported: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(dragged(self.selected_keys()))
        picture = self.viewport().grab(self.visualRect(self.currentIndex()))
        drag.setPixmap(
            picture.scaledToWidth(picture.width() // 2, Qt.TransformationMode.SmoothTransformation)
        )
        drag.setHotSpot(QPoint(-12, -12))
        drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(any(id[0] == Chunk.PREFIX for id in dragged_ids(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # It scrolls near the edges.
        self._mark(self._row_after(event))
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark(None)
        ids = [id for id in dragged_ids(event.mimeData()) if id[0] == Chunk.PREFIX]
        before = next(iter(self.keys[self._row_after(event) :]), None)
        self.dropped.emit(ids, self._concept_id, before)
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop_row:
            y = self.rowViewportPosition(self._drop_row - 1) + self.rowHeight(self._drop_row - 1)
            QPainter(self.viewport()).fillRect(0, y - 1, self.width(), 2, QColor(colors().accent))

    def _row_after(self, event: QDropEvent) -> int:
        y = int(event.position().y())
        row = self.rowAt(y)
        if row < 0:
            return len(self.keys)
        return max(1, row + (y > self.rowViewportPosition(row) + self.rowHeight(row) / 2))

    def _mark(self, row: int | None) -> None:
        self._drop_row = row
        self.viewport().update()

    def _render(self, key: str) -> str:
        store = self._session.store
        if key in _HEADINGS:
            return heading(f"{_HEADINGS[key]}  ·  {self._sizes[key]:,}")
        match record := store.records.find(key):
            case Relation():
                return relation_html(store, record, self._concept_id)
            case Concept():
                return f"{record_link(store, key)} &nbsp; {muted(shorten(record.description, 90))}"
        return chunk_html(store, key)
