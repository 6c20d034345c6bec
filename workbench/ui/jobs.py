"""Work that runs off the window's thread and reports back on it."""

import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from PySide6.QtCore import QObject, Qt, Signal

from workbench.errors import Cancelled
from workbench.task import Event, Task


class Job:
    """Callbacks run on the window's thread, and may be attached right after submitting.

    session.run("ingest", path).titled("Reading").then(show_report)
    """

    def __init__(self, work: Callable[[Task], Any]) -> None:
        self.work = work
        self.title = ""
        self.progress: Event | None = None
        self.notes: list[str] = []
        self.started: float | None = None
        self.cancelled = False
        self.finished = False
        self.gives_way = False
        self.on_done: Callable[[Any], object] | None = None
        self.on_failed: Callable[[Exception], object] | None = None
        self.on_event: Callable[[Event], object] | None = None

    def titled(self, title: str) -> Self:
        """Show it in the status bar, with its progress and Cancel, if it takes a moment."""
        self.title = title
        return self

    def then(
        self,
        done: Callable[[Any], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Self:
        """Without `failed`, the window shows the error. `failed` also gets Cancelled."""
        self.on_done, self.on_failed = done, failed
        return self

    def listen(self, on_event: Callable[[Event], object]) -> Self:
        """Get its progress, notes and streamed text. Without this, the window shows its notes."""
        self.on_event = on_event
        return self

    def yielding(self) -> Self:
        """Background work: any job that is submitted to its lane after it cancels it."""
        self.gives_way = True
        return self

    def cancel(self) -> None:
        self.cancelled = True


class Jobs(QObject):
    """Named lanes. Each is one thread, which takes its jobs in order."""

    changed = Signal()  # A job was submitted, moved on or finished.
    ending = Signal()  # Just before a job's callbacks.
    failed = Signal(object)
    noted = Signal(str)
    _delivery = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.unfinished: dict[Job, str] = {}  # With the lane of each.
        self.last_error: dict[str, Exception | None] = {}  # Of each lane's latest job.
        self._lanes: dict[str, tuple[threading.Thread, queue.SimpleQueue[Job | None]]] = {}
        self._closed = False
        self._delivery.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, work: Callable[[Task], Any], lane: str = "network") -> Job:
        """Run `work(task)` on a thread. It must touch no widget. This needs no open memory."""
        job = Job(work)
        if self._closed:
            return job
        if lane not in self._lanes:
            waiting: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
            thread = threading.Thread(target=self._serve, args=(waiting,), name=lane, daemon=True)
            self._lanes[lane] = thread, waiting
            thread.start()
        for earlier, its_lane in self.unfinished.items():
            earlier.cancelled |= earlier.gives_way and its_lane == lane
        self.unfinished[job] = lane
        self._delivery.emit(self.changed.emit)
        self._lanes[lane][1].put(job)
        return job

    def close(self) -> None:
        """Finish the writes and cancel the rest. No callback runs from now on."""
        self._closed = True
        for job, lane in self.unfinished.items():
            job.cancelled |= lane != "write"
        for _, waiting in self._lanes.values():
            waiting.put(None)
        for thread, _ in self._lanes.values():
            thread.join()
        self.unfinished.clear()

    def _serve(self, waiting: "queue.SimpleQueue[Job | None]") -> None:
        for job in iter(waiting.get, None):
            self._run(job)

    def _run(self, job: Job) -> None:
        task = Task(
            lambda event: self._delivery.emit(partial(self._hear, job, event)),
            lambda: job.cancelled,
        )
        job.started = time.monotonic()
        try:
            task.check()
            self._delivery.emit(partial(self._finish, job, job.work(task), None))
        except Exception as error:
            self._delivery.emit(partial(self._finish, job, None, error))

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _hear(self, job: Job, event: Event) -> None:
        if event.kind == "progress":
            job.progress = event
            self.changed.emit()
        elif event.kind == "note":
            job.notes.append(event.message)
        if job.on_event:
            job.on_event(event)
        elif event.kind == "note":
            self.noted.emit(event.message)

    def _finish(self, job: Job, result: object, error: Exception | None) -> None:
        job.finished = True
        self.last_error[self.unfinished.pop(job)] = error
        self.ending.emit()
        self.changed.emit()
        if error is None:
            if job.on_done:
                job.on_done(result)
        elif job.on_failed:
            job.on_failed(error)
        elif not isinstance(error, Cancelled):
            self.failed.emit(error)
