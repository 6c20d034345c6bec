"""Finds stored chunks that contradict each other. It deletes nothing and needs no writer."""

from collections.abc import Iterator
from functools import partial

from workbench.memory.edits import Create, expect
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Conflict
from workbench.operators import signals
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.sweep import Finding, findings
from workbench.operators.operator import Opportunity, Scope
from workbench.text import canonical, counted


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    recorded, unchecked = _recorded(context), 0
    for finding in findings(context, scope):
        old, new, _, comparison = finding
        unchecked += comparison.bearing == "unchecked"
        mark = _mark(old.text, new.text)
        is_recorded = mark in recorded or _mark(old.id, new.id) in recorded
        if comparison.bearing == "conflict" and not is_recorded and _hold_together(old, new):
            yield Opportunity(mark, comparison.confidence, partial(_propose, context, finding), 0)
    if unchecked:
        context.note(
            f"Not checked: {counted(unchecked, 'pair')} of like chunks. "
            "Text in other languages needs an Ollama model as the judge or the second opinion."
        )


def _recorded(context: Context) -> set[str]:
    """A repair may reword its chunks, so it holds by their ids. A dismissal holds by their text."""
    conflicts = context.store.records.where(Conflict)
    by_id = (c for c in conflicts if c.status != "dismissed")
    return {_mark(c.first.text, c.second.text) for c in conflicts} | {
        _mark(c.first_id or "", c.second_id or "") for c in by_id
    }


def _mark(one: str, other: str) -> str:
    return signals.mark("detect-conflict", canonical(one), canonical(other))


def _hold_together(one: Chunk, other: Chunk) -> bool:
    """False if one ended before the other began."""
    return not any(
        earlier.valid_until and earlier.valid_until[: len(later.valid_from)] <= later.valid_from
        for earlier, later in ((one, other), (other, one))
        if later.valid_from
    )


def _propose(context: Context, finding: Finding) -> Iterator[Proposal]:
    old, new, _, comparison = finding
    first, second = context.store.tree.statement(old), context.store.tree.statement(new)
    conflict = Conflict(first=first, second=second, first_id=old.id, second_id=new.id)
    seen = (expect(old, "text"), expect(new, "text"))
    verdicts = (
        Check("The judge finds that both cannot be true", True),
        *checks.on_pair(context, old.text, new.text, "conflict"),
    )
    dismissal = Create(conflict.but(status="dismissed"))
    where = " and ".join(dict.fromkeys((first.concept, second.concept)))
    yield Proposal(
        operator="detect-conflict",
        reason=f"Two chunks in {where} contradict each other.",
        options=(
            Option("Mark both as disputed", (*seen, Create(conflict)), verdicts),
            Option("They do not conflict", (*seen, dismissal)),
        ),
        concept=first.concept,
        pair=(first, second),
        is_conflict=True,
        value=comparison.confidence,
    )
