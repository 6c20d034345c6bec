"""The pane beside a list: the properties and the evidence of the selected chunk or relation."""

from collections.abc import Sequence
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame

from workbench.memory.edits import delete
from workbench.memory.records import Chunk, Evidence, Kind, Record, Relation, RelationType
from workbench.ui.editing import Editing
from workbench.ui.views.evidence import chunk_evidence, open_link, relation_evidence
from workbench.ui.widgets.basic import action_button, button, column, framed, row, set_role
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.form import Form
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window


class Inspector(QFrame):
    done = Signal()  # The focus may go back to the list.

    def __init__(self, window: Window) -> None:
        super().__init__()
        set_role(self, "panel")
        self.setMinimumWidth(280)
        self._window, self._editing = window, Editing(window)
        self._record: Record | None = None
        self.kind = self._choice("kind", get_args(Kind))
        self.type = self._choice("type", get_args(RelationType))
        self.locked = QCheckBox("Locked")
        self.locked.setToolTip("No proposal may change a locked chunk")
        self.locked.clicked.connect(
            lambda: window.trigger("lock" if self.locked.isChecked() else "unlock")
        )
        self.dates, self.wording = Form(window.session, self), Form(window.session, self)
        self.dates.done.connect(self.done)
        self.wording.done.connect(self.done)
        dates = self.dates.grid(
            [("valid_from", "Holds from", "any date"), ("valid_until", "until", "any date")]
        )
        edit = action_button(window.registry["edit"], "Edit", "quiet")
        self._of_chunk = framed(column(row(self.kind, self.locked, None, edit), dates))
        wording = self.wording.grid([("label", "Label", "such as “causes”")])
        turn = button("Reverse", self._reverse, "quiet")
        self._of_relation = framed(column(row(self.type, None, turn), wording))
        self.text = RichText("Evidence")
        self.text.linked.connect(self._follow)
        body = column(self._of_chunk, self._of_relation, self.text, margin=14, spacing=12)
        self._body = OrEmpty(framed(body))
        self.setLayout(column(self._body))
        self.inspect(())

    def inspect(self, ids: Sequence[str]) -> None:
        store, before = self._window.session.store, self._record
        record = self._record = store.records.find(ids[0]) if len(ids) == 1 else None
        self.dates.show(record if isinstance(record, Chunk) else None)
        self.wording.show(record if isinstance(record, Relation) else None)
        self._of_chunk.setVisible(isinstance(record, Chunk))
        self._of_relation.setVisible(isinstance(record, Relation))
        match record:
            case Chunk():
                self.kind.setCurrentText(record.kind)
                self.locked.setChecked(record.locked)
                html = chunk_evidence(store, record)
            case Relation():
                self.type.setCurrentText(record.type)
                html = relation_evidence(store, record)
            case _ if len(ids) > 1:
                move = ("Move to…", lambda: self._window.trigger("move"))
                remove = ("Delete", lambda: self._window.trigger("delete"))
                return self._body.explain(f"{len(ids):,} selected", "", move, remove)
            case _:
                return self._body.explain("Evidence", "Select a chunk to see why it is believed.")
        self._body.fill()
        self.text.show_html(html, keep_scroll=bool(before and before.id == record.id))
        return None

    def save(self) -> None:
        self.dates.save()
        self.wording.save()

    def _choice(self, field: str, values: Sequence[str]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(field.capitalize())
        box.addItems(values)
        box.textActivated.connect(
            lambda value: self._change(f"Change the {field} of", **{field: value})
        )
        return box

    def _reverse(self) -> None:
        if isinstance(relation := self._record, Relation):
            self._change("Reverse", subject_id=relation.object_id, object_id=relation.subject_id)

    def _change(self, verb: str, **fields: Any) -> None:
        def refused(error: Exception) -> None:
            self._window.show_error(error)
            self.inspect([self._record.id] if self._record else [])

        if self._record:
            self._editing.change(verb, [self._record], **fields).then(failed=refused)

    def _follow(self, target: str) -> None:
        if not target.startswith("detach "):
            open_link(self._window, target)
            return
        session = self._window.session
        links = session.store.records.many(Evidence, target.split()[1:])
        session.edit("Detach evidence", [delete(link) for link in links]).then(
            self._editing.confirm
        )
