"""How concepts and the links between them look in the graph."""

from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from workbench.memory.neighbourhood import Edge, Node
from workbench.text import counted, shorten
from workbench.ui.theme import colors
from workbench.ui.widgets.basic import tooltip

_WRAPPED = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
_BEND = 64  # Between the control points of edges that join the same two concepts.
_DASHES = {"conflict": Qt.PenStyle.DashLine, "analogy": Qt.PenStyle.DotLine}


class Caption(QGraphicsItem):
    """A few words on a rounded plate, centred on the item's position."""

    def __init__(self, text: str, color: str, scale: float = 0.88, bold: bool = False) -> None:
        super().__init__()
        self.text, self.color, self.fill, self.outline = text, color, colors().base, ""
        self._font = QFont()
        self._font.setPointSizeF(self._font.pointSizeF() * scale)
        self._font.setBold(bold)
        size = QFontMetricsF(self._font).boundingRect(QRectF(0, 0, 150, 0), _WRAPPED, text).size()
        self.box = QRectF(QPointF(-size.width() / 2, -size.height() / 2), size)
        self.box.adjust(-4, -1, 4, 1)
        self.setZValue(1)

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-2, -2, 2, 2)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        outline = QPen(QColor(self.outline or self.fill), 1.2)
        painter.setPen(QPen(QColor(colors().text), 2.5) if self.isSelected() else outline)
        painter.setBrush(QColor(self.fill))
        painter.drawRoundedRect(self.box, 8, 8)
        painter.setFont(self._font)
        painter.setPen(QColor(self.color))
        painter.drawText(self.box, _WRAPPED, self.text)


class NodeItem(Caption):
    def __init__(self, node: Node, is_centre: bool) -> None:
        c = colors()
        super().__init__(shorten(node.name, 48), c.on_accent if is_centre else c.text, 1, is_centre)
        self.node = node
        self.edges: list[EdgeItem] = []
        self.fill, self.outline = (c.accent, c.accent) if is_centre else (c.panel, c.muted)
        self.box.adjust(-7, -6, 7, 6)
        self.setZValue(2)
        flag = self.GraphicsItemFlag
        self.setFlags(flag.ItemIsMovable | flag.ItemIsSelectable | flag.ItemSendsGeometryChanges)
        self.setToolTip(tooltip(f"{node.name}\n{node.description}".strip()))
        if node.conflicts:
            self.badge = Caption(counted(node.conflicts, "conflict"), c.base, 0.78, bold=True)
            self.badge.fill = c.bad
            self.badge.setParentItem(self)
            self.badge.setPos(self.box.right() - 14, self.box.top() - 3)

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        if change == self.GraphicsItemChange.ItemPositionHasChanged:
            for edge in self.edges:
                edge.follow()
        return value


class EdgeItem(QGraphicsPathItem):
    def __init__(self, edge: Edge, start: NodeItem, end: NodeItem, lane: float) -> None:
        """`lane` sets it apart from other edges between the same two; 0 is straight."""
        super().__init__()
        self.edge, self._start, self._end = edge, start, end
        self._lane = lane if edge.start < edge.end else -lane
        self._along = 0.5  # Where the caption is.
        self.sentence = f"{start.node.name} {edge.label} {end.node.name}"
        c = colors()
        color = {"conflict": c.bad, "tree": c.muted}.get(edge.kind, c.accent)
        width = 0.8 if edge.kind == "tree" else 1.5
        self.setPen(QPen(QColor(color), width, _DASHES.get(edge.kind, Qt.PenStyle.SolidLine)))
        self.caption = Caption(shorten(edge.label, 40), color)
        self.caption.setToolTip(tooltip(f"{self.sentence} ({edge.kind})"))
        start.edges.append(self)
        end.edges.append(self)
        self.follow()

    def make_room(self, taken: list[QRectF]) -> None:
        """Slide the caption to where it covers the fewest of `taken`, and add it to those."""

        def crowding(along: float) -> int:
            self._place_caption(along)
            box = self.caption.sceneBoundingRect()
            return sum(box.intersects(other) for other in taken)

        self._place_caption(min((0.5, 0.62, 0.38, 0.73, 0.27), key=crowding))
        taken.append(self.caption.sceneBoundingRect())

    def follow(self) -> None:
        line = QLineF(self._start.pos(), self._end.pos())
        aside = line.normalVector()
        aside.setLength(_BEND * self._lane * (1 + abs(line.dy()) / max(line.length(), 1)))
        path = QPainterPath(line.p1())
        path.quadTo(line.center() + aside.p2() - aside.p1(), line.p2())
        points = [path.pointAtPercent(step / 80) for step in range(81)]
        boxes = [node.box.translated(node.pos()) for node in (self._start, self._end)]
        visible = [point for point in points if not any(box.contains(point) for box in boxes)]
        self._course = visible or points
        self._place_caption(self._along)
        if len(visible) > 1 and self.edge.kind != "conflict":
            for turn in (-25, 25):
                barb = QLineF(visible[-1], visible[-2])
                barb.setLength(9)
                barb.setAngle(barb.angle() + turn)
                path.moveTo(barb.p1())
                path.lineTo(barb.p2())
        self.setPath(path)

    def _place_caption(self, along: float) -> None:
        self._along = along
        self.caption.setPos(self._course[int(len(self._course) * along)])
