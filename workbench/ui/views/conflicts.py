"""Open conflicts: those whose repairs wait in the queue, and those that have none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.memory.edits import update
from workbench.memory.records import Conflict, Statement
from workbench.ui.editing import Editing
from workbench.ui.session import Touched
from workbench.ui.views.evidence import excerpt_html, open_link, paragraph
from workbench.ui.views.lists import ListView
from workbench.ui.views.review_html import conflict_html
from workbench.ui.views.rows import heading
from workbench.ui.widgets.basic import button, column, framed
from workbench.ui.widgets.empty import Step
from workbench.ui.widgets.markup import muted
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.operators.runner import Report

Key = int | str  # A proposal's id, or a conflict's.


class ConflictsView(ListView):
    TITLE = "Conflicts"
    ABOUT = "Statements that cannot both hold as they stand."

    def __init__(self, window: Window) -> None:
        self.evidence = RichText("Evidence")
        super().__init__(window)
        self.list.outlined = True
        self.list.setSelectionMode(self.list.SelectionMode.SingleSelection)
        self.evidence.linked.connect(lambda target: open_link(window, target))
        settle = button("Settle  ↵", lambda: self.open(self.list.current()), "primary")
        self.dismiss = button("Dismiss", self._dismiss)
        self.buttons.insertWidget(1, settle)
        self.buttons.insertWidget(2, self.dismiss)

    def keys(self) -> list[Key]:
        waiting = self._store.queue.ids(is_conflict=True)
        return [*waiting, *self._window.session.browsing.conflicts_without_repair()]

    def why_empty(self) -> tuple[str, str, list[Step]]:
        sweep = (
            "Look for conflicts",
            lambda: self._window.trigger("propose-detect-conflict-everywhere"),
        )
        return "No open conflicts", "Each new source is checked against the whole memory.", [sweep]

    def render_row(self, key: Key) -> str:
        state = "Repairs are ready" if isinstance(key, int) else "Open"
        return muted(state) + conflict_html(self._store, *pair) if (pair := self._pair(key)) else ""

    def side(self) -> QWidget:
        return framed(column(self.evidence, margin=14), "panel")

    def display(self, target: Key | None) -> None:
        super().display(target)
        if isinstance(target, str) and target not in self.list.keys:
            self.list.select(self._window.session.browsing.repair_of(target))

    def refresh(self, touched: Touched) -> None:
        self.load()

    def selected(self) -> None:
        key, parts = self.list.current(), []
        self.dismiss.setEnabled(isinstance(key, str))
        for title, statement in zip(
            ("The first rests on", "The second rests on"), self._pair(key), strict=False
        ):
            parts.append(heading(title, 18))
            excerpts = [excerpt_html(self._store, span) for span in statement.spans[:6]]
            parts += excerpts or [paragraph(muted("No source."))]
        self.evidence.show_html("".join(parts))

    def open(self, key: Key) -> None:
        def done(report: Report) -> None:
            repair = self._window.session.browsing.repair_of(str(key))
            if repair and self.isVisible():
                self._window.go("review", repair)
            else:
                self._window.toast(report.summary)

        if isinstance(key, int):
            self._window.go("review", key)
        for conflict in self._store.records.many(Conflict, [str(key)]):
            chunks = list(conflict.references().values())
            job = self._window.session.run("propose", "repair-conflict", chunks=chunks)
            job.titled("Working out repairs").then(done)

    def _dismiss(self) -> None:
        """If a statement is still incoming, dismissing the conflict turns it down."""
        conflicts = self._store.records.many(Conflict, [self.list.current()])
        edits = [update(conflict, status="dismissed") for conflict in conflicts]
        self._window.session.edit("Dismiss a conflict", edits).then(Editing(self._window).confirm)

    def _pair(self, key: Key | None) -> tuple[Statement, ...]:
        if isinstance(key, int):
            return self._store.queue.get(key).pair or ()
        conflict = self._store.records.find(key or "")
        return (conflict.first, conflict.second) if isinstance(conflict, Conflict) else ()
