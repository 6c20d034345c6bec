"""Whether one sentence could follow from another, going by their wording alone."""

from difflib import get_close_matches
from itertools import combinations, pairwise

from workbench.operators.judging.lexicon import (
    AMOUNTS,
    ARTICLES,
    COPULAS,
    HEDGES,
    LIMITS,
    SOFTENERS,
)
from workbench.operators.judging.wording import Parse, Word, read
from workbench.search.words import words

_JOINS = frozenset((",", "and", "or"))
_LONGEST = 80  # Words, beyond which the search for traded places costs too much.


def overlap(some: str, other: str) -> float:
    """The share of their words that two texts have in common, in any language."""
    a, b = set(words(some)), set(words(other))
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def coverage(premise: str, claim: str) -> float:
    """The share of the content words of `claim` that `premise` has too."""
    wanted = read(claim).keys
    return len(wanted & read(premise).keys) / len(wanted) if wanted else 0


def says_more(longer: str, shorter: str) -> bool:
    added, dropped = read(longer).keys - read(shorter).keys, read(shorter).keys - read(longer).keys
    return len(added) > 2 * len(dropped) or len(added) > len(dropped) + 1


def new_numbers(premise: str, claim: str) -> list[str]:
    """None counts where one of them may just put it in words, as "a fifth" does with 20%."""
    a, b = read(premise), read(claim)
    if any(word.text in AMOUNTS for word in b.lacks(a.words)):
        return []
    new = [word.text for word in a.lacks(b.words) if word.is_number]
    return [text for text in new if not text.isalpha() or a.numbers - b.numbers]


def swapped_name(premise: str, claim: str) -> str:
    """A name in `claim` for which `premise` has another, not even spelt alike."""
    a, b = read(premise), read(claim)
    only_a, only_b = b.lacks(a.words), a.lacks(b.words)
    return _own_name(only_a, only_b) and _own_name(only_b, only_a)


def foreign_detail(premise: str, claim: str) -> str:
    """A number, a bound on one, or a name that the judge may not miss in `premise`."""
    bounds = _bounds(read(claim)).keys() - _bounds(read(premise)).keys()
    details = (*(_bounds(read(claim))[key] for key in sorted(bounds)), *new_numbers(premise, claim))
    return details[0] if details else swapped_name(premise, claim)


def dropped_hedge(premise: str, claim: str) -> str:
    """The "may" before a word that `claim` repeats with no such reservation."""
    a, b = read(premise), read(claim)
    if any(word.text in SOFTENERS for word in b.words):
        return ""
    marked = [w for w in a.words if w.is_content or w.text in HEDGES]
    hedges = (w for w, after in pairwise(marked) if w.text in HEDGES and after.key in b.keys)
    return next((word.text for word in hedges if not word.is_name), "")


def trades_places(some: str, other: str) -> bool:
    """Whether two words stand in each other's place, other than in a list or a passive."""
    a, b = _bare(read(some)), _bare(read(other))
    keys_a, keys_b = ["", *(word.key for word in a), ""], ["", *(word.key for word in b), ""]
    if keys_a.count("by") != keys_b.count("by") or len(a) > _LONGEST or overlap(some, other) < 0.7:
        return False
    once = [w.key for w in a if w.is_content and keys_a.count(w.key) == keys_b.count(w.key) == 1]
    places = [(keys_a.index(key), keys_b.index(key)) for key in once]
    for (first_a, last_b), (last_a, first_b) in combinations(places, 2):
        between = a[first_a : last_a - 1]
        pivots = {word.text for word in between if word.key in keys_b[first_b + 1 : last_b]}
        is_list = pivots & _JOINS and all(word.is_name or word.text in _JOINS for word in between)
        if is_list or pivots <= _JOINS | COPULAS:
            continue
        slots = ((first_a, first_b), (last_a, last_b))
        if sum(keys_a[i + side] == keys_b[j + side] for i, j in slots for side in (-1, 1)) >= 2:
            return True
    return False


def _own_name(some: list[Word], others: list[Word]) -> str:
    spellings = [word.text for word in others if word.text.isalpha()]
    names = (word for word in some if word.is_name)
    return next((n.written for n in names if not get_close_matches(n.text, spellings, 1, 0.8)), "")


def _bounds(reading: Parse) -> dict[tuple[int, str], str]:
    """Phrases such as "more than 5", by their direction and number."""
    plain = [word for word in reading.words if word.text != "than"]
    return {
        (word.direction, after.key): f"{word.written} … {after.written}"
        for word, after in pairwise(plain)
        if after.is_number and word.text in LIMITS
    }


def _bare(reading: Parse) -> list[Word]:
    return [word for word in reading.words if word.text not in ARTICLES]
