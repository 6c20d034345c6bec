"""Files and pasted text to documents."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.exports import seal
from workbench.formats.front_matter import front_matter, one, several, tags
from workbench.formats.markup import plain
from workbench.formats.prose import markdown_parts, paragraphs
from workbench.text import canonical, shorten

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".qmd", ".rmd")
SUFFIXES = TEXT_SUFFIXES


def source_files(paths: Iterable[Path]) -> list[Path]:
    """The files that these paths name, with folders opened."""
    found: list[Path] = []
    for path in paths:
        found += (files.files_in(path, SUFFIXES) or [path]) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def read_file(path: Path) -> Document:
    """Raises InvalidInput, naming the file and the cause."""
    with files.naming(path):
        if path.is_dir():
            raise InvalidInput(f"the folder has no file to read ({', '.join(SUFFIXES)}).")
        name = unicodedata.normalize("NFC", path.stem)
        return _read(files.decoded(files.read_bytes(path)), "", name, str(path.resolve()))


def read_text(text: str, title: str = "", origin: str = "") -> Document:
    with files.naming(title or origin or "The text"):
        return _read(text, title, "", origin)


def _read(text: str, title: str, name: str, origin: str) -> Document:
    files.within(files.MAX_CHARACTERS, len(text), "characters")
    text = files.normalized(text)
    if not text.strip():
        raise InvalidInput("no text found.")
    if seal.is_export(text):
        note = "It is an export of a memory, not a source. Use import to load it or its edits."
        return Document(title=title or name or "Export", text=text, paragraphs=(), note=note)
    fields, body = front_matter(text)
    parts = markdown_parts(text, body)
    prose = paragraphs(text, parts)
    opening = canonical(plain(text[prose[0].start : prose[0].end])) if prose else "Pasted text"
    first = next((p for p in parts if p.role == "heading"), None)
    on_top = first and not (prose and prose[0].start < first.start)
    heading = canonical(plain(text[first.start : first.end])) if first and on_top else ""
    date = re.match(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?(?!\d)", one(fields, "date", "year"))
    return Document(
        title=title or one(fields, "title") or heading or name or shorten(opening),
        text=text,
        paragraphs=prose,
        origin=origin,
        authors=several(fields, "authors", "author", separator=r";| and "),
        citation=one(fields, "doi", "citekey"),
        date=date[0] if date else "",
        tags=tags(fields),
        note="" if prose else "It holds no prose, only headings, code, links or boilerplate.",
    )
