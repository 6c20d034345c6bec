"""Whether two English sentences could clash, going by their wording alone."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from workbench.operators.wording import COPULAS, PREPOSITIONS, Reading, Word, read, vocabulary

# "if the subjects agree": the subjects are worded differently, and only the judge can tell.
Rivalry = Literal["yes", "no", "if the subjects agree"]
Hunk = tuple[Sequence[Word], Sequence[Word], int]  # Old words, new words, and where the old start.

# The more the wording shows, the less the embedder has to.
_OPPOSED_FROM = 0.65
_UNCUED_FROM = 0.75
_SHORT = 4  # content words
_CHANGE = vocabulary("switch move migrate change now instead anymore quit stop left become became")
_ACTIONS = ("ion", "al", "ment", "ing")
_SETTINGS = frozenset("in on at for under during among when if with after".split())


def rivalry(old: str, new: str, cosine: float) -> Rivalry:
    """Whether both speak of the same property of the same subject, so that they could clash."""
    a, b = read(old), read(new)
    only_a, only_b = b.lacks(a.words), a.lacks(b.words)
    subject_a, subject_b = b.lacks(a.subject), a.lacks(b.subject)
    if not subject_a and not subject_b:
        return "yes" if _same_property(a, b, cosine) else "no"
    if (only_a, only_b) == (subject_a, subject_b) and a.negations == b.negations:
        # One thing said of two subjects clashes only if they are opposites, or it fits just one.
        flipped = _opposed(subject_a, subject_b) or (_is_measure(a, b) and _is_measure(b, a))
        return "yes" if flipped or _is_unique(a) or _is_unique(b) else "no"
    if _opposed(subject_a, subject_b) or cosine < _OPPOSED_FROM:
        return "no"
    apart = subject_a + subject_b
    if len(apart) > _SHORT or _has_name(apart) or not _same_property(a, b, cosine):
        return "no"
    narrowed = not (subject_a and subject_b) and _names_subject(a, b) and _names_subject(b, a)
    return "yes" if narrowed else "if the subjects agree"


def with_subject_of(other: str, text: str) -> str:
    return " ".join(word.text for word in read(other).subject + read(text).predicate) + "."


def differ_in_a_figure(old: str, new: str) -> bool:
    """The same sentence but for one number. The judge overlooks 0.5 against 0.05."""
    a, b = read(old), read(new)
    only_a, only_b = b.lacks(a.words), a.lacks(b.words)
    single = len(only_a) == len(only_b) == 1 and a.negations == b.negations
    return single and only_a[0].is_number and only_b[0].is_number and not _is_hedged(a, b)


def _same_property(a: Reading, b: Reading, cosine: float) -> bool:
    only_a, only_b = b.lacks(a.words), a.lacks(b.words)
    if _settings_differ(a, b):
        return False
    if min(len(only_a), len(only_b)) > max(_SHORT, len(a.keys & b.keys)):
        return False  # Long remarks on one topic are near to the embedder, whatever they say.
    if cosine >= _UNCUED_FROM:
        return True
    opposed = a.negations != b.negations or _opposed(only_a, only_b)
    if opposed and (cosine >= _OPPOSED_FROM or not only_a or not only_b):
        return True
    return _gives_another_value(a, b) or _tells_of_a_change(only_a, only_b)


def _gives_another_value(a: Reading, b: Reading) -> bool:
    """Whether one frame, such as "is married to", is filled in two ways."""
    shared = list(
        takewhile(lambda pair: pair[0].key == pair[1].key, zip(a.words, b.words, strict=False))
    )
    values = [[w for w in side.words[len(shared) :] if w.is_content] for side in (a, b)]
    if not all(values) or len(shared) <= min(a.verb, b.verb):
        return (
            bool(a.numbers - b.numbers and b.numbers - a.numbers) and len(a.keys ^ b.keys) <= _SHORT
        )
    if all(value[0].is_name for value in values) or all(value[0].is_number for value in values):
        return True
    # After a bare verb ("uses momentum") there is room for many things.
    frame = {word.text for word, _ in shared[min(a.verb, b.verb) :]}
    if not frame.isdisjoint(PREPOSITIONS):
        return max(map(len, values)) <= _SHORT
    return not frame.isdisjoint(COPULAS) and all(
        len(value) <= 2 and len(side.words) - len(shared) <= 3 and not value[-1].is_name
        for side, value in zip((a, b), values, strict=True)
    )


def _tells_of_a_change(only_a: list[Word], only_b: list[Word]) -> bool:
    changed = any(word.key in _CHANGE for word in only_a + only_b)
    alike = _has_name(only_a) == _has_name(only_b)
    return changed and alike and max(len(only_a), len(only_b)) <= _SHORT


def _settings_differ(a: Reading, b: Reading) -> bool:
    """Whether they differ in an outcome, and again in where or when it holds."""
    hunks = [hunk for hunk in _hunks(a, b) if b.lacks(tuple(hunk[0])) and a.lacks(tuple(hunk[1]))]
    for old, new, start in hunks[1:]:
        lead = [word.text for word in a.words[:start] if word.text not in ("a", "an", "the")]
        opens = {old[0].text, new[0].text} <= _SETTINGS
        if opens or lead[-1:] and lead[-1] in _SETTINGS:
            return True
    return False


def _hunks(a: Reading, b: Reading) -> list[Hunk]:
    matcher = SequenceMatcher(None, *([word.key for word in side.words] for side in (a, b)))
    steps = matcher.get_opcodes()
    return [(a.words[i:j], b.words[k:m], i) for tag, i, j, k, m in steps if tag != "equal"]


def _keys(words: Sequence[Word]) -> set[str]:
    return {word.key for word in words if word.is_content}


def _has_name(words: list[Word]) -> bool:
    return any(word.is_name or word.is_number for word in words)


def _opposed(some: list[Word], others: list[Word]) -> bool:
    return any(word.opposes(other) for word in some for other in others)


def _is_measure(a: Reading, b: Reading) -> bool:
    """Whether its subject differs only as in "10% of" or "lack of", and not as in "type 2"."""
    for index, word in enumerate(a.subject):
        if b.lacks((word,)) and not word.direction:
            is_label = word.is_name or (
                index and a.words[index - 1].is_content and not a.words[index - 1].direction
            )
            opens_phrase = not index or (index == 1 and a.words[0].text == "the")
            before_of = [after.text for after in a.subject[index + 1 : index + 2]] == ["of"]
            is_action = opens_phrase and before_of and word.text.endswith(_ACTIONS)
            if is_label or not (word.is_number or is_action):
                return False
    return True


def _names_subject(a: Reading, b: Reading) -> bool:
    """Whether `b` mentions the subject of `a` at all."""
    return not _keys(a.subject) or not _keys(a.subject).isdisjoint(b.keys)


def _is_unique(a: Reading) -> bool:
    """Only one thing "is the" capital, author or largest."""
    opening = [word.text for word in a.predicate[:2]]
    return len(opening) == 2 and opening[0] in COPULAS and opening[1] == "the"


def _is_hedged(a: Reading, b: Reading) -> bool:
    bounds = vocabulary("than least most about around roughly approximately nearly over under")
    return any(word.key in bounds for word in a.words + b.words)
