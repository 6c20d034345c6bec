"""The edits of a proposal as a person wants it: one option, in part, in their own words."""

from collections.abc import Sequence

from workbench.errors import InvalidInput
from workbench.memory.edits import Create, Delete, Edit, Fields, Update
from workbench.memory.proposals import Choice, Proposal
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
from workbench.text import counted

# The judge's verdict was on the proposed wording; and a refresh keeps a person's own blocks.
_OWN_WORDING: dict[str, Fields] = {
    Chunk.PREFIX: {"standing": "unchecked"},
    Block.PREFIX: {"by_hand": True},
}


def chosen_edits(proposal: Proposal, choice: Choice) -> list[Edit]:
    if not 0 <= choice.option < len(proposal.options):
        raise InvalidInput(f"Proposal {choice.id} has {counted(len(proposal.options), 'option')}.")
    edits = without(proposal.options[choice.option].edits, choice.skip)
    for id, text in choice.texts.items():
        _reword(edits, id, text)
    return edits


def without(edits: Sequence[Edit], skip: frozenset[str]) -> list[Edit]:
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


def _reword(edits: list[Edit], id: str, text: str) -> None:
    """Only the last wording is replaced, since the edits before it may rest on an earlier one."""
    field = "name" if id[:1] in (Concept.PREFIX, Page.PREFIX) else "text"
    fields = {field: text} | _OWN_WORDING.get(id[:1], {})
    for at, edit in reversed(list(enumerate(edits))):
        if edit.id != id:
            continue
        if isinstance(edit, Create) and hasattr(edit.record, field):
            edits[at] = Create(edit.record.but(**fields))
            return
        if isinstance(edit, Update) and field in edit.before | edit.after:
            edits[at] = Update(id, edit.before, edit.after | fields)
            return
