"""A paragraph's statements."""

import sentencex

from workbench.formats.document import Sentence
from workbench.text import canonical


def sentences(text: str, start: int, end: int) -> list[Sentence]:
    """The statements in `text[start:end]`, with offsets into `text`."""
    return [
        Sentence(start + s["start_index"], start + s["start_index"] + len(s["text"].rstrip()), line)
        for s in sentencex.get_sentence_boundaries("en", text[start:end])
        if (line := canonical(s["text"]))
    ]
