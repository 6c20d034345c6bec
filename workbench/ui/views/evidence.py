"""Why we believe something: from a chunk through its premises down to the spans of sources."""

from datetime import datetime

from workbench.memory.history import Change
from workbench.memory.records import Chunk, Citation, Evidence, Relation, Span
from workbench.memory.store import Store
from workbench.text import shorten
from workbench.ui.theme import colors
from workbench.ui.views.rows import cited, details, heading, record_link, standing
from workbench.ui.widgets.markup import link, muted, plain, tinted
from workbench.ui.window import Window

_MOST_SHOWN = 40  # Spans and premises. The links lead on to the rest.
_CONTEXT = 180


def open_link(window: Window, target: str) -> None:
    """Follow a link made here: to a span, a proposal or a record."""
    match target.split(" "):
        case ["span", version_id, start, end]:
            window.go("sources", Span(version_id, int(start), int(end)))
        case ["proposal", id]:
            window.go("review", int(id))
        case _:
            window.go(target)


def paragraph(html: str, depth: int = 0, top: int = 8) -> str:
    margins = f"margin-top: {top}px; margin-bottom: 0; margin-left: {14 * min(depth, 5)}px"
    return f'<p style="{margins}">{html}</p>'


def excerpt_html(store: Store, span: Span, depth: int = 0, more: str = "") -> str:
    excerpt = store.sources.excerpt(span, _CONTEXT)
    page = f", page {excerpt.page}" if excerpt.page else ""
    title = link(cited(excerpt.source) + page, "span {} {} {}".format(*span))
    before, after = excerpt.before.rpartition("\n\n")[2], excerpt.after.partition("\n\n")[0]
    if len(before) == _CONTEXT:
        before = "… " + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT:
        after = after.rsplit(" ", 1)[0] + " …"
    marked = plain(shorten(excerpt.text, 2000) or "(the text is not stored)")
    marked = f'<span style="background: {colors().highlight}">{marked}</span>'
    quote = muted(before.replace("\n", " ")) + marked + muted(after.replace("\n", " "))
    return paragraph(title + more, depth, 10) + paragraph(quote, depth, 3)


def when(change: Change) -> str:
    return f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M}"


def chunk_evidence(store: Store, chunk: Chunk) -> str:
    parts = [heading("Why do we believe this?" if chunk.is_claim else "Where is this from?")]
    parts += [paragraph(verdict)] if (verdict := standing(chunk)) else []
    parts += _grounds(store, chunk, 0, {chunk.id})
    if conflicts := [c for c in store.tree.conflicts(chunk.id) if c.status == "open"]:
        parts.append(heading("In conflict with", 18))
        for conflict in conflicts[:_MOST_SHOWN]:
            other = conflict.second if conflict.first_id == chunk.id else conflict.first
            parts.append(paragraph(link(shorten(other.text, 300), conflict.id)))
    return "".join(parts) + _history(store, chunk.id)


def relation_evidence(store: Store, relation: Relation) -> str:
    citations = store.records.where(Citation, relation_id=relation.id)
    chunks = store.records.many(Chunk, (citation.chunk_id for citation in citations))
    grounds = _premises(store, chunks, 0, set()) or [paragraph(muted("It cites no chunk."))]
    return heading("Why do we believe this?") + "".join(grounds) + _history(store, relation.id)


def _grounds(store: Store, chunk: Chunk, depth: int, seen: set[str]) -> list[str]:
    parts = []
    for evidence in store.records.where(Evidence, chunk_id=chunk.id)[:_MOST_SHOWN]:
        detach = "" if depth else f" &nbsp;<small>{link('detach', f'detach {evidence.id}')}</small>"
        parts.append(excerpt_html(store, evidence.span, depth, detach))
    parts += _premises(store, store.tree.premises(chunk.id), depth, seen)
    if parts:
        return parts
    if chunk.origin == "hand":
        return [paragraph(muted("Written by hand."), depth, 3 if depth else 8)]
    return [paragraph(tinted("Nothing supports it.", colors().warning), depth)]


def _premises(store: Store, premises: list[Chunk], depth: int, seen: set[str]) -> list[str]:
    parts = []
    for premise in premises[:_MOST_SHOWN]:
        parts.append(paragraph(muted("Rests on ") + record_link(store, premise.id, 300), depth, 12))
        if premise.id not in seen and len(seen) < _MOST_SHOWN:
            seen.add(premise.id)
            parts += _grounds(store, premise, depth + 1, seen)
    if (left := len(premises) - _MOST_SHOWN) > 0:
        parts.append(paragraph(muted(f"and {left:,} more"), depth))
    return parts


def _history(store: Store, id: str) -> str:
    parts = [heading("History", 18)]
    for change, delta in store.history.of_record(id)[:_MOST_SHOWN]:
        prefix = f"{change.kind.capitalize()}: " if change.kind in ("undo", "redo") else ""
        credit = [muted(when(change)), muted(change.who)]
        decisions = store.history.decisions(change.id) if change.kind == "apply" else []
        if len(decisions) == 1:
            entry = store.queue.entry(decisions[0].proposal_id)
            proposer = f"proposed by {entry.author or entry.operator}"
            credit.append(link(proposer, f"proposal {entry.id}"))
        parts += [paragraph(plain(prefix + change.label)), details(*credit)]
        if (
            isinstance(old := delta.before, Chunk)
            and delta.after
            and "text" in delta.changed_fields()
        ):
            parts.append(details(muted(f"It said: {shorten(old.text, 300)}")))
    return "".join(parts)
