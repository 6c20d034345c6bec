"""The places that the window can show, and moving between them."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.memory.records import Record
from workbench.ui.session import Touched


class View(QWidget):
    """What a place shows. It is built once, on the first visit. Override what you need."""

    def display(self, target: Any) -> None:
        """Called on each visit, with a record's id, what was given to `go`, or None."""

    def refresh(self, touched: Touched) -> None:
        """Called after any write. A hidden view gets one call for all, before its next visit."""

    def leave(self) -> None:
        """Called before another place is shown or the window closes. Save what was typed."""


@dataclass(frozen=True)
class Place:
    name: str
    title: str
    build: Callable[[], View]
    order: int | None = None  # In the sidebar and the Go menu; None keeps it out of both.
    count: Callable[[], int] | None = None  # Asked after every write, so it must be cheap.
    icon: str = ""  # A name from `icons`.
    shortcut: str = ""
    opens: tuple[type[Record], ...] = ()  # `go(id)` of such a record leads here.
    needs_memory: bool = True
    hide_when_zero: bool = False


def lazily(name: str, window: QWidget) -> Callable[[], View]:
    """For `Place.build`: imports "module.Class" from `views` and gives it the window."""
    module, kind = name.split(".")
    return lambda: getattr(importlib.import_module(f"workbench.ui.views.{module}"), kind)(window)


class Location(NamedTuple):
    place: str
    target: Any = None


class Navigator(QStackedWidget):
    moved = Signal()
    arrived = Signal()  # After that, once the view shows its target.

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, Place] = {}
        self.location = Location("")
        self.behind: list[Location] = []
        self.ahead: list[Location] = []
        self._views: dict[str, View] = {}
        self._missed: dict[str, Touched] = {}

    def view(self, name: str) -> View:
        if name not in self._views:
            self._views[name] = self.places[name].build()
            self.addWidget(self._views[name])
        return self._views[name]

    def prepare(self, name: str, delay_ms: int) -> None:
        """Build a view in a quiet moment, so that the first visit is as quick as any."""
        QTimer.singleShot(delay_ms, self, lambda: self.isVisible() and self.view(name))

    def request(self, place: str, method: Any, *arguments: object) -> Any:
        """Call a method of a place's view, if that is the one on show."""
        shown = place == self.location.place
        return getattr(self._views[place], method)(*arguments) if shown else None

    def go(self, location: Location, *, replace: bool = False) -> None:
        if self.location.place and location != self.location and not replace:
            self.behind.append(self.location)
            self.ahead.clear()
        self._show(location)

    def back(self) -> None:
        self.ahead.append(self.location)
        self._show(self.behind.pop())

    def forward(self) -> None:
        self.behind.append(self.location)
        self._show(self.ahead.pop())

    def refresh(self, touched: Touched) -> None:
        for name, view in list(self._views.items()):
            if name == self.location.place:
                view.refresh(touched)
            else:
                self._missed[name] = self._missed.get(name, Touched()) | touched

    def leave(self) -> None:
        if self.location.place:
            self._views[self.location.place].leave()

    def _show(self, location: Location) -> None:
        self.leave()
        focused = self.window().focusWidget()
        had_focus = focused and self.isAncestorOf(focused) and location.place != self.location.place
        view = self.view(location.place)
        self.location = location
        self.setCurrentWidget(view)
        if had_focus:
            view.setFocus()
        if location.place in self._missed:
            view.refresh(self._missed.pop(location.place))
        self.moved.emit()
        view.display(location.target)
        self.arrived.emit()
