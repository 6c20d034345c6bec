"""The layout of the review, and the words around the proposal on show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.memory.review import Card
from workbench.text import shorten
from workbench.ui.theme import colors
from workbench.ui.views.evidence import paragraph, when
from workbench.ui.views.review_card import CardPane
from workbench.ui.views.review_filters import Filters
from workbench.ui.views.review_html import entry_html, entry_title
from workbench.ui.views.rows import DOT, heading
from workbench.ui.widgets.basic import (
    ButtonRole,
    Elided,
    action_button,
    column,
    framed,
    label,
    row,
    split,
)
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.markup import link, muted, plain, tinted
from workbench.ui.widgets.rich import RichLabel
from workbench.ui.widgets.rich_list import RichList
from workbench.ui.window import Window

# Each action's button, and the statuses in which it shows.
_BUTTONS: dict[str, tuple[str, ButtonRole, tuple[str, ...]]] = {
    "apply": ("Apply", "primary", ("pending",)),
    "restore": ("Restore", "primary", ("rejected",)),
    "afresh": ("Propose afresh", "primary", ("outdated",)),
    "reword": ("Edit", "", ("pending",)),
    "reject": ("Reject", "", ("pending", "outdated")),
    "skip": ("Skip", "", ("pending", "outdated", "rejected", "applied")),
    "retry": ("Try again", "quiet", ("pending",)),
}


class ReviewFrame(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self.filters = Filters(window.session)
        self.queue = RichList(
            "Proposals", lambda id: entry_html(self._store.queue.entry(id)), multiple=True
        )
        self.pane = CardPane(window)
        self.title, self.position = Elided(role="title"), label(role="muted")
        self.reason, self.credit, self.recent = label(wrap=True), RichLabel(), RichLabel()
        self.recent.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.recent.setIndent(4)
        self.note = label(role="warning", wrap=True)
        self.buttons = {name: self._button(name, *how[:2]) for name, how in _BUTTONS.items()}
        head = column(row(self.title, None, self.position), self.reason, self.credit, spacing=3)
        *main, last = self.buttons.values()
        foot = column(2, self.note, row(*main, None, last, spacing=6))
        card = column(row(10, head, 10, spacing=0), self.pane, row(10, foot, spacing=0), margin=12)
        card.setStretch(1, 1)
        self.body = OrEmpty(framed(card), self.pane.lines)
        self.listing = framed(column(self.queue, margin=6))
        self.listing.setMinimumWidth(170)
        self.side = framed(column(self.pane.evidence, self.recent, margin=14), "panel")
        self.side.setMinimumWidth(260)
        panes = split("review", (self.listing, 210), (self.body, 660), (self.side, 360))
        tools = (
            self._button("list-queue", "List", "quiet"),
            self._button("apply-safe", "Apply all that passed", "quiet"),
        )
        self.bar = framed(row(14, self.filters, None, *tools, margin=8, spacing=4), "bar")
        whole = column(self.bar, panes, spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def show_card(self, card: Card, chosen: int) -> None:
        """`chosen` is how many proposals are selected in the list."""
        entry = card.entry
        self.title.setText(entry_title(entry))
        self.reason.setText(shorten(entry.reason, 400))
        self.credit.show_html(muted(DOT).join(self._credits(card)))
        several = f"{chosen:,} proposals are selected, and are decided together." * (chosen > 1)
        outdated = "Outdated, so it cannot be applied: " * (entry.status == "outdated")
        self.note.setText(several or (card.problem and outdated + card.problem) or card.reach)
        self.note.setVisible(bool(self.note.text()))
        for name, each in self.buttons.items():
            each.setVisible(entry.status in _BUTTONS[name][2])

    def show_recent(self) -> None:
        """The last decisions that undo would take back, newest first."""
        history = self._store.history
        lines: list[str] = []
        change = history.to_undo()
        while change and len(lines) < 3:
            if not (ids := self._window.session.browsing.decided_in(change.id)):
                break
            words = link(shorten(change.label, 34), f"proposal {ids[0]}")
            lines.append(
                paragraph(words + ("" if lines else muted(DOT) + link("Undo", "undo")), top=3)
            )
            earlier = history.find(change.id - 1)
            change = earlier and history.find(earlier.undo_id)
        self.recent.show_html(heading("Just decided") + "".join(lines) if lines else "")

    def _credits(self, card: Card) -> list[str]:
        entry, proposal = card.entry, card.proposal
        if proposal.calls:
            parts = [
                tinted(f"✦ Written by {shorten(entry.author, 40)}", colors().accent),
                link("model call", "calls"),
            ]
        else:
            parts = [
                muted(
                    f"Proposed by {shorten(entry.author, 40)}"
                    if entry.author
                    else "Proposed without a writer"
                )
            ]
        if entry.status in ("applied", "rejected"):
            change = self._store.history.find(self._window.session.browsing.decided_by(entry.id))
            parts += [plain(f"{entry.status} by {change.who}, {when(change)}")] if change else []
        return parts

    def _button(self, name: str, text: str, role: ButtonRole) -> QPushButton:
        made = action_button(self._window.registry[name], text, role)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Enter must never mean two things.
        return made
