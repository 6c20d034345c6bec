"""How a statement stands to others: the one rule for ingestion, sweeps and hand edits.

The wording decides which questions are worth asking, and the judge answers them.
"""

from collections.abc import Generator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from workbench.inference.judge import Pair, Verdict
from workbench.inference.language import is_english
from workbench.operators.context import Context
from workbench.operators.judging.contrast import Rivalry, plainly_clash, rivalry
from workbench.operators.judging.entailment import sentences_of
from workbench.operators.judging.likeness import (
    coverage,
    new_numbers,
    overlap,
    says_more,
    swapped_name,
    trades_places,
)
from workbench.text import canonical

# same: each entails the other. covered: the old one says all that the new one does.
# refines: the new one says all that the old one does, and more.
# unchecked: they look alike, but no judge could tell how they relate.
Bearing = Literal["conflict", "same", "covered", "refines", "unchecked", "different"]

NEIGHBOURS = 3  # How many of a statement's nearest are worth comparing.
# Cosines:
_UNRELATED_BELOW = 0.2
_NEAR = 0.7
_CLOSE = 0.75
_ALIKE, _WORD_WEIGHT = 0.8, 0.3
# The judge's probabilities:
_SURE = 0.5
_BOTH_WAYS = 0.6
_ONE_WAY = 0.9
_CERTAIN = 0.97

_LONGEST = 1500  # characters
_MOST_SENTENCES = 12


class Candidate(NamedTuple):
    old: str
    new: str
    cosine: float


class Comparison(NamedTuple):
    bearing: Bearing
    confidence: float = 0
    judged: bool = True  # False if there was a question that no judge could answer.


# It yields pairs for the judge, one at a time, so that an answer can spare the next question.
Inquiry = Generator[Pair, Verdict, Comparison | None]

DIFFERENT = Comparison("different")


def compare(context: Context, candidates: Sequence[Candidate]) -> list[Comparison]:
    """One comparison for each candidate. The judge gets each round of questions as one batch."""
    trusted = bool(context.models.settings.judge)
    found = dict.fromkeys(candidates, DIFFERENT)
    inquiries = {candidate: _inquire(candidate, trusted) for candidate in found}
    answers: dict[Candidate, Verdict | None] = dict.fromkeys(found)
    known: dict[Pair, Verdict | None] = {}
    while answers:
        questions = {}
        for candidate, answer in answers.items():
            inquiry = inquiries[candidate]
            try:
                questions[candidate] = inquiry.send(answer) if answer else next(inquiry)
            except StopIteration as end:
                found[candidate] = end.value or DIFFERENT
        fresh = [pair for pair in questions.values() if pair not in known]
        known.update(zip(fresh, context.weigh(fresh), strict=True))
        answers = {candidate: known[pair] for candidate, pair in questions.items() if known[pair]}
        found.update((candidate, _by_looks(candidate)) for candidate in questions.keys() - answers)
    return [found[candidate] for candidate in candidates]


def _inquire(candidate: Candidate, trusted: bool) -> Inquiry:
    old, new, cosine = candidate
    if canonical(old) == canonical(new):
        return Comparison("same", 1)
    if cosine < _UNRELATED_BELOW:
        return None
    if cosine >= _NEAR and not is_english(old, new):
        return (yield from _without_wording(candidate))
    return (yield from _conflict(candidate, trusted)) or (yield from _likeness(candidate))


def _conflict(candidate: Candidate, trusted: bool) -> Inquiry:
    old, new = _closest_sentences(candidate.old, candidate.new)
    # An Ollama model tells subjects apart by itself.
    rivals = (
        Rivalry() if trusted and candidate.cosine >= _NEAR else rivalry(old, new, candidate.cosine)
    )
    if rivals is None:
        return None
    clash = yield from _clash(old, new)
    if not rivals.probe:
        overlooked = not clash and not trusted and plainly_clash(old, new)
        return Comparison("conflict", _SURE) if overlooked else clash
    if not clash or (yield old, rivals.probe).entails < _SURE:
        return None
    return clash if (yield rivals.probe, old).entails >= _SURE else None


def _clash(old: str, new: str) -> Inquiry:
    if (there := (yield old, new).contradicts) < _SURE:
        return None
    back = (yield new, old).contradicts
    return Comparison("conflict", min(there, back)) if back >= _SURE else None


def _likeness(candidate: Candidate) -> Inquiry:
    old, new, cosine = candidate
    # The more words they share, the less the embedder has to show.
    if cosine + _WORD_WEIGHT * max(coverage(old, new), coverage(new, old)) < _ALIKE:
        return None
    if len(old) + len(new) > _LONGEST:  # The judge would not read to their ends.
        return _by_looks(candidate)
    if trades_places(old, new) or swapped_name(old, new):
        return None
    covers, refines = says_more(old, new), says_more(new, old)
    # Far apart, the judge also takes a cause for its effect, unless it is all but certain.
    floor = _BOTH_WAYS if cosine >= _CLOSE else _CERTAIN
    there = 0 if new_numbers(old, new) else (yield old, new).entails
    if there < floor and not refines:
        return None
    back = 0 if new_numbers(new, old) else (yield new, old).entails
    found = _entailment(there, back, floor)
    fits = found and {"covered": covers, "refines": refines}.get(found.bearing, True)
    return found if fits else None


def _without_wording(candidate: Candidate) -> Inquiry:
    """The rules for wording are English, and so is the embedder: shared words are the gate."""
    old, new, cosine = candidate
    if cosine < _ALIKE and overlap(old, new) < 0.3:
        return None
    if clash := (yield from _clash(old, new)):
        return clash
    return _entailment((yield old, new).entails, (yield new, old).entails)


def _entailment(there: float, back: float, floor: float = _BOTH_WAYS) -> Comparison | None:
    if min(there, back) >= floor:
        return Comparison("same", min(there, back))
    if there >= max(floor, _ONE_WAY):
        return Comparison("covered", there)
    return Comparison("refines", back) if back >= max(floor, _ONE_WAY) else None


def _by_looks(candidate: Candidate) -> Comparison:
    old, new, cosine = candidate
    alike = cosine >= _NEAR and overlap(old, new) >= 0.5
    return Comparison("unchecked" if alike else "different", cosine, judged=False)


def _closest_sentences(old: str, new: str) -> Pair:
    """The judge is weak on passages, so of two it gets the likest sentences that differ."""
    if ". " not in old and ". " not in new:
        return old, new
    olds, news = sentences_of(old)[:_MOST_SENTENCES], sentences_of(new)[:_MOST_SENTENCES]
    pairs = [pair for pair in product(olds, news) if pair[0] not in news and pair[1] not in olds]
    return max(pairs, key=lambda pair: overlap(*pair), default=(old, new))
