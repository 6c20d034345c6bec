"""A dialog that stays open, with all that was typed, until saving has succeeded."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from workbench.errors import WorkbenchError
from workbench.ui.jobs import Job
from workbench.ui.widgets.basic import MARGIN, Item, button, column, label, row
from workbench.ui.window import Window


class SavingDialog(QDialog):
    def __init__(self, window: Window, title: str, verb: str) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(600)
        self._window, self._busy = window, False
        self._problem = label(role="error", wrap=True)
        self._confirm = button(verb, self.save, "primary")

    def save(self) -> None:
        """Start the job, and hand it to `_await`."""
        raise NotImplementedError

    def reject(self) -> None:
        if not self._busy:  # The job's callbacks still need the dialog.
            super().reject()

    def _lay_out(self, *items: Item) -> None:
        buttons = row(None, button("Cancel", self.reject), self._confirm)
        self.setLayout(column(*items, self._problem, buttons, margin=MARGIN))
        self._confirm.setDefault(True)

    def _await(self, job: Job, then: Callable[[Any], object] = bool) -> None:
        def saved(result: object) -> None:
            self.accept()
            then(result)

        self._busy = True
        self._confirm.setEnabled(False)
        job.then(saved, self._refused)

    def _refused(self, error: Exception) -> None:
        self._busy = False
        self._confirm.setEnabled(True)
        if isinstance(error, WorkbenchError):
            self._problem.setText(str(error))
        else:
            self._window.show_error(error)
