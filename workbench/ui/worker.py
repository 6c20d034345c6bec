"""A process that runs verbs for the window. Loading a model holds the interpreter lock."""

import inspect
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import workbench
from workbench.errors import Cancelled, WorkbenchError
from workbench.settings import Settings
from workbench.task import Event, Task

if TYPE_CHECKING:
    from ctypes import c_bool
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

    from workbench.api import Memory

_POLL_SECONDS = 0.05
_PATIENCE = 60  # Polls for which a cancelled job may go on before its process is ended.


class Request(NamedTuple):
    verb: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    settings: Settings

    def call(self, memory: "Memory", task: Task) -> Any:
        verb: Callable[..., Any] = getattr(memory, self.verb)
        watched = {"task": task} if "task" in inspect.signature(verb).parameters else {}
        return verb(*self.arguments, **self.options, **watched)


class Worker:
    """Starts on first use, and again after it has died. For one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._process: BaseProcess | None = None

    def call(self, request: Request, task: Task) -> Any:
        if not self._process or not self._process.is_alive():
            self._start()
        self._cancelled.value = False
        try:
            self._pipe.send(request)
            kind, value = self._outcome(task)
        except (EOFError, OSError) as error:
            self.stop(patient=False)
            raise WorkbenchError(
                "The background process ended unexpectedly, perhaps for lack of memory. "
                "What it had finished is kept. Try again."
            ) from error
        if kind == "error":
            raise value
        return value

    def stop(self, *, patient: bool = True) -> None:
        if process := self._process:
            self._process = None
            self._pipe.close()  # The worker takes this as its cue to close the memory.
            process.join(_PATIENCE * _POLL_SECONDS if patient else 0)
            process.kill()
            process.join()

    def _start(self) -> None:
        import ctypes
        import multiprocessing

        self.stop()
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._cancelled = context.RawValue(ctypes.c_bool)
        arguments = (self._path, theirs, self._cancelled)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()

    def _outcome(self, task: Task) -> tuple[str, Any]:
        ignored = 0
        while ignored < _PATIENCE:
            self._cancelled.value = task.cancelled()
            if not self._pipe.poll(_POLL_SECONDS):
                ignored += self._cancelled.value
            elif isinstance(message := self._pipe.recv(), Event):
                task.listen(message)
            else:
                return message[0], message[1]
        self.stop(patient=False)
        raise Cancelled("Cancelled.")


def _serve(path: Path, pipe: "Connection", cancelled: "c_bool") -> None:
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window decides when to stop.
    sending = threading.Lock()  # A verb may report from several threads.

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    task = Task(send, lambda: cancelled.value)
    memory = None
    with suppress(EOFError, OSError):
        while request := pipe.recv():
            try:
                memory = memory or workbench.open(path, create=False)
                if request.settings != memory.models.settings:
                    memory.configure(request.settings)
                send(("result", request.call(memory, task)))
            except WorkbenchError as error:
                send(("error", error))
            except Exception:  # It may not pickle, and its traceback would be lost.
                send(("error", RuntimeError(traceback.format_exc())))
    if memory:
        memory.close()
