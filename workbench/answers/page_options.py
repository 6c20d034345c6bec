"""A redrafted page as the options of a proposal. The default keeps all that the person wrote."""

from collections.abc import Iterator, Sequence

import msgspec

from workbench.answers.page_edits import block_edits
from workbench.answers.page_writing import Drafting, insert
from workbench.memory.edits import Update, expect
from workbench.memory.proposals import Check, Option
from workbench.memory.records import Block, Chunk
from workbench.memory.stamps import stamped_id
from workbench.text import shorten


def options(
    draft: Drafting, old: Sequence[Block], broken: set[str], settle: Update
) -> Iterator[Option]:
    """`broken` are the stamps that no longer hold; `settle` gives the page its new baseline."""
    drafted = {block.id for block in draft.blocks}
    own = [block for block in old if block.by_hand and block.id not in drafted]
    if not own:
        yield _option("Refresh", draft, old, draft.blocks, settle)
        return
    said = {cite for block in own for cite in block.cites}
    keeping = [b for b in draft.blocks if b.position is not None or not said.issuperset(b.cites)]
    for block in own:
        _put_back(keeping, block.but(cites=tuple(c for c in block.cites if c not in broken)), old)
    warnings = [
        Check(f"Your “{shorten(block.text)}” rests on a chunk that changed", False, block.id)
        for block in own
        if not broken.isdisjoint(block.cites)
    ]
    yield _option("Keep my edits", draft, old, keeping, settle, warnings)
    yield _option("Replace my edits", draft, old, draft.blocks, settle)


def _option(
    label: str,
    draft: Drafting,
    old: Sequence[Block],
    blocks: Sequence[Block],
    settle: Update,
    warnings: Sequence[Check] = (),
) -> Option:
    staying = {block.id for block in blocks}
    leaving = [block for block in old if block.id not in staying]
    written = [block for block in blocks if block.id in draft.checks]
    final, checks = list(blocks), list(warnings)
    for block in written:
        heir = block
        # A paragraph succeeds the one that had its chunks, so that the diff is word by word.
        if block.position is None and (was := _forerunner(block, leaving)):
            leaving.remove(was)
            heir = block.but(id=was.id, position=was.position)
            if settle.after["deltas"]:  # A delta leaves the order alone.
                final.remove(block)
                _put_back(final, heir.but(section=was.section), old)
            else:
                final[final.index(block)] = heir
        checks += [msgspec.structs.replace(c, about=heir.id) for c in draft.checks[block.id]]
    cited = dict.fromkeys(stamped_id(cite) for block in written for cite in block.cites)
    edits = (
        expect(draft.page, "question", "tags", "match"),
        *(expect(chunk, "text") for chunk in draft.context.store.records.many(Chunk, cited)),
        *block_edits(old, final),
        settle,
    )
    return Option(label, edits, tuple(checks))


def _forerunner(block: Block, leaving: Sequence[Block]) -> Block | None:
    ids = set(map(stamped_id, block.cites))
    return next((was for was in leaving if ids & set(map(stamped_id, was.cites))), None)


def _put_back(blocks: list[Block], block: Block, old: Sequence[Block]) -> None:
    """As near as can be to where it stood in `old`, without splitting a section."""
    ids = [was.id for was in old]
    earlier = ids[: ids.index(block.id)]
    fellows = [b for b in blocks if b.section == block.section]
    before = [b for b in fellows or blocks if b.id in earlier]
    if before and fellows:
        insert(blocks, block, before[-1])
    elif before:
        insert(blocks, block, [b for b in blocks if b.section == before[-1].section][-1])
    elif earlier and all(b.position is None for b in blocks):
        insert(blocks, block)
    else:
        blocks.insert(blocks.index(fellows[0]) if fellows else 0, block)
