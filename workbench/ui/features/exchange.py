"""Export and import."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from workbench.ui.actions import Action
from workbench.ui.features.files import file_dialog
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.formats.imports.loading import Imported

_IMPORTABLE = "Exports, notes and other tools' memories (*.jsonl *.json *.md);;All files (*)"


def install(window: Window) -> None:
    for action in (
        Action("import", "Import File…", lambda: _choose(window, folder=False), "File", group=30),
        Action(
            "import-folder",
            "Import Folder or Vault…",
            lambda: _choose(window, folder=True),
            "File",
            group=30,
            tip="An Obsidian vault, another tool's notes, or an export with its outside edits",
        ),
        Action("export", "Export…", lambda: _export(window), "File", "Ctrl+Shift+E", group=30),
        Action(
            "export-concept",
            "Export This Concept…",
            lambda: _export(window, selection=True),
            enabled=lambda: len(window.selection.concept_ids) == 1,
            context=True,
        ),
    ):
        window.add_action(action)


def import_(window: Window, path: Path) -> None:
    def report(imported: Imported) -> None:
        review = ("Review", lambda: window.go("review", imported.proposals[0]))
        steps = [review] if imported.proposals else []
        window.toast(imported.summary, *steps, lasting=bool(steps or imported.left_out))

    window.session.run("import_", path).titled("Importing").then(report)


def _choose(window: Window, *, folder: bool) -> None:
    modes = QFileDialog.FileMode
    kinds, mode = ("", modes.Directory) if folder else (_IMPORTABLE, modes.ExistingFile)
    file_dialog(window, "Import", kinds, mode, lambda paths: import_(window, paths[0]))


def _export(window: Window, *, selection: bool = False) -> None:
    from workbench.ui.views.exchange_export import ExportDialog

    ExportDialog(window, selection=selection).open()
