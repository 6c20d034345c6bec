"""A rough reading of an English sentence: its subject, names, numbers and direction.

The judge is blind to these. It takes any two different remarks on one topic for a contradiction,
and two sentences with the same words for the same statement.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from workbench.search.words import STOP_WORDS

_TOKEN = re.compile(r"(?<!\S)[-−]\d[\d.,]*|\d+(?:/\d+)\w*|,(?=\s)|[^\s/–—-]+?(?=,?(?:[\s/–—-]|$))")
_PUNCTUATION = ".,;:!?\"'“”‘’`()[]{}"
_NUMBER = re.compile(r"[~≈<>≤≥$€£]?(-?\d[\d,]*(?:\.\d+)?|\.\d+)(?:%|°\w?|[a-zµμ]{1,3})?")
_ENDING = re.compile(r"(?<=\w\w\w)(?:ie[sdr]|ing|est|e[sdr]|(?<!s)s|ly|[ey])$")


def stem(word: str) -> str:
    return re.sub(r"([bdglmnprt])\1$", r"\1", _ENDING.sub("", word.lower()))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


COPULAS = frozenset(("is", "are", "was", "were", "am"))
_AUXILIARIES = COPULAS | frozenset(
    "has have had do does did can could may might must shall should will would".split()
)
_DETERMINERS = frozenset("the a an its their his her our my your each every these those".split())
PREPOSITIONS = frozenset(
    """of in on at for with without by to from into under over above below during after before
    between among within near through against via per than as""".split()
)
_RELATIVES = frozenset(("that", "which", "who", "whose", "where"))
CONDITIONS = frozenset(("if", "when", "unless", "while", "because", "since", "although", "once"))
_NEGATIONS = frozenset("no not never neither nor none nothing without".split())
_NUMERALS = "two three four five six seven eight nine ten eleven twelve".split()
_EMPTY = (STOP_WORDS | _AUXILIARIES | PREPOSITIONS | _DETERMINERS | {","}) - {
    *("more", "most", "all", "some", "before", "after", "above", "below", "over", "under")
}
_UP = vocabulary(
    """increase raise rise grow gain improve enhance boost promote help benefit strengthen induce
    activate stimulate accelerate speed amplify elevate extend cause enable allow upregulate up more
    most many much high large big great long fast strong good better best positive present presence
    above over after late always all often common frequent maximum maximise maximize excess
    activation induction elevation overexpression addition"""
)
_DOWN = vocabulary(
    """decrease reduce lower fall drop decline shrink lose loss worsen impair harm hurt weaken
    inhibit suppress block prevent slow limit diminish degrade attenuate disable downregulate down
    less least few little low small short weak poor bad worse worst negative absent absence below
    under before early rarely rare seldom minimum minimise minimize lack deficiency fail
    reduction inhibition suppression depletion deletion removal"""
)
_OPPOSITE_PREFIXES = (
    *((prefix, "") for prefix in ("un", "in", "im", "ir", "non", "dis", "de", "a", "anti")),
    *(("hyper", "hypo"), ("over", "under"), ("in", "ex"), ("in", "out"), ("pre", "post")),
)


class Word(NamedTuple):
    text: str  # In lower case.
    key: str  # Its stem, or its value if it is a number.
    is_number: bool
    is_name: bool  # Capitals or symbols, other than the capital that opens a sentence.

    @property
    def is_content(self) -> bool:
        return self.is_name or self.text not in _EMPTY and self.text not in _NEGATIONS

    @property
    def direction(self) -> int:
        return 0 if self.is_name else (self.key in _UP) - (self.key in _DOWN)

    def opposes(self, other: "Word") -> bool:
        return self.direction * other.direction < 0 or any(
            first.startswith(one)
            and len(first) > len(one) + 3
            and second == two + first[len(one) :]
            for first, second in ((self.key, other.key), (other.key, self.key))
            for one, two in _OPPOSITE_PREFIXES
        )


@dataclass(frozen=True)
class Reading:
    words: tuple[Word, ...]
    verb: int  # Where the subject, with any condition before it, ends.
    keys: frozenset[str]  # Of its content words.

    @property
    def subject(self) -> tuple[Word, ...]:
        return self.words[: self.verb]

    @property
    def predicate(self) -> tuple[Word, ...]:
        return self.words[self.verb :]

    @property
    def numbers(self) -> set[str]:
        return {word.key for word in self.words if word.is_number}

    @property
    def negations(self) -> int:
        return sum(word.text in _NEGATIONS and not word.is_name for word in self.words)

    def lacks(self, words: tuple[Word, ...]) -> list[Word]:
        return [word for word in words if word.is_content and word.key not in self.keys]


@lru_cache(maxsize=8192)
def read(text: str) -> Reading:
    spelt_out = re.sub(r"(?<=[a-z])n['’]t\b|(?<=\bcan)not\b", " not", text)
    tokens = (token.strip(_PUNCTUATION) or token for token in _TOKEN.findall(spelt_out))
    kept = [token for token in tokens if token == "," or token.strip(_PUNCTUATION)]
    words = tuple(_word(token, opens=not index) for index, token in enumerate(kept))
    return Reading(words, _verb(words), frozenset(word.key for word in words if word.is_content))


def _word(token: str, opens: bool) -> Word:
    token = re.sub(r"['’]s$", "", token).replace("−", "-")
    text = token.lower()
    if number := _NUMBER.fullmatch(text):
        value = number[1].replace(",", "")
        return Word(text, value.rstrip("0").rstrip(".") if "." in value else value, True, False)
    if text in _NUMERALS:
        return Word(text, str(_NUMERALS.index(text) + 2), True, False)
    plain = token in (",", "I") or re.fullmatch("[A-Za-z][a-z]*" if opens else "[a-z]+", token)
    return Word(text, stem(text), False, not plain)


def _verb(words: tuple[Word, ...]) -> int:
    """The first word that looks like the main verb."""
    texts = ["" if word.is_name or word.is_number else word.text for word in words]
    fronted = bool(texts) and (texts[0] in CONDITIONS or texts[0] in PREPOSITIONS)
    start = texts.index(",") + 1 if fronted and "," in texts else 0
    in_clause = False
    for index in range(start + 1, len(words)):
        before, text, after = texts[index - 1], texts[index], "".join(texts[index + 1 : index + 2])
        if text in _AUXILIARIES or _is_inflected(before, text, after):
            if not in_clause or (text in COPULAS and before not in _RELATIVES):
                return index
            in_clause = False
        in_clause |= text in _RELATIVES
    # Notes often leave their subject out: "Prefers tea".
    return start if texts and texts[0].endswith(("s", "ed")) and len(words) <= 5 else start + 1


def _is_inflected(before: str, text: str, after: str) -> bool:
    if not text or text in _EMPTY or text.endswith(("ing", "ly")) or before in _DETERMINERS:
        return False
    if before in PREPOSITIONS or after in _AUXILIARIES:
        return False
    if re.search(r"[^sui]s$", text):
        return after not in ("of", "and", ",")
    follows_plural = re.search(r"[^sui]s$|^(?:i|we|you|they)$", before) and before not in COPULAS
    return text.endswith("ed") or after in _DETERMINERS or bool(follows_plural)
