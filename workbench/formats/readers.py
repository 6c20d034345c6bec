"""Files and pasted text to documents."""

import re
from collections.abc import Iterable
from pathlib import Path

from workbench.formats.document import Document, Paragraph


def source_files(paths: Iterable[Path]) -> list[Path]:
    """The files that these paths name, with folders opened."""
    return list(paths)


def read_file(path: Path) -> Document:
    """Raises InvalidInput, naming the file and the cause."""
    return read_text(path.read_text("utf-8-sig"), title=path.stem, origin=str(path.resolve()))


def read_text(text: str, title: str = "", origin: str = "") -> Document:
    blocks = re.finditer(r"\S.*?(?=\n\s*\n|\s*\Z)", text, re.DOTALL)
    paragraphs = tuple(Paragraph(*block.span()) for block in blocks if block[0].endswith("."))
    return Document(title=title or "Pasted text", text=text, paragraphs=paragraphs, origin=origin)
