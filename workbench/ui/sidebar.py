"""The left of the window: search, the places with their counts, and the tree."""

from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
)

from workbench.ui.icons import icon
from workbench.ui.places import Navigator, Place
from workbench.ui.theme import colors
from workbench.ui.widgets.basic import IconButton, column, row, set_role
from workbench.ui.widgets.keyed import Index

_NAME, _COUNT, _ICON = (Qt.ItemDataRole.UserRole + n for n in range(3))


class Sidebar(QFrame):
    visited = Signal(str)  # The name of a place.

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        set_role(self, "panel")
        self._navigator = navigator
        self._items: dict[str, QListWidgetItem] = {}
        self.back = IconButton("back", "Back", navigator.back)
        self.forward = IconButton("forward", "Forward", navigator.forward)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.places = QListWidget()
        self.places.setMouseTracking(True)
        self.places.setAccessibleName("Places")
        self.places.setItemDelegate(_PlacePainter(self.places))
        self.places.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.places.itemSelectionChanged.connect(self._visit)
        self.places.itemClicked.connect(self._enter)
        self.places.itemActivated.connect(self._enter)
        top = row(self.back, self.forward, 2, self.search, spacing=0)
        self.body = column(top, self.places, margin=8, spacing=6)
        self.setLayout(self.body)
        navigator.moved.connect(self._follow)

    def list_places(self, places: list[Place]) -> None:
        self.places.clear()
        self._items.clear()
        for place in places:
            item = self._items[place.name] = QListWidgetItem(place.title, self.places)
            item.setData(_NAME, place.name)
            item.setData(_ICON, place.icon or place.name)
        self.recount()

    def count(self, name: str) -> int:
        return int(self._items[name].data(_COUNT))

    def recount(self) -> None:
        for name, item in self._items.items():
            place = self._navigator.places[name]
            count = place.count() if place.count else 0
            item.setData(_COUNT, count)
            spoken = f"{place.title}, {count}" if count else place.title
            item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
            here = name == self._navigator.location.place
            item.setHidden(place.hide_when_zero and not count and not here)
        shown = sum(not item.isHidden() for item in self._items.values())
        self.places.setFixedHeight(shown * (self.fontMetrics().height() + 10) + 2)

    def _visit(self) -> None:
        for item in self.places.selectedItems():
            if self._navigator.location != (item.data(_NAME), None):
                self.visited.emit(item.data(_NAME))

    def _enter(self) -> None:
        self._visit()
        if view := self._navigator.currentWidget():
            view.setFocus()

    def _follow(self) -> None:
        self.back.setEnabled(bool(self._navigator.behind))
        self.forward.setEnabled(bool(self._navigator.ahead))
        self.places.blockSignals(True)
        self.places.clearSelection()
        if item := self._items.get(self._navigator.location.place):
            self.places.setCurrentItem(item)
            if item.isHidden():
                self.recount()
        self.places.blockSignals(False)


class _PlacePainter(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(1, option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        c, states, sides = colors(), QStyle.StateFlag, Qt.AlignmentFlag
        selected = option.state & states.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or option.state & (states.State_MouseOver | states.State_HasFocus):
            fill = c.selected if selected else c.hover
            painter.setPen(QColor(c.accent if option.state & states.State_HasFocus else fill))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        picture = icon(index.data(_ICON), c.accent if selected else c.muted)
        picture.paint(painter, option.rect.x() + 8, option.rect.center().y() - 7, 16, 16)
        words = option.rect.adjusted(32, 0, -10, 0)
        painter.setPen(QColor(c.text))
        painter.drawText(words, sides.AlignVCenter, index.data())
        if count := index.data(_COUNT):
            painter.setPen(QColor(c.muted))
            painter.drawText(words, sides.AlignVCenter | sides.AlignRight, f"{count:,}")
        painter.restore()
