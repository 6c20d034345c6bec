"""Search as you type: matches by keyword at once, and those by meaning a moment later."""

from functools import partial

from PySide6.QtCore import QTimer

from workbench.memory.records import Concept, Page
from workbench.search.hybrid import Hit
from workbench.search.words import words
from workbench.task import Event
from workbench.text import counted, shorten
from workbench.ui.jobs import Job
from workbench.ui.session import Touched
from workbench.ui.views.lists import ListView
from workbench.ui.views.rows import details
from workbench.ui.widgets.empty import Step
from workbench.ui.widgets.markup import muted, plain
from workbench.ui.window import Window

_CHUNKS, _OTHERS = 50, 5
_PAUSE_MS = 200  # Searching by meaning waits for a pause in the typing.


class SearchView(ListView):
    TITLE = "Search"

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._query = ""
        self._named: list[str] = []  # Concepts and pages, which come first.
        self._chunks: list[str] = []
        self._jobs: list[Job] = []
        self._note = ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._by_meaning)

    def display(self, target: str) -> None:
        self.leave()
        self._query, self._note = target, ""
        if self._window.sidebar.search.text().strip() != target:
            self._window.sidebar.search.setText(target)
        self._by_keywords()
        self._pause.start()

    def refresh(self, touched: Touched) -> None:
        if touched:
            find = self._store.records.find
            self._named, self._chunks = (
                [id for id in ids if find(id)] for ids in (self._named, self._chunks)
            )
            self.load()
            self._pause.start()

    def leave(self) -> None:
        super().leave()
        self._pause.stop()
        while self._jobs:
            self._jobs.pop().cancel()

    def keys(self) -> list[str]:
        return [*self._named, *self._chunks]

    def why_empty(self) -> tuple[str, str, list[Step]]:
        if self._is_searching():
            return "Searching…", self._note, []
        return f"Nothing matches “{shorten(self._query)}”", self._note or "Try other words.", []

    def render_row(self, key: str) -> str:
        match record := self._store.records.find(key):
            case Concept(description=about) | Page(question=about):
                kind = type(record).__name__.lower()
                return f"<b>{plain(record.name)}</b>" + details(muted(kind), about and muted(about))
        return super().render_row(key)

    def load(self) -> None:
        self.title.setText(shorten(self._query, 100))
        found = counted(len(self.keys()), "result")
        self.about.setText(f"{found}. {self._note}" if self._note else found)
        super().load()

    def _is_searching(self) -> bool:
        return self._pause.isActive() or not all(job.finished for job in self._jobs)

    def _by_keywords(self) -> None:
        session, query = self._window.session, self._query

        def work() -> tuple[list[str], list[str]]:
            named = session.browsing.concepts_like(query, _OTHERS)
            named += [hit.id for hit in session.memory.search_pages(query, _OTHERS)]
            chunks = session.browsing.chunks_starting(words(query), _OTHERS)
            hits = session.memory.search(query, _CHUNKS, meaning=False)
            return named, list(dict.fromkeys([*chunks, *(hit.id for hit in hits)]))

        def done(found: tuple[list[str], list[str]]) -> None:
            if not job.cancelled:
                self._named, self._chunks = found
                self.list.set_keys(self.keys(), afresh=True)
                self.load()

        self._jobs.append(job := self._window.jobs.submit(lambda task: work(), "search").then(done))

    def _by_meaning(self) -> None:
        job = self._window.session.quick("search", self._query, _CHUNKS, wait=False)
        self._jobs.append(job.then(partial(self._fuse, job)).listen(partial(self._hear, job)))

    def _fuse(self, job: Job, hits: list[Hit]) -> None:
        if job.cancelled:
            return
        untouched = not self.list.hasFocus() and self.list.currentIndex().row() <= 0
        self._chunks = list(dict.fromkeys([*(hit.id for hit in hits), *self._chunks]))[:_CHUNKS]
        self._note = " ".join(job.notes)
        self.list.set_keys(self.keys(), afresh=untouched)
        self.load()

    def _hear(self, job: Job, event: Event) -> None:
        if event.kind == "progress" and not job.cancelled:
            self._note = f"By keywords so far. {event.message}: {event.done:,} of {event.total:,}."
            self.load()
