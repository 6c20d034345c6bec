"""The edits behind a page: made by hand, saved from an answer, or written by a refresh."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from workbench.answers.pages import (
    all_pages,
    as_markdown,
    directives_stamp,
    pass_over,
    path_of,
    scope_of,
)
from workbench.errors import InvalidInput
from workbench.memory import curation
from workbench.memory.edits import Create, Delta, Edit, delete, update
from workbench.memory.filters import passing
from workbench.memory.records import Block, Chunk, Page
from workbench.memory.rules import cleaned
from workbench.memory.stamps import stamped_id
from workbench.memory.store import Store
from workbench.text import canonical

if TYPE_CHECKING:
    from workbench.answers.ask import Answer

# A heading, or else a paragraph: lines up to a blank one, with fenced code kept whole.
_PART = re.compile(
    r"^##(?: +(?P<heading>.*))?$|(?P<text>(?:^```(?s:.*?)^```.*\n?|^(?!##(?: |$)).*\S.*\n?)+)",
    re.MULTILINE,
)


def checked(store: Store, page: Page) -> Page:
    """`page` as it is stored. Raises InvalidInput if its settings cannot be used."""
    folder = "/".join(filter(None, map(canonical, page.folder.split("/"))))
    page = cleaned(page.but(folder=folder))
    if page.interval < 0 or (page.policy == "schedule" and not page.interval):
        raise InvalidInput("The interval must be a number of minutes; a schedule needs at least 1.")
    path = path_of(page).casefold()
    if any(p.id != page.id and path_of(p).casefold() == path for p in all_pages(store)):
        raise InvalidInput(f"There is already a page called “{path_of(page)}”.")
    return page


def saved(store: Store, page: Page, answer: Answer) -> list[Edit]:
    """A page cites only chunks, so a sentence that rests on anything else is left out."""
    blocks = [
        Block(page_id=page.id, text=sentence.text, cites=cites)
        for sentence in answer.sentences
        if (cites := tuple(g.stamp for g in sentence.cites if g.type == "chunk"))
        and all(ground.type != "passage" for ground in sentence.cites)
    ]
    if not blocks:
        return [Create(page)]
    read = {ground.stamp for ground in answer.based_on if ground.stamp}
    since = set(store.history.touched_since(answer.cursor))
    scope = passing(store, scope_of(page))
    pass_over(store, page, (s for id, s in scope.items() if id not in since and s not in read))
    baseline = (*sorted(read), *directives_stamp(answer.directives))
    return [
        Create(page.but(answered=canonical(answer.question), baseline=baseline)),
        *block_edits([], blocks),
    ]


def rewritten(store: Store, page: Page, old: Sequence[Block], markdown: str) -> list[Edit]:
    """Paragraphs that differ become the person's own, and keep the citations that still hold."""
    if markdown.strip() == as_markdown(old):
        return []
    new = list(_parsed(page, markdown))
    unmatched = list(old)
    for at, block in enumerate(new):  # Unchanged paragraphs, wherever they have moved.
        if same := next((b for b in unmatched if b.text == block.text), None):
            unmatched.remove(same)
            new[at] = same.but(section=block.section)
    kept = {block.id for block in old}
    matcher = SequenceMatcher(None, [b.id for b in old], [b.id for b in new], autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        slots = [at for at in range(start, end) if new[at].id not in kept]
        gone = [block for block in old[old_start:old_end] if block in unmatched]
        for at, was in zip(slots, gone, strict=False):
            holding = passing(store, scope_of(page), map(stamped_id, was.cites))
            new[at] = new[at].but(id=was.id, position=was.position, cites=tuple(holding.values()))
    return block_edits(old, new)


def block_edits(old: Sequence[Block], new: Sequence[Block]) -> list[Edit]:
    """What turns one list of blocks into another. A block that is in both is not touched."""
    before = {block.id: block for block in old}
    deltas = [Delta(block.id, before.pop(block.id, None), block) for block in _in_order(new)]
    return [delta.edit() for delta in deltas if delta.before != delta.after] + [
        delete(block) for block in before.values()
    ]


def cleared(store: Store, page: Page) -> list[Edit]:
    """Empty the page, but for what the person wrote, so that the next refresh is a full one."""
    written = store.records.where(Block, page_id=page.id, by_hand=False)
    return [update(page, answered="", baseline=(), deltas=0), *map(delete, written)]


def deleted(store: Store, page: Page) -> list[Edit]:
    """What the person wrote exists nowhere else, so it moves to a concept with the page's name."""
    home = curation.concept_named(store, page.name)
    own = store.records.where(Block, page_id=page.id, by_hand=True)
    chunks = [Chunk(concept_id=home.id, text=block.text) for block in own]
    return [*map(Create, [home, *chunks] if chunks else []), delete(page)]


def _parsed(page: Page, markdown: str) -> Iterator[Block]:
    section = ""
    for part in _PART.finditer("\n".join(markdown.splitlines())):
        if part["text"]:
            yield cleaned(Block(page_id=page.id, text=part["text"], section=section, by_hand=True))
        else:
            section = canonical(part["heading"] or "")


def _in_order(blocks: Sequence[Block]) -> Iterator[Block]:
    """Keeps the positions that already ascend, and fits the other blocks between them."""
    last = 0.0
    for at, block in enumerate(blocks):
        if block.position is None or block.position <= last:
            later = (
                b.position for b in blocks[at + 1 :] if b.position and b.position > last + 1e-6
            )
            block = block.but(position=(last + next(later, last + 2)) / 2)
        last = block.position or last
        yield block
