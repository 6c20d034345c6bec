"""Takes up opportunities one by one, queues what they propose, and remembers having looked."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from workbench.errors import BadReply, ModelUnavailable
from workbench.memory.proposals import Proposal
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity
from workbench.operators.removals import Removals
from workbench.text import counted, digest

_Outcome = Literal["queued", "repeat", "waits", "invalid"]


class Report(msgspec.Struct):
    """How a run went. A place is one opportunity: a pair, a group of chunks, a concept."""

    operator: str
    proposals: list[int] = []
    nothing_found: int = 0  # Places that were examined without a result.
    already_seen: int = 0  # Places examined earlier, or whose proposal waits or was decided.
    waiting: int = 0  # Places that are left until a proposal about them is decided.
    failures: list[str] = []  # One message for each place at which the model failed.
    unfinished: bool = False  # Places are left, for lack of budget or of a writer.
    calls: int = 0
    concepts: list[str] = []  # The working set, for `retrieve`.
    notes: list[str] = []

    @property
    def summary(self) -> str:
        if self.concepts:
            return f"Related concepts: {', '.join(self.concepts)}."
        parts = (
            self.proposals and f"{counted(len(self.proposals), 'proposal')} queued.",
            self.nothing_found and f"Nothing found in {counted(self.nothing_found, 'place')}.",
            self.already_seen and f"Already looked at {counted(self.already_seen, 'place')}.",
            self.waiting and f"Left {counted(self.waiting, 'place')} until the queue is decided.",
            self.failures
            and f"The model failed in {counted(len(self.failures), 'place')}: {self.failures[0]}",
            self.unfinished and "There is more to look at.",
        )
        said = " ".join(part for part in parts if isinstance(part, str))
        return said or f"Nothing here calls for {self.operator}."


class Runner:
    def __init__(
        self,
        context: Context,
        operator: str,
        budget: int | None = None,
        removals: Removals | None = None,
    ) -> None:
        self.report = Report(operator, notes=context.notes)
        self._context, self._budget, self._removals = context, budget, removals
        self._met: set[str] = set()
        settings = context.models.settings
        # Other models may find something where these found nothing.
        self._judges = (settings.judge, settings.second_opinion, settings.embedder)
        self._writer = settings.model

    def run(self, title: str, opportunities: Iterable[Opportunity]) -> Report:
        for done, opportunity in enumerate(opportunities):
            self._context.task.progress(title, done)
            if self.is_new(opportunity):
                if not self.affords(opportunity):
                    break
                self.examine(opportunity)
        return self.report

    def is_new(self, opportunity: Opportunity) -> bool:
        store, mark = self._context.store, self._mark(opportunity)
        if mark in self._met:  # A survey may come upon a pair from both of its sides.
            return False
        self._met.add(mark)
        if fates := store.queue.fates(mark) - {"superseded"}:
            seen = not fates.isdisjoint(("pending", "applied", "rejected"))
        else:
            seen = store.memos.get(f"examined {mark}") == self._examiners(opportunity)
        self.report.already_seen += seen
        return not seen

    def affords(self, opportunity: Opportunity) -> bool:
        fits = self._budget is None or self.report.calls + opportunity.calls <= self._budget
        self.report.unfinished |= not fits and opportunity.calls > 0
        return fits or not opportunity.calls

    def examine(self, opportunity: Opportunity) -> bool:
        """Returns whether the place is done with. If not, the next run tries it again."""
        context, mark = self._context, self._mark(opportunity)
        outcomes: set[_Outcome] = set()
        calls, queued = len(context.calls), len(context.queued)
        try:
            for proposal in opportunity.propose():
                outcomes.add(self._offer(proposal, mark, tuple(context.calls[calls:])))
                calls = len(context.calls)
        except BadReply as error:
            self.report.failures.append(str(error))
            return False
        finally:
            self.report.calls = len(context.calls)
            self.report.proposals += context.queued[queued:]
        if len(context.queued) > queued:  # Some operators queue by themselves, as they read.
            outcomes.add("queued")
        self.report.nothing_found += not outcomes - {"invalid"}
        self.report.already_seen += outcomes == {"repeat"}
        self.report.waiting += "waits" in outcomes
        done = "waits" not in outcomes and self.could_judge()
        # What it repeated may go outdated, so it is kept in mind only to spare the writer.
        if done and (opportunity.calls or "repeat" not in outcomes):
            context.store.memos.put({f"examined {mark}": self._examiners(opportunity)})
        return done

    def _offer(self, proposal: Proposal, mark: str, calls: tuple[int, ...]) -> _Outcome:
        if proposal.marks and all(self._context.offered(own) for own, _ in proposal.marks):
            return "repeat"
        if self._removals and self._removals.clash_with(proposal):
            return "waits"
        # A proposal with marks of its own may be one of many, so it cannot stand for the place.
        marks, calls = proposal.marks or ((mark, ""),), proposal.calls or calls
        id = self._context.queue(msgspec.structs.replace(proposal, marks=marks, calls=calls))
        if id is None:
            return "invalid"
        if self._removals:
            self._removals.add(proposal)
        return "queued"

    def _mark(self, opportunity: Opportunity) -> str:
        hint = self._context.hint
        return digest(opportunity.mark, hint) if hint else opportunity.mark

    def _examiners(self, opportunity: Opportunity) -> str:
        return digest(*self._judges, self._writer if opportunity.calls else "")

    def could_judge(self) -> bool:
        try:
            self._context.models.judge(self._context.task)
        except ModelUnavailable:
            return False
        return True
