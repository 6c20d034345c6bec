"""The window's hold on one open memory: noticing changes, writing, and running verbs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.api import Memory
from workbench.errors import StorageError
from workbench.memory.browsing import Browsing
from workbench.memory.edits import Edit
from workbench.memory.records import Record
from workbench.ui.drafts import Drafts
from workbench.ui.jobs import Job, Jobs
from workbench.ui.worker import Request, Worker

_POLL_MS = 250
_MOST_TOUCHED = 2000  # Beyond this, reloading what is on screen is cheaper than listing them.


@dataclass(frozen=True)
class Touched:
    """The records that changed. It is false when only the queue, sources or memos did."""

    ids: frozenset[str] = frozenset()
    everything: bool = False  # Too many to list, or the colours changed.

    def __contains__(self, id: object) -> bool:
        return self.everything or id in self.ids

    def __bool__(self) -> bool:
        return self.everything or bool(self.ids)

    def __or__(self, other: "Touched") -> "Touched":
        ids = self.ids | other.ids
        too_many = self.everything or other.everything or len(ids) > _MOST_TOUCHED
        return EVERYTHING if too_many else Touched(ids)

    def any(self, *kinds: type[Record]) -> bool:
        prefixes = {kind.PREFIX for kind in kinds}
        return self.everything or any(id[0] in prefixes for id in self.ids)


EVERYTHING = Touched(everything=True)


class Session(QObject):
    """Read small things from `store` directly; send everything else through a method here.

    When a job's callback runs, the signals for what it wrote have already been emitted.
    """

    changed = Signal(object)  # Touched. Anyone, in any process, wrote anything.
    queue_changed = Signal()  # A proposal was queued, decided or outdated.

    def __init__(self, memory: Memory, jobs: Jobs, *, processes: bool = True) -> None:
        super().__init__(jobs)
        self.memory, self.store = memory, memory.store
        self.browsing = Browsing(self.store.file)
        self.drafts = Drafts(self.store.memos, jobs)
        self._jobs = jobs
        self._workers = {lane: Worker(memory.path) for lane in ("long", "quick") if processes}
        self._pulse, self._cursor = self.store.file.pulse(), self.store.history.cursor()
        self._newest_proposal = self.browsing.newest_proposal()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.poll)
        self._timer.start()
        jobs.ending.connect(self.poll)

    def write(self, work: Callable[[], Any]) -> Job:
        """Run `work` on the one thread that writes, in order: `write(memory.undo)`."""
        return self._jobs.submit(lambda task: work(), "write")

    def edit(self, label: str, edits: Iterable[Edit]) -> Job:
        """Commit hand edits as one undo step. The job's result is the Change, or None."""
        return self.write(lambda: self.memory.edit(label, edits))

    def read(self, work: Callable[[], Any]) -> Job:
        """Run a query that may take longer than a frame on a thread."""
        return self._jobs.submit(lambda task: work(), "read")

    def run(self, verb: str, /, *arguments: Any, **options: Any) -> Job:
        """Call a verb of Memory in the process for long jobs, which supplies its `task`."""
        return self._call("long", verb, arguments, options).titled(verb.capitalize())

    def quick(self, verb: str, /, *arguments: Any, **options: Any) -> Job:
        """The same in a second process, for what a person waits for. Untitled, so not shown."""
        return self._call("quick", verb, arguments, options)

    def poll(self) -> None:
        try:
            pulse = self.store.file.pulse()
        except StorageError as error:
            self._timer.stop()  # Or the same error would come four times a second.
            self._jobs.failed.emit(error)
            return
        if pulse == self._pulse:
            return
        with self.store.file.reading():
            cursor, newest = self.store.history.cursor(), self.browsing.newest_proposal()
            ids = self.browsing.touched_since(self._cursor, _MOST_TOUCHED)
        queue_moved = (cursor, newest) != (self._cursor, self._newest_proposal)
        whole = ids is None or cursor < self._cursor
        self._pulse, self._cursor, self._newest_proposal = pulse, cursor, newest
        self.changed.emit(EVERYTHING if whole else Touched(frozenset(ids or ())))
        if queue_moved:
            self.queue_changed.emit()

    def close(self) -> None:
        """Call once the jobs are closed."""
        self._timer.stop()
        for worker in self._workers.values():
            worker.stop()
        self.memory.close()

    def _call(
        self, lane: str, verb: str, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Job:
        request = Request(verb, arguments, options, self.memory.models.settings)
        if worker := self._workers.get(lane):
            return self._jobs.submit(lambda task: worker.call(request, task), lane)
        return self._jobs.submit(lambda task: request.call(self.memory, task), lane)
