"""The notes that a writer is shown, and which of them a sentence really rests on."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

import msgspec

from workbench.inference.prompts import numbered
from workbench.memory.records import Span
from workbench.operators.context import Context
from workbench.operators.judging import checks
from workbench.operators.judging.wording import read
from workbench.search.recall import Recalled
from workbench.search.words import echoed, vocabulary
from workbench.text import canonical

_CLAUSE_END = re.compile(r"[.,;:]\s|\s(?:and|but|or|while|whereas|unlike|than)\s")
_BRIDGE = 2  # The words that two notes must share to lead from one to the other.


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
    echoes = echoed(text, notes)
    groups = (echoes, named, echoed(text, (*named, *notes), least=1))
    for attempt in dict.fromkeys(tuple(group) for group in groups if group):
        passed = checks.supported(context, text, [note.text for note in attempt]).passed
        if passed is None:
            return _citing(text, named or echoes, None)
        if passed and not _joins_strangers(text, attempt, notes):
            return _citing(text, attempt, True)
    return _citing(text, named, False)


def _joins_strangers(text: str, used: Sequence[Note], notes: Sequence[Note]) -> bool:
    """Whether a clause ties a name to one from an unrelated note, which the judge lets pass."""
    for clause in _CLAUSE_END.split(text):
        names = vocabulary(" ".join(word.text for word in read(clause).words if word.is_name))
        homes = [_naming(name, used) or _naming(name, notes) for name in names]
        for some, others in combinations(filter(None, homes), 2):
            shared = (vocabulary(a.text) & vocabulary(b.text) for a, b in product(some, others))
            if set(some).isdisjoint(others) and max(map(len, shared)) < _BRIDGE:
                return True
    return False


def _naming(stem: str, notes: Sequence[Note]) -> list[Note]:
    return [note for note in notes if stem in vocabulary(f"{note.grounds[0].title} {note.text}")]


def _citing(text: str, notes: Iterable[Note], supported: bool | None) -> Cited:
    grounds: list[Ground] = []
    for own, *beneath in (note.grounds for note in notes):
        # Of the chunks beneath a page's paragraph, the text may use only some.
        grounds += [own, *(echoed(text, beneath) or beneath)]
    return Cited(text, tuple(dict.fromkeys(grounds)), supported)
