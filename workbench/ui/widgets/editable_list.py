"""A rich list whose rows can be edited in place."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.ui.widgets.basic import Elided
from workbench.ui.widgets.field import Field
from workbench.ui.widgets.rich_list import RichList


class EditableList(RichList):
    def __init__(self, name: str, render: Callable[[Any], str], *, multiple: bool = False) -> None:
        self._editing: tuple[Any, Callable[[str], object]] | None = None
        super().__init__(name, render, multiple=multiple)
        self.editor = Field("Text", lines=14)
        self.editor.setParent(self.viewport())
        self.editor.hide()
        self._hint = Elided("↵ or Esc: done     Shift+↵: new line", "muted")
        self._hint.setParent(self.viewport())
        self._hint.hide()
        self.editor.grown.connect(self.measure)
        for signal in (self.editor.submitted, self.editor.escaped, self.editor.left):
            signal.connect(self.finish_editing)

    @property
    def is_editing(self) -> bool:
        return self._editing is not None

    def edit_row(self, key: Any, text: str, done: Callable[[str], object]) -> None:
        """`done` gets the text however the editing ends, even if the row goes."""
        self.finish_editing()
        self.select(key)
        self._editing = key, done
        self.editor.setPlainText(text)
        self.editor.show()
        self._hint.show()
        self.measure()
        self.editor.start_typing()

    def finish_editing(self) -> None:
        if editing := self._editing:
            self._editing = None
            self.heights.clear()
            if self.editor.hasFocus():
                self.setFocus()
            self.editor.hide()
            self._hint.hide()
            self.measure()
            editing[1](self.editor.text())

    def set_keys(self, keys: Sequence[Any], *, afresh: bool = False) -> None:
        if self._editing and (afresh or self._editing[0] not in keys):
            self.finish_editing()
        super().set_keys(keys, afresh=afresh)

    def measure(self) -> None:
        if not self._editing:
            super().measure()
            return
        key = self._editing[0]
        hint = self._hint.sizeHint().height() + 6
        self.heights[key] = self.editor.sizeHint().height() + hint + 6
        super().measure()
        row = self.visualRect(self.rows.index(self.keys.index(key)))
        self.editor.setGeometry(row.adjusted(0, 2, 0, -hint))
        self._hint.setGeometry(row.adjusted(10, row.height() - hint, 0, 0))
