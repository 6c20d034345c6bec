"""What the readers of laid-out files share: blocks of text, and a paper's apparatus."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.prose import Part, paragraphs
from workbench.formats.wrapping import ends_sentence
from workbench.memory.rules import checked_date
from workbench.text import canonical

CAPTION = re.compile(
    r"(?:Supplementary |Extended Data )?(?:Fig(?:ure|\.)|Table|Abb(?:ildung|\.)|Tabelle)"
    r"\s?[A-Z]?\d+(?:\.\d+)?\s?(?:[|:]|\.\s[A-Z])",
    re.IGNORECASE,
)
_APPARATUS = re.compile(
    r"\W*(?:key ?words|index terms|correspond(?:ence|ing authors?)|e-?mail|received|accepted)"
    r"\s?[:—]"
    r"|.*\b(?:under a creative commons|list of affiliations|these authors contributed)\b",
    re.IGNORECASE,
)
_AFFILIATION = re.compile(r"\b(?:Universit|Institut|Department|Laborator|School of|Faculty)|\w@\w")
_NAME = re.compile(r"(?:[^\W\d_][\w'’.-]*\s){1,4}[^\W\d_][\w'’-]+")
_UNIT = re.compile(r"(?:\A|[\s(×/=·−-])(?:\d{1,3}|[^\W\d_]|[kcdmµμn]m|mol)\Z|\d[kcmµμn]?m\Z")


class Block(NamedTuple):
    role: Literal["heading", "text", "item", "aside"]  # An aside is stored but not read.
    text: str
    pages: tuple[tuple[int, int], ...] = ()  # Offsets at which pages start, with their numbers.


class Details(msgspec.Struct, frozen=True):
    title: str = ""
    authors: tuple[str, ...] = ()
    citation: str = ""
    date: str = ""


def assembled(blocks: Iterable[Block], details: Details) -> Document:
    texts: list[str] = []
    parts: list[Part] = []
    page_starts: list[int] = []
    offset = 0
    for role, text, pages in blocks:
        for start, number in pages:
            page_starts += [offset + start] * (number - len(page_starts))
        if role != "aside" and not (role == "text" and _is_apparatus(text, offset)):
            parts.append(Part(role, offset, offset + len(text)))
        texts.append(text)
        offset += len(text) + 2
    files.within(files.MAX_CHARACTERS, offset, "characters")
    if not texts:
        raise InvalidInput("no text found.")
    text = "\n\n".join(texts)
    return Document(
        **msgspec.structs.asdict(details),
        text=text,
        paragraphs=paragraphs(text, parts),
        page_starts=tuple(page_starts),
    )


def raised(before: str, text: str, after: str = "") -> str:
    """A superscript as plain text: a power is marked, and a reference number is left out."""
    if not re.fullmatch(r"[\d,;\s–−-]+|\[[\w ]+\]|[\d,*†‡✉\s]+", text):
        return text
    if after[:1].isalpha() and before[-1:] in (" ", "(", "["):
        return text  # An isotope.
    is_power = re.fullmatch(r"\d{1,2}", text) and _UNIT.search(before[-12:])
    return f"^{text}" if is_power or text[:1] in "−-" else ""


def names_in(byline: str) -> tuple[str, ...]:
    """The people that a line lists, or none if it is anything else."""
    entries = re.split(r"[,;&·]|\band\b|\bund\b", re.sub(r"[\d^*†‡✉]", "", byline))
    names = tuple(filter(None, map(canonical, entries)))
    return (
        names
        if all(_NAME.fullmatch(name) and name.split()[-1][0].isupper() for name in names)
        else ()
    )


def doi_in(text: str) -> str:
    doi = re.search(r"\b10\.\d{4,9}/[^\s\"<>]{1,200}", text)
    return doi[0].rstrip(".,;)") if doi else ""


def date_in(text: str) -> str:
    """A date as precise as it is certain: in full if the year comes first, else the year."""
    date = re.search(
        r"(?<!\d)(1[5-9]|20)\d\d(?:[-/](?:0[1-9]|1[0-2])(?:[-/](?:[0-2]\d|3[01]))?)?(?!\d)", text
    )
    try:
        return checked_date(date[0].replace("/", "-")) if date else ""
    except InvalidInput:
        return date[0][:4] if date else ""


def _is_apparatus(text: str, offset: int) -> bool:
    """Captions, keywords, licences, and the authors and their addresses near the top."""
    if CAPTION.match(text) or _APPARATUS.match(text):
        return True
    at_the_top = offset < 5000 and not ends_sentence(text)
    return at_the_top and bool(_AFFILIATION.search(text) or names_in(text))
