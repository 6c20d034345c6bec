"""Backups, the check, and removing or purging a source."""

from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.errors import StorageError
from workbench.memory.records import Source
from workbench.text import counted
from workbench.ui.actions import Action
from workbench.ui.window import Window

_BACKUP_POLL_MS = 5 * 60 * 1000


def install(window: Window) -> None:
    for action in (
        Action(
            "backups",
            "Backups…",
            lambda: show_backups(window),
            "File",
            group=70,
            needs_memory=False,
        ),
        Action("check", "Check the Memory", lambda: _check(window), "File", group=70),
        Action(
            "remove-source",
            "Remove Source…",
            lambda: _remove_source(window),
            "Edit",
            group=70,
            enabled=lambda: len(window.selection.of(Source)) == 1,
            context=True,
        ),
        Action(
            "purge-removed",
            "Purge a Removed Source…",
            lambda: _remove_source(window, removed=True),
            "Edit",
            group=70,
        ),
    ):
        window.add_action(action)
    if window.has_memory and window.background:
        timer = QTimer(window, interval=_BACKUP_POLL_MS)
        timer.timeout.connect(lambda: window.session.read(window.memory.back_up_if_due))
        timer.start()


def show_backups(window: Window, memory: Path | None = None) -> None:
    """Of the open memory, or of `memory`, which may be too damaged to open."""
    from workbench.ui.views.upkeep_backups import BackupsDialog

    BackupsDialog(window, memory or (window.memory.path if window.has_memory else None)).open()


def _check(window: Window) -> None:
    def report(problems: list[str]) -> None:
        if not problems:
            window.toast("The memory is sound: its file, references, history and indexes agree.")
            return
        text = "\n".join([f"Found {counted(len(problems), 'problem')}.", *problems])
        window.show_error(StorageError(text), ("Backups…", lambda: show_backups(window)))

    window.session.run("check").titled("Checking").then(report)


def _remove_source(window: Window, removed: bool = False) -> None:
    from workbench.ui.views.upkeep_removal import RemovalDialog

    records = window.session.store.records
    if removed:
        sources = records.where(Source, removed=True)
    else:
        sources = records.many(Source, window.selection.of(Source))
    if sources:
        RemovalDialog(window, sources).open()
    else:
        window.toast(
            "There is no removed source. To purge one, select it in Sources and remove it."
        )
