"""Runs the operator that a person names, or runs one again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from workbench.errors import InvalidInput
from workbench.memory.edits import Update
from workbench.memory.history import Decision
from workbench.memory.proposals import Proposal
from workbench.memory.queue import OPEN
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.registry import OPERATORS, TIDY, TIDY_BUDGET, operator_named
from workbench.operators.removals import Removals, mentioned
from workbench.operators.runner import Report, Runner

Again = Callable[[Context, Proposal], Report]

_RETRY_CHOICES = 20  # How many of a scope's opportunities may be the one behind a proposal.


def scope_of(store: Store, concepts: Sequence[str], chunk_ids: Sequence[str]) -> Scope:
    """Raises a plain error for a name or id that the memory does not have."""
    return Scope(
        tuple(dict.fromkeys(store.tree.concept(name).id for name in concepts)),
        tuple(dict.fromkeys(store.records.get(Chunk, id).id for id in chunk_ids)),
    )


def propose(context: Context, name: str, scope: Scope, budget: int | None) -> Report:
    if budget is not None and budget < 0:
        raise InvalidInput("A budget cannot be negative.")
    if name == TIDY:
        from workbench.operators.tidy import tidy

        return tidy(context, scope, TIDY_BUDGET if budget is None else budget)
    if name == "retrieve":
        return _retrieve(context, scope)
    operator = operator_named(name)
    runner = Runner(context, name, budget, Removals(context.store, operator=name))
    return runner.run(operator.title, operator.survey(context, scope))


def retry(context: Context, proposal_id: int, others: Mapping[str, Again]) -> Report:
    """The old proposal leaves the queue only once there is a new one, or if it is outdated.

    `others` tries again for the makers of proposals that are not operators.
    """
    store = context.store
    status, proposal = store.queue.entry(proposal_id).status, store.queue.get(proposal_id)
    if status not in OPEN:
        raise InvalidInput(f"Proposal {proposal_id} is {status}.")
    # Outdated, it does not stand in the way of its successor, and a crash cannot lose it.
    store.queue.record([Decision(proposal_id, status, "outdated")])
    superseded = False
    try:
        again = others.get(proposal.operator, _again)
        report = again(replace(context, again=status == "pending"), proposal)
        superseded = bool(report.proposals) or (status == "outdated" and not report.failures)
        return report
    finally:
        with store.file.writing():
            if store.queue.entry(proposal_id).status in OPEN:  # It may be decided by now.
                store.recheck([proposal_id])
                if superseded:
                    store.queue.record([Decision(proposal_id, status, "superseded")])


def _again(context: Context, proposal: Proposal) -> Report:
    name = proposal.operator
    if proposal.source_id or (proposal.pair and name in ("update", "repair-conflict")):
        from workbench.operators.ingestion import job

        ids = job.retry(context, proposal)
        return Report(name, ids, int(not ids), calls=len(context.calls), notes=context.notes)
    if name not in OPERATORS:
        raise InvalidInput(f"No operator made this proposal to {name}, so none can try again.")
    runner, scope = Runner(context, name), _scope_behind(context.store, proposal)
    if name == "specialize":
        from workbench.operators import specialize

        found: Iterable[Opportunity] = specialize.again(context, proposal)
    else:
        found = [] if scope.is_whole else OPERATORS[name].survey(context, scope)
    choices, marks = list(islice(found, _RETRY_CHOICES)), dict(proposal.marks)
    choices = [choice for choice in choices if not context.offered(choice.mark)]
    same = [choice for choice in choices if choice.mark in marks]
    for opportunity in same[:1] or [c for c in choices if not c.calls] or choices[:1]:
        context.task.progress(OPERATORS[name].title)
        runner.examine(opportunity)
    return runner.report


def _scope_behind(store: Store, proposal: Proposal) -> Scope:
    """What is left of the records that a proposal was about."""
    ids = list(dict.fromkeys(mentioned(proposal)))
    if proposal.operator == "abstract":  # The children, without the concepts above them.
        ids = [edit.id for edit in proposal.options[0].edits if isinstance(edit, Update)]
    chunks = tuple(chunk.id for chunk in store.records.many(Chunk, ids))
    concepts = tuple(concept.id for concept in store.records.many(Concept, ids))
    about_concepts = proposal.operator in ("merge", "split", "abstract", "analogy", "connect")
    return Scope(concepts) if about_concepts or not chunks else Scope((), chunks)


def _retrieve(context: Context, scope: Scope) -> Report:
    from workbench.operators.retrieve import working_set

    store = context.store
    names = [concept.name for concept in store.records.many(Concept, scope.concept_ids)]
    texts = [chunk.text for chunk in store.records.many(Chunk, scope.chunk_ids)]
    if not (text := " ".join((context.hint, *names, *texts)).strip()):
        raise InvalidInput("Name a concept or a chunk, or give a text as the hint.")
    found = [concept.name for concept in working_set(context, text)]
    return Report("retrieve", nothing_found=int(not found), concepts=found, notes=context.notes)
