"""A small dialog that asks for what an operator needs."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from workbench.text import shorten
from workbench.ui.jobs import Job
from workbench.ui.views.saving_dialog import SavingDialog
from workbench.ui.widgets.basic import label
from workbench.ui.window import Window

_MOST_LISTED = 8

Editor = QComboBox | QLineEdit | QPlainTextEdit


class Field(NamedTuple):
    title: str
    text: str = ""
    choices: Mapping[str, str] | None = None  # The text of each value.
    long: bool = False
    required: bool = True


class Form(SavingDialog):
    """`submit` gets each field's value. If it starts a job that fails, the form stays open."""

    def __init__(
        self,
        window: Window,
        title: str,
        about: Sequence[str],
        fields: Sequence[Field],
        submit: Callable[..., Job | None],
    ) -> None:
        super().__init__(window, title, title)
        self._fields, self._submit = fields, submit
        self._editors = [_editor(field) for field in fields]
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self._confirm.click)
        lines = [shorten(line, 240) for line in about[:_MOST_LISTED]]
        if len(about) > _MOST_LISTED:
            lines.append(f"and {len(about) - _MOST_LISTED:,} more")
        rows: list[QWidget | int] = [label(line, "muted", wrap=True) for line in lines]
        for field, editor in zip(fields, self._editors, strict=True):
            rows += [6, label(field.title), editor]
            editor.setAccessibleName(field.title)
            if not isinstance(editor, QComboBox):
                editor.textChanged.connect(self._check)
        self._lay_out(label(title, "heading"), *rows)
        self._editors[0].setFocus()
        self._check()

    def save(self) -> None:
        if job := self._submit(*map(_value, self._editors)):
            self._await(job, self._confirm_change)
        else:
            self.accept()

    def _check(self) -> None:
        values = zip(self._fields, map(_value, self._editors), strict=True)
        complete = all(value or not field.required for field, value in values)
        self._confirm.setEnabled(complete and not self._busy)

    def _confirm_change(self, change: object) -> None:
        if name := getattr(change, "label", ""):
            self._window.toast(name, ("Undo", lambda: self._window.trigger("undo")))
        else:
            self._window.toast("Nothing changed.")


def _editor(field: Field) -> Editor:
    if field.choices is not None:
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, text in field.choices.items():
            box.addItem(shorten(text, 120), value)
        return box
    if not field.long:
        return QLineEdit(field.text)
    editor = QPlainTextEdit(tabChangesFocus=True)
    editor.setPlainText(field.text)
    editor.setFixedHeight(6 * editor.fontMetrics().height())
    return editor


def _value(editor: Editor) -> str:
    if isinstance(editor, QComboBox):
        return str(editor.currentData())
    return (editor.text() if isinstance(editor, QLineEdit) else editor.toPlainText()).strip()
