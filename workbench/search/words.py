"""The words of a text that are worth matching."""

import re
from collections.abc import Sequence
from typing import Protocol, TypeVar

from workbench.text import UNSPACED, canonical

# Leaving these out makes a keyword query five times faster, and they hardly affect its ranking.
STOP_WORDS = frozenset(
    """a about after all also an and any are as at be because been before being between both but
    by can could did do does each for from had has have he her his how i if in into is it its may
    me more most my no not of on only or other our she should so some such than that the their
    them then there these they this those through to was we were what when where which while who
    whom why will with would you your""".split()  # noqa: SIM905
)
_STEM = 5  # letters
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_MOST_ECHOED = 4


class _Worded(Protocol):
    @property
    def text(self) -> str: ...


Worded = TypeVar("Worded", bound=_Worded)


def words(text: str) -> list[str]:
    """In lower case. Chinese and Japanese, which have no spaces, come as overlapping pairs."""
    found = []
    for word in _WORD.findall(canonical(text).lower()):
        pairs = [word[i : i + 2] for i in range(len(word) - 1)] if _UNSPACED.match(word) else []
        found += pairs or [word]
    return found


def stems(text: str) -> list[str]:
    """Crude, but the same in every language, and enough to tell what two texts share."""
    return [word.removesuffix("s")[:_STEM] for word in content_words(text)]


def vocabulary(text: str) -> set[str]:
    return set(stems(text))


def echoed(text: str, candidates: Sequence[Worded], least: int = 2) -> list[Worded]:
    """The few that between them hold most words of `text`. Of equals, the earlier is taken.

    Each after the first adds at least `least` words.
    """
    left, found = vocabulary(text), list[Worded]()
    worded = [(candidate, vocabulary(candidate.text)) for candidate in candidates]
    while worded and len(found) < _MOST_ECHOED:
        best, own = max(worded, key=lambda pair: len(left & pair[1]))
        if len(left & own) < (least if found else 1):
            break
        found.append(best)
        left -= own
    return found


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]
