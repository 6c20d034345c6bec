"""A rough reading of an English sentence: its subject, names, numbers and direction.

The judge is blind to these. It takes any two different remarks on one topic for a contradiction,
and two sentences with the same words for the same statement.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from workbench.operators.judging import lexicon
from workbench.operators.judging.lexicon import (
    AUXILIARIES,
    COPULAS,
    DETERMINERS,
    PREPOSITIONS,
    RELATIVES,
)

_TOKEN = re.compile(r"(?<!\S)[-−]\d\S*?(?=,?(?:\s|$))|\d+/\d+\w*|,(?=\s)|(?:[^\s,/–—-]|,(?=\S))+")
_PUNCTUATION = ".;:!?\"'“”‘’`()[]{}*_"
_NUMBER = re.compile(r"[~≈<>≤≥$€£]?(-?\d[\d,]*(?:\.\d+)?)(?:%|°\w?|[a-zµμ]{1,3})?")
_CONTRACTED_NOT = re.compile(r"(?<=[a-z])n['’]t\b|(?<=\bcan)not\b")
_NON = re.compile(r"\b([Nn]on)-(?=[a-z])")
_ASIDE = re.compile(r"(?<=\w{4}) \([^()]*\)(?![\w-])|, (?:also|which|who|known|a|an) [^,]*,")
_ENDS_IN_S = re.compile(r"[^sui]s$")
_ADVERB = re.compile(r"\w{3}[^bfimp]ly$")
_NOTE_WORDS = 5


class Word(NamedTuple):
    written: str
    text: str  # In lower case.
    key: str  # Its stem, or its value if it is a number.
    is_number: bool = False
    is_name: bool = False  # Capitals or symbols, other than the capital that opens a sentence.
    is_aside: bool = False  # In brackets, or an apposition.

    @property
    def is_content(self) -> bool:
        return self.is_name or self.text not in lexicon.FUNCTION_WORDS

    @property
    def is_value(self) -> bool:
        return self.is_name or self.is_number

    @property
    def direction(self) -> int:
        return 0 if self.is_name else (self.key in lexicon.UP) - (self.key in lexicon.DOWN)

    def opposes(self, other: "Word") -> bool:
        return self.direction * other.direction < 0 or lexicon.are_opposites(self.key, other.key)


class Parse(NamedTuple):
    subject: tuple[Word, ...]  # With any condition before it, but without asides.
    predicate: tuple[Word, ...]
    words: tuple[Word, ...]
    keys: frozenset[str]  # Of its content words.

    @property
    def numbers(self) -> set[str]:
        return {word.key for word in self.words if word.is_number}

    @property
    def negations(self) -> int:
        return sum(word.text in lexicon.NEGATIONS and not word.is_name for word in self.words)

    def lacks(self, words: Iterable[Word]) -> list[Word]:
        return [word for word in words if word.is_content and word.key not in self.keys]


@lru_cache(maxsize=8192)
def read(text: str) -> Parse:
    text = _NON.sub(r"\1", _CONTRACTED_NOT.sub(" not", text))
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(text)]
    words: list[Word] = []
    for token in _TOKEN.finditer(text):
        if written := token[0].strip(_PUNCTUATION):
            word = _word(written, not words)
            aside = any(token.start() in span for span in asides)
            words.append(word._replace(is_aside=True) if aside else word)
    main = tuple(word for word in words if not word.is_aside)
    verb = _verb(main)
    while 1 < verb <= len(main) and _is_adverb(main[verb - 1]):
        verb -= 1
    return Parse(main[:verb], main[verb:], tuple(words), keys_of(words))


def keys_of(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.key for word in words if word.is_content)


def sentence(words: Iterable[Word]) -> str:
    return " ".join(word.written for word in words).replace(" ,", ",") + "."


@lru_cache(maxsize=65536)
def _word(written: str, opens: bool) -> Word:
    bare = re.sub(r"['’]s$", "", written).replace("−", "-")
    text = bare.lower()
    if number := _NUMBER.fullmatch(text):
        value = number[1].replace(",", "")
        return Word(written, text, value.rstrip("0").rstrip(".") if "." in value else value, True)
    if text in lexicon.NUMERALS:
        return Word(written, text, lexicon.NUMERALS[text], True)
    plain = bare in (",", "I") or re.fullmatch("[A-Za-z][a-z]*" if opens else "[a-z]+", bare)
    return Word(written, text, lexicon.stem(text), is_name=not plain)


def _verb(words: tuple[Word, ...]) -> int:
    """The place of the first word that looks like the main verb."""
    texts = ["" if word.is_value else word.text for word in words] + [""]
    start = texts.index(",") + 1 if texts[0] in lexicon.OPENERS and "," in texts else 0
    in_clause = False
    for index in range(start + 1, len(words)):
        before, text, after = texts[index - 1 : index + 2]
        if text in AUXILIARIES or _is_inflected(words[index - 1], text, after):
            if not in_clause or (text in COPULAS and before not in RELATIVES):
                return index
            in_clause = False
        in_clause |= text in RELATIVES
    # Short notes often leave their subject out: "Prefers tea".
    is_note = len(words) <= _NOTE_WORDS and texts[0].endswith(("s", "ed"))
    return start if is_note else start + 1


def _is_adverb(word: Word) -> bool:
    return not word.is_name and (
        word.text in lexicon.ADVERBS or _ADVERB.search(word.text) is not None
    )


def _is_inflected(previous: Word, text: str, after: str) -> bool:
    before = "" if previous.is_value else previous.text
    if not text or text in lexicon.FUNCTION_WORDS or text.endswith(("ing", "ly", "ways", "times")):
        return False
    if before in DETERMINERS or before in PREPOSITIONS or after in AUXILIARIES:
        return False
    if _ENDS_IN_S.search(text):
        return after not in ("of", "and", ",")
    follows_plural = bool(_ENDS_IN_S.search(previous.written)) or before in (
        "i",
        "we",
        "you",
        "they",
    )
    return text.endswith("ed") or after in DETERMINERS or follows_plural
