"""A person's decisions on proposals. Nothing here calls a model."""

from collections.abc import Sequence

import msgspec

from workbench.errors import InvalidInput, Outdated
from workbench.memory.edits import Create, Delete, Edit, Fields, Update
from workbench.memory.history import Change, Decision, Status
from workbench.memory.proposals import Check, Choice, Line, Proposal
from workbench.memory.queue import OPEN, Entry
from workbench.memory.records import (
    Block,
    Chunk,
    Citation,
    Concept,
    Evidence,
    Page,
    Premise,
    Relation,
)
from workbench.memory.store import Store
from workbench.text import counted, shorten

# The judge's verdict was on the proposed wording; and a refresh keeps a person's own blocks.
_OWN_WORDING: dict[str, Fields] = {
    Chunk.PREFIX: {"standing": "unchecked"},
    Block.PREFIX: {"by_hand": True},
}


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
        edits = _chosen_edits(proposal, choice)
        checks = proposal.options[choice.option].checks
        if entry.status not in OPEN:
            return Card(entry, proposal, store.queue.lines_as_proposed(entry.id), checks)
        try:
            deltas = store.resolve(edits)
        except (Outdated, InvalidInput) as error:
            return Card(
                entry, proposal, store.queue.lines_as_proposed(entry.id), checks, str(error)
            )
        lines = store.describe(deltas)
        altered = {line.id for line in lines if line.id[0] == Chunk.PREFIX and line.before}
        return Card(entry, proposal, lines, checks, reach=_reach(store, lines, altered))


def apply(store: Store, choices: Sequence[Choice]) -> Change | None:
    """Apply proposals as one undo step: all of them, or none."""
    choices = list({choice.id: choice for choice in choices}.values())
    try:
        with store.file.writing():
            entries = [_entry_in(store, choice.id, OPEN) for choice in choices]
            edits = [e for c in choices for e in _chosen_edits(store.queue.get(c.id), c)]
            decisions = [
                Decision(c.id, "pending", "applied", tuple(sorted(c.skip))) for c in choices
            ]
            return store.commit(_label("Apply", entries), edits, "apply", decisions)
    except (Outdated, InvalidInput) as error:
        store.recheck(set(store.queue.ids()) & {choice.id for choice in choices})
        if not isinstance(error, Outdated):
            raise
        subject = f"Proposal {choices[0].id} is" if len(choices) == 1 else "A proposal is"
        raise Outdated(f"{subject} outdated, so nothing was applied: {error}") from error


def apply_compatible(store: Store, ids: Sequence[int]) -> Change | None:
    """Apply, as one undo step, each of these that the ones before it leave valid."""
    with store.file.writing():
        return apply(store, [Choice(id) for id in _compatible(store, [], list(ids))])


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


def _compatible(store: Store, accepted: list[int], rest: list[int]) -> list[int]:
    """Halving finds the few that clash without trying each proposal against all the others."""
    try:
        store.resolve(e for id in accepted + rest for e in store.queue.get(id).options[0].edits)
    except (Outdated, InvalidInput):
        if len(rest) == 1:
            return accepted
        half = len(rest) // 2
        return _compatible(store, _compatible(store, accepted, rest[:half]), rest[half:])
    return accepted + rest


def _chosen_edits(proposal: Proposal, choice: Choice) -> list[Edit]:
    if not 0 <= choice.option < len(proposal.options):
        raise InvalidInput(f"Proposal {choice.id} has {counted(len(proposal.options), 'option')}.")
    edits = proposal.options[choice.option].edits
    return [_reworded(edit, choice.texts.get(edit.id)) for edit in _without(edits, choice.skip)]


def _without(edits: Sequence[Edit], skip: frozenset[str]) -> list[Edit]:
    """Leave out these records, and whatever makes no sense without them."""
    if not skip:
        return list(edits)
    never_made = {e.id for e in edits if isinstance(e, Create) and e.id in skip}
    kept: list[Edit] = []
    for edit in edits:
        needs = _needs(edit)
        holder = needs[0] if edit.id[0] in (Evidence.PREFIX, Premise.PREFIX) and needs else None
        if edit.id not in skip and holder not in skip and never_made.isdisjoint((edit.id, *needs)):
            kept.append(edit)
        elif isinstance(edit, Create):
            never_made.add(edit.id)
    # A new relation goes with its last citation, and a new concept with its last use.
    for kind in (Relation, Concept):
        unused = _used(edits, kind) - _used(kept, kind)
        kept = [e for e in kept if not (isinstance(e, Create) and e.id in unused)]
    return kept


def _needs(edit: Edit) -> list[str]:
    match edit:
        case Create():
            return list(edit.record.references().values())
        case Update():
            return [value for name, value in edit.after.items() if name.endswith("_id") and value]
        case Delete():
            return [edit.heir] if edit.heir else []


def _used(edits: Sequence[Edit], kind: type[Relation | Concept]) -> set[str]:
    if kind is Relation:
        records = (edit.record for edit in edits if isinstance(edit, Create))
        return {record.relation_id for record in records if isinstance(record, Citation)}
    return {id for edit in edits for id in _needs(edit) if id[0] == Concept.PREFIX}


def _reworded(edit: Edit, text: str | None) -> Edit:
    if text is None:
        return edit
    field = "name" if edit.id[0] in (Concept.PREFIX, Page.PREFIX) else "text"
    fields = {field: text} | _OWN_WORDING.get(edit.id[0], {})
    if isinstance(edit, Create) and hasattr(edit.record, field):
        return Create(edit.record.but(**fields))
    if isinstance(edit, Update) and field in edit.after:
        return Update(edit.id, edit.before, edit.after | fields)
    return edit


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
    return f"{verb} {entries[0].operator}{where}"


def _reach(store: Store, lines: Sequence[Line], altered: set[str]) -> str:
    derived = sum(line.follows and line.id in altered for line in lines)
    blocks = store.records.where(Block) if altered else []
    pages = {b.page_id for b in blocks if any(cite.split("@")[0] in altered for cite in b.cites)}
    parts = [counted(n, noun) for n, noun in ((derived, "chunk"), (len(pages), "page")) if n]
    return f"Also affects {' and '.join(parts)}" if parts else ""
