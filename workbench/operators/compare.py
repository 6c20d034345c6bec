"""How a statement stands to others: the one rule for ingestion, sweeps and hand edits.

The wording decides which questions are worth asking, and the judge answers them.
"""

from collections.abc import Generator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from workbench.formats.sentences import sentences
from workbench.inference.judge import Pair, Verdict
from workbench.inference.language import is_english
from workbench.operators.context import Context
from workbench.operators.contrast import differ_in_a_figure, rivalry, with_subject_of
from workbench.operators.likeness import (
    coverage,
    new_numbers,
    overlap,
    says_more,
    swaps_names,
    trades_places,
)
from workbench.text import canonical

# same: each entails the other. covered: the old one says all that the new one does.
# refines: the new one says all that the old one does, and more.
# unchecked: they look alike, but no judge could tell how they relate.
Bearing = Literal["conflict", "same", "covered", "refines", "unchecked", "different"]

NEIGHBOURS = 3  # How many of a statement's nearest are worth comparing.
_UNRELATED_BELOW = 0.2
_NEAR = 0.7
_SURE = 0.5
_MOST_SENTENCES = 12


class Candidate(NamedTuple):
    old: str
    new: str
    cosine: float


class Comparison(NamedTuple):
    bearing: Bearing
    confidence: float = 0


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
    conflict, likeness = _conflict(candidate, trusted), _likeness(candidate)
    if cosine >= _NEAR and not is_english(old, new):
        return (yield from _without_wording(candidate))
    return (yield from conflict) or (yield from likeness)


def _conflict(candidate: Candidate, trusted: bool) -> Inquiry:
    old, new = _closest_sentences(candidate.old, candidate.new)
    rivals = rivalry(old, new, candidate.cosine)
    if trusted and candidate.cosine >= _NEAR:  # An Ollama model tells subjects apart by itself.
        rivals = "yes"
    if rivals == "no":
        return None
    clash = yield from _clash(old, new)
    if not clash and rivals == "yes" and not trusted and differ_in_a_figure(old, new):
        return Comparison("conflict", _SURE)
    if clash and rivals == "if the subjects agree":
        reworded = with_subject_of(new, old)
        if (yield old, reworded).entails < _SURE and (yield reworded, old).entails < _SURE:
            return None
    return clash


def _clash(old: str, new: str) -> Inquiry:
    if (there := (yield old, new).contradicts) < _SURE:
        return None
    back = (yield new, old).contradicts
    return Comparison("conflict", min(there, back)) if back >= _SURE else None


def _likeness(candidate: Candidate) -> Inquiry:
    old, new, cosine = candidate
    # The more words they share, the less the embedder has to show.
    if cosine + 0.3 * max(coverage(old, new), coverage(new, old)) < 0.82:
        return None
    if trades_places(old, new) or swaps_names(old, new):
        return None
    covers, refines = says_more(old, new), says_more(new, old)
    there = 0 if new_numbers(old, new) else (yield old, new).entails
    if there < _SURE and not refines:
        return None
    back = 0 if new_numbers(new, old) else (yield new, old).entails
    return _entailment(there if back >= _SURE or covers else 0, back)


def _without_wording(candidate: Candidate) -> Inquiry:
    """The rules for wording are English, and so is the embedder: shared words are the gate."""
    old, new, cosine = candidate
    if cosine < 0.85 and overlap(old, new) < 0.3:
        return None
    if clash := (yield from _clash(old, new)):
        return clash
    return _entailment((yield old, new).entails, (yield new, old).entails)


def _entailment(there: float, back: float) -> Comparison | None:
    if there >= _SURE:
        return (
            Comparison("same", min(there, back)) if back >= _SURE else Comparison("covered", there)
        )
    return Comparison("refines", back) if back >= _SURE else None


def _by_looks(candidate: Candidate) -> Comparison:
    old, new, cosine = candidate
    alike = cosine >= _NEAR and overlap(old, new) >= 0.5
    return Comparison("unchecked", cosine) if alike else DIFFERENT


def _closest_sentences(old: str, new: str) -> Pair:
    """The judge is weak on passages, so of two it gets the likest sentences that differ."""
    parts = [
        [s.text for s in sentences(text, 0, len(text))] if ". " in text else []
        for text in (old, new)
    ]
    olds, news = (
        part[:_MOST_SENTENCES] or [text] for part, text in zip(parts, (old, new), strict=True)
    )
    pairs = [pair for pair in product(olds, news) if pair[0] not in news and pair[1] not in olds]
    return max(pairs, key=lambda pair: overlap(*pair), default=(old, new))
