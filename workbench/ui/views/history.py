"""Who changed what, the difference between any two points, and the ways back."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Any

from PySide6.QtWidgets import QComboBox

from workbench.memory import timeline
from workbench.memory.history import Change
from workbench.memory.proposals import Line
from workbench.text import counted, shorten
from workbench.ui.features.history import name_checkpoint
from workbench.ui.jobs import Job
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.theme import colors
from workbench.ui.widgets.basic import MARGIN, Elided, button, column, framed, label, row, split
from workbench.ui.widgets.diff import DiffView
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.markup import muted, plain, tinted
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window

MOST_RECORDS = 1000
_MOST_DECISIONS = 20
_PREFIXES = {"undo": "Undo: ", "redo": "Redo: "}


class HistoryView(View):
    """The keys of its list are points: the state after each change, and 0 for the start."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self._names: dict[int, list[str]] = {}
        self._shown: tuple[int, int] | None = None
        self._loading: Job | None = None
        self.points = RichList("Changes", self._render, multiple=True)
        self.points.selected.connect(self._compare)
        self.scope = _choice("Show", ("All changes", "Checkpoints"), self._list)
        self.against = _choice("Compare", ("What it changed", "From there to now"), self._compare)
        self.title, self.about = Elided(role="heading"), label(role="muted", wrap=True)
        self.diff = DiffView("Difference")
        self._difference = OrEmpty(self.diff)
        self._revert = button("Revert This Change", self._take_back)
        self._revert.setToolTip("Take back this change alone, and keep the later ones")
        self._restore = button("Restore This State", self._go_back)
        self._restore.setToolTip("Take back all later changes, as one change that can be undone")
        self._name = button("Name a Checkpoint…", lambda: name_checkpoint(window, self._point))
        self._forget = button("Forget Checkpoint", self._forget_name)
        self._lay_out()
        self.setFocusProxy(self.points)

    def display(self, target: Any) -> None:
        """`target` may be the id of a change."""
        if target is not None:
            self.scope.setCurrentIndex(0)
        self._list()
        self.points.select(target)

    def refresh(self, touched: Touched) -> None:
        if touched.everything:
            self._shown = None  # The colours changed, or a purge rewrote the past.
        self._list()

    def _lay_out(self) -> None:
        head = row(10, label("History", "title"), None, self.scope)
        hint = label("Select two to compare them.", "muted")
        listing = column(head, self.points, row(10, hint), margin=MARGIN // 2)
        titles = row(self.title, self.against)
        titles.setStretch(0, 1)
        buttons = row(self._revert, self._restore, None, self._name, self._forget)
        details = column(titles, self.about, self._difference, buttons, margin=MARGIN)
        self._content = OrEmpty(split("history", (framed(listing), 340), (framed(details), 690)))
        self.setLayout(column(self._content))

    @property
    def _point(self) -> int:
        return int(max(self.points.selected_keys(), default=0))

    def _list(self) -> None:
        names = defaultdict(list)
        for checkpoint in self._window.memory.checkpoints():
            names[checkpoint.change_id].append(checkpoint.name)
        self._names, last = dict(names), self._store.history.cursor()
        if not last and not names:
            self._content.explain(
                "Nothing has changed yet",
                "Every edit and every decision will be listed here, and each can be taken back.",
            )
            return
        self._content.fill()
        if self.scope.currentIndex():
            self.points.set_keys(sorted({last, *names, 0}, reverse=True))
        elif self.points.keys[:1] != [last] or len(self.points.keys) != last + 1:
            self.points.set_keys(range(last, -1, -1))
        else:
            self.points.redraw()
        if not self.points.selected_keys():
            self.points.select(last)
        self._compare()

    def _render(self, point: int) -> str:
        names = self._names.get(point, ())
        flags = "".join(f"<b>{tinted(f'◆ {name}', colors().accent)}</b><br>" for name in names)
        if not (change := self._store.history.find(point)):
            return flags + muted("The start")
        details = muted(f"{change.id} · {_byline(change)}", small=True)
        return f"{flags}{plain(shorten(_title(change), 90))}<br>{details}"

    def _compare(self) -> None:
        chosen, last = self.points.selected_keys(), self._store.history.cursor()
        single, point = len(chosen) == 1, self._point
        self.against.setEnabled(single)
        self._revert.setEnabled(single and point > 0)
        self._restore.setEnabled(single and point < last)
        self._name.setEnabled(single)
        self._forget.setVisible(single and point in self._names)
        if len(chosen) > 1:
            self._show(
                chosen[-1], point, f"From {self._called(chosen[-1])} to {self._called(point)}"
            )
        elif self.against.currentIndex():
            self._show(point, last, f"From {self._called(point)} to now")
        elif change := self._store.history.find(point):
            self._show(point - 1, point, _title(change))
        else:
            self._show(0, 0, "The start")

    def _show(self, start: int, end: int, title: str) -> None:
        def load() -> tuple[list[Line], list[str]]:
            lines = self._window.memory.diff(start, end, MOST_RECORDS)
            return lines, self._notes(start, end)

        def show(loaded: tuple[list[Line], list[str]]) -> None:
            if self._shown == (start, end):
                self.about.setText("\n".join(loaded[1]))
                self.diff.show_lines(
                    loaded[0], side_by_side=self._window.state.flag("side-by-side")
                )
                if loaded[0]:
                    self._difference.fill()
                else:
                    self._difference.explain("No record differs")

        self.title.setText(title)
        if self._shown != (start, end):
            self._shown = start, end
            if self._loading:
                self._loading.cancel()
            self._loading = self._window.session.read(load).titled("Comparing").then(show)

    def _notes(self, start: int, end: int) -> list[str]:
        if end - start == 1:
            notes = [_byline(self._store.history.get(end)), *self._decisions(end)]
        else:
            notes = [f"The net effect of {counted(end - start, 'change')}"]
        if timeline.records_touched(self._store, start, end) > MOST_RECORDS:
            notes += [f"At most {MOST_RECORDS:,} records are shown. `workbench diff` prints all."]
        return notes

    def _decisions(self, change_id: int) -> list[str]:
        """Who proposed what was decided."""
        decisions = self._store.history.decisions(change_id)
        entries = [self._store.queue.entry(d.proposal_id) for d in decisions[:_MOST_DECISIONS]]
        authors = ", ".join(sorted({entry.author for entry in entries} - {""}))
        credit = f"Proposed by {authors}" if authors else "Proposed"
        if len(entries) == 1:
            return [f"{credit}: {shorten(entries[0].reason, 200)}"]
        return [credit] if authors else []

    def _called(self, point: int) -> str:
        if point in self._names:
            return f"“{shorten(self._names[point][0], 30)}”"
        return f"change {point}" if point else "the start"

    def _take_back(self) -> None:
        point = self._point
        self._write(lambda: self._window.memory.revert(point))

    def _go_back(self) -> None:
        point = self._names.get(self._point, [self._point])[0]
        self._write(lambda: self._window.memory.restore(point))

    def _forget_name(self) -> None:
        name = self._names[self._point][0]
        self._window.session.write(lambda: self._window.memory.forget_checkpoint(name))

    def _write(self, work: Callable[[], Change | None]) -> None:
        def done(change: Change | None) -> None:
            if not change:
                self._window.toast("The memory is already in that state.")
                return
            self.display(change.id)
            self._window.toast(change.label, ("Undo", lambda: self._window.trigger("undo")))

        self._window.session.write(work).titled("Going back").then(done)


def _choice(name: str, options: tuple[str, ...], changed: Callable[[], None]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(options)
    box.currentIndexChanged.connect(lambda: changed())
    return box


def _title(change: Change) -> str:
    return _PREFIXES.get(change.kind, "") + change.label


def _byline(change: Change) -> str:
    return f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M} · {change.who}"
