"""Answers and pages as rich text. Every citation is a link."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from workbench.answers.pages import REASONS, PageView, Paragraph
from workbench.search.recall import Recalled
from workbench.text import counted, shorten
from workbench.ui.theme import colors
from workbench.ui.widgets.markup import link, markdown, muted, plain, tinted

if TYPE_CHECKING:
    from workbench.answers.ask import Answer
    from workbench.answers.citing import Cited, Ground

_CAUSES_SHOWN = 8


def draft_html(question: str, text: str, step: str) -> str:
    return _heading(question) + _paragraph(muted(text or f"{step}…"))


def answer_html(answer: Answer) -> str:
    """Its links name a ground by its place in `grounds_of(answer)`."""
    numbers = {ground: number for number, ground in enumerate(grounds_of(answer), 1)}
    parts = [_heading(answer.question)]
    if answer.status == "answered":
        parts.append(_paragraph(" ".join(_sentence(s, numbers) for s in answer.sentences)))
    else:
        parts.append(_paragraph(plain(answer.lead)))
    if answer.withheld:
        draft = " ".join(sentence.text for sentence in answer.withheld)
        parts += [
            _section("Withheld, as the checks could not confirm it"),
            _paragraph(muted(draft)),
        ]
    others = [ground for ground in numbers if ground not in answer.citations]
    for title, grounds in (
        ("Based on", answer.citations),
        ("Also read" if answer.citations else "Read", others),
    ):
        if grounds:
            parts += [_section(title), _table(_ground(g, numbers[g]) for g in grounds)]
    for title, texts in (("Directives", answer.directives), ("Looked up", answer.lookups)):
        if texts:
            parts += [_section(title), _table(("•", plain(text)) for text in texts)]
    return "".join(parts)


def grounds_of(answer: Answer) -> list[Ground]:
    return list(dict.fromkeys((*answer.citations, *answer.based_on)))


def page_html(view: PageView) -> str:
    """Its links are ids of chunks."""
    chunks = dict.fromkeys(chunk for paragraph in view.paragraphs for chunk in paragraph.cites)
    numbers = {chunk: number for number, chunk in enumerate(chunks, 1)}
    parts = [_staleness(view)]
    for section, paragraphs in groupby(view.paragraphs, lambda p: p.block.section):
        parts += [_heading(section)] if section else []
        parts += [_page_paragraph(paragraph, numbers) for paragraph in paragraphs]
    if numbers:
        rows = (
            (link(f"[{n}]", c.id), f"{markdown(c.line)} {muted(c.concept, small=True)}")
            for c, n in numbers.items()
        )
        parts += [_section("Based on"), _table(rows)]
    return "".join(parts)


def _staleness(view: PageView) -> str:
    rows = []
    for cause in view.causes[:_CAUSES_SHOWN]:
        text = shorten(cause.text, 160)
        chunk = plain(text) if cause.reason == "deleted" else link(text, cause.chunk_id)
        rows.append(plain(REASONS[cause.reason]) + (f": {chunk}" if text else "."))
    if more := len(view.causes) + view.unlisted - len(rows):
        rows.append(muted(f"and {counted(more, 'more chunk')}"))
    if rows and view.paragraphs:
        rows.insert(0, f"<b>{tinted('This page is stale', colors().warning)}</b>")
    if view.rebuild_due:
        rows.append(
            f"It has had {view.page.deltas} rounds of edits. {link('Rebuild it', 'rebuild')}"
        )
    box = f'<table width="100%" cellpadding="12" bgcolor="{colors().panel}">'
    return f"{box}<tr><td>{'<br>'.join(rows)}</td></tr></table>" if rows else ""


def _page_paragraph(paragraph: Paragraph, numbers: Mapping[Recalled, int]) -> str:
    marks = [link(f"[{numbers[chunk]}]", chunk.id) for chunk in paragraph.cites]
    if any(chunk.standing == "disputed" for chunk in paragraph.cites):
        marks.append(_flag("disputed"))
    marks += [_flag("stale")] if paragraph.stale else []
    marks += [muted("yours", small=True)] if paragraph.block.by_hand else []
    return _paragraph(" ".join((markdown(paragraph.block.text), *marks)))


def _sentence(sentence: Cited, numbers: Mapping[Ground, int]) -> str:
    marks = ["".join(link(f"[{numbers[g]}]", str(numbers[g])) for g in sentence.cites)]
    marks += [_flag("disputed")] if any(g.disputed for g in sentence.cites) else []
    marks += [_flag("unreviewed")] if any(g.type == "passage" for g in sentence.cites) else []
    verdicts = {
        True: tinted("✓", colors().good),
        False: _flag("may say more than it cites"),
        None: muted("not checked", small=True),
    }
    return " ".join((markdown(sentence.text), *marks, verdicts[sentence.supported]))


def _ground(ground: Ground, number: int) -> tuple[str, str]:
    doubtful = ground.disputed or ground.type == "passage"
    origin = _flag(ground.label) if doubtful else muted(ground.label, small=True)
    return link(f"[{number}]", str(number)), f"{markdown(ground.text)} {origin}"


def _flag(text: str) -> str:
    return tinted(f"! {text}", colors().warning, small=True)


def _heading(text: str) -> str:
    return f'<p style="margin-top: 16px; font-size: large; font-weight: 600">{plain(text)}</p>'


def _section(title: str) -> str:
    return f'<p style="margin-top: 20px; margin-bottom: 4px"><b>{muted(title, small=True)}</b></p>'


def _paragraph(html: str) -> str:
    return f'<div style="margin-top: 8px; line-height: 130%">{html}</div>'


def _table(rows: Iterable[tuple[str, str]]) -> str:
    narrow = '<td style="white-space: nowrap; padding-right: 8px">'
    cells = "".join(f"<tr>{narrow}{mark}</td><td>{html}</td></tr>" for mark, html in rows)
    return f'<table cellspacing="0" cellpadding="3">{cells}</table>'
