"""What is read for a question: pages first, then derived chunks, then facts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from workbench.answers import pages
from workbench.answers.citing import Ground, Note
from workbench.memory.filters import Filter, passing
from workbench.memory.stamps import stamped_id
from workbench.operators.context import Context
from workbench.operators.gap_answers import Library as Library
from workbench.search.recall import described, recall
from workbench.search.words import vocabulary
from workbench.text import token_estimate

_PARAGRAPHS = 3
_PASSAGES = 3
_SHARED_WORDS = 0.5  # A paragraph bears on a question if it has more than this share of them.


@dataclass
class Gathering:
    """The notes for one question. They only grow, so the writer's cache of them stays valid."""

    context: Context
    filter: Filter
    passages: bool
    notes: list[Note] = field(default_factory=list)

    def begin(self, question: str, budget: int) -> None:
        self._take(islice(self._paragraphs(question), _PARAGRAPHS), budget // 3)
        self.look_up(question, budget * 2 // 3)
        if bridge := self._bridge(question):
            self.look_up(bridge, budget // 3)

    def look_up(self, query: str, budget: int) -> bool:
        """Read what is new on `query`. Returns whether there was any."""
        store, before = self.context.store, len(self.notes)
        chunks = recall(
            store,
            self.context.search,
            query,
            self.filter,
            hops=1,
            budget=3 * budget,
            task=self.context.task,
        ).chunks
        usable = passing(store, Filter(), (chunk.id for chunk in chunks))  # Whatever the filter.
        self._take((Note.of(chunk) for chunk in chunks if chunk.id in usable), budget)
        derived = [Note.of(chunk) for chunk in chunks if chunk.derived]
        self.notes[before:] = sorted(self.notes[before:], key=lambda note: note not in derived)
        if self.passages:
            self._take(self._passages(query), 2 * budget)
        return len(self.notes) > before

    def _take(self, notes: Iterable[Note], budget: int) -> None:
        """As many as fit. The first is taken even if it is long, within reason."""
        room = 4 * budget
        for note in notes:
            cost = token_estimate(note.line)
            if cost <= room and all(note.line != known.line for known in self.notes):
                self.notes.append(note)
                room = budget = budget - cost

    def _bridge(self, question: str) -> str:
        """The second hop: what the best note brings in, and the question's words that it lacks."""
        best = max(
            self.notes,
            key=lambda note: len(vocabulary(note.text) & vocabulary(question)),
            default=None,
        )
        if not best or not vocabulary(question) - vocabulary(best.text):
            return ""
        shared = vocabulary(best.text) & vocabulary(question)
        return " ".join(
            word for word in f"{question} {best.text}".split() if vocabulary(word) - shared
        )

    def _paragraphs(self, question: str) -> Iterator[Note]:
        store = self.context.store
        for page, block, share in pages.matching_blocks(store, question):
            if share <= _SHARED_WORDS:
                return
            if block and pages.is_fresh(store, page, block, self.filter):
                chunks = tuple(map(Ground.of, described(store, map(stamped_id, block.cites))))
                disputed = any(chunk.disputed for chunk in chunks)
                own = Ground("page", page.id, page.name, block.text, disputed)
                yield Note(block.text + " (disputed)" * disputed, block.text, (own, *chunks))

    def _passages(self, query: str) -> Iterator[Note]:
        asked = vocabulary(query)
        found = sorted(
            self._library.search(query), key=lambda hit: -len(asked & vocabulary(hit[0]))
        )
        for text, span in found[:_PASSAGES]:
            if asked & vocabulary(text):
                source = self.context.store.sources.of_version(span.version_id)
                ground = Ground("passage", source.id, source.title, text, span=span)
                yield Note(f"{text} (unreviewed)", text, (ground,))

    @cached_property
    def _library(self) -> Library:
        return Library(self.context)
