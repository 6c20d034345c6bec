"""What to propose when a new statement repeats or refines another. It is always shown."""

from workbench.memory.curation import support
from workbench.memory.edits import expect, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.operators.ingestion.claims import Claim, Match

_FINDINGS = {
    "same": ("says the same as a chunk", "Each says what the other does"),
    "covered": ("says nothing beyond a chunk", "The chunk already says all of this"),
    "refines": ("is more precise than a chunk", "The new wording keeps all of the old"),
    "unchecked": ("looks like a chunk", "Not checked whether they agree"),
}


def restatement(match: Match, new: Claim) -> Proposal:
    old, bearing = match.other, match.comparison.bearing
    finding, verdict = _FINDINGS[bearing]
    checks = (Check(verdict, None if bearing == "unchecked" else True),)
    evidence = support(old.chunk.id, new.statement.spans)
    rewording = update(old.chunk, text=new.chunk.text)
    keep = Option(
        "Keep the wording, add the evidence",
        (*old.edits, expect(old.chunk, "text"), *evidence),
        checks,
    )
    reword = Option("Use the new wording", (*old.edits, rewording, *evidence), checks)
    both = Option("Keep both", new.edits, checks)
    orders = {"refines": (reword, both, keep), "unchecked": (both, keep, reword)}
    options = orders.get(bearing, (keep, reword, both))
    return Proposal(
        operator="update",
        reason=f"A new statement {finding} in {old.statement.concept}.",
        options=tuple(o for o in options if not (o is reword and old.chunk.locked)),
        concept=old.statement.concept,
        pair=(old.statement, new.statement),
    )
