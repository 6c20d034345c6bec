"""A person's decisions on proposals. Nothing here calls a model."""

from collections.abc import Sequence

import msgspec

from workbench.errors import InvalidInput, Outdated
from workbench.memory.choices import chosen_edits
from workbench.memory.edits import Create, Edit
from workbench.memory.history import Change, Decision, Status
from workbench.memory.proposals import Check, Choice, Line, Proposal
from workbench.memory.queue import OPEN, Entry
from workbench.memory.records import (
    Block,
    Chunk,
)
from workbench.memory.stamps import stamped_id
from workbench.memory.store import Store
from workbench.text import counted, shorten


class Card(msgspec.Struct, frozen=True):
    """A proposal as it is shown: what one of its options would change now."""

    entry: Entry
    proposal: Proposal
    lines: list[Line]
    checks: tuple[Check, ...]
    problem: str = ""  # Why it cannot be applied.
    reach: str = ""  # What else it affects.


def card(store: Store, choice: Choice) -> Card:
    with store.file.reading():
        entry, proposal = store.queue.entry(choice.id), store.queue.get(choice.id)
        edits = chosen_edits(proposal, choice)
        checks = proposal.options[choice.option].checks
        if entry.status not in OPEN:
            return Card(entry, proposal, store.queue.lines_as_proposed(entry.id), checks)
        try:
            store.vet(proposal)
            deltas = store.resolve(edits)
        except (Outdated, InvalidInput) as error:
            return Card(
                entry, proposal, store.queue.lines_as_proposed(entry.id), checks, str(error)
            )
        if not deltas and entry.status == "outdated":
            return Card(entry, proposal, [], checks, "It is all in the memory already.")
        lines = store.describe(deltas)
        altered = {line.id for line in lines if line.id[0] == Chunk.PREFIX and line.before}
        return Card(entry, proposal, lines, checks, reach=_reach(store, lines, altered))


def apply(store: Store, choices: Sequence[Choice]) -> Change | None:
    """Apply proposals as one undo step: all of them, or none."""
    choices = list({choice.id: choice for choice in choices}.values())
    try:
        with store.file.writing():
            entries = [_entry_in(store, choice.id, OPEN) for choice in choices]
            edits = []
            for choice in choices:
                store.vet(proposal := store.queue.get(choice.id))
                edits += chosen_edits(proposal, choice)
            decisions = [
                Decision(c.id, "pending", "applied", tuple(sorted(c.skip))) for c in choices
            ]
            return store.commit(_label("Apply", entries), edits, "apply", decisions)
    except (Outdated, InvalidInput) as error:
        with store.file.writing():
            store.recheck(set(store.queue.ids()) & {choice.id for choice in choices})
        if not isinstance(error, Outdated):
            raise
        subject = f"Proposal {choices[0].id} is" if len(choices) == 1 else "A proposal is"
        raise Outdated(f"{subject} outdated, so nothing was applied: {error}") from error


def apply_compatible(store: Store, ids: Sequence[int]) -> Change | None:
    """Apply, as one undo step, each of these that the ones before it leave valid."""
    with store.file.writing():
        return apply(store, [Choice(id) for id in store.compatible(ids)])


def reject(store: Store, ids: Sequence[int]) -> Change | None:
    with store.file.writing():
        entries = [_entry_in(store, id, OPEN) for id in dict.fromkeys(ids)]
        edits = [
            _detached(store, edit) for e in entries for edit in store.queue.get(e.id).on_reject
        ]
        decisions = [Decision(entry.id, "pending", "rejected") for entry in entries]
        return store.commit(_label("Reject", entries), edits, "reject", decisions)


def reopen(store: Store, ids: Sequence[int]) -> Change | None:
    """Put rejected proposals back in the queue."""
    with store.file.writing():
        entries = [_entry_in(store, id, ("rejected",)) for id in dict.fromkeys(ids)]
        decisions = [Decision(entry.id, "rejected", "pending") for entry in entries]
        return store.commit(_label("Restore", entries), [], "edit", decisions)


def _detached(store: Store, edit: Edit) -> Edit:
    """A rejection always succeeds, so what it keeps lets go of records that do not exist."""
    if not isinstance(edit, Create):
        return edit
    gone = (field for field, id in edit.record.references().items() if not store.records.find(id))
    return Create(edit.record.but(**dict.fromkeys(gone)))


def _entry_in(store: Store, id: int, statuses: tuple[Status, ...]) -> Entry:
    entry = store.queue.entry(id)
    if entry.status not in statuses:
        raise InvalidInput(f"Proposal {id} is {entry.status}.")
    return entry


def _label(verb: str, entries: Sequence[Entry]) -> str:
    if len(entries) != 1:
        return f"{verb} {counted(len(entries), 'proposal')}"
    where = f" in {shorten(entries[0].concept)}" if entries[0].concept else ""
    return f"{verb} “{entries[0].operator}”{where}"


def _reach(store: Store, lines: Sequence[Line], altered: set[str]) -> str:
    derived = sum(line.follows and line.id in altered for line in lines)
    blocks = store.records.where(Block) if altered else []
    pages = {b.page_id for b in blocks if any(stamped_id(cite) in altered for cite in b.cites)}
    parts = [counted(n, noun) for n, noun in ((derived, "chunk"), (len(pages), "page")) if n]
    return f"Also affects {' and '.join(parts)}" if parts else ""
