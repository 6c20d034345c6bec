"""A cited, checked answer from curated knowledge, or "not known"."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec.structs import replace
from pydantic_core import from_json

from workbench.answers import guidance
from workbench.answers.citing import Cited, Ground, Note, cited, listing
from workbench.answers.gathering import Gathering
from workbench.errors import ModelUnavailable
from workbench.inference.language import language_of
from workbench.inference.schemas import some_of
from workbench.memory.filters import USABLE, Filter
from workbench.memory.records import Chunk
from workbench.memory.rules import cleaned
from workbench.operators.context import Context
from workbench.search.words import vocabulary
from workbench.task import Task

NOT_KNOWN = "The memory does not know."
UNWRITTEN = "No checked answer could be written. These are the most relevant statements."
_MARKS = {True: "", False: " (! may say more than it cites)", None: " (not checked)"}

_NOTES = 360, 700, 1500  # Tokens for the first recall, by the writer's size.
_ON_TOPIC = 0.7  # The share of a question's words that an answer's notes must have.


class Answer(msgspec.Struct, frozen=True, kw_only=True):
    question: str
    # "unwritten": with no writer or no sound draft, the sentences are the relevant statements.
    status: Literal["answered", "unknown", "unwritten"]
    sentences: tuple[Cited, ...] = ()
    withheld: tuple[Cited, ...] = ()  # A draft that did not pass for an answer.
    based_on: tuple[Ground, ...] = ()  # All that was read, in that order.
    directives: tuple[str, ...] = ()
    lookups: tuple[str, ...] = ()  # The writer's further recalls.
    filter: Filter = USABLE
    cursor: int = 0  # The last change that it knew of.

    @property
    def citations(self) -> list[Ground]:
        return list(dict.fromkeys(g for sentence in self.sentences for g in sentence.cites))

    @property
    def nearest_concept(self) -> str:
        """Where the question belongs, should it be recorded as a gap."""
        return next((g.title for g in self.based_on if g.type == "chunk"), "Open questions")

    @property
    def lead(self) -> str:
        """What stands in for the sentences when none were written."""
        return {"unknown": NOT_KNOWN, "unwritten": UNWRITTEN}.get(self.status, "")

    @property
    def text(self) -> str:
        """Plain text, with numbered citations."""
        numbers = {ground: f"[{number}]" for number, ground in enumerate(self.citations, 1)}
        sentences = " ".join(
            f"{s.text} {''.join(numbers[g] for g in s.cites)}".strip() + _MARKS[s.supported]
            for s in self.sentences
        )
        grounds = "\n".join(f"{n} {g.text} ({g.label})" for g, n in numbers.items())
        rules = "\n".join(f"Directive: {directive}" for directive in self.directives)
        return "\n\n".join(filter(None, (self.lead or sentences, grounds, rules)))


class Sentence(msgspec.Struct):
    text: str
    notes: list[int] = []


class Reply(msgspec.Struct):
    sentences: list[Sentence]
    lookup: str = ""


def ask(context: Context, question: str, filter: Filter, passages: bool, rounds: int) -> Answer:
    question = cleaned(Chunk(concept_id="", text=question)).text  # It may become a gap.
    guide, reading = guidance.read(context.store), Gathering(context, filter, passages)
    blank = Answer(
        question=question, status="unknown", filter=filter, cursor=context.store.history.cursor()
    )
    context.task.progress("Recalling")
    try:
        profile = context.writer.profile
    except ModelUnavailable as error:
        context.note(str(error))
        reading.begin(question, _NOTES[0])
        sentences = tuple(Cited(note.text, note.grounds, True) for note in reading.notes)
        status = "unwritten" if sentences else "unknown"
        return replace(blank, status=status, sentences=sentences, based_on=_read(reading))

    budget = min(_NOTES[profile.capable + profile.large], profile.context // 5)
    reading.begin(question, budget)
    draft, lookups, known = list[Cited](), list[str](), False
    for round in range(1, rounds + 1) if reading.notes else ():
        reply = _write(context, question, reading.notes, guide)
        written = {sentence.text.strip(): sentence.notes for sentence in reply.sentences}
        draft = [
            cited(context, text, numbers, reading.notes)
            for text, numbers in written.items()
            if text
        ]
        known = _holds(question, draft, reading.notes, profile.large)
        searched = vocabulary(" ".join((question, *lookups)))
        if round == rounds or vocabulary(reply.lookup) <= searched or (known and not profile.large):
            break
        lookups.append(reply.lookup)
        if not reading.look_up(reply.lookup, budget // 3):
            break
    if draft and not known and (closest := _closest(question, reading.notes)):
        # The memory seems to know; it is the writer that failed.
        read, unsound = _read(reading), tuple(draft)
        return replace(
            blank, status="unwritten", sentences=closest, withheld=unsound, based_on=read
        )
    # A small writer pads its answer with other notes.
    kept = [
        s
        for s in draft
        if known and (profile.capable or s is draft[0] or vocabulary(s.text) & vocabulary(question))
    ]
    return replace(
        blank,
        status="answered" if known else "unknown",
        sentences=tuple(kept),
        withheld=() if known else tuple(draft),
        based_on=_read(reading),
        directives=guide.directives,
        lookups=tuple(lookups),
    )


def _read(reading: Gathering) -> tuple[Ground, ...]:
    return tuple(note.grounds[0] for note in reading.notes)


def _closest(question: str, notes: Sequence[Note]) -> tuple[Cited, ...]:
    """The notes that each have most of the question's words."""
    asked = vocabulary(question)
    close = (note for note in notes if len(asked & vocabulary(note.text)) > _ON_TOPIC * len(asked))
    return tuple(Cited(note.text, note.grounds, True) for note in close)


def _write(context: Context, question: str, notes: Sequence[Note], guide: guidance.Guide) -> Reply:
    most = 8 if context.writer.profile.capable else 2
    return context.ask(
        "ask",
        {"question": question, "notes": listing(notes), "guidance": guide.instructions()},
        Reply,
        narrow={
            "sentences": {"maxItems": most},
            "notes": some_of(range(1, len(notes) + 1), most=4, least=1),
            "lookup": {"maxLength": 120},
        },
        tokens=100 * most + 50,
        partial=_Stream(context.task).follow,
    )


def _holds(question: str, draft: Sequence[Cited], notes: Sequence[Note], trusted: bool) -> bool:
    """Writers answer whatever they are asked, so code has to notice when they cannot.

    A draft needs sound sentences, and grounds that are about what was asked. From a `trusted`
    writer one of the two will do.
    """
    sound = [s for s in draft if s.cites and s.supported is not False and _hang_together(s.cites)]
    if trusted:
        return bool(sound) or _is_on_topic(question, draft, notes)
    return _is_on_topic(question, sound, notes)


def _is_on_topic(question: str, said: Sequence[Cited], notes: Sequence[Note]) -> bool:
    if not (grounds := [ground for sentence in said for ground in sentence.cites]):
        return False
    asked, covered = (
        vocabulary(question),
        vocabulary(" ".join(f"{g.title} {g.text}" for g in grounds)),
    )
    covered |= asked & vocabulary(" ".join(s.text for s in said if s.supported))  # A paraphrase.
    # A question may describe its subject in the words of another note, which leads to these.
    steps = (vocabulary(note.text) for note in notes if vocabulary(note.text) & (covered - asked))
    covered |= max(steps, key=lambda words: len(words & (asked - covered)), default=set())
    # In other languages, words such as "why" and "does" count among the question's.
    share = _ON_TOPIC if language_of(grounds[0].text) == "en" else _ON_TOPIC / 2
    return len(asked & covered) >= share * len(asked)


def _hang_together(grounds: Sequence[Ground]) -> bool:
    """The judge passes a subject from one note with a predicate from an unrelated one."""
    words = [vocabulary(f"{ground.title} {ground.text}") for ground in grounds]
    return len(words) < 2 or all(sum(bool(own & other) for other in words) > 1 for own in words)


class _Stream:
    """Passes on the sentences of a growing reply. A step of progress starts the text afresh."""

    def __init__(self, task: Task) -> None:
        self._task, self._sent = task, ""
        task.progress("Answering")

    def follow(self, reply: str) -> None:
        with suppress(ValueError, TypeError, KeyError):  # Not every reply is of the right form.
            sentences = from_json(reply, allow_partial="trailing-strings")["sentences"]
            text = " ".join(sentence["text"] for sentence in sentences)
            if not text.startswith(self._sent):
                self._sent = ""
                self._task.progress("Answering again")
            if piece := text[len(self._sent) :]:
                self._sent = text
                self._task.stream(piece)
