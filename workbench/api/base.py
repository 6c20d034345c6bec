"""The parts that every group of verbs shares."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from workbench.inference.models import Models
from workbench.memory.store import Store
from workbench.search.hybrid import Search
from workbench.settings import Settings
from workbench.task import Task

if TYPE_CHECKING:
    from workbench.operators.context import Context

PathName = str | PathLike[str]


class Base:
    """Verbs import what they need when called, so that opening a memory stays quick."""

    def __init__(self, path: PathName, *, create: bool = True, model: str | None = None) -> None:
        settings = Settings.current(model)
        self.store = Store(Path(path), create=create)  # Front ends only read from it.
        self.path = self.store.file.path
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Use these models from now on."""
        self.models = Models(settings)
        self._search = Search(self.store, self.models)

    def close(self) -> None:
        """Leaving a `with` block does this."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _context(self, task: Task, hint: str = "", author: str = "") -> Context:
        from workbench.operators.context import Context

        return Context(self.store, self.models, self._search, task, hint, author)
