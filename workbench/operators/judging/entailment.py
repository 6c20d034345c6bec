"""Whether a text follows from its grounds, sentence by sentence."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from workbench.formats.sentences import sentences
from workbench.inference.judge import Pair, Verdict
from workbench.inference.language import is_english
from workbench.operators.judging.likeness import (
    coverage,
    dropped_hedge,
    foreign_detail,
    new_numbers,
)
from workbench.operators.judging.wording import read
from workbench.search.words import vocabulary
from workbench.text import canonical

Weigh = Callable[[Sequence[Pair]], list[Verdict | None]]

_READ_WHOLE = 80  # Words. From longer grounds the judge gets the sentences that matter.
_MOST_SENTENCES = 4
_SURE = 0.8
_CERTAIN = 0.95
_UNRELATED_BELOW = 0.25  # The share of a claim's words that its premise has.


class Support(NamedTuple):
    outcome: Literal["contradicted", "exceeds", "unchecked", "follows"]  # From worst to best.
    confidence: float = 0
    detail: str = ""  # A number or name that the grounds lack.
    hedge: str = ""  # A word of the grounds whose doubt the text leaves out.


_RANKS = ("contradicted", "exceeds", "unchecked", "follows")


def supports(weigh: Weigh, claims: Sequence[tuple[Sequence[str], str]]) -> list[Support]:
    """For each text with its grounds, the support of its weakest sentence."""
    plans = [_plan(grounds, text) for grounds, text in claims]
    pairs = list(dict.fromkeys(pair for plan in plans for tries in plan for pair in tries))
    asked = [pair for pair in pairs if pair[0] != pair[1]]
    found = {pair: Support("follows", 1) for pair in pairs}
    found.update(zip(asked, map(_support, asked, weigh(asked)), strict=True))
    return [
        min((_best([found[pair] for pair in tries]) for tries in plan), key=_rank) for plan in plans
    ]


def with_titles(grounds: Sequence[str], text: str, titles: Iterable[str]) -> tuple[str, ...]:
    """To stand alone, a chunk may name a subject that its evidence leaves to the source's title."""
    unfounded = vocabulary(text) - vocabulary(" ".join(grounds))
    return (*(f"{title}." for title in titles if unfounded & vocabulary(title)), *grounds)


def sentences_of(text: str) -> list[str]:
    return [sentence.text for sentence in sentences(text, 0, len(text))] or [canonical(text)]


def _plan(grounds: Sequence[str], text: str) -> list[list[Pair]]:
    """For each sentence of `text`, the premises to try."""
    known = [sentence for ground in grounds for sentence in sentences_of(ground)]
    claims = sentences_of(text)
    return [[(premise, claim) for premise in _premises(known, claim)] for claim in claims]


def _premises(known: list[str], claim: str) -> list[str]:
    if claim in known:
        return [claim]
    wanted, chosen = set(read(claim).keys), list[str]()
    while known and len(chosen) < _MOST_SENTENCES:
        best = max(known, key=lambda sentence: len(wanted & read(sentence).keys))
        if chosen and wanted.isdisjoint(read(best).keys):
            break
        chosen.append(best)
        wanted -= read(best).keys
    # The stems are English, so other languages go to their judge whole.
    whole = sum(len(sentence.split()) for sentence in known) <= _READ_WHOLE or not is_english(claim)
    together = " ".join(sentence for sentence in known if whole or sentence in chosen)
    return list(dict.fromkeys((together, *chosen[:1])))


def _support(pair: Pair, verdict: Verdict | None) -> Support:
    if verdict is None:
        return Support("unchecked")
    english = is_english(*pair)
    detail, hedge = (foreign_detail(*pair), dropped_hedge(*pair)) if english else ("", "")
    if verdict.entails >= _SURE and not detail and not hedge:
        return Support("follows", verdict.entails)
    confidence, is_graded = 1 - verdict.entails, verdict.entails > 0  # Ollama says 0 or 1.
    if hedge or (english and verdict.entails < 0.5 and new_numbers(*pair)):
        confidence = 1
    elif english and is_graded and verdict.contradicts < _CERTAIN and _leans_on_context(*pair):
        confidence = 0
    clashes = verdict.contradicts >= _SURE
    return Support("contradicted" if clashes else "exceeds", confidence, detail, hedge)


def _leans_on_context(premise: str, claim: str) -> bool:
    """Evidence often calls its subject "it" or "the film", and the judge cannot see past that."""
    unnamed = any(not word.direction for word in read(premise).lacks(read(claim).subject))
    return unnamed and coverage(premise, claim) >= _UNRELATED_BELOW


def _best(tries: list[Support]) -> Support:
    """One sentence may settle it; otherwise the first try, which saw the most, counts."""
    return max((s for s in tries if s.outcome == "follows"), key=_rank, default=tries[0])


def _rank(support: Support) -> tuple[int, float]:
    sign = 1 if support.outcome == "follows" else -1
    return _RANKS.index(support.outcome), sign * support.confidence
