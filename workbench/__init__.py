"""Memory Workbench: curate an LLM's memory by hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from os import PathLike

    from workbench.api import Memory

__all__ = ["WorkbenchError", "open"]
__version__ = "0.1.0"


def open(path: str | PathLike[str], *, create: bool = True, model: str | None = None) -> Memory:
    """Open the memory file at `path`. `model` names the Ollama model that writes."""
    from workbench.api import Memory

    return Memory(path, create=create, model=model)
