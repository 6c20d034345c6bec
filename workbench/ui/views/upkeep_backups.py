"""The backups of a memory, and going back to one."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog
from shiboken6 import isValid

from workbench.api.upkeep import backups_of, restore_backup
from workbench.memory.backups import Backup
from workbench.memory.recovery import InUse
from workbench.ui.widgets.basic import MARGIN, Elided, button, column, label, row
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.markup import muted, plain
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window

_ABOUT = (
    "Backups are made by themselves after changes, and thinned out as they age. Restoring one "
    "can be undone; a damaged file is set aside, never overwritten."
)


class BackupsDialog(QDialog):
    def __init__(self, window: Window, memory: Path | None) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Backups")
        self._window = window
        self.title, self.backups = Elided(role="heading"), RichList("Backups", _render)
        self._content = OrEmpty(self.backups)
        self._restore = button("Restore", self._restore_selected, "primary")
        self._now, self._reveal = (
            button("Back Up Now", self._back_up),
            button("Show Folder", self._show_folder),
        )
        head = row(self.title, button("Another Memory…", self._choose, "quiet"))
        head.setStretch(0, 1)
        buttons = row(self._now, self._reveal, None, button("Close", self.reject), self._restore)
        about = label(_ABOUT, "muted", wrap=True)
        self.setLayout(column(head, about, self._content, buttons, margin=MARGIN))
        self.resize(560, 440)
        self.list_backups_of(memory)
        self.backups.setFocus()

    def list_backups_of(self, memory: Path | None) -> None:
        self._memory = memory and memory.resolve()
        found = backups_of(memory).all() if memory else []
        self.title.setText(f"Backups of {memory.name}" if memory else "Backups")
        self.backups.set_keys(found, afresh=True)
        self._now.setEnabled(_has_open(self._window, self._memory))
        self._restore.setEnabled(bool(found))
        self._reveal.setEnabled(bool(found))
        if found:
            self._content.fill()
            self.backups.select(found[0])
        elif memory:
            self._content.explain("No backups yet", "The first is made after the first changes.")
        else:
            self._content.explain("No memory is open", "", ("Choose a Memory…", self._choose))

    def _choose(self) -> None:
        dialog = QFileDialog(self, "Backups of Which Memory?")  # It need not exist any more.
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self.list_backups_of(Path(name)))
        dialog.open()

    def _back_up(self) -> None:
        def done(backup: Backup) -> None:
            if isValid(self):
                self.list_backups_of(self._memory)

        self._window.session.read(self._window.memory.back_up).titled("Backing up").then(done)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.backups.keys[0].path.parent))

    def _restore_selected(self) -> None:
        if self._memory and (backup := self.backups.current()):
            self.accept()
            _restore(self._window, self._memory, backup)


def _restore(window: Window, memory: Path, backup: Backup) -> None:
    def done(outcome: str) -> None:
        if shown := window if _has_open(window, memory) else window.open(memory):
            shown.toast(outcome, lasting=True)

    def failed(error: Exception) -> None:
        if isinstance(error, InUse) and _has_open(window, memory):
            _restore(window.replace(None), memory, backup)
        else:
            window.show_error(error)

    job = window.jobs.submit(lambda task: restore_backup(memory, backup), "write")
    job.titled("Restoring the backup").then(done, failed)


def _has_open(window: Window, memory: Path | None) -> bool:
    return window.has_memory and window.memory.path == memory


def _render(backup: Backup) -> str:
    when = f"{backup.at.astimezone():%Y-%m-%d %H:%M}"
    return f"{plain(when)}<br>{muted(backup.summary, small=True)}"
