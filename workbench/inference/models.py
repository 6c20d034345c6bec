"""The models that the settings name. Each is imported and loaded on first use."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.errors import ModelUnavailable
from workbench.settings import Settings
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.inference.embedder import Embedder
    from workbench.inference.judge import Judge
    from workbench.inference.server import Server
    from workbench.inference.writer import Writer

Model = TypeVar("Model")

_RETRY_SECONDS = 60  # Offline, not every search should wait for another failed download.
_built_in: dict[object, Any] = {}  # Shared by all memories of a process.
_failures: dict[object, tuple[float, ModelUnavailable]] = {}
_loading = threading.Lock()


class Models:
    """Every getter raises ModelUnavailable, with the next step, when its model cannot be had."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._embedder: Embedder | None = None
        self._judges: dict[str, Judge] = {}

    @cached_property
    def server(self) -> Server:
        from workbench.inference.server import Server

        return Server(self.settings.host)

    def writer(self, task: Task = UNWATCHED, name: str = "") -> Writer:
        """Asks the server afresh, so call it once for each job."""
        from workbench.inference.writer import Writer

        if name := name or self.settings.model:
            return Writer(self.server, name, task)
        installed = ", ".join(self.server.models(task))
        raise ModelUnavailable(
            "No model is chosen to write. Choose one with `workbench model NAME` or in the window"
            + (f". Ollama has: {installed}." if installed else ", after `ollama pull NAME`.")
        )

    def embedder(self, task: Task = UNWATCHED) -> Embedder:
        from workbench.inference.embedder import BuiltInEmbedder, OllamaEmbedder

        if not self.settings.embedder:
            return _shared(BuiltInEmbedder, task)
        self._embedder = self._embedder or OllamaEmbedder(self.server, self.settings.embedder, task)
        return self._embedder

    def judge(self, task: Task = UNWATCHED) -> Judge:
        from workbench.inference.judge import BuiltInJudge, Relay

        name = self.settings.judge
        judge: Judge = self._ollama_judge(name, task) if name else _shared(BuiltInJudge, task)
        return Relay(judge, self.second_opinion) if self.settings.second_opinion else judge

    def second_opinion(self, task: Task = UNWATCHED) -> Judge:
        if not self.settings.second_opinion:
            raise ModelUnavailable("No model is chosen to give a second opinion.")
        return self._ollama_judge(self.settings.second_opinion, task)

    def _ollama_judge(self, name: str, task: Task) -> Judge:
        from workbench.inference.judge import OllamaJudge

        if name not in self._judges:
            judge = self._judges[name] = OllamaJudge(self.writer(task, name))
            if not judge.capable:
                task.note(
                    f"{name} is too small to judge well. Choose one of 3B parameters or more."
                )
        return self._judges[name]


def _shared(load: Callable[[Task], Model], task: Task) -> Model:
    with _loading:
        if load not in _built_in:
            if load in _failures and time.monotonic() < _failures[load][0]:
                raise _failures[load][1]
            try:
                _built_in[load] = load(task)
            except ModelUnavailable as error:
                _failures[load] = (time.monotonic() + _RETRY_SECONDS, error)
                raise
        model: Model = _built_in[load]
        return model
