"""A paragraph's statements."""

import re

import sentencex

from workbench.formats.document import Sentence
from workbench.formats.markup import FORMULA, plain_with_places
from workbench.text import canonical

BOILERPLATE = re.compile(
    r"""(?:(?:page|seite|p\.)\s\d+(?:\s(?:of|von)\s\d+|\s?/\s?\d+)?
    | all\ rights\ reserved | alle\ rechte\ vorbehalten
    | (?:©|copyright\s(?:©|\(c\)|\d{4})).{0,120}
    | this\ page\ (?:is\ |was\ )?intentionally\ left\ blank
    | downloaded\ from\ (?:https?://|www\.).*
    )[\s.|·–-]*""",
    re.IGNORECASE | re.VERBOSE,
)
# What the segmenter must not look into: formulas, addresses, and a citation that is a subject.
_OPAQUE = re.compile(rf"{FORMULA}|https?://\S*[^\s.,;:!?)]|(?<=\s)\[[\d, ]+\](?=\s[a-z])")
_CLOSES_SENTENCE = re.compile(r"\.[\s\\,;]*(?:\\end\{\w+\*?\}\s*)?\$\$\Z")
_NOT_A_STOP = re.compile(
    r"""\b(?:[Ee]qn?s?|[Ff]igs?|[Rr]efs?|Sect?|Suppl|Tab|Ch|Vol|Nos?|Nr|Abb|Gl|Kap|pp?|al)
        \.(?=\s[(\[]?[A-Z]?\d)
    | \b(?:approx|ca|cf|vs|viz|resp|incl|bzw|vgl|sog|ggf|inkl)\.
    | \b(?:[Ii]m|[Aa]m|[Dd]e[mrs]|[Zz]u[mr]|[Vv]om)\s\d{1,2}\.
    | \.(?=\s\([^()]{1,40}\)\.(?:\s|\Z))""",
    re.VERBOSE,
)
_BEFORE_LOWER_CASE = re.compile(r"[.!?](?=\s[a-zäöüé]+\b(?![-\d]))")


def sentences(text: str, start: int, end: int) -> list[Sentence]:
    """The statements in `text[start:end]`, with offsets into `text`."""
    words, places = plain_with_places(text[start:end])
    kept = [match.start() for match in re.finditer(r"\S|(?<=\S)\s", words)]
    line = re.sub(r"\s", " ", "".join(words[index] for index in kept))
    found = []
    for boundary in sentencex.get_sentence_boundaries("en", _masked(line)):
        first = boundary["start_index"]
        statement = line[first : boundary["end_index"]].rstrip()
        if is_statement(statement):
            span = places[kept[first]][0], places[kept[first + len(statement) - 1]][1]
            found.append(Sentence(start + span[0], start + span[1], canonical(statement)))
    return found


def is_statement(words: str) -> bool:
    return any(map(str.isalnum, words)) and not BOILERPLATE.fullmatch(words.strip())


def _masked(line: str) -> str:
    """`line` at the same length, with only the full stops that can end a sentence."""

    def blank(match: re.Match[str]) -> str:
        last = "." if _CLOSES_SENTENCE.search(match[0]) else "x"
        return "X" + "x" * (len(match[0]) - 2) + last

    line = _OPAQUE.sub(blank, line)
    line = _NOT_A_STOP.sub(lambda match: match[0].replace(".", ","), line)
    if not line[:1].islower():
        line = _BEFORE_LOWER_CASE.sub(",", line)
    return re.sub(r"(?<=\w)'", "x", line)  # Primes and apostrophes open no quotation.
