"""Export and import."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.api.base import Base, PathName
from workbench.errors import Cancelled, ModelUnavailable
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.formats.exports.destination import Exported, Form
    from workbench.formats.imports.loading import Imported


class Exchanging(Base):
    def export(
        self,
        dest: PathName,
        format: str | None = None,
        *,
        concept: str | None = None,
        subtree: bool = True,
        tag: str | None = None,
        task: Task = UNWATCHED,
    ) -> Exported:
        """Write "markdown", "html" or "jsonl"; by default, what the name of `dest` suggests.

        Markdown is a folder of notes unless `dest` ends in .md.
        """
        from workbench.formats.exports.destination import export
        from workbench.formats.exports.snapshot import Scope

        return export(
            self.store, Path(dest).expanduser(), format, Scope(concept, subtree, tag), task
        )

    def preview_export(
        self,
        form: Form = "folder",
        *,
        concept: str | None = None,
        subtree: bool = True,
        tag: str | None = None,
        task: Task = UNWATCHED,
    ) -> dict[str, str]:
        """How the first files of an export would begin, by name. Nothing is written."""
        from workbench.formats.exports.destination import preview
        from workbench.formats.exports.snapshot import Scope

        return preview(self.store, form, Scope(concept, subtree, tag))

    def import_(self, path: PathName, *, index: bool = True, task: Task = UNWATCHED) -> Imported:
        """Load curated material as one undo step. Edits to our own export become proposals."""
        from workbench.formats.imports.loading import import_path

        imported = import_path(self.store, Path(path).expanduser(), task)
        if index and imported.taken["chunks"]:
            try:
                self._search.index(task)
            except (ModelUnavailable, Cancelled) as error:
                task.note(f"The import is stored, but not yet indexed by meaning. {error}")
        return imported
