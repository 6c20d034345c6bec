"""The search box, and keeping the vectors up to date in the background."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QShortcut

from workbench.errors import Cancelled
from workbench.memory.records import Chunk
from workbench.ui.actions import Action
from workbench.ui.places import Location, Place, lazily
from workbench.ui.session import Touched
from workbench.ui.window import Window

_IDLE_MS = 2000


def install(window: Window) -> None:
    box, navigator = window.sidebar.search, window.navigator

    def search() -> None:
        query, searching = box.text().strip(), navigator.location.place == "search"
        if query:
            navigator.go(Location("search", query), replace=searching)
        elif searching and navigator.behind:
            navigator.back()

    def focus() -> None:
        box.setFocus()
        box.selectAll()

    def enter() -> None:
        if navigator.location != ("search", box.text().strip()):
            search()
        navigator.view(navigator.location.place).setFocus()

    def escape() -> None:
        box.clear()
        search()
        enter()

    window.add_place(Place("search", "Search", lazily("search.SearchView", window)))
    window.add_action(Action("search", "Search", focus, "Edit", "Ctrl+F", 60))
    box.textEdited.connect(search)
    box.returnPressed.connect(enter)
    for key, run in ((Qt.Key.Key_Down, enter), (Qt.Key.Key_Escape, escape)):
        shortcut = QShortcut(key, box, context=Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(run)
    if window.has_memory and window.background:
        Indexer(window)
        navigator.prepare("search", 900)


class Indexer(QObject):
    """It works in the process that searches, which so has its model loaded, and gives way."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._index)
        self._idle.start()
        window.session.changed.connect(self._changed)
        window.settings_changed.connect(self._idle.start)
        window.closing.connect(self._idle.stop)

    def _changed(self, touched: Touched) -> None:
        if touched.any(Chunk):
            self._idle.start()

    def _index(self) -> None:
        session = self._window.session
        if "quick" in self._window.jobs.unfinished.values():
            self._idle.start()
        elif not session.browsing.is_empty():
            job = session.quick("index").yielding().then(failed=self._stopped)
            # Only a download or a long backlog reports progress, and deserves the status bar.
            job.listen(lambda event: job.titled("Indexing"))

    def _stopped(self, error: Exception) -> None:
        """Without an embedder, search says so itself."""
        if isinstance(error, Cancelled) and "quick" in self._window.jobs.unfinished.values():
            self._idle.start()
