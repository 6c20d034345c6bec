"""The link between a long job and whoever waits for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.errors import Cancelled


class Event(NamedTuple):
    """A step of progress, a lasting note for the person, or a piece of a streamed answer."""

    kind: Literal["progress", "note", "text"]
    message: str
    done: int = 0
    total: int = 0  # 0 when unknown


@dataclass(frozen=True)
class Task:
    listen: Callable[[Event], None] = lambda event: None
    cancelled: Callable[[], bool] = lambda: False

    def check(self) -> None:
        if self.cancelled():
            raise Cancelled("Cancelled.")

    def progress(self, message: str, done: int = 0, total: int = 0) -> None:
        self.check()
        self.listen(Event("progress", message, done, total))

    def note(self, message: str) -> None:
        self.listen(Event("note", message))

    def stream(self, text: str) -> None:
        self.listen(Event("text", text))


UNWATCHED = Task()
