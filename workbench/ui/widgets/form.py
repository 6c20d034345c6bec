"""Fields that edit a record in place, and save by themselves."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QGridLayout

from workbench.memory.edits import update
from workbench.memory.records import Record, title_of
from workbench.text import shorten
from workbench.ui.session import Session
from workbench.ui.widgets.basic import label
from workbench.ui.widgets.field import Field

_SEPARATORS = {"tags": ","}  # Names may hold commas, so other lists use semicolons.


class Form(QObject):
    """What could not be saved stays in its field as a draft, even after a restart."""

    done = Signal()  # Enter or Esc was pressed.

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._record: Record | None = None
        self._shown: dict[str, str] = {}
        self.fields: dict[str, Field] = {}
        self._titles: dict[str, str] = {}

    def field(self, name: str, title: str, hint: str = "") -> Field:
        made = self.fields[name] = Field(title, hint, role="inline", lines=3)
        self._titles[name] = title.lower()
        made.left.connect(self.save)
        for signal in (made.submitted, made.escaped):
            signal.connect(self.save)
            signal.connect(self.done)
        return made

    def grid(self, *lines: Sequence[tuple[str, str, str]]) -> QGridLayout:
        """Lines of labelled fields, each given as its name, title and hint."""
        grid = QGridLayout()
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(6, 0, 0, 0)
        for line, fields in enumerate(lines):
            span = -1 if len(fields) == 1 else 1
            for place, (name, title, hint) in enumerate(fields):
                grid.addWidget(label(title, "muted"), line, 2 * place)
                grid.addWidget(self.field(name, title, hint), line, 2 * place + 1, 1, span)
        return grid

    def show(self, record: Record | None) -> None:
        same = record and self._record and record.id == self._record.id
        if not same:
            self.save()
        self._record = record
        for name, field in self.fields.items():
            if record and not (same and field.text() != self._shown[name]):
                draft = self._session.drafts.get(f"{record.id}/{name}")
                self._shown[name] = draft or _as_text(name, getattr(record, name))
                field.set_text(self._shown[name])

    def save(self) -> None:
        for name, field in self.fields.items():
            if self._record and (text := field.text()) != self._shown[name]:
                self._shown[name] = text
                self._session.drafts.put(f"{self._record.id}/{name}", text)
                work = partial(self._write, self._record, name, text)
                self._session.write(work).then(lambda _: self._reload())

    def _write(self, seen: Record, name: str, text: str) -> None:
        session, value = self._session, getattr(seen, name)
        entries = tuple(text.split(_SEPARATORS.get(name, ";")))
        record = session.store.records.find(seen.id) or seen
        edit = update(record, **{name: entries if isinstance(value, tuple) else text.strip()})
        what = self._titles[name]
        session.memory.edit(f"Change the {what} of “{shorten(title_of(seen), 40)}”", [edit])
        session.drafts.put(f"{seen.id}/{name}", "")

    def _reload(self) -> None:
        """The stored text may differ from the typed one, in its spacing for example."""
        if self._record:
            self.show(self._session.store.records.find(self._record.id))


def _as_text(name: str, value: str | tuple[str, ...]) -> str:
    return value if isinstance(value, str) else f"{_SEPARATORS.get(name, ';')} ".join(value)
