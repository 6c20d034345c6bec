"""Concept names: when two are the same, where they occur, and which a passage suggests."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from workbench.search.words import STOP_WORDS
from workbench.text import UNSPACED, canonical, capitalised, word_count

# Symbols are tokens, so "(μ,λ)-ES" is not "(μ+λ)-ES"; hyphens are not, as in "step-size".
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[^\w\s\-‐‑–]")
_VARIANTS = (
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?<=..[^sui])s$"), ""),
    (re.compile(r"isation$"), "ization"),
    (re.compile(r"(?<=....)tion(?:ary|al)$"), "tion"),
)
_ABBREVIATED = re.compile(r"\(([A-Z][\w-]{1,9})\)")
_PHRASE = re.compile(r"[^\W\d_][\w-]*(?: [^\W\d_][\w-]*)*")


@lru_cache(maxsize=65536)
def name_token(token: str) -> str:
    """Without letter case, plural and spelling variants. An abbreviation keeps its letters."""
    word = token.casefold()
    for ending, replacement in () if token.isupper() else _VARIANTS:
        word = ending.sub(replacement, word)
    return word


def name_tokens(text: str) -> list[str]:
    return [name_token(token) for token in TOKEN.findall(text)]


def name_key(name: str) -> str:
    return "".join(name_tokens(name))


def tidied(name: str, max_words: int = 6) -> str:
    """A proposed name as it is filed, or "" if it is no name."""
    name = canonical(re.sub(r"\s+" + _ABBREVIATED.pattern + "$", "", name)).strip("\"'“”.:; ")
    name = re.sub(r"^(?:the|an?) (?=\w)|^\d+(?:\.\d+)*\.? (?=\w)", "", name, flags=re.IGNORECASE)
    if word_count(name) > max_words or not re.search(r"[^\W\d_]", name):
        return ""
    return capitalised(name)


def occurrences(name: str, text: str) -> list[str]:
    """Each place where `text` has this name, as it is written there."""
    key, size = name_key(name), len(name_tokens(name))
    tokens = list(TOKEN.finditer(text))
    keys = [name_token(token[0]) for token in tokens]
    return [
        canonical(text[tokens[at].start() : tokens[at + size - 1].end()])
        for at in range(len(keys) - size + 1)
        if size and key.startswith(keys[at]) and "".join(keys[at : at + size]) == key
    ]


def abbreviations(text: str) -> Iterator[tuple[str, str]]:
    """The long and short forms that `text` introduces, as in "Random Forest (RF)"."""
    for found in _ABBREVIATED.finditer(text):
        short, lead = found[1], text[max(0, found.start() - 120) : found.start()].split()
        letters = re.sub(r"\W|s$", "", short).lower()
        for size in range(1, min(len(lead), len(letters) + 2) + 1):
            long = " ".join(lead[-size:])
            initials = iter(word[0] for word in re.findall(r"\w+", long.lower()))
            if long[0].lower() == letters[0] and all(letter in initials for letter in letters):
                yield long, short
                break


def other_names(name: str, text: str) -> tuple[str, ...]:
    """The long form or abbreviation that `text` gives for `name`."""
    for forms in abbreviations(text):
        if name_key(name) in map(name_key, forms):
            return tuple(form for form in forms if name_key(form) != name_key(name))
    return ()


def repeated_phrases(text: str) -> Counter[str]:
    """The runs of up to three content words that occur more than once."""
    counts: Counter[str] = Counter()
    forms: dict[str, str] = {}
    for run in _PHRASE.findall(text):
        words = run.split()
        for at in range(len(words)):
            for phrase in (words[at : at + size] for size in (1, 2, 3) if at + size <= len(words)):
                if all(len(word) > 2 and word.lower() not in STOP_WORDS for word in phrase):
                    counts[forms.setdefault(name_key(" ".join(phrase)), " ".join(phrase))] += 1
    return Counter({phrase: count for phrase, count in counts.items() if count > 1})
