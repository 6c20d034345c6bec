"""The surface that a neighbourhood is drawn on: zooming, keys, and pictures of it."""

from collections import defaultdict
from itertools import combinations

from PySide6.QtCore import QBuffer, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPaintDevice,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from workbench.memory.neighbourhood import Edge, Neighbourhood
from workbench.ui.theme import colors
from workbench.ui.views.graph_items import EdgeItem, NodeItem

_ASPECT = 1.8  # Names and screens are both wider than high.
_SMALLEST, _LARGEST = 0.2, 4.0
_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_ZOOMS = {Qt.Key.Key_Plus: 1.2, Qt.Key.Key_Equal: 1.2, Qt.Key.Key_Minus: 1 / 1.2}


class Canvas(QGraphicsView):
    picked = Signal(str)  # A concept's id, when it is selected.
    chosen = Signal(str)  # On Enter or a double click.

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setAccessibleName("Graph")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(self.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(self.ViewportAnchor.AnchorUnderMouse)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.nodes: list[NodeItem] = []
        self.edges: list[EdgeItem] = []

    @property
    def current_id(self) -> str:
        """The selected concept, or else the centre."""
        return next((item.node.id for item in self.nodes if item.isSelected()), "") or next(
            (item.node.id for item in self.nodes), ""
        )

    def draw(self, found: Neighbourhood) -> None:
        self.scene().clear()
        self.nodes = [NodeItem(node, node is found.nodes[0]) for node in found.nodes]
        scale = self._scale_with_room()
        for item in self.nodes:
            item.setPos(item.node.x * scale * _ASPECT, item.node.y * scale)
            self.scene().addItem(item)
        by_id = {item.node.id: item for item in self.nodes}
        parallel: dict[frozenset[str], list[Edge]] = defaultdict(list)
        for edge in found.edges:
            parallel[frozenset(edge[:2])].append(edge)
        self.edges = [
            EdgeItem(edge, by_id[edge.start], by_id[edge.end], number - (len(edges) - 1) / 2)
            for edges in parallel.values()
            for number, edge in enumerate(edges)
        ]
        taken = [item.sceneBoundingRect() for item in self.nodes]
        for edge_item in self.edges:
            edge_item.make_room(taken)
            self.scene().addItem(edge_item)
            self.scene().addItem(edge_item.caption)
        self.setAccessibleDescription(". ".join(item.sentence for item in self.edges))
        self.fit()

    def fit(self) -> None:
        bounds = self._bounds()
        self.setSceneRect(bounds.adjusted(-2000, -2000, 2000, 2000))  # Room to pan.
        self.resetTransform()
        room = self.viewport().size()
        self._zoom(min(room.width() / bounds.width(), room.height() / bounds.height(), 1.1))
        self.centerOn(bounds.center())

    def svg(self) -> bytes:
        picture, buffer = QSvgGenerator(), QBuffer()
        picture.setOutputDevice(buffer)
        picture.setResolution(self.logicalDpiY())
        picture.setSize(self._bounds().size().toSize())
        picture.setViewBox(QRectF(0, 0, self._bounds().width(), self._bounds().height()))
        picture.setTitle(self.nodes[0].node.name)
        self._paint_on(picture)
        return bytes(buffer.data().data())

    def png(self) -> bytes:
        picture = QImage((self._bounds().size() * 2).toSize(), QImage.Format.Format_RGB32)
        self._paint_on(picture)
        picture.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.0015 ** event.angleDelta().y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.nodes:
            self.picked.emit(self.current_id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for item in self.items(event.position().toPoint()):
            if isinstance(item, NodeItem):
                self.chosen.emit(item.node.id)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and self.nodes:
            at = [item.node.id for item in self.nodes].index(self.current_id)
            self.scene().clearSelection()
            (item := self.nodes[(at + _STEPS[key]) % len(self.nodes)]).setSelected(True)
            self.ensureVisible(item)
            self.picked.emit(item.node.id)
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.nodes:
            self.chosen.emit(self.current_id)
        else:
            super().keyPressEvent(event)

    def _scale_with_room(self) -> float:
        """The least magnification of the layout at which no two concepts touch."""
        needed = [230.0 if len(self.nodes) > 2 else 120.0]
        for a, b in combinations(self.nodes, 2):
            room = (a.box.size() + b.box.size()) / 2
            across = (room.width() + 16) / max(abs(a.node.x - b.node.x) * _ASPECT, 1e-3)
            down = (room.height() + 16) / max(abs(a.node.y - b.node.y), 1e-3)
            needed.append(min(across, down, 1000))
        return max(needed)

    def _zoom(self, factor: float) -> None:
        present = self.transform().m11()
        factor = min(max(present * factor, _SMALLEST), _LARGEST) / present
        self.scale(factor, factor)

    def _bounds(self) -> QRectF:
        return self.scene().itemsBoundingRect().adjusted(-12, -12, 12, 12)

    def _paint_on(self, picture: QPaintDevice) -> None:
        self.scene().clearSelection()
        whole = QRectF(0, 0, picture.width(), picture.height())
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, QColor(colors().base))
            self.scene().render(painter, whole, self._bounds())
