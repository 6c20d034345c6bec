"""The main window: the shell into which every feature plugs."""

import importlib
import logging
import pkgutil
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QWidget

import workbench
from workbench.api import Memory
from workbench.errors import Cancelled, StorageError, WorkbenchError
from workbench.paths import config_folder
from workbench.settings import Settings
from workbench.ui import features, theme
from workbench.ui.actions import Action, Registry, Selection
from workbench.ui.jobs import Jobs
from workbench.ui.places import Location, Navigator, Place
from workbench.ui.progress import Progress
from workbench.ui.session import EVERYTHING, Session, Touched
from workbench.ui.sidebar import Sidebar
from workbench.ui.state import State
from workbench.ui.widgets.basic import message_box, split
from workbench.ui.widgets.empty import Step
from workbench.ui.widgets.toasts import Toast, Toasts

TITLE = "Memory Workbench"
_log = logging.getLogger(__name__)


def log_file() -> Path:
    return config_folder() / "window.log"


class Window(QMainWindow):
    """Shows one memory, or none, for its whole life: `open` replaces it with a new window.

    A feature's `install(window)` calls `add_place`, `add_action` and `add_status`, and may
    connect to the signals here and, if `has_memory`, to those of `session`. The place called
    "welcome" is shown at first when there is no memory or an empty one.
    """

    selection_changed = Signal()
    settings_changed = Signal()
    closing = Signal()  # The memory is still open, and `session.write` still finishes.
    all_open: ClassVar[list["Window"]] = []

    def __init__(self, memory: Memory | None, *, background: bool = True) -> None:
        """Without `background`, lanes are threads, and features start no work by themselves."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.background, self.has_memory = background, memory is not None
        self.state = State()
        theme.apply(self.state.text("theme"))
        self.jobs = Jobs(self)
        self._session = memory and Session(memory, self.jobs, processes=background)
        self.selection = Selection()
        self.registry = Registry(self, has_memory=self.has_memory)
        self.navigator = Navigator()
        self.sidebar = Sidebar(self.navigator)
        self.progress = Progress(self.jobs)
        self.toasts = Toasts(self)
        self._lay_out()
        self._connect()
        self._install_features()
        self.all_open.append(self)
        try:
            self.go(self._first_place())
            self.navigator.view(self.navigator.location.place).setFocus()
        except StorageError as error:  # Damage that opening did not touch.
            self.refuse(self.memory.path, error)

    @property
    def session(self) -> Session:
        assert self._session, "No memory is open"
        return self._session

    @property
    def memory(self) -> Memory:
        return self.session.memory

    def add_place(self, place: Place) -> None:
        """Orders in use: Review 10, Conflicts 20, Gaps 30, Another look 35, Sources 60."""
        self.navigator.places[place.name] = place

    def add_action(self, action: Action) -> QAction:
        return self.registry.add(action)

    def add_status(self, widget: QWidget) -> None:
        self.statusBar().addPermanentWidget(widget)

    def trigger(self, name: str) -> None:
        """Run an action, such as "new", "open", "ingest", "paste-text" or "new-concept"."""
        self.registry.trigger(name)

    def go(self, where: str, target: Any = None) -> None:
        """Show a place by its name, with a target for its view, or any record by its id."""
        if where in self.navigator.places:
            self.navigator.go(Location(where, target))
        elif location := self._location_of(where):
            self.navigator.go(location)
        else:
            self.toast("That is no longer in the memory.")

    def select(self, ids: Iterable[str]) -> None:
        """Say which records the actions apply to. Going anywhere resets it."""
        self.selection = Selection(tuple(ids))
        self.registry.update()
        self.selection_changed.emit()

    def offer_context_menu(self, widget: QWidget) -> None:
        """Give a list the context menu of the selection."""
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(
            lambda point: self.registry.context_menu(widget).popup(widget.mapToGlobal(point))
        )

    def toast(self, text: str, *steps: Step, lasting: bool = False) -> Toast:
        """A brief message with optional buttons: `toast("Exported.", ("Show", reveal))`."""
        return self.toasts.add(text, *steps, lasting=lasting)

    def show_error(self, error: BaseException, *steps: Step) -> None:
        """A WorkbenchError stays in a corner until dismissed. Anything else is a bug."""
        if isinstance(error, Cancelled):
            return
        if isinstance(error, WorkbenchError):
            _log.warning("%s", error)
            self.toasts.add(str(error), *steps, error=True)
            return
        _log.error("Unexpected error", exc_info=error)
        if not self.findChild(QMessageBox, "bug"):
            text = f"Something went wrong. What you had saved is safe.\n\nSee {log_file()}."
            box = message_box(self, TITLE, text)
            box.setObjectName("bug")
            box.setDetailedText("".join(traceback.format_exception(error)))
            box.open()

    def configure(self, settings: Settings) -> None:
        """Use these models from now on, in the workers too. Saving them is up to the caller."""
        if self.has_memory:
            self.memory.configure(settings)
        self.settings_changed.emit()

    def open(self, path: Path, *, create: bool = False) -> "Window | None":
        """Replace this window with one on `path`. If that fails, say why and return None."""
        if self.has_memory and path.resolve() == self.memory.path:
            return self
        try:
            memory = workbench.open(path, create=create)
        except WorkbenchError as error:
            self.refuse(path, error)
            return None
        return self.replace(memory)

    def refuse(self, path: Path, error: WorkbenchError) -> None:
        """Say why a memory cannot be opened."""
        from workbench.ui.features.upkeep import show_backups

        steps = [("Backups…", lambda: show_backups(self, path))]
        self.show_error(error, *(steps if isinstance(error, StorageError) else ()))

    def replace(self, memory: Memory | None) -> "Window":
        self.state.setValue("geometry", self.saveGeometry())
        successor = Window(memory, background=self.background)
        successor.show()
        self.close()
        return successor

    def set_theme(self, choice: str) -> None:
        self.state.setValue("theme", choice)
        self._recolor()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self in self.all_open:
            self.all_open.remove(self)
            if focused := self.focusWidget():
                focused.clearFocus()  # Fields save when they lose the focus.
            self.navigator.leave()
            self.closing.emit()
            if self._session:
                self._session.drafts.save()
            self.state.setValue("geometry", self.saveGeometry())
            self.state.sync()
            self.registry.blockSignals(True)
            self.hide()
            self.jobs.close()
            if self._session:
                self._session.close()
        event.accept()

    def _lay_out(self) -> None:
        self.setWindowTitle(f"{self.memory.path.stem} – {TITLE}" if self.has_memory else TITLE)
        self.setCentralWidget(split("window", (self.sidebar, 250), (self.navigator, 1030)))
        self.sidebar.setVisible(self.has_memory)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 16)
        self.statusBar().addWidget(self.progress, 1)
        self.progress.hide()
        geometry = self.state.value("geometry")
        if not isinstance(geometry, QByteArray) or not self.restoreGeometry(geometry):
            self.resize(1280, 720)

    def _connect(self) -> None:
        self.jobs.failed.connect(self.show_error)
        self.jobs.noted.connect(lambda note: self.toast(note, lasting=True))
        self.sidebar.visited.connect(self.go)
        self.navigator.moved.connect(self._moved)
        self.navigator.arrived.connect(self.registry.update)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._recolor)
        if self._session:
            self._session.changed.connect(self._refresh)

    def _install_features(self) -> None:
        for found in pkgutil.iter_modules(features.__path__):
            try:
                module = importlib.import_module(f"{features.__name__}.{found.name}")
                if install := getattr(module, "install", None):
                    install(self)
            except Exception:  # One broken feature must not keep a person from their memory.
                _log.exception("The feature %s could not be installed", found.name)
        places = [place for place in self.navigator.places.values() if place.order is not None]
        places.sort(key=lambda place: place.order or 0)
        for place in places:
            self._add_go_action(place)
        self.sidebar.list_places(places if self.has_memory else [])
        self.registry.build_menus()

    def _add_go_action(self, place: Place) -> None:
        def visit() -> None:
            self.go(place.name)
            self.navigator.view(place.name).setFocus()

        name, needs = f"go-{place.name}", place.needs_memory
        self.add_action(Action(name, place.title, visit, "Go", place.shortcut, needs_memory=needs))

    def _first_place(self) -> str:
        if not self.has_memory or self.session.browsing.is_empty():
            return "welcome"
        concepts, _ = self.session.browsing.contents(None, 1)
        return concepts[0] if concepts and not self.session.store.queue.count() else "review"

    def _location_of(self, id: str) -> Location | None:
        """A record without a place of its own is shown by way of its owner."""
        record = self.session.store.records.find(id)
        if record is None:
            return None
        for place in self.navigator.places.values():
            if isinstance(record, place.opens):
                return Location(place.name, id)
        owner = record.OWNERS and getattr(record, record.OWNERS[0])
        return self._location_of(owner) if owner else None

    def _moved(self) -> None:
        place, target = self.navigator.location
        is_record = self.navigator.places[place].opens and isinstance(target, str)
        self.select([target] if is_record else [])

    def _refresh(self, touched: Touched) -> None:
        self.sidebar.recount()
        self.navigator.refresh(touched)
        self.registry.update()

    def _recolor(self) -> None:
        if theme.apply(self.state.text("theme")):
            self._refresh(EVERYTHING)
