"""Refreshing a page, as a proposal: in full, or by the few edits that the changes call for."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Literal

import msgspec

from workbench.answers import pages
from workbench.answers.citing import Note
from workbench.answers.page_options import options
from workbench.answers.page_writing import Drafting
from workbench.answers.pages import Changes
from workbench.errors import BadReply, Outdated
from workbench.memory.edits import Update, update
from workbench.memory.history import Decision, now
from workbench.memory.proposals import Proposal
from workbench.memory.records import Block, Page
from workbench.memory.stamps import stamped_id
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.runner import Report
from workbench.search.recall import Recalled, described, recall
from workbench.search.words import vocabulary
from workbench.text import counted, digest, shorten, token_estimate

_CANDIDATES = 2400  # tokens: how far down the ranking a new chunk still bears on a page.
_NOTES = 2400  # tokens
_SMALL_NOTES = 12  # chunks, for a writer that is not large
_MOST_UNRANKED = 200

Outcome = Literal["full", "delta", "current", "waiting", "rejected", "empty", "failed"]
_OUTCOMES: dict[Outcome, str] = {
    "full": "Proposed a full refresh of “{}”.",
    "delta": "Proposed edits to “{}”.",
    "current": "“{}” is up to date.",
    "waiting": "A refresh of “{}” already waits for review.",
    "rejected": "This refresh of “{}” was rejected. Restore it, or give a hint for another try.",
    "empty": "The memory has nothing on “{}” in its scope.",
}


class Refresh(msgspec.Struct, frozen=True):
    page_id: str
    outcome: Outcome
    summary: str
    proposal_id: int | None = None


def refresh(context: Context, page: Page, *, full: bool = False) -> Refresh:
    """Queues a proposal or nothing; the page itself never changes here."""
    store = context.store
    context.task.progress(f"Refreshing “{shorten(page.name)}”")
    store.memos.put({_clock(page): now()})
    with store.file.reading():
        moved, old = pages.changes(store, page), store.records.where(Block, page_id=page.id)
    if not moved.any and not full and not context.hint:
        return _result(page, "current")
    intact = [block for block in old if moved.broken.isdisjoint(block.cites)]
    full = full or bool(moved.whole) or not moved.any or (bool(moved.new) and not intact)
    draft = Drafting(context, page, [] if full else list(intact))
    rules = pages.directives_stamp(draft.guide.directives)
    state = (page.question, page.baseline, *rules, *(b.text for b in old))
    mark = digest(page.id, full, context.hint, *state, *sorted(moved.broken), *moved.new.values())
    if fates := store.queue.fates(mark) & {"pending", "rejected"}:
        return _result(page, "waiting" if "pending" in fates else "rejected")

    first_call = len(context.calls)
    notes, postponed = (_rebuild(draft, moved), set()) if full else _amend(draft, moved, old)
    read = {note.grounds[0].stamp for note in notes}
    edited = draft.blocks != old
    pages.pass_over(store, page, set(moved.new.values()) - postponed - (read if edited else set()))
    if not edited and postponed:
        return refresh(context, page)
    if not edited:
        return _result(page, "current" if old else "empty")
    kept = set() if full else set(page.baseline) & set(moved.scope.values())
    baseline = (*sorted(kept | read), *rules)
    settle = update(
        page, answered=page.question, baseline=baseline, deltas=0 if full else page.deltas + 1
    )
    proposal = Proposal(
        operator=pages.REFRESH,
        reason=_reason(page, moved, full),
        concept=page.name,
        options=tuple(options(draft, old, moved.broken, settle)),
        marks=((mark, ""), (pages.page_mark(page), "")),
        value=0.5,
        calls=tuple(context.calls[first_call:]),
    )
    if (id := context.queue(proposal)) is None:
        raise Outdated(f"The memory changed while “{page.name}” was refreshed. Refresh it again.")
    older = set(pages.waiting_refreshes(store, page)) - {id}
    store.queue.record(Decision(other, "pending", "superseded") for other in older)
    return _result(page, "full" if full else "delta", id)


def again(context: Context, proposal: Proposal) -> Report:
    """Another try at one proposal, whose last edit is always that of its page."""
    settle = proposal.options[0].edits[-1]
    assert isinstance(settle, Update)
    page = context.store.records.get(Page, settle.id)
    id = refresh(context, page, full=not settle.after["deltas"]).proposal_id
    return Report(pages.REFRESH, [id] if id else [], int(not id), calls=len(context.calls))


def refresh_due(context: Context) -> list[Refresh]:
    """Refresh the pages whose policy asks for it now. One that awaits review is left alone."""
    store, results = context.store, []
    for page in pages.all_pages(store):
        if page.policy == "manual" or not _rested(store, page):
            continue
        failure = f"failed:{page.id}"
        state = f"{store.history.cursor()} {context.models.settings.model}"
        if pages.waiting_refreshes(store, page) or store.memos.get(failure) == state:
            continue
        if pages.changes(store, page).any:
            try:
                results.append(refresh(context, page, full=page.deltas >= pages.REBUILD_AFTER))
            except (BadReply, Outdated) as error:
                store.memos.put({failure: state})  # The same request would fail again.
                results.append(
                    Refresh(page.id, "failed", f"“{page.name}” was not refreshed. {error}")
                )
        elif page.policy == "schedule":
            store.memos.put({_clock(page): now()})  # It waits for its next turn.
    return results


def _rebuild(draft: Drafting, moved: Changes) -> list[Note]:
    notes = _within_budget(draft.context, _bearing(draft, moved.scope))
    if notes:
        draft.work_in(notes)
        if not draft.blocks:
            raise BadReply(f"{draft.context.writer.name} wrote nothing that the memory supports.")
    return notes


def _amend(draft: Drafting, moved: Changes, old: Sequence[Block]) -> tuple[list[Note], set[str]]:
    """The draft starts without the stale blocks, whose remaining chunks are worked in anew.

    Also returns the stamps of the new chunks that did not fit, which keep the page stale.
    """
    stale = [block for block in old if not moved.broken.isdisjoint(block.cites)]
    sections = {stamped_id(cite): block.section for block in stale for cite in block.cites}
    remains = described(draft.context.store, (id for id in sections if id in moved.scope))
    new = _bearing(draft, {id: s for id, s in moved.new.items() if id not in sections})
    notes = _within_budget(draft.context, [*remains, *new])
    if notes:
        draft.work_in(notes)
    for chunk in remains:
        draft.quote(Note.of(chunk), sections[chunk.id])
    # The person, not the writer, should be the one to leave out what plainly bears on the question.
    for note in notes:
        asked = vocabulary(draft.point)
        if len(asked & vocabulary(note.text)) > len(asked) / 2:
            draft.quote(note, draft.section_of(note.grounds[0].title))
    return notes, {chunk.stamp for chunk in new} - {note.grounds[0].stamp for note in notes}


def _bearing(draft: Drafting, candidates: Mapping[str, str]) -> list[Recalled]:
    """Those of these chunks that bear on the page's question, best first."""
    context, page = draft.context, draft.page
    if not candidates:
        return []
    store, scope = context.store, pages.scope_of(page)
    ranked = recall(
        store, context.search, page.question, scope, budget=_CANDIDATES, task=context.task
    ).chunks
    found = {chunk.id: chunk for chunk in ranked if chunk.id in candidates}
    if page.tags:  # They vouch for a chunk by themselves.
        others = islice((id for id in candidates if id not in found), _MOST_UNRANKED)
        return [*found.values(), *described(store, others)]
    if not found or context.writer.profile.large:
        return list(found.values())
    return [chunk for chunk in _likeliest(draft, ranked) if chunk.id in found]


def _likeliest(draft: Drafting, ranked: Sequence[Recalled]) -> list[Recalled]:
    """Only a large writer can tell what to leave out. For others the question's words decide."""
    asked = vocabulary(draft.point)
    best = ranked[:3] if draft.point == draft.page.question else ()
    shared = {chunk: len(asked & vocabulary(chunk.text)) for chunk in ranked}
    ids = (stamped_id(cite) for block in draft.blocks for cite in block.cites)
    concepts = {chunk.concept for chunk in described(draft.context.store, ids)}
    enough = max(shared.values()) / 2
    likely = [c for c in ranked if shared[c] >= enough or c in best or c.concept in concepts]
    return sorted(likely, key=lambda chunk: -shared[chunk])


def _within_budget(context: Context, chunks: Sequence[Recalled]) -> list[Note]:
    if not chunks:
        return []  # Removing a paragraph needs no writer.
    room = min(_NOTES, context.writer.profile.context // 3)
    if not context.writer.profile.large:
        chunks = chunks[:_SMALL_NOTES]
    notes: list[Note] = []
    longest = room  # In characters, each of which is at most about one token.
    for chunk in chunks:
        line = shorten(chunk.line, longest)
        if (cost := token_estimate(line)) <= room or not notes:
            notes.append(Note.of(chunk)._replace(line=line))
            room -= cost
    return notes


def _reason(page: Page, moved: Changes, full: bool) -> str:
    if moved.whole:
        return f"{pages.REASONS[moved.whole]}: {page.question}"
    if full:
        return f"Written afresh: {page.question}"
    new = moved.new.keys() - set(map(stamped_id, moved.broken))
    counts = {"new in scope": len(new), "changed or gone": len(moved.broken)}
    return "; ".join(f"{counted(n, 'chunk')} {what}" for what, n in counts.items() if n)


def _rested(store: Store, page: Page) -> bool:
    last = store.memos.get(_clock(page))
    waited = datetime.now(UTC) - datetime.fromisoformat(last) if last else timedelta.max
    return waited.total_seconds() >= 60 * page.interval


def _clock(page: Page) -> str:
    return f"refreshed:{page.id}"


def _result(page: Page, outcome: Outcome, proposal_id: int | None = None) -> Refresh:
    return Refresh(page.id, outcome, _OUTCOMES[outcome].format(page.name), proposal_id)
