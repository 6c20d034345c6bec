"""The concepts, with their sub-concepts, chunks and relations. It loads only what is open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QMimeData, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor

from workbench.memory.records import Chunk, Concept, Record, Relation, title_of
from workbench.text import shorten
from workbench.ui.session import Session
from workbench.ui.theme import colors
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.keyed import TOP, Index, arrange, remove_missing

MIME = "application/x-workbench-ids"
MORE = "…"  # In place of an id: the row that loads more of a long list.
PAGE = 250  # Qt asks about every open row at each change, so long lists come in pages.

_Flag, _Role = Qt.ItemFlag, Qt.ItemDataRole
_LEAF = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemNeverHasChildren
_FLAGS = {
    Concept.PREFIX: _Flag.ItemIsEnabled
    | _Flag.ItemIsSelectable
    | _Flag.ItemIsDragEnabled
    | _Flag.ItemIsDropEnabled,
    Chunk.PREFIX: _LEAF | _Flag.ItemIsDragEnabled,
}


@dataclass(eq=False)
class Node:
    id: str
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    known: dict[str, "Node"] = field(default_factory=dict)  # Keeps alive what indexes point to.
    filled: bool = False
    limit: int = 0  # How many children it shows; 0 until it is opened.
    left: int = 0
    revealed: str = ""  # One child beyond the limit, which is shown as well.


def dragged(ids: Iterable[str]) -> QMimeData:
    data = QMimeData()
    data.setData(MIME, " ".join(ids).encode())
    return data


def dragged_ids(data: QMimeData) -> list[str]:
    return bytes(data.data(MIME).data()).decode(errors="replace").split()


def homes(record: Record | None) -> tuple[str, ...]:
    """The concepts under which a record is listed; "" is the top."""
    match record:
        case Concept():
            return (record.parent_id or "",)
        case Chunk():
            return (record.concept_id,)
        case Relation():
            return (record.subject_id, record.object_id)
    return ()


class TreeModel(QAbstractItemModel):
    dropped = Signal(list, object, object)  # Ids, the concept to go into, the id to go before.

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._browsing = session.store, session.browsing
        self._root = Node("", limit=PAGE, filled=True)
        self._titles: dict[Node, str] = {}
        self._loading = False
        self._load(self._root)

    def node(self, index: Index) -> Node:
        return index.internalPointer() if index.isValid() else self._root

    def index_of(self, node: Node) -> QModelIndex:
        return self.createIndex(node.parent.children.index(node), 0, node) if node.parent else TOP

    def refresh(self) -> None:
        self._titles.clear()
        nodes = [self._root]
        for node in nodes:
            self._load(node)
            nodes += [child for child in node.children if child.limit]
            if last := len(node.children):
                above = self.index_of(node)
                self.dataChanged.emit(self.index(0, 0, above), self.index(last - 1, 0, above))

    def show_more(self, node: Node) -> None:
        node.limit *= 2
        self._titles.clear()
        self._load(node)

    def unload(self, node: Node) -> None:
        remove_missing(self, self.index_of(node), node.children, [])
        node.limit = 0

    def reveal(self, id: str) -> QModelIndex:
        """The row of a record, loading the way to it."""
        path = []
        while id and (above := homes(self._store.records.find(id))):
            path.append(id)
            id = above[0]
        node = self._root
        for step in reversed(path):
            if node.known.get(step) not in node.children:
                node.limit, node.revealed = node.limit or PAGE, step
                self._load(node)
            node = node.known.get(step, node)
        return self.index_of(node)

    def index(self, row: int, column: int, parent: Index = TOP) -> QModelIndex:
        children = self.node(parent).children
        inside = column == 0 and 0 <= row < len(children)
        return self.createIndex(row, 0, children[row]) if inside else TOP

    def parent(self, index: Index = TOP) -> QModelIndex:  # type: ignore[override]
        above = self.node(index).parent
        return self.index_of(above) if above else TOP

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.node(parent).children)

    def columnCount(self, parent: Index = TOP) -> int:
        return 1

    def hasChildren(self, parent: Index = TOP) -> bool:
        node = self.node(parent)
        return bool(node.children) if node.limit else node.filled

    def canFetchMore(self, parent: Index) -> bool:
        return self.node(parent).filled and not self.node(parent).limit and not self._loading

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            self.node(parent).limit = PAGE
            self._load(self.node(parent))

    def flags(self, index: Index) -> Qt.ItemFlag:
        id = self.node(index).id
        return _FLAGS.get(id[0], _LEAF) if id else _Flag.ItemIsDropEnabled

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        node = self.node(index)
        if not node.id:
            return None
        if role == _Role.DisplayRole:
            return self._title(node)
        if role == _Role.ToolTipRole:
            return tooltip(self._title(node))
        if role == _Role.ForegroundRole and node.id[0] != Concept.PREFIX:
            return QColor(colors().accent if node.id == MORE else colors().muted)
        return None

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def mimeTypes(self) -> list[str]:
        return [MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return dragged(self.node(index).id for index in sorted(indexes, key=QModelIndex.row))

    def canDropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        ids = dragged_ids(data)
        return bool(ids) and (parent.isValid() or all(id[0] == Concept.PREFIX for id in ids))

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        if not self.canDropMimeData(data, action, row, column, parent):
            return False
        node = self.node(parent)
        before = node.children[row].id if 0 <= row < len(node.children) else None
        self.dropped.emit(dragged_ids(data), node.id or None, before)
        return True

    def _load(self, node: Node) -> None:
        ids, node.left = self._browsing.contents(node.id or None, node.limit)
        if node.left:
            beyond = node.revealed not in ids
            stray = beyond and node.id in homes(self._store.records.find(node.revealed))
            ids += [MORE, node.revealed] if stray else [MORE]
        filled = self._browsing.filled(id for id in ids if id[0] == Concept.PREFIX)
        present, wanted, arrows_changed = set(node.children), [], False
        for id in ids:
            child = node.known.get(id) or node.known.setdefault(id, Node(id, node))
            if child not in present:
                child.children, child.limit = [], 0
            arrows_changed |= child in present and child.filled != (id in filled)
            child.filled = id in filled
            wanted.append(child)
        self._loading = True  # Whoever hears of these rows must not start another load.
        if wanted != node.children:
            arrange(self, self.index_of(node), node.children, wanted)
        if arrows_changed:
            self.layoutAboutToBeChanged.emit()
            self.layoutChanged.emit()
        self._loading = False

    def _title(self, node: Node) -> str:
        if node not in self._titles:
            self._titles[node] = shorten(self._wording(node), 300)
        return self._titles[node]

    def _wording(self, node: Node) -> str:
        assert node.parent
        if node.id == MORE:
            return f"Show more ({node.parent.left:,} left)"
        record = self._store.records.find(node.id)
        if not isinstance(record, Relation):
            return title_of(record) if record else ""
        outgoing = record.subject_id == node.parent.id
        other = self._store.records.find(record.object_id if outgoing else record.subject_id)
        name = title_of(other) if other else ""
        return f"→ {record.label} {name}" if outgoing else f"← {name} {record.label} this"
