"""The notes that a writer is shown, and which of them a sentence really rests on."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from workbench.inference.prompts import numbered
from workbench.memory.records import Span
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.search import words
from workbench.search.recall import Recalled
from workbench.text import canonical

_MOST_GROUNDS = 4


class Ground(msgspec.Struct, frozen=True):
    """Something that an answer can rest on."""

    type: Literal["chunk", "page", "passage"]
    id: str  # Of the chunk, page or source.
    title: str  # Of its concept, page or source.
    text: str
    disputed: bool = False
    stamp: str = ""  # Of a chunk.
    span: Span | None = None  # Of a passage.

    @classmethod
    def of(cls, chunk: Recalled) -> "Ground":
        disputed = chunk.standing == "disputed"
        return cls("chunk", chunk.id, chunk.concept, chunk.text, disputed, chunk.stamp)

    @property
    def label(self) -> str:
        prefix = {"chunk": "", "page": "page ", "passage": "unreviewed passage of "}[self.type]
        return prefix + self.title + ", disputed" * self.disputed


class Note(NamedTuple):
    line: str  # What the writer reads.
    text: str  # What the judge reads.
    grounds: tuple[Ground, ...]  # What is cited for it.

    @classmethod
    def of(cls, chunk: Recalled) -> "Note":
        return cls(chunk.line, chunk.text, (Ground.of(chunk),))


class Cited(msgspec.Struct, frozen=True):
    text: str
    cites: tuple[Ground, ...]
    supported: bool | None  # None: the judge could not check it.


def listing(notes: Iterable[Note]) -> str:
    return numbered(note.line for note in notes)


def vocabulary(text: str) -> set[str]:
    return set(words.stems(text))


def cited(context: Context, text: str, numbers: Iterable[int], notes: Sequence[Note]) -> Cited:
    """Checks `text` against the notes that it echoes, then against those that its writer named.

    Writers often word a sentence well and number it wrongly, or name more than it needs.
    """
    text = canonical(text)
    named = [notes[number - 1] for number in dict.fromkeys(numbers) if 0 < number <= len(notes)]
    if quoted := [note for note in (*named, *notes) if text == canonical(note.text)]:
        return _citing(text, quoted[:1], True)
    # Numbers that share no word with the text may still be right: it may be a translation.
    named = [note for note in named if vocabulary(note.text) & vocabulary(text)] or named
    echoed = _echoed(text, notes)
    attempts = list(dict.fromkeys(tuple(group) for group in (echoed, named) if group))
    for attempt in attempts:
        passed = checks.supported(context, text, [note.text for note in attempt]).passed
        if passed is None:
            return _citing(text, named or echoed, None)
        if passed:
            return _citing(text, attempt, True)
    return _citing(text, named, False)


def _echoed(text: str, notes: Sequence[Note]) -> list[Note]:
    """The few notes that between them hold most words of `text`."""
    left, found = vocabulary(text), list[Note]()
    while notes and len(found) < _MOST_GROUNDS:
        best = max(notes, key=lambda note: len(left & vocabulary(note.text)))
        if len(left & vocabulary(best.text)) < (2 if found else 1):
            break
        found.append(best)
        left -= vocabulary(best.text)
    return found


def _citing(text: str, notes: Iterable[Note], supported: bool | None) -> Cited:
    grounds: list[Ground] = []
    for own, *beneath in (note.grounds for note in notes):
        # Of the chunks beneath a page's paragraph, the text may use only some.
        used = _echoed(text, [Note(g.text, g.text, (g,)) for g in beneath])
        grounds += [own, *([note.grounds[0] for note in used] or beneath)]
    return Cited(text, tuple(dict.fromkeys(grounds)), supported)
