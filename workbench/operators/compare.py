"""How a statement stands to others: the one rule for ingestion, sweeps and hand edits."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from workbench.operators.context import Context

# same: each entails the other. covered: the old one says all that the new one does.
# refines: the new one says all that the old one does, and more.
# unchecked: they look alike, but no judge could tell how they relate.
Bearing = Literal["conflict", "same", "covered", "refines", "unchecked", "different"]

NEIGHBOURS = 3  # How many of a statement's nearest are worth comparing.
_NEAR = 0.7
_SURE = 0.5


class Candidate(NamedTuple):
    old: str
    new: str
    cosine: float


class Comparison(NamedTuple):
    bearing: Bearing
    confidence: float = 0


def compare(context: Context, candidates: Sequence[Candidate]) -> list[Comparison]:
    near = [c for c in candidates if c.cosine >= _NEAR]
    forward = context.weigh([(c.old, c.new) for c in near])
    backward = context.weigh([(c.new, c.old) for c in near])
    found: dict[Candidate, Comparison] = {}
    for candidate, there, back in zip(near, forward, backward, strict=True):
        if not there or not back:
            found[candidate] = Comparison("unchecked", candidate.cosine)
        elif (clash := min(there.contradicts, back.contradicts)) > _SURE:
            found[candidate] = Comparison("conflict", clash)
        elif there.entails > _SURE:
            found[candidate] = Comparison(
                "same" if back.entails > _SURE else "covered", there.entails
            )
        elif back.entails > _SURE:
            found[candidate] = Comparison("refines", back.entails)
    return [found.get(candidate, Comparison("different")) for candidate in candidates]
