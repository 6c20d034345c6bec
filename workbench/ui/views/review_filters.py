"""Which proposals are under review."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.memory.history import Status
from workbench.memory.records import Source
from workbench.text import shorten
from workbench.ui.session import Session
from workbench.ui.views.review_html import operator_title
from workbench.ui.widgets.basic import row

_STATUSES: tuple[Status, ...] = ("pending", "outdated", "rejected", "applied")
_RESULTS = (("Passed", True), ("Doubted", False), ("Not checked", None))
Values = Iterable[tuple[str, Any]]


class Filter(QComboBox):
    """Its first entry lets everything through. The others are looked up when it is used."""

    def __init__(self, title: str, values: Callable[[], Values]) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(f"Filter by {title.lower()}")
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setMinimumWidth(60)
        self._values = values
        self.addItem(f"Any {title.lower()}")

    def fill(self) -> None:
        chosen = [(self.currentText(), self.currentData())] if self.currentIndex() else []
        self.model().removeRows(1, self.count() - 1)
        for text, value in dict.fromkeys([*self._values(), *chosen]):
            self.addItem(text, value)
        self.setCurrentIndex(self.findText(chosen[0][0]) if chosen else 0)

    def showPopup(self) -> None:
        self.fill()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()


class Filters(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.statuses = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.statuses.setAccessibleName("Status")
        self.statuses.addItems(_STATUSES)
        self.by = {
            "operator": Filter("Operator", lambda: self._values("operator", operator_title)),
            "concept": Filter("Concept", lambda: self._values("concept", shorten)),
            "source_id": Filter("Source", self._sources),
            "passed": Filter("Check", lambda: _RESULTS),
        }
        self.setLayout(row(self.statuses, *self.by.values(), spacing=6))
        for box in (self.statuses, *self.by.values()):
            box.activated.connect(self.changed)

    @property
    def status(self) -> Status:
        return _STATUSES[self.statuses.currentIndex()]

    @property
    def fields(self) -> dict[str, object]:
        return {name: box.currentData() for name, box in self.by.items() if box.currentIndex()}

    def ids(self) -> list[int]:
        queue = self._session.store.queue
        for number, status in enumerate(_STATUSES):
            self.statuses.setItemText(number, f"{status.capitalize()}  {queue.count(status):,}")
        ids = queue.ids(self.status, **self.fields)
        return ids if self.status in ("pending", "outdated") else sorted(ids, reverse=True)

    def reset(self, status: Status) -> None:
        self.statuses.setCurrentIndex(_STATUSES.index(status) if status in _STATUSES else 0)
        for box in self.by.values():
            box.setCurrentIndex(0)

    def _values(self, field: Any, title: Callable[[str], str]) -> Values:
        values = self._session.browsing.proposal_values(field, self.status)
        return [(title(value), value) for value in values]

    def _sources(self) -> Values:
        ids = self._session.browsing.proposal_values("source_id", self.status)
        sources = self._session.store.records.many(Source, ids)
        return sorted((shorten(source.title), source.id) for source in sources)
