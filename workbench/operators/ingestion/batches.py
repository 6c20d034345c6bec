"""Cuts what is still to be read of a source into pieces that fit one request each."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.formats.document import Sentence
from workbench.formats.sentences import sentences
from workbench.memory.records import Version
from workbench.memory.sources import Passage
from workbench.memory.store import Store
from workbench.text import token_estimate, word_count

if TYPE_CHECKING:
    from workbench.inference.writer import Profile

Depth = Literal["key", "full"]

# Key claims grow with the square root of a text's length: all of a note of this many words,
# 40% of 1,500 words, 14% of 12,000.
_KEPT_WHOLE = 240
_WORDS_KEPT_PER_BATCH = 30  # Fewer would not be worth a request and a card.
_SPARSE_BELOW = 0.3  # share
_ABSTRACT_SHARE = 0.7
_VERBATIM_TOKENS = 540
_PAPER_SECTION = re.compile(r"^[\d. ]*(?:abstract|results|discussion)\b", re.IGNORECASE)


class Batch(NamedTuple):
    sentences: tuple[Sentence, ...]
    passages: tuple[Passage, ...]
    share: float  # Of its words, to keep.
    is_sparse: bool = False  # Of a long source, where a card covers a section, not a paragraph.
    lead: tuple[Sentence, ...] = ()  # The sentences before it, which its pronouns may mean.
    abstract: tuple[str, ...] = ()  # Its sentences, if the source is a paper.
    title: str = ""  # Of the source.

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def section(self) -> str:
        heading = self.passages[0].heading
        return "" if heading == self.title else heading

    def halves(self) -> list[Batch]:
        half = len(self.sentences) // 2
        return [self._replace(sentences=s) for s in (self.sentences[:half], self.sentences[half:])]


def plan(
    store: Store, version: Version, depth: Depth, writer: Profile | None, *, again: bool
) -> list[Batch]:
    text, passages = store.sources.text(version.id), store.sources.passages(version.id)
    earlier = (
        [] if again else [v for v in store.sources.versions(version.source_id) if v != version]
    )
    keys, seen = _read_before(store, earlier, passages)
    words = sum(word_count(text[p.start : p.end]) for p in passages if p.key not in keys)
    share = min(1, math.sqrt(_KEPT_WHOLE / max(words, 1))) if depth == "key" else 1
    sparse = share < _SPARSE_BELOW
    enough = _WORDS_KEPT_PER_BATCH * (3 if sparse else 1) / share
    max_tokens = writer.passage_tokens if writer else _VERBATIM_TOKENS
    if writer and writer.large:
        enough = math.inf
    else:
        max_tokens = int(max_tokens / share)  # Only what is kept is shown.
    title, batches = store.sources.of_version(version.id).title, list[Batch]()
    for passage in passages if again else (p for p in passages if p.state != "read"):
        fresh = [s for s in sentences(text, passage.start, passage.end) if s.text not in seen]
        for part in _parts(fresh, max_tokens):
            # A paper opens with its abstract, which is all key claims.
            own = _ABSTRACT_SHARE if sparse and passage == passages[0] else share
            lead = batches[-1].sentences[-2:] if batches else ()
            batch = Batch(part, (passage,), own, sparse, lead, title=title)
            if batches and _joins(batches[-1], batch, enough, max_tokens):
                last = batches.pop()
                batch = last._replace(
                    sentences=last.sentences + part, passages=(*last.passages, passage)
                )
            batches.append(batch)
    if sparse and any(_PAPER_SECTION.search(passage.heading) for passage in passages):
        abstract = tuple(s.text for s in sentences(text, passages[0].start, passages[0].end))
        return [batch._replace(abstract=abstract) for batch in batches] if abstract[2:] else batches
    return batches


def _read_before(
    store: Store, earlier: Sequence[Version], passages: Sequence[Passage]
) -> tuple[set[int], set[str]]:
    """The passages read in earlier versions, and the sentences of those that have changed."""
    current = {passage.key for passage in passages}
    keys, seen = set(), set[str]()
    for version in earlier:
        text = store.sources.text(version.id)
        for passage in store.sources.passages(version.id):
            if passage.state == "read":
                keys.add(passage.key)
                if passage.key not in current:
                    seen.update(s.text for s in sentences(text, passage.start, passage.end))
    return keys, seen


def _parts(all: Sequence[Sentence], max_tokens: int) -> Iterator[tuple[Sentence, ...]]:
    part: list[Sentence] = []
    size = 0
    for sentence in all:
        if part and size + token_estimate(sentence.text) > max_tokens:
            yield tuple(part)
            part, size = [], 0
        part.append(sentence)
        size += token_estimate(sentence.text)
    yield tuple(part)


def _joins(last: Batch, batch: Batch, enough: float, max_tokens: int) -> bool:
    words = word_count(last.text)
    too_slight = last.is_sparse and words * last.share < _WORDS_KEPT_PER_BATCH
    return (
        (too_slight or last.passages[-1].heading == batch.passages[0].heading)
        and last.share == batch.share
        and words < enough
        and token_estimate(last.text + batch.text) <= max_tokens
    )
