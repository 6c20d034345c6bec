"""Files and pasted text to documents."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.exports import seal
from workbench.formats.front_matter import front_matter, one, several, tags
from workbench.formats.markup import plain
from workbench.formats.prose import markdown_parts, paragraphs
from workbench.formats.sources.paper import date_in
from workbench.text import canonical, shorten

_WEB = (".html", ".htm", ".xhtml")
SUFFIXES = (".pdf", ".docx", *_WEB, ".md", ".markdown", ".qmd", ".rmd", ".txt", ".text")
_NEED_CONVERTING = (".doc", ".odt", ".rtf", ".epub", ".pptx", ".xlsx", ".ipynb", ".ps")

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # In text that was copied from a terminal.
_EXPORT = "It is an export of a memory, not a source. Use import to load it or its edits."
_NO_PROSE = "It holds no prose, only headings, code, links or boilerplate."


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
        document = _from_bytes(files.read_bytes(path), path.suffix.lower())
    name, origin = (files.normalized(text) for text in (path.stem, str(path.resolve())))
    return _finished(document, document.title or name, origin)


def read_text(text: str, title: str = "", origin: str = "") -> Document:
    with files.naming(title or origin or "The text"):
        document = _from_text(text)
    opening = (
        shorten(plain(document.text[p.start : p.end])).rstrip(".") for p in document.paragraphs
    )
    return _finished(document, title or document.title or next(opening, "Pasted text"), origin)


def _finished(document: Document, title: str, origin: str) -> Document:
    note = document.note or ("" if document.paragraphs else _NO_PROSE)
    return replace(document, title=shorten(title, 300) or "Untitled", origin=origin, note=note)


def _from_bytes(data: bytes, suffix: str) -> Document:
    """Each library is imported only when a file needs it."""
    if not data:
        raise InvalidInput("no text found.")
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from workbench.formats.sources.pdf import read_pdf

        return read_pdf(data)
    if suffix == ".docx":
        from workbench.formats.sources.word import read_docx

        return read_docx(data)
    if suffix in _WEB and seal.MARK.encode() not in data:
        from workbench.formats.sources.web import read_html

        return read_html(data)
    if suffix in _NEED_CONVERTING:
        raise InvalidInput(f"{suffix} files cannot be read. Save it as PDF, .docx or Markdown.")
    return _from_text(files.decoded(data))


def _from_text(text: str) -> Document:
    files.within(files.MAX_CHARACTERS, len(text), "characters")
    text = _COLOUR_CODE.sub("", files.normalized(text)).replace("\xa0", " ")
    if not text.strip():
        raise InvalidInput("no text found.")
    if seal.is_export(text):
        return Document(title="", text=text, paragraphs=(), note=_EXPORT)
    fields, body = front_matter(text)
    parts = markdown_parts(text, body)
    prose = paragraphs(text, parts)
    on_top = (p for p in parts if p.role == "heading" and (not prose or p.start < prose[0].start))
    heading = next((canonical(plain(text[part.start : part.end])) for part in on_top), "")
    return Document(
        title=one(fields, "title") or heading,
        text=text,
        paragraphs=prose,
        authors=several(fields, "authors", "author", separator=r";| and "),
        citation=one(fields, "doi", "citekey"),
        date=date_in(one(fields, "date", "year")),
        tags=tags(fields),
    )
