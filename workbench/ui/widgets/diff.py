"""Word-level diffs. Signs and strike-through say what colour says."""

from collections.abc import Sequence
from html import escape

from workbench.memory.proposals import Line
from workbench.text import Piece, word_diff
from workbench.ui.theme import colors
from workbench.ui.widgets.markup import muted, tinted
from workbench.ui.widgets.rich_list import RichList


def diff_html(before: str | None, after: str | None, *, side_by_side: bool = False) -> str:
    """The source text of both sides, never rendered, so that no change can hide."""
    c = colors()
    if before == after:
        return _table([_cells("", _marked([Piece("same", after or "")], ""), c.panel, c.muted)])
    if before is None or after is None:
        pieces = [Piece("same", before or after or "")]
    else:
        pieces = word_diff(before, after)
    old = "" if before is None else _cells("−", _marked(pieces, "removed"), c.removed, c.warning)
    new = "" if after is None else _cells("+", _marked(pieces, "added"), c.added, c.good)
    if side_by_side and old and new:
        return beside(_table([old]), _table([new]))
    return _table([cells for cells in (old, new) if cells])


def beside(left: str, right: str) -> str:
    return (
        '<table width="100%" cellspacing="0"><tr>'
        f'<td width="50%" style="padding-right: 4px">{left}</td>'
        f'<td width="50%" style="padding-left: 8px">{right}</td></tr></table>'
    )


def change_html(line: Line, *, side_by_side: bool) -> str:
    details = (f'<p style="margin: 4px 0 0 0">{muted(detail)}</p>' for detail in line.details)
    return diff_html(line.before, line.after, side_by_side=side_by_side) + "".join(details)


def line_html(line: Line, *, side_by_side: bool = False) -> str:
    return muted(line.label) + change_html(line, side_by_side=side_by_side)


class DiffView(RichList):
    """Any number of `Line`s, as from `store.describe(deltas)`. Its keys are their numbers."""

    def __init__(self, name: str = "Changes") -> None:
        super().__init__(name, lambda n: line_html(self.lines[n], side_by_side=self._side_by_side))
        self.lines: Sequence[Line] = ()
        self._side_by_side, self.outlined = False, True

    def show_lines(self, lines: Sequence[Line], *, side_by_side: bool = False) -> None:
        self.lines, self._side_by_side = lines, side_by_side
        self.set_keys(range(len(lines)), afresh=True)


def _marked(pieces: Sequence[Piece], side: str) -> str:
    styles = {
        "same": "",
        "removed": f"background: {colors().removed_strong}; text-decoration: line-through",
        "added": f"background: {colors().added_strong}; font-weight: 600",
    }
    return "".join(
        f'<span style="white-space: pre-wrap; {styles[kind]}">'
        + escape(text).replace("\n", "<br>")
        + "</span>"
        for kind, text in pieces
        if kind in ("same", side)
    )


def _cells(sign: str, html: str, background: str, color: str) -> str:
    return (
        f'<td width="10" bgcolor="{background}"><b>{tinted(sign, color)}</b></td>'
        f'<td width="100%" bgcolor="{background}">{html}</td>'
    )


def _table(rows: Sequence[str]) -> str:
    body = "".join(f"<tr>{cells}</tr>" for cells in rows)
    look = 'width="100%" cellspacing="0" cellpadding="6" style="margin-top: 3px"'
    return f"<table {look}>{body}</table>"
