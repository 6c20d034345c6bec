"""How a proposal reads: its lines, its pair of statements, its checks and its evidence."""

from collections.abc import Iterable
from html import escape
from typing import Any

from workbench.memory.proposals import Check, Line, Proposal
from workbench.memory.queue import Entry
from workbench.memory.records import Conflict, Statement
from workbench.memory.review import Card
from workbench.memory.store import Store
from workbench.text import shorten, word_diff
from workbench.ui.theme import colors
from workbench.ui.views.evidence import excerpt_html, paragraph
from workbench.ui.views.rows import details, heading, statement_origin
from workbench.ui.widgets.diff import beside, change_html, diff_html
from workbench.ui.widgets.markup import link, muted, plain, tinted

_MOST_SHOWN = 12


def operator_title(operator: str) -> str:
    return operator.replace("-", " ").capitalize()


def entry_title(entry: Entry) -> str:
    return " · ".join(filter(None, (operator_title(entry.operator), entry.concept)))


def entry_html(entry: Entry) -> str:
    c = colors()
    verdict = {True: tinted("✓ passed", c.good), False: tinted("! doubted", c.warning), None: ""}
    return plain(shorten(entry.concept or entry.reason, 80)) + details(
        tinted("conflict", c.bad) if entry.is_conflict else muted(entry.operator),
        verdict[entry.passed],
        tinted("outdated", c.warning) if entry.status == "outdated" else "",
    )


def check_html(check: Check) -> str:
    c = colors()
    sign, color = {True: ("✓", c.good), False: ("!", c.warning), None: ("?", c.muted)}[check.passed]
    words = tinted(check.text, color) if check.passed is False else plain(check.text)
    return f"<b>{tinted(sign, color)}</b>&nbsp; {words}"


def conflict_html(store: Store, first: Statement, second: Statement) -> str:
    """Both side by side. Where they are nearly the same, what sets them apart is bold."""
    pieces = word_diff(first.text, second.text)
    shared = sum(len(piece.text) for piece in pieces if piece.kind == "same")
    look = "<b>{}</b>" if shared > 0.6 * max(len(first.text), len(second.text)) else "{}"

    def side(statement: Statement, own: str) -> str:
        looks = {"same": "{}", own: look}
        words = "".join(looks[kind].format(plain(text)) for kind, text in pieces if kind in looks)
        return words + statement_origin(store, statement)

    cell = f'<td width="50%" bgcolor="{colors().panel}" style="padding: 10px">'
    gap = '<td width="1" style="padding: 4px"></td>'
    cells = f"{cell}{side(first, 'removed')}</td>{gap}{cell}{side(second, 'added')}</td>"
    return f'<table width="100%" cellspacing="0" style="margin-top: 3px"><tr>{cells}</tr></table>'


def pair_html(store: Store, proposal: Proposal, *, side_by_side: bool) -> str:
    assert proposal.pair
    old, new = proposal.pair
    if proposal.is_conflict:
        return beside(muted("The memory says"), muted("Against that")) + conflict_html(
            store, old, new
        )
    return muted("How the two differ") + diff_html(old.text, new.text, side_by_side=side_by_side)


def consequence_html(line: Line) -> str:
    if line.id[0] == Conflict.PREFIX:
        return muted(f"↳ The conflict {f'is recorded as {line.after}' if line.after else 'goes'}.")
    return muted(f"↳ {line.label} ") + plain(f"“{shorten(line.after or line.before or '', 200)}”")


def line_html(
    line: Line, checks: Iterable[Check], *, included: bool | None, edited: bool, side_by_side: bool
) -> str:
    """`included` is None for a line that cannot be left out."""
    box = "" if included is None else link("☑" if included else "☐", f"toggle {line.id}") + " "
    if included is False:
        return (
            box
            + muted(f"{line.label}, left out")
            + paragraph(muted(line.after or line.before or ""), top=3)
        )
    title = (
        box + muted(line.label) + (tinted(" · in your words", colors().accent) if edited else "")
    )
    failed = [check for check in checks if check.about == line.id and check.passed is False]
    doubts = [] if edited else [check_html(check) for check in failed]
    if doubts and line.editable and line.spans and included is not None:
        doubts[-1] += " &nbsp; " + link("Use the source’s sentence (S)", f"source {line.id}")
    change = change_html(line, side_by_side=side_by_side)
    return title + change + "".join(paragraph(doubt, top=4) for doubt in doubts)


def evidence_html(store: Store, card: Card, line: Line | None, *, edited: bool) -> str:
    others = {
        other.id for other in card.lines if other is not line and (not line or other.id != line.id)
    }
    checks = [c for c in card.checks if c.about not in others or card.proposal.pair]
    parts = [heading("Checks")]
    if edited:
        parts.append(paragraph(muted("These were made on the proposed wording, not on yours.")))
    parts += [paragraph(check_html(check), top=5) for check in checks[: 2 * _MOST_SHOWN]]
    parts += (
        []
        if checks
        else [paragraph(muted("None for this line." if card.checks else "Not checked."), top=5)]
    )
    spans = [span for statement in card.proposal.pair or () for span in statement.spans]
    spans = list(dict.fromkeys([*spans, *(line.spans if line else ())]))
    premises = line.premises if line else ()
    parts.append(heading("Evidence", 18))
    parts += [excerpt_html(store, span) for span in spans[:_MOST_SHOWN]]
    parts += [paragraph(muted("Rests on ") + plain(text)) for text in premises[:_MOST_SHOWN]]
    if (left := len(spans[_MOST_SHOWN:]) + len(premises[_MOST_SHOWN:])) > 0:
        parts.append(paragraph(muted(f"and {left:,} more")))
    if not spans and not premises:
        parts.append(paragraph(muted("This line cites no source or chunk."), top=5))
    return "".join(parts)


def calls_html(calls: list[dict[str, Any]]) -> str:
    parts = []
    for call in calls:
        facts = (
            f"{call['model']} · {call['prompt_tokens']:,} prompt tokens · {call['seconds']:.1f} s"
        )
        parts.append(
            paragraph(f"<b>{plain(facts)}</b>", top=16) + details(muted(str(call["options"])))
        )
        turns = [(message["role"], message["content"]) for message in call["messages"]]
        for role, text in (*turns, ("reply", call["reply"]), ("error", call["error"])):
            if text:
                body = f'<p style="white-space: pre-wrap; margin-top: 2px">{escape(text)}</p>'
                parts.append(heading(role.capitalize(), 10) + body)
    return "".join(parts)
