"""Typed text that is not in the memory yet. It is kept in the file, so it outlives the window."""

import msgspec
from PySide6.QtCore import QObject, QTimer

from workbench.memory.memos import Memos
from workbench.ui.jobs import Jobs

_MEMO = "window/drafts"
_SAVE_AFTER_MS = 2000


class Drafts(QObject):
    def __init__(self, memos: Memos, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._memos, self._jobs = memos, jobs
        self._saved = msgspec.json.decode(memos.get(_MEMO) or "{}", type=dict[str, str])
        self.texts = dict(self._saved)  # A write may change it from its own thread.
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)

    def get(self, key: str) -> str:
        return self.texts.get(key, "")

    def put(self, key: str, text: str) -> None:
        """An empty text drops the draft."""
        if text:
            self.texts[key] = text
        else:
            self.texts.pop(key, None)
        self._timer.start()

    def save(self) -> None:
        self._timer.stop()
        self._jobs.submit(lambda task: self._write(), "write")

    def _write(self) -> None:
        if (texts := dict(self.texts)) != self._saved:
            self._memos.put({_MEMO: msgspec.json.encode(texts).decode()})
            self._saved = texts
