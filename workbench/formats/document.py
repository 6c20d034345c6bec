"""What a reader makes of a file, and what ingestion needs of it."""

from typing import NamedTuple

import msgspec


class Paragraph(NamedTuple):
    """A stretch of prose worth reading: no heading, code, boilerplate or reference."""

    start: int
    end: int
    heading: str = ""


class Sentence(NamedTuple):
    """`text` is the span's wording on one line, without markup; formulas stay intact."""

    start: int
    end: int
    text: str


class Document(msgspec.Struct, frozen=True, kw_only=True):
    """Offsets count characters of `text`, which is NFC with plain line feeds."""

    title: str
    text: str
    paragraphs: tuple[Paragraph, ...]
    origin: str = ""  # The file's absolute path; empty for pasted text.
    authors: tuple[str, ...] = ()
    citation: str = ""
    date: str = ""
    tags: tuple[str, ...] = ()
    page_starts: tuple[int, ...] = ()
    note: str = ""  # What could not be read, or why there are no paragraphs.
