"""Finds where operators would help in what has changed, and spends a budget on the best."""

from workbench.errors import ModelUnavailable
from workbench.memory.records import Chunk, Concept, Conflict, Evidence
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.registry import OPERATORS, TIDY
from workbench.operators.removals import Removals
from workbench.operators.runner import Report, Runner
from workbench.operators.signals import Changes

# Each builds on what those before it have put right, and so is worth a little less.
_ORDER = (
    *("detect-conflict", "repair-conflict", "merge", "prune", "update", "verify", "compress"),
    *("split", "abstract", "connect", "generalize", "infer", "specialize", "find-gap", "analogy"),
)
_LATER = 0.97
_SAME_AGAIN = 0.7  # An operator's next place counts for less, so that the budget is shared.


def tidy(context: Context, scope: Scope, budget: int) -> Report:
    return _Tidy(context, budget).run(scope)


class _Tidy:
    def __init__(self, context: Context, budget: int) -> None:
        self._context, self._store, self._budget = context, context.store, budget
        self._removals = Removals(context.store)
        self._runner = Runner(context, TIDY, budget, self._removals)
        self._unfinished: set[str] = set()  # Operators that must look at these changes again.

    def run(self, scope: Scope) -> Report:
        cursor = self._store.history.cursor()
        costly = []
        for place, name in enumerate(_ORDER):
            for rank, opportunity in enumerate(self._sweep(name, scope)):
                worth = opportunity.value * _LATER**place * _SAME_AGAIN**rank
                costly.append((worth, name, opportunity))
        self._spend([(name, o) for _, name, o in sorted(costly, key=lambda entry: -entry[0])])
        if scope.is_whole and self._runner.could_judge():
            done = (name for name in _ORDER if name not in self._unfinished)
            self._store.memos.put({f"tidied {name}": str(cursor) for name in done})
        return self._runner.report

    def _sweep(self, name: str, scope: Scope) -> list[Opportunity]:
        """Takes up what needs no writer at once. Returns the best of what does."""
        changes = _changes(self._store, name) if scope.is_whole else Changes(*scope)
        if changes is None:
            return []
        changes.leaving = frozenset(self._removals.leaving)
        operator, costly = OPERATORS[name], list[Opportunity]()
        self._context.task.progress(f"Tidy: {operator.title}")
        for done, opportunity in enumerate(operator.survey(self._context, changes)):
            self._context.task.check()
            if not self._runner.is_new(opportunity):
                continue
            if not opportunity.calls:
                self._context.task.progress(f"Tidy: {operator.title}", done)
                self._examine(name, opportunity)
            else:
                costly.append(opportunity)
                if len(costly) > self._budget:  # The last is left over, whatever else there is.
                    break
        return costly

    def _spend(self, ranked: list[tuple[str, Opportunity]]) -> None:
        for at, (name, opportunity) in enumerate(ranked):
            if not self._runner.affords(opportunity):
                self._unfinished.add(name)
                continue
            title, spent = f"Tidy: {OPERATORS[name].title}", self._runner.report.calls
            self._context.task.progress(title, spent, min(self._budget, len(ranked)))
            try:
                self._examine(name, opportunity)
            except ModelUnavailable as error:
                self._context.note(f"Tidy did only what needs no writer. {error}")
                self._unfinished.update(name for name, _ in ranked[at:])
                self._runner.report.unfinished = True
                return

    def _examine(self, name: str, opportunity: Opportunity) -> None:
        if not self._runner.examine(opportunity):
            self._unfinished.add(name)


def _changes(store: Store, operator: str) -> Changes | None:
    """What has changed since this operator last finished; None if nothing has."""
    if (cursor := store.memos.get(f"tidied {operator}")) is None:
        return Changes()
    ids = store.history.touched_since(int(cursor))
    supported = (evidence.chunk_id for evidence in store.records.many(Evidence, ids))
    clashing = (id for c in store.records.many(Conflict, ids) for id in c.references().values())
    chunks = store.records.many(Chunk, dict.fromkeys((*ids, *supported, *clashing)))
    concepts = store.records.many(Concept, ids)
    changes = Changes(tuple(c.id for c in concepts), tuple(chunk.id for chunk in chunks))
    return None if changes.is_whole else changes
