"""Typed text that is not in the memory yet. It is kept in the file, so it outlives the window."""

import threading

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.memory.memos import Memos
from workbench.ui.jobs import Jobs

_PREFIX = "draft/"
_SAVE_AFTER_MS = 2000


class Drafts(QObject):
    """Usable from any thread, so that a write can settle its draft even as the window closes."""

    _changed = Signal()

    def __init__(self, memos: Memos, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._memos, self._jobs = memos, jobs
        self._unsaved: dict[str, str] = {}
        self._lock = threading.Lock()
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)
        self._changed.connect(self._timer.start)

    def get(self, key: str) -> str:
        text = self._unsaved.get(_PREFIX + key)
        return self._memos.get(_PREFIX + key) or "" if text is None else text

    def put(self, key: str, text: str) -> None:
        """An empty text drops the draft."""
        with self._lock:
            self._unsaved[_PREFIX + key] = text
        self._changed.emit()

    def save(self) -> None:
        self._timer.stop()
        self._jobs.submit(lambda task: self._write(), "write")

    def _write(self) -> None:
        texts = dict(self._unsaved)
        stored = self._memos.many(texts)
        if changed := {key: text for key, text in texts.items() if text != stored.get(key, "")}:
            self._memos.put(changed)
        with self._lock:
            self._unsaved = {k: text for k, text in self._unsaved.items() if text != texts.get(k)}
