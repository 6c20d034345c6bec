"""The running job in the status bar. It appears only once the job has taken a moment."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.text import shorten
from workbench.ui.jobs import Job, Jobs
from workbench.ui.widgets.basic import Elided, button, row

_DELAY_MS = 400


class Progress(QWidget):
    appeared = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.label = Elided(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(110)
        self.cancel_button = button("Cancel", self.cancel, "quiet")
        self.setLayout(row(8, self.bar, self.label, self.cancel_button, None))
        self._pace: tuple[object, float, int] = (
            None,
            0,
            0,
        )  # A step, with its first time and count.
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._delay.timeout.connect(self.show)
        self._delay.timeout.connect(self.appeared)
        jobs.changed.connect(self._update)

    def titled_jobs(self) -> list[Job]:
        """Long jobs first, since those are the ones to watch."""
        jobs = self._jobs.unfinished
        return sorted((job for job in jobs if job.title), key=lambda job: jobs[job] != "long")

    def cancel(self) -> None:
        for job in self.titled_jobs()[:1]:
            job.cancel()
        self._update()

    def _update(self) -> None:
        jobs = self.titled_jobs()
        if not jobs:
            self._delay.stop()
            self.hide()
            return
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()
        job = jobs[0]
        _, message, done, total = job.progress or ("", job.title, 0, 0)
        self.bar.setRange(0, 1000 if total else 0)
        self.bar.setValue(1000 * done // total if total else 0)
        parts = ["Stopping…" if job.cancelled else shorten(message, 70)]
        if total and not job.cancelled:
            parts += [f"{done:,} of {total:,}", self._time_left((job, total), done, total)]
        parts += [f"{len(jobs) - 1} more waiting"] if len(jobs) > 1 else []
        self.label.setText(" · ".join(filter(None, parts)))
        self.cancel_button.setVisible(self._jobs.unfinished[job] not in ("write", "read"))

    def _time_left(self, step: object, done: int, total: int) -> str:
        now = time.monotonic()
        if step != self._pace[0] or done < self._pace[2]:
            self._pace = step, now, done
        _, since, first = self._pace
        if done == first or now - since < 2:
            return ""
        seconds = (total - done) * (now - since) / (done - first)
        if seconds >= 90:
            return f"about {round(seconds / 60)} min left"
        return f"about {max(5, 5 * round(seconds / 5))} s left"
