"""One proposal on show, and the person's choice of how to apply it."""

from functools import partial
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from workbench.memory.proposals import Choice, Line
from workbench.memory.review import Card
from workbench.text import shorten
from workbench.ui.views import review_html
from workbench.ui.views.evidence import open_link
from workbench.ui.views.review_choices import Choices, cards_for
from workbench.ui.widgets.basic import column
from workbench.ui.widgets.editable_list import EditableList
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

_PAIR = -1  # The key of the row with the two statements. The others are numbers of lines.
_OWN_WORDING = "Write my own"


class CardPane(QWidget):
    """Cards are worked out on a thread. Until one is on screen, it cannot be decided."""

    shown = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.choices = Choices(window.session)
        self.card: Card | None = None  # With the chosen option, whole and as proposed.
        self.choice = Choice(0)
        self._kept: set[str] = set()  # The records that the choice still changes.
        self._wanted: Choice | None = None  # Asked for, and not yet on screen.
        self._then_edit = False
        self.lines = EditableList("Proposed changes", self._render)
        self.lines.outlined = True
        self.lines.rows.is_heading = lambda key: key == _PAIR
        self.evidence = RichText("Checks and evidence")
        self.options = QButtonGroup(self)
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._grid.setContentsMargins(10, 0, 0, 0)
        self.setLayout(column(self.lines, self._grid))
        window.closing.connect(lambda: self.choices.drop_applied())
        self.options.idClicked.connect(self.choose)
        self.lines.selected.connect(self._show_evidence)
        self.lines.chosen.connect(self.edit)
        self.lines.linked.connect(self._follow)
        self.evidence.linked.connect(self._follow)

    @property
    def is_open(self) -> bool:
        return self.card is not None and self.card.entry.status == "pending"

    def line(self) -> Line | None:
        number = self.lines.current()
        return self.card.lines[number] if self.card and number not in (None, _PAIR) else None

    def load(self, id: int | None) -> None:
        if id != self.choice.id:
            self._then_edit = False
            self.lines.finish_editing()
        if id is None:
            self.card, self.choice, self._wanted = None, Choice(0), None
            return
        self._request(self.choices.get(id))

    def latest(self) -> Choice:
        """Of the proposal on screen. It may be a moment ahead of what the screen shows."""
        return self.choices.get(self.choice.id)

    def shows(self, id: int | None) -> bool:
        """Whether this proposal is on screen, with the option that was chosen last."""
        return (id, self.latest().option) == (self.choice.id, self.choice.option)

    def has_nothing_left(self) -> bool:
        return bool(self.choice.skip) and not self._kept

    def choose(self, option: int) -> None:
        if self.card and self.is_open and option < len(self.card.proposal.options):
            self.lines.finish_editing()
            self._then_edit = self.card.proposal.options[option].label == _OWN_WORDING
            self._change(self.choices.get(self.choice.id, option))

    def toggle(self, id: str = "") -> None:
        if id := id or (line.id if (line := self.line()) and not line.follows else ""):
            self._change(replace(self.latest(), skip=self.latest().skip ^ {id}))

    def edit(self) -> None:
        if line := self._editable():
            assert self.card
            text = self.latest().texts.get(line.id, line.after or "")
            self.lines.edit_row(self.card.lines.index(line), text, partial(self._reword, line))

    def use_source(self, id: str = "") -> None:
        if self.card and id:
            self.lines.select([line.id for line in self.card.lines].index(id))
        if (line := self._editable()) and line.spans:
            self._reword(line, self._window.memory.source_wording(line.spans))

    def _editable(self) -> Line | None:
        """The current line, or else the first that can be edited."""
        lines = [self.line(), *self.card.lines] if self.card and self.is_open else []
        return next((line for line in lines if line and line.editable), None)

    def _reword(self, line: Line, text: str) -> None:
        choice = self.latest()
        texts = {id: old for id, old in choice.texts.items() if id != line.id}
        if text.strip() not in ("", line.after):
            texts[line.id] = text.strip()
        self._change(replace(choice, texts=texts))

    def _change(self, choice: Choice) -> None:
        if choice != self.latest() or self._then_edit:
            self.choices.put(choice)
            if not self._wanted or self._wanted.id == choice.id:
                self._request(choice)

    def _request(self, choice: Choice) -> None:
        self._wanted = choice
        job = self._window.jobs.submit(lambda task: cards_for(self._window.session, choice), "card")
        job.then(partial(self._arrive, choice))

    def _arrive(self, choice: Choice, cards: tuple[Card, Card]) -> None:
        if choice is not self._wanted:
            return
        whole, chosen = cards
        afresh = (choice.id, choice.option) != (self.choice.id, self.choice.option)
        if self.card and self.card.lines != whole.lines:
            self.lines.finish_editing()
            if choice is not self._wanted:
                return
        if choice.id != self.choice.id:
            self._list_options(whole)
        self.card = replace(whole, reach=chosen.reach, problem=chosen.problem)
        self.choice, self._wanted = choice, None
        self._kept = {line.id for line in chosen.lines} - choice.skip
        for number, radio in enumerate(self.options.buttons()):
            radio.setChecked(number == choice.option)
            radio.setVisible(self.is_open)
        numbers = sorted(range(len(whole.lines)), key=lambda n: whole.lines[n].follows)
        keys = [*([_PAIR] if whole.proposal.pair else []), *numbers]
        self.lines.set_keys(keys, afresh=afresh)
        self.shown.emit()
        if afresh:
            self._start(whole)
        self._show_evidence(keep_scroll=not afresh)
        if self._then_edit:
            self._then_edit = False
            self.edit()

    def _start(self, card: Card) -> None:
        """Put the cursor where a look is most needed."""
        doubted = {check.about for check in card.checks if check.passed is False}
        ranks = [
            (line.follows, line.id not in doubted, not (line.spans or line.premises))
            for line in card.lines
        ]
        self.lines.select(ranks.index(min(ranks)) if ranks else None)
        self.lines.scrollToTop()

    def _list_options(self, card: Card) -> None:
        for old in self.options.buttons():
            self.options.removeButton(old)
            old.hide()
            old.deleteLater()
        options = card.proposal.options if len(card.proposal.options) > 1 else ()
        for number, option in enumerate(options):
            radio = QRadioButton(f"{number + 1}  {shorten(option.label, 40).replace('&', '&&')}")
            radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            radio.setMinimumWidth(120)
            self.options.addButton(radio, number)
            across, down = divmod(number, ceil(len(options) / 2))
            self._grid.addWidget(radio, down, across)

    def _render(self, key: int) -> str:
        if not self.card:
            return ""
        side_by_side = self._window.state.flag("side-by-side")
        if key == _PAIR:
            store = self._window.session.store
            return review_html.pair_html(store, self.card.proposal, side_by_side=side_by_side)
        line = self.card.lines[key]
        if line.follows and line.id in self._kept:
            return review_html.consequence_html(line)
        edited = self._is_edited(line)
        included = line.id in self._kept or not self.is_open
        return review_html.line_html(
            line._replace(after=self.choice.texts[line.id]) if edited else line,
            self.card.checks,
            included=included if self.is_open else None,
            edited=edited,
            side_by_side=side_by_side,
        )

    def _is_edited(self, line: Line) -> bool:
        return line.editable and self.choice.texts.get(line.id, line.after) != line.after

    def _show_evidence(self, *, keep_scroll: bool = False) -> None:
        if self.card:
            line, store = self.line(), self._window.session.store
            edited = bool(line and self._is_edited(line))
            html = review_html.evidence_html(store, self.card, line, edited=edited)
            self.evidence.show_html(html, keep_scroll=keep_scroll)

    def _follow(self, target: str) -> None:
        verb, _, id = target.partition(" ")
        if act := {"toggle": self.toggle, "source": self.use_source}.get(verb):
            act(id)
        else:
            open_link(self._window, target)
