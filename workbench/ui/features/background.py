"""What the writer does while the person does not need it: due pages, then observations."""

import logging
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from workbench.errors import Cancelled, WorkbenchError
from workbench.memory.records import Chunk, Page
from workbench.ui.actions import Action
from workbench.ui.jobs import Job
from workbench.ui.session import Touched
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.operators.runner import Report

_CALM_MS = 5_000  # A run of decisions is consolidated once, after the last.
_ROUND_MS = 60_000
_CALLS_PER_TURN = 3
_MOST_WAITING = 5  # Observations in the queue, beyond which no more are proposed.
_OFF = "consolidation/off"
_log = logging.getLogger(__name__)


def install(window: Window) -> None:
    def consolidate() -> None:
        job = window.session.run("consolidate", budget=20).titled("Consolidating")
        job.then(lambda report: window.toast(report.summary))

    def is_on() -> bool:
        return not window.state.flag(_OFF)

    def toggle() -> None:
        window.state.setValue(_OFF, is_on())

    tip = "Propose observations that draw several facts together."
    window.add_action(
        Action("consolidate", "Consolidate", consolidate, "Operators", group=90, tip=tip)
    )
    title = "Consolidate in the Background"
    window.add_action(
        Action("consolidate-always", title, toggle, "Operators", group=90, checked=is_on)
    )
    if window.has_memory and window.background:
        Chores(window)


class Chores(QObject):
    """Runs one chore at a time, silently, and drops it as soon as the person starts a job."""

    def __init__(self, window: Window, calm_ms: int = _CALM_MS) -> None:
        super().__init__(window)
        self._window, self._store = window, window.session.store
        self._job: Job | None = None
        self._consolidated = self._store.history.cursor()  # Older facts wait to be asked for.
        self._pages_due, self._facts_new = True, False
        self._calm = QTimer(self, singleShot=True, interval=calm_ms)
        self._calm.timeout.connect(self._next)
        self._round = QTimer(self, interval=_ROUND_MS)
        self._round.timeout.connect(self._check_pages)
        self._round.start()
        self._calm.start()
        window.session.changed.connect(self._notice)
        window.settings_changed.connect(self._check_pages)
        window.jobs.changed.connect(self._give_way)
        window.closing.connect(self._calm.stop)
        window.closing.connect(self._round.stop)

    def _notice(self, touched: Touched) -> None:
        if touched:
            self._facts_new |= touched.any(Chunk)
            self._check_pages()

    def _check_pages(self) -> None:
        self._pages_due = True
        self._calm.start()
        self._round.start()

    def _person_waits(self) -> bool:
        jobs = self._window.jobs.unfinished.items()
        return any(job is not self._job and lane in ("long", "quick") for job, lane in jobs)

    def _give_way(self) -> None:
        if self._job and not self._job.cancelled and self._person_waits():
            self._job.cancel()
            self._pages_due = self._facts_new = True

    def _next(self) -> None:
        if self._job or not self._window.memory.models.settings.model:
            return
        if self._person_waits():
            self._calm.start()
        elif self._pages_due and any(p.policy != "manual" for p in self._store.records.where(Page)):
            self._pages_due = False
            job = self._window.session.run("refresh_due_pages")
            self._watch(job.titled("Refreshing pages").then(self._rest, self._failed))
        elif self._facts_new and not self._window.state.flag(_OFF):
            self._consolidate()

    def _consolidate(self) -> None:
        room = _MOST_WAITING - len(self._store.queue.ids(operator="consolidate"))
        if room < 1:
            return
        self._facts_new, cursor = False, self._store.history.cursor()

        def done(report: "Report") -> None:
            if not report.unfinished and not report.failures:
                self._consolidated = cursor
            self._facts_new |= report.unfinished and not report.failures
            self._rest()

        job = self._window.session.run(
            "consolidate", budget=min(room, _CALLS_PER_TURN), since=self._consolidated
        )
        self._watch(job.titled("Consolidating").then(done, self._failed))

    def _watch(self, job: Job) -> None:
        self._job = job.listen(lambda event: None)  # Nobody asked, so its notes are not shown.

    def _rest(self, result: object = None) -> None:
        self._job = None
        self._calm.start()

    def _failed(self, error: Exception) -> None:
        self._rest()
        if isinstance(error, Cancelled) and not self._pages_due:
            self._round.stop()  # The person stopped it, so it rests until the next change.
        elif isinstance(error, WorkbenchError):
            _log.info("Background work stopped: %s", error)
        else:
            self._window.show_error(error)
