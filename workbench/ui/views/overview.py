"""What needs attention, how the operators fare, and how much of the reading was kept."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from workbench.memory.overview import Acceptance, Overview
from workbench.text import counted
from workbench.ui.jobs import Job
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.theme import colors
from workbench.ui.views.overview_plot import WordsPlot
from workbench.ui.widgets.basic import MARGIN, button, column, framed, label, row
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.markup import muted, plain
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

# By the figure that each shows: its title, and the place that lists them.
_TILES = {
    "open_conflicts": ("Open conflicts", "conflicts"),
    "gaps": ("Open gaps", "gaps"),
    "unsupported": ("Unsupported or in doubt", "doubts"),
}


class OverviewView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._loading: Job | None = None
        self._stale = False
        self.totals, self.words = label(role="muted"), label(role="muted", wrap=True)
        self.counts = {name: label(role="title") for name in _TILES}
        self.plot, self.acceptance = WordsPlot(), RichText("Acceptance by operator")
        reading = column(label("Words read and kept", "heading"), self.words, self.plot)
        reading.setStretch(2, 1)
        operators = column(label("Acceptance by operator", "heading"), self.acceptance)
        lower = row(reading, operators, spacing=2 * MARGIN)
        lower.setStretch(0, 3)
        lower.setStretch(1, 2)
        tiles = row(*map(self._tile, _TILES), spacing=12)
        page = column(label("Overview", "title"), self.totals, 4, tiles, 12, lower, margin=MARGIN)
        self._content = OrEmpty(framed(page))
        self.setLayout(column(self._content))

    def display(self, target: Any) -> None:
        self._load()

    def refresh(self, touched: Touched) -> None:
        self._load()

    def _tile(self, name: str) -> QPushButton:
        title, place = _TILES[name]
        tile = button("", lambda: self._window.go(place))
        tile.setAccessibleName(title)
        tile.setLayout(layout := column(self.counts[name], label(title), margin=12, spacing=2))
        tile.setMinimumHeight(layout.sizeHint().height())
        return tile

    def _load(self) -> None:
        """One count at a time, however fast an ingestion writes."""
        self._stale = bool(self._loading and not self._loading.finished)
        if not self._stale:
            self._loading = self._window.session.read(self._window.memory.overview).then(self._show)

    def _show(self, figures: Overview) -> None:
        if self._stale:
            self._load()
        if not figures.words and not figures.acceptance:
            self._content.explain(
                "Nothing to count yet",
                "Once you have added a source, this shows what needs attention and what you kept.",
                ("Add Files…", lambda: self._window.trigger("ingest")),
            )
            return
        self._content.fill()
        nouns = ("source", "concept", "chunk", "relation")
        self.totals.setText(" · ".join(counted(getattr(figures, f"{n}s"), n) for n in nouns))
        for name, count in self.counts.items():
            count.setText(f"{getattr(figures, name):,}")
        for last in figures.words[-1:]:
            self.words.setText(f"{counted(last.read, 'word')} in sources, {last.kept:,} in chunks")
        self.plot.show_samples(figures.words)
        bars = "".join(map(_bar, figures.acceptance)) or muted("Nothing has been proposed yet.")
        self.acceptance.show_html(bars, keep_scroll=True)


def _bar(operator: Acceptance) -> str:
    c, percent = colors(), round(100 * (operator.rate or 0))
    rest = c.border if operator.rate is None else c.removed_strong
    cells = "".join(
        f'<td width="{width}%" bgcolor="{color}" style="font-size: 4px">&nbsp;</td>'
        for width, color in ((percent, c.good), (100 - percent, rest))
        if width
    )
    rate = "" if operator.rate is None else f" <b>{percent}%</b>"
    return (
        f"<div>{plain(operator.operator)}{rate} &nbsp;{muted(operator.summary, small=True)}</div>"
        f'<table width="100%" cellspacing="0" style="margin: 3px 0 12px 0"><tr>{cells}</tr></table>'
    )
