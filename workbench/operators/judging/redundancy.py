"""Which of two chunks the other makes unnecessary."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.memory.proposals import Check
from workbench.memory.records import Chunk
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.judging.compare import Candidate, compare
from workbench.text import canonical, shorten

NEAR = 0.7  # Chunks with a lower cosine do not say the same.


class Near(NamedTuple):
    one: Chunk
    other: Chunk
    cosine: float


class Redundancy(NamedTuple):
    spare: Chunk
    cover: Chunk
    mutual: bool  # Each says all that the other does.

    @property
    def check(self) -> Check:
        return Check(f"Still covered by “{shorten(self.cover.text, 200)}”", True, self.spare.id)


def redundancies(context: Context, pairs: Sequence[Near]) -> list[Redundancy]:
    store = context.store
    pairs = [pair for pair in pairs if _comparable(store, *pair[:2])]
    judged = [pair for pair in pairs if canonical(pair.one.text) != canonical(pair.other.text)]
    comparisons = compare(context, [Candidate(a.text, b.text, cosine) for a, b, cosine in judged])
    bearings = {pair: found.bearing for pair, found in zip(judged, comparisons, strict=True)}
    if "unchecked" in bearings.values():
        context.note("Some chunks look alike, but no judge could compare them, so they stay.")
    found = []
    for pair in pairs:
        match bearings.get(pair, "same"):
            case "same":
                spare, cover = sorted(pair[:2], key=lambda chunk: worth(store, chunk))
                found.append(Redundancy(spare, cover, True))
            case "covered":
                found.append(Redundancy(pair.other, pair.one, False))
            case "refines":
                found.append(Redundancy(pair.one, pair.other, False))
    return [r for r in found if not r.spare.locked and r.cover.standing != "unsupported"]


def _comparable(store: Store, one: Chunk, other: Chunk) -> bool:
    """A derivation is meant to follow from its premise, and a date makes a statement another."""
    return (
        all(chunk.is_claim and chunk.standing != "disputed" for chunk in (one, other))
        and (one.valid_from, one.valid_until) == (other.valid_from, other.valid_until)
        and one not in store.tree.premises(other.id)
        and other not in store.tree.premises(one.id)
    )


def worth(store: Store, chunk: Chunk) -> tuple[bool, bool, int, int, str, str]:
    """One order over all chunks, so that two proposals never remove each other's cover."""
    sound = chunk.standing != "unsupported"
    evidence = len(store.tree.spans(chunk.id))
    return chunk.locked, sound, evidence, -len(chunk.text), chunk.text, chunk.id
