"""New chunks for one concept, on one card."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.memory.edits import Edit
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Concept, Source
from workbench.operators.context import Context
from workbench.operators.ingestion.claims import Claim
from workbench.operators.operator import Opportunity, Scope
from workbench.text import counted


@dataclass
class Additions:
    concept: Concept
    claims: list[Claim] = field(default_factory=list)
    relations: dict[str, list[Edit]] = field(default_factory=dict)  # By the other concept's id.
    checks: list[Check] = field(default_factory=list)
    marks: list[tuple[str, str]] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)

    def proposal(self, source: Source) -> Proposal:
        edits = [edit for claim in self.claims for edit in claim.edits]
        edits += [edit for relation in self.relations.values() for edit in relation]
        unique = tuple({edit.id: edit for edit in edits}.values())
        amount = counted(len(self.claims), "new chunk")
        return Proposal(
            operator="add",
            reason=f"{amount} on {self.concept.name}, from {source.title}.",
            options=(Option("Add", unique, tuple(self.checks)),),
            concept=self.concept.name,
            source_id=source.id,
            marks=tuple(self.marks),
            calls=tuple(dict.fromkeys(self.calls)),
        )


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    """Offers, word for word, the statements of the sources that were passed over."""
    from workbench.operators.ingestion.job import rereadings

    return rereadings(context, scope, verbatim=True)
