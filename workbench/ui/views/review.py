"""The review: one decision at a time, after which the next proposal appears."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from workbench.memory.history import Change, Status
from workbench.ui.editing import Editing
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.views.dialogs import dialog, show_page
from workbench.ui.views.evidence import open_link
from workbench.ui.views.review_empty import why_empty
from workbench.ui.views.review_frame import ReviewFrame
from workbench.ui.views.review_html import calls_html
from workbench.ui.widgets.basic import column, label
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.operators.runner import Report


class ReviewView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.frame = frame = ReviewFrame(window)
        self.filters, self.queue, self.pane = frame.filters, frame.queue, frame.pane
        self.current: int | None = None
        self._cursor = self._session.store.history.cursor()
        self._deciding = self._arranging = False
        self.setLayout(column(frame))
        self.setFocusProxy(frame.body)
        for widget in (frame.body, frame.side, frame.listing):
            window.registry.bind("review", widget)
        self.filters.changed.connect(self._filtered)
        self.queue.selected.connect(self._picked)
        self.pane.shown.connect(self._shown)
        self.pane.lines.selected.connect(window.registry.update)
        frame.credit.linked.connect(self._follow)
        frame.recent.linked.connect(self._follow)
        window.jobs.changed.connect(lambda: self._explain_if_empty() if self.isVisible() else None)

    def display(self, target: int | None) -> None:
        if target is not None and target not in self.filters.ids():
            self.filters.reset(self._session.store.queue.entry(target).status)
        self._arrange(target or self.current, reload=True)
        if not self._window.sidebar.places.hasFocus():
            self.setFocus()

    def refresh(self, touched: Touched) -> None:
        history, wanted = self._session.store.history, self.current
        cursor, seen = history.cursor(), self._cursor
        self._cursor = cursor
        if cursor != seen and (last := history.find(cursor)) and last.kind == "undo":
            back = self._session.browsing.decided_in(cursor)
            wanted = back[0] if back and not self.pane.lines.is_editing else wanted
        self._arrange(wanted, reload=bool(touched))

    def leave(self) -> None:
        self.pane.lines.finish_editing()

    def status(self) -> Status | None:
        return self.pane.card.entry.status if self.pane.card else None

    def step(self, by: int) -> None:
        if (ids := self.queue.keys) and self.current in ids:
            self.queue.select(ids[(ids.index(self.current) + by) % len(ids)])

    def apply(self) -> None:
        self.pane.lines.finish_editing()
        ids, memory, choice = self.queue.selected_keys(), self._session.memory, self.pane.latest()
        if len(ids) > 1:
            self._decide(lambda: memory.apply(*map(self.pane.choices.get, ids)), confirm=True)
        elif self.pane.has_nothing_left():
            self._window.toast("Every line is left out. Reject the proposal instead.")
        else:
            self._decide(partial(memory.apply, choice))

    def reject(self) -> None:
        ids = self.queue.selected_keys()
        self._decide(partial(self._session.memory.reject, *ids), confirm=len(ids) > 1)

    def restore(self) -> None:
        self._decide(
            partial(self._session.memory.reopen, *self.queue.selected_keys()), confirm=True
        )

    def apply_safe(self) -> None:
        """Those that the person has begun to edit are left for them to finish."""

        def done(change: Change | None) -> None:
            if change:
                Editing(self._window).confirm(change)
            else:
                self._window.toast(
                    "None qualifies: each is doubted, unchecked, a conflict or a removal."
                )

        self.pane.lines.finish_editing()
        plain = filterfalse(self.pane.choices.is_customised, list(self.queue.keys))
        job = self._session.write(lambda: self._session.memory.apply_all(list(plain), safe=True))
        job.titled("Applying").then(done)

    def ask_to_retry(self) -> None:
        def run() -> None:
            self.retry(hint.text(), id)

        id = self.current
        hint = QLineEdit(placeholderText="For example: shorter, and keep the numbers")
        hint.setAccessibleName("Hint")
        question = label("What should be different? You may leave this empty.")
        dialog(self, "Try again", question, hint, verb="Try again", run=run).open()

    def retry(self, hint: str = "", id: int | None = None) -> None:
        def done(report: Report) -> None:
            show = [
                ("Review", partial(self._window.go, "review", new)) for new in report.proposals[:1]
            ]
            self._window.toast(report.summary, *show, lasting=True)

        for each in [id] if id else self.queue.selected_keys():
            self._session.run("retry", each, hint).titled("Trying again").then(done)

    def show_calls(self) -> None:
        if card := self.pane.card:
            calls = self._session.store.queue.calls(card.proposal.calls)
            show_page(self, "Model call", calls_html(calls) or "No model wrote this proposal.")

    def on_card(self, method: str, *arguments: object) -> None:
        getattr(self.pane, method)(*arguments)

    def restyle(self) -> None:
        self.frame.listing.setVisible(
            self._window.state.flag("list-queue") and bool(self.queue.keys)
        )
        self.pane.lines.redraw()

    def _decide(self, work: Callable[[], Change | None], *, confirm: bool = False) -> None:
        def done(change: Change | None) -> None:
            self._deciding = False
            if confirm:
                Editing(self._window).confirm(change)

        def failed(error: Exception) -> None:
            self._deciding = False
            self._window.show_error(error)

        if self.pane.shows(self.current) and not self._deciding:
            self._deciding = True
            self._session.write(work).titled("Saving").then(done, failed)

    def _arrange(self, wanted: int | None, *, reload: bool) -> None:
        ids, before = self.filters.ids(), self.queue.keys
        place = before.index(self.current) if self.current in before else 0
        if wanted and wanted not in ids and self._went_outdated(wanted):
            ids.insert(min(place, len(ids)), wanted)  # It must not vanish from under the eyes.
        if wanted not in ids:
            remaining = set(ids)
            wanted = next((id for id in before[place:] if id in remaining), ids[0] if ids else None)
        self._arranging = True
        self.queue.set_keys(ids)
        if wanted != self.current or not self.queue.selected_keys():
            self.queue.select(wanted)
        self._arranging = False
        if reload or wanted != self.current:
            self.current = wanted
            self.pane.load(wanted)
        self.frame.show_recent()
        self._show_position()
        self._explain_if_empty()
        self.restyle()

    def _went_outdated(self, id: int) -> bool:
        if id != self.current or id not in self.queue.keys or self.filters.status != "pending":
            return False
        return self._session.store.queue.entry(id).status == "outdated"

    def _filtered(self) -> None:
        self.current = None
        self._arrange(None, reload=True)
        self.setFocus()

    def _picked(self) -> None:
        if self._arranging or not (ids := self.queue.selected_keys()):
            return
        wanted = self.queue.current() if self.queue.current() in ids else ids[0]
        if wanted != self.current:
            self.current = wanted
            self.pane.load(wanted)
        else:
            self._shown()

    def _shown(self) -> None:
        if card := self.pane.card:
            self.frame.show_card(card, len(self.queue.selected_keys()))
            self.frame.body.fill()
            self.pane.evidence.show()
            self.frame.side.show()
            self._show_position()
            self._window.registry.update()

    def _show_position(self) -> None:
        if self.current in (ids := self.queue.keys):
            self.frame.position.setText(f"{ids.index(self.current) + 1:,} of {len(ids):,}")

    def _explain_if_empty(self) -> None:
        if self.current is None:
            title, text, steps = why_empty(self._window, self.filters, self._show_status)
            self.frame.body.explain(title, text, *steps)
            self.pane.evidence.hide()
            self.frame.side.setVisible(not self.frame.recent.isHidden())

    def _show_status(self, status: Status) -> None:
        self.filters.reset(status)
        self._filtered()

    def _follow(self, target: str) -> None:
        if target == "calls":
            self.show_calls()
        elif target == "undo":
            self._window.trigger("undo")
        else:
            open_link(self._window, target)
