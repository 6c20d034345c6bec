"""Shows what removing a source affects, and offers to purge it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog
from shiboken6 import isValid

from workbench.memory.records import Source
from workbench.memory.removal import Removal
from workbench.text import shorten
from workbench.ui.session import EVERYTHING
from workbench.ui.widgets.basic import MARGIN, button, column, confirm, label, row
from workbench.ui.widgets.diff import DiffView
from workbench.ui.window import Window


class RemovalDialog(QDialog):
    def __init__(self, window: Window, sources: Sequence[Source]) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Purge a Removed Source" if sources[0].removed else "Remove Source")
        self._window = window
        self._removal: Removal | None = None
        self.choice = QComboBox()
        self.choice.setAccessibleName("Source")
        for source in sources:
            self.choice.addItem(shorten(source.title), source.id)
        self.summary, self.flagged = label(wrap=True), DiffView("Chunks that will be flagged")
        self._remove = button("Remove", self._remove_it, "primary")
        self._purge = button("Purge for Good…", self._ask_to_purge)
        buttons = row(self._purge, None, button("Cancel", self.reject), self._remove)
        self.setLayout(column(self.choice, self.summary, self.flagged, buttons, margin=MARGIN))
        self.choice.setVisible(sources[0].removed)
        self._remove.setHidden(sources[0].removed)
        self.flagged.hide()
        self.flagged.setMinimumHeight(260)
        self.setMinimumWidth(560)
        self.choice.currentIndexChanged.connect(lambda: self._load())
        self._load()

    def _load(self) -> None:
        self._remove.setEnabled(False)
        self._purge.setEnabled(False)
        id, memory = self.choice.currentData(), self._window.memory
        self._window.session.read(lambda: memory.source_removal(id)).then(self._show)

    def _show(self, removal: Removal) -> None:
        if not isValid(self) or removal.source.id != self.choice.currentData():
            return
        self._removal = removal
        still_there = "Its text is still in the file, so that its removal can be undone."
        self.summary.setText(still_there if removal.source.removed else removal.summary)
        self.flagged.setVisible(bool(removal.lines))
        self.flagged.show_lines(removal.lines)
        self._remove.setEnabled(True)
        self._purge.setEnabled(True)

    def _remove_it(self) -> None:
        window, id = self._window, self.choice.currentData()
        undo = ("Undo", lambda: window.trigger("undo"))
        job = window.session.write(lambda: window.memory.remove_source(id))
        job.then(lambda change: window.toast("Removed the source.", undo))
        self.accept()

    def _ask_to_purge(self) -> None:
        window, removal = self._window, self._removal
        assert removal
        backups = QCheckBox("Also delete those backups, and make a fresh one")

        def purge() -> None:
            job = window.session.run("purge_source", removal.source.id, backups=backups.isChecked())
            job.titled("Purging").then(lambda _: purged())

        def purged() -> None:
            window.session.changed.emit(EVERYTHING)  # Views may still show the old past.
            window.toast("Purged the source.")

        self.accept()
        question = f"Purge “{shorten(removal.source.title)}”?\n\n{removal.purge_warning}"
        box = confirm(window, question, "Purge", purge)
        if removal.backups:
            box.setCheckBox(backups)
