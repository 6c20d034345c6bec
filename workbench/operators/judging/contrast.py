"""Whether two English sentences could clash, going by their wording alone."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from workbench.operators.judging import lexicon
from workbench.operators.judging.wording import Parse, Word, keys_of, read, sentence

# The more the wording shows, the less the embedder has to.
_REWORDED_FROM = 0.4
_OPPOSED_FROM = 0.65
_SHARING_FROM = 0.7
_UNCUED_FROM = 0.75
_ADDITIVE_FROM = 0.9
_FRAME = 7  # words
_SHORT = 4  # content words
_SYMBOL = re.compile(r"[\\$^_{\[]")
_VALUE = re.compile(r"(?:^|(?<=[=$]))-?[\d.,]+")
_ACTIONS = ("ion", "al", "ment", "ing")


class Rivalry(NamedTuple):
    """Two sentences speak of the same property of the same subject.

    Where their words leave that open, `probe` is the old one with the new one's subject or verb.
    They are rivals only if that changes nothing in its meaning, which the judge can tell.
    """

    probe: str = ""


def rivalry(old: str, new: str, cosine: float) -> Rivalry | None:
    a, b = read(old), read(new)
    if not _asserts(old) or not _asserts(new) or _formulas_differ(a, b):
        return None
    subject_a, subject_b = b.lacks(a.subject), a.lacks(b.subject)
    apart = subject_a + subject_b
    if not apart:
        return _same_property(a, b, cosine)
    if not b.lacks(a.predicate) and not a.lacks(b.predicate) and a.negations == b.negations:
        # One thing said of two subjects clashes only if they are opposites, or it fits just one.
        flipped = _is_measure(a, b) and _is_measure(b, a)
        return Rivalry() if flipped or _is_unique(a) or _is_unique(b) else None
    if cosine < _OPPOSED_FROM or len(apart) > _SHORT or _has_value(apart):
        return None
    if _opposed(subject_a, subject_b) or _same_property(a, b, cosine) != Rivalry():
        return None
    if subject_a and subject_b:
        conditional = all(side.subject[0].text in lexicon.OPENERS for side in (a, b))
        return None if conditional else Rivalry(sentence(b.subject + a.predicate))
    narrower, wider = (a, b) if subject_a else (b, a)
    return None if keys_of(narrower.subject).isdisjoint(wider.keys) else Rivalry()


def plainly_clash(old: str, new: str) -> bool:
    """One sentence twice, but for a number or a "not". The judge overlooks 0.5 against 0.05."""
    a, b = read(old), read(new)
    only_a, only_b = b.lacks(a.words), a.lacks(b.words)
    if a.negations != b.negations:
        in_order = [[word.key for word in side.words if word.is_content] for side in (a, b)]
        return in_order[0] == in_order[1] and a.negations + b.negations == 1
    exact = all(word.key not in lexicon.BOUNDS for word in a.words + b.words)
    return exact and len(only_a) == len(only_b) == 1 and only_a[0].is_number and only_b[0].is_number


def _asserts(text: str) -> bool:
    """False for a question, a line that introduces a list, and a single word."""
    return not text.rstrip().endswith(("?", ":")) and len(read(text).keys) > 1


def _formulas_differ(a: Parse, b: Parse) -> bool:
    """In more than their numbers. The judge cannot read them."""
    one, other = (
        {_VALUE.sub("", word.text) for word in side.words if _SYMBOL.search(word.text)}
        for side in (a, b)
    )
    return bool(one - other and other - one)


def _same_property(a: Parse, b: Parse, cosine: float) -> Rivalry | None:
    only_a, only_b = b.lacks(a.predicate), a.lacks(b.predicate)
    if min(len(only_a), len(only_b)) > max(_SHORT, len(a.keys & b.keys)):
        return None  # Long remarks on one topic are near to the embedder, whatever they say.
    if a.keys.isdisjoint(b.keys) and a.words[0].text in lexicon.PRONOUNS:
        return None
    if _is_pointer(a, only_a) and _is_pointer(b, only_b):
        return None
    opposed = a.negations != b.negations or _opposed(only_a, only_b)
    opposed &= cosine >= _OPPOSED_FROM or not only_a or not only_b
    cued = opposed or _fills_one_frame(a, b) or _tells_of_a_change(only_a, only_b)
    if not cued and (probe := _in_other_frame(a, b)):
        return Rivalry(probe) if cosine >= _REWORDED_FROM else None
    likely = cued or cosine >= _uncued_floor(a, b)
    return Rivalry() if likely and not _settings_differ(a, b) else None


def _uncued_floor(a: Parse, b: Parse) -> float:
    if a.numbers - b.numbers and b.numbers - a.numbers:
        return _OPPOSED_FROM
    verbs = {word.key for word in a.predicate[:1] + b.predicate[:1]}
    if verbs <= lexicon.ADDITIVE:
        return _ADDITIVE_FROM
    return _SHARING_FROM if keys_of(a.predicate) & b.keys else _UNCUED_FROM


def _fills_one_frame(a: Parse, b: Parse) -> bool:
    """Whether one frame, such as "is married to", is given two values."""
    pairs = zip(a.predicate, b.predicate, strict=False)
    frame = [word.text for word, _ in takewhile(lambda pair: pair[0].key == pair[1].key, pairs)]
    rests = [side.predicate[len(frame) :] for side in (a, b)]
    values = [[word for word in rest if word.is_content] for rest in rests]
    if not frame or not all(values):
        return False
    if all(rest[0].text in lexicon.PREPOSITIONS for rest in rests):
        return False
    if all(value[0].is_name for value in values) or all(value[0].is_number for value in values):
        return True
    if not lexicon.PREPOSITIONS.isdisjoint(frame):
        # In "in the field of" and "in the city of" the frames go on, and differ.
        goes_on = [any(word.text in lexicon.PREPOSITIONS for word in rest) for rest in rests]
        return max(map(len, values)) <= _SHORT and not all(goes_on)
    # After a bare verb ("uses momentum") there is room for many things.
    brief = max(map(len, rests)) <= 3 and rests[0][-1].is_name == rests[1][-1].is_name
    return brief and not lexicon.COPULAS.isdisjoint(frame)


def _in_other_frame(a: Parse, b: Parse) -> str:
    """For "lives in Oslo" and "resides in Rome", "resides in Oslo"."""
    (frame_a, value_a), (frame_b, value_b) = _split_off_value(a), _split_off_value(b)
    reframed = b.lacks(frame_a) or a.lacks(frame_b)
    if (
        b.lacks(value_a)
        and a.lacks(value_b)
        and reframed
        and max(len(frame_a), len(frame_b)) <= _FRAME
    ):
        return sentence(b.subject + frame_b + value_a)
    return ""


def _split_off_value(a: Parse) -> tuple[tuple[Word, ...], tuple[Word, ...]]:
    """The predicate before and from its first name or number, if that ends the sentence."""
    start = next((i for i, word in enumerate(a.predicate) if word.is_value), len(a.predicate))
    ends = all(word.is_value or not word.is_content for word in a.predicate[start:])
    return (a.predicate[:start], a.predicate[start:]) if ends else (a.predicate, ())


def _tells_of_a_change(only_a: list[Word], only_b: list[Word]) -> bool:
    changed = any(word.key in lexicon.CHANGE for word in only_a + only_b)
    alike = _has_value(only_a) == _has_value(only_b)
    return changed and alike and max(len(only_a), len(only_b)) <= _SHORT


def _settings_differ(a: Parse, b: Parse) -> bool:
    """Whether they differ in an outcome, and again in where or when it holds."""
    old, new = ([w for w in side.predicate if w.text not in lexicon.ARTICLES] for side in (a, b))
    steps = SequenceMatcher(None, [w.key for w in old], [w.key for w in new]).get_opcodes()
    changes = [(i, k) for _, i, j, k, m in steps if b.lacks(old[i:j]) and a.lacks(new[k:m])]
    return any(
        old[i - 1].text in lexicon.SETTINGS or {old[i].text, new[k].text} <= lexicon.SETTINGS
        for i, k in changes[1:]
    )


def _is_measure(a: Parse, b: Parse) -> bool:
    """Whether its subject differs only as in "10% of" or "lack of", and not as in "type 2"."""
    words = [word for word in a.subject if word.text not in lexicon.ARTICLES]
    for index, word in enumerate(words):
        if b.lacks([word]) and not word.direction and not _opposed([word], b.subject):
            is_label = index and words[index - 1].is_content and not words[index - 1].direction
            before_of = [after.text for after in words[index + 1 : index + 2]] == ["of"]
            is_action = not index and before_of and word.text.endswith(_ACTIONS)
            if word.is_name or is_label or not (word.is_number or is_action):
                return False
    return True


def _is_pointer(a: Parse, words: list[Word]) -> bool:
    """Whether these words only say where to look, as the 2 of "Table 2" does."""
    labels = {word for before, word in pairwise(a.words) if before.text in lexicon.PARTS}
    return bool(words) and all(word in labels or word.text in lexicon.PARTS for word in words)


def _is_unique(a: Parse) -> bool:
    """Only one thing "is the" capital, author or largest."""
    opening = [word.text for word in a.predicate[:2]]
    return len(opening) == 2 and opening[0] in lexicon.COPULAS and opening[1] == "the"


def _has_value(words: Sequence[Word]) -> bool:
    return any(word.is_value for word in words)


def _opposed(some: Sequence[Word], others: Sequence[Word]) -> bool:
    return any(word.opposes(other) for word in some for other in others)
