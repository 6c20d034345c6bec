"""Reading pages, and telling exactly why one is stale. Nothing here calls a model."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import msgspec

from workbench.answers import guidance
from workbench.errors import InvalidInput
from workbench.memory.filters import USABLE, Filter, passing
from workbench.memory.records import Block, Chunk, Page
from workbench.memory.stamps import stamped_id
from workbench.memory.store import Store
from workbench.search.hybrid import Hit
from workbench.search.recall import Recalled, described
from workbench.search.words import content_words, words
from workbench.text import canonical, counted, digest, shorten

REFRESH = "refresh-page"  # The operator that its proposals name.
REBUILD_AFTER = 10  # delta refreshes
_NEW_LISTED = 50

Reason = Literal["unwritten", "question", "directives", "deleted", "changed", "withdrawn", "new"]
REASONS: dict[Reason, str] = {
    "unwritten": "It has not been written yet",
    "question": "The question changed",
    "directives": "The directives changed",
    "deleted": "Deleted",
    "changed": "Changed",
    "withdrawn": "No longer supported, or out of scope",
    "new": "New in scope",
}


class Cause(msgspec.Struct, frozen=True):
    reason: Reason
    chunk_id: str = ""
    text: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (REASONS[self.reason], canonical(self.text))))


class Changes(NamedTuple):
    """How the memory has moved on from a page."""

    whole: Reason | None  # Why a delta refresh will not do.
    broken: set[str]  # The cited stamps that no longer hold.
    new: dict[str, str]  # Stamps, by id, of the chunks in scope that no refresh has seen.
    scope: dict[str, str]

    @property
    def any(self) -> bool:
        return bool(self.whole or self.broken or self.new)


class Paragraph(msgspec.Struct, frozen=True):
    block: Block
    cites: tuple[Recalled, ...]  # Those of its chunks that still read as they did.
    stale: bool


class PageView(msgspec.Struct, frozen=True):
    page: Page
    paragraphs: list[Paragraph]
    causes: list[Cause]  # Empty when it is up to date.
    unlisted: int  # New chunks beyond those in `causes`.
    waiting: int | None  # The refresh that awaits review.

    @property
    def rebuild_due(self) -> bool:
        return self.page.deltas >= REBUILD_AFTER

    @property
    def reasons(self) -> list[str]:
        more = [f"and {counted(self.unlisted, 'more new chunk')}"] if self.unlisted else []
        return [*map(str, self.causes), *more]

    @property
    def path(self) -> str:
        return path_of(self.page)

    @property
    def state(self) -> str:
        if self.waiting:
            return "refresh to review"
        return "unwritten" if not self.paragraphs else "stale" if self.causes else "up to date"

    @property
    def source(self) -> str:
        """The text that a person edits."""
        return as_markdown(paragraph.block for paragraph in self.paragraphs)

    def text(self, *, stale: bool = True) -> str:
        """Markdown with numbered citations. Stale paragraphs are marked, or else left out."""
        shown = [paragraph for paragraph in self.paragraphs if stale or not paragraph.stale]
        chunks = dict.fromkeys(chunk for paragraph in shown for chunk in paragraph.cites)
        numbers = {chunk: f"[{number}]" for number, chunk in enumerate(chunks, 1)}
        marks = ("".join(map(numbers.__getitem__, p.cites)) + " (stale)" * p.stale for p in shown)
        blocks = (
            p.block.but(text=f"{p.block.text} {mark}".strip())
            for p, mark in zip(shown, marks, strict=True)
        )
        parts = [f"# {self.page.name}", self.page.question, as_markdown(blocks)]
        parts.append("\n".join(f"{n} {c.line} ({c.concept}, {c.id})" for c, n in numbers.items()))
        if self.causes:
            parts.append("\n- ".join(("This page is stale.", *(self.reasons if stale else ()))))
        if self.rebuild_due and stale:
            parts.append(f"After {self.page.deltas} rounds of edits, a full refresh is advisable.")
        return "\n\n".join(filter(None, parts))


def as_markdown(blocks: Iterable[Block]) -> str:
    """Sections become second-level headings."""
    parts: list[str] = []
    for section, group in groupby(blocks, lambda block: block.section):
        parts += [f"## {section}".strip()] if section or parts else []
        parts += [block.text for block in group]
    return "\n\n".join(parts)


def path_of(page: Page) -> str:
    return f"{page.folder}/{page.name}" if page.folder else page.name


def all_pages(store: Store) -> list[Page]:
    return sorted(store.records.where(Page), key=lambda p: (p.folder.casefold(), p.name.casefold()))


def named(store: Store, name: str) -> Page:
    """The page with this id, "folder/name" or name."""
    if isinstance(page := store.records.find(name), Page):
        return page
    pages, wanted = all_pages(store), canonical(name).casefold()
    found = [page for page in pages if path_of(page).casefold() == wanted]
    found = found or [page for page in pages if page.name.casefold() == wanted]
    if len(found) > 1:
        choices = ", ".join(f"{path_of(page)} ({page.id})" for page in found)
        raise InvalidInput(f"Several pages are called “{shorten(name)}”: {choices}.")
    if not found:
        raise InvalidInput(f"There is no page called “{shorten(name)}”.")
    return found[0]


def scope_of(page: Page) -> Filter:
    return Filter(tags=page.tags, match=page.match)


def page_mark(page: Page) -> str:
    """Every refresh of this page carries it."""
    return digest(REFRESH, page.id)


def waiting_refreshes(store: Store, page: Page) -> list[int]:
    if "pending" not in store.queue.fates(page_mark(page)):
        return []
    ids = store.queue.ids(operator=REFRESH)
    return [id for id in ids if (page_mark(page), "") in store.queue.get(id).marks]


def directives_stamp(directives: tuple[str, ...]) -> list[str]:
    """The entry of a baseline that stands for the directives, if there are any."""
    return [f"directives@{digest(*directives)}"] if directives else []


def changes(store: Store, page: Page) -> Changes:
    with store.file.reading():
        scope = passing(store, scope_of(page))
        cited = {cite for b in store.records.where(Block, page_id=page.id) for cite in b.cites}
        seen = {*page.baseline, *cited, *_passed_over(store, page)}
        whole = _void(store, page)
    broken = {cite for cite in cited if scope.get(stamped_id(cite)) != cite}
    return Changes(whole, broken, {id: s for id, s in scope.items() if s not in seen}, scope)


def pass_over(store: Store, page: Page, stamps: Iterable[str]) -> None:
    """Remember that these chunks add nothing to the page, so they do not keep it stale.

    A scope can be the whole memory, which is too much for a baseline and its history.
    """
    store.memos.put({_memo_key(page): " ".join({*_passed_over(store, page), *stamps})})


def view(store: Store, page: Page) -> PageView:
    with store.file.reading():
        moved = changes(store, page)
        paragraphs = [
            Paragraph(
                block,
                tuple(
                    described(store, (stamped_id(c) for c in block.cites if c not in moved.broken))
                ),
                not moved.broken.isdisjoint(block.cites)
                or (bool(moved.whole) and not block.by_hand),
            )
            for block in store.records.where(Block, page_id=page.id)
        ]
        causes = [Cause(moved.whole)] if moved.whole else []
        causes += [_cause(store, stamped_id(cite), moved) for cite in sorted(moved.broken)]
        known = {cause.chunk_id for cause in causes}
        new = [id for id in moved.new if id not in known] if page.answered == page.question else []
        listed = store.records.many(Chunk, new[:_NEW_LISTED])
        causes += [Cause("new", chunk.id, chunk.text) for chunk in listed]
        waiting = next(iter(waiting_refreshes(store, page)), None)
    return PageView(page, paragraphs, causes, len(new) - len(listed), waiting)


def is_fresh(store: Store, page: Page, block: Block, filter: Filter = USABLE) -> bool:
    """Whether all that `block` cites still holds, and passes `filter`."""
    ids = list(map(stamped_id, block.cites))
    if not block.by_hand and _void(store, page):
        return False
    return all(
        {*passing(store, f, ids).values()} == {*block.cites} for f in (scope_of(page), filter)
    )


def matching_blocks(store: Store, query: str) -> Iterator[tuple[Page, Block | None, float]]:
    """Best first, each with the share of the query's words that it or its page's title has."""
    terms = set(content_words(query) or words(query))
    pages = {page.id: page for page in store.records.where(Page)} if terms else {}
    blocks = {block.id: block for block in store.records.where(Block)} if pages else {}
    titled = {id: _among(terms, f"{page.name} {page.question}") for id, page in pages.items()}
    scores = {id: float(len(found)) for id, found in titled.items()}
    for id, block in blocks.items():
        own = _among(terms, f"{block.section} {block.text}")
        scores[id] = len(own) + 0.6 * len(titled[block.page_id] - own)
    for id in sorted(filter(scores.get, scores), key=lambda id: -scores[id]):
        hit = blocks.get(id)
        yield pages[hit.page_id if hit else id], hit, scores[id] / len(terms)


def search(store: Store, query: str, limit: int) -> list[Hit]:
    hits: dict[str, Hit] = {}
    with store.file.reading():
        for page, block, score in matching_blocks(store, query):
            hits.setdefault(
                page.id, Hit(page.id, page.name, block.text if block else page.question, score)
            )
    return list(hits.values())[:limit]


def _among(terms: set[str], text: str) -> set[str]:
    lower = text.lower()
    return {term for term in terms if term in lower}


def _void(store: Store, page: Page) -> Reason | None:
    """Why none of what the model wrote holds any more."""
    if page.answered != page.question:
        return "question" if page.answered else "unwritten"
    rules = [entry for entry in page.baseline if stamped_id(entry) == "directives"]
    return "directives" if rules != directives_stamp(guidance.read(store).directives) else None


def _cause(store: Store, id: str, moved: Changes) -> Cause:
    if isinstance(chunk := store.records.find(id), Chunk):
        return Cause("changed" if id in moved.scope else "withdrawn", id, chunk.text)
    past = (delta.record for _, delta in store.history.of_record(id))
    return Cause("deleted", id, next((c.text for c in past if isinstance(c, Chunk)), ""))


def _passed_over(store: Store, page: Page) -> list[str]:
    return (store.memos.get(_memo_key(page)) or "").split()


def _memo_key(page: Page) -> str:
    return f"passed-over:{page.id}:{digest(page.question)}"
