"""Writing chunks by hand. Text that cannot be saved comes back to the box, whatever the cause."""

from collections.abc import Sequence
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.errors import WorkbenchError
from workbench.memory.edits import Create, Edit, update
from workbench.memory.history import Change
from workbench.memory.records import Chunk, Kind
from workbench.text import shorten
from workbench.ui.views.echoes import point_out_echoes
from workbench.ui.widgets.basic import button, row
from workbench.ui.widgets.field import Field
from workbench.ui.window import Window

_TYPED, _REFUSED = "chunk", "refused chunk"  # Names of drafts.


class Composer(QWidget):
    saved = Signal(str)  # The id of the chunk.

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._drafts = window, window.session.drafts
        self.concept_id = ""
        self.field = Field("New chunk", "Write a chunk: one short statement", lines=6)
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of the new chunk")
        self.kind.addItems(get_args(Kind))
        self.setLayout(row(self.field, self.kind, button("Add  ↵", self.add)))
        self.field.set_text(self._drafts.get(_TYPED))
        self.field.textChanged.connect(lambda: self._drafts.put(_TYPED, self.field.text()))
        self.field.submitted.connect(self.add)
        self._take_back()

    def add(self) -> None:
        if text := self.field.text().strip():
            kind: Any = self.kind.currentText()
            chunk = Chunk(concept_id=self.concept_id, text=text, kind=kind)
            self.field.setPlainText("")
            self._save(f"Add “{shorten(text, 40)}”", [Create(chunk)], chunk, is_new=True)

    def reword(self, chunk: Chunk, text: str) -> None:
        if not text.strip():
            self._window.toast("A chunk cannot be empty, so it stays as it was.")
        elif text != chunk.text:
            label = f"Reword “{shorten(chunk.text, 40)}”"
            self._save(label, [update(chunk, text=text)], chunk.but(text=text), is_new=False)

    def _save(self, label: str, edits: Sequence[Edit], chunk: Chunk, *, is_new: bool) -> None:
        def work() -> Change | None:
            try:
                return self._window.memory.edit(label, edits)
            except Exception:  # Kept here, since no callback runs once the window is closing.
                self._drafts.put(_REFUSED, f"{self._drafts.get(_REFUSED)}\n{chunk.text}")
                raise

        def saved(change: Change | None) -> None:
            if change:
                self.saved.emit(chunk.id)
                point_out_echoes(self._window, chunk.id)
            elif is_new:
                self._window.toast("This concept already says exactly that.")

        self._window.session.write(work).then(saved, self._refused)

    def _refused(self, error: Exception) -> None:
        self._take_back()
        if isinstance(error, WorkbenchError):
            error = WorkbenchError(f"{error} Your text is kept in the box for a new chunk.")
        self._window.show_error(error)

    def _take_back(self) -> None:
        if refused := self._drafts.get(_REFUSED):
            self._drafts.put(_REFUSED, "")
            self.field.set_text((self.field.text() + refused).strip())
