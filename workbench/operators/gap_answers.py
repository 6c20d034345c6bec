"""Answers to open gaps, from the memory or from the sources. It needs no writer."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from workbench.formats.sentences import sentences
from workbench.memory.curation import new_chunk
from workbench.memory.edits import Edit, expect, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept, Span
from workbench.operators import signals
from workbench.operators.context import Context
from workbench.operators.operator import Opportunity
from workbench.search.words import vocabulary
from workbench.text import shorten

_NEAR = 0.55
_COVERAGE = 0.5  # The share of a question's words that an answer repeats.
_PASSAGES = 8
_OPTIONS = 3
_UNCHECKED = (Check("Close to the question in words and meaning; read whether it answers", None),)


class Library:
    """The passages of all sources, read at most once in a run."""

    def __init__(self, context: Context) -> None:
        self._context, self._sources = context, context.store.sources
        histories = (self._sources.versions(source.id) for source in self._sources.all())
        self.version_ids = [version.id for versions in histories for version in versions[-1:]]

    def search(self, question: str) -> Iterator[tuple[str, Span]]:
        """The sentences of the passages that have most of the question's words."""
        words = vocabulary(question)
        best = heapq.nlargest(_PASSAGES, self._stems, key=lambda s: len(words & self._stems[s]))
        for id, start, end in best:
            for sentence in sentences(self._sources.text(id), start, end):
                yield sentence.text, Span(id, sentence.start, sentence.end)

    @cached_property
    def _stems(self) -> dict[Span, set[str]]:
        found = {}
        for done, id in enumerate(self.version_ids):
            self._context.task.progress("Searching the sources", done, len(self.version_ids))
            text = self._sources.text(id)
            for start, end, *_ in self._sources.passages(id):
                found[Span(id, start, end)] = vocabulary(text[start:end])
        return found


def survey(context: Context, gaps: Sequence[Chunk], sources: bool) -> Iterator[Opportunity]:
    library = Library(context) if sources and gaps else None
    for gap in gaps:
        if answers := _stored_answers(context, gap):
            mark = signals.mark("answer", gap.text, *(answer.text for answer in answers))
            yield Opportunity(mark, 0.5, partial(_from_memory, context, gap, answers), 0)
        if library and library.version_ids:
            mark = signals.mark("search", gap.text, *library.version_ids)
            yield Opportunity(mark, 0.45, partial(_from_sources, context, gap, library), 0)


def _stored_answers(context: Context, gap: Chunk) -> list[Chunk]:
    store, index = context.store, context.index
    hits = index.nearest(index.embed([gap.text], context.task)[0], 10)
    near = store.records.many(Chunk, (id for id, cosine in hits if cosine >= _NEAR))
    raised_it = store.tree.premises(gap.id)
    fit = (chunk for chunk in near if signals.is_sound(chunk) and chunk not in raised_it)
    return [chunk for chunk in fit if _answers(chunk.text, gap)][:_OPTIONS]


def _from_memory(context: Context, gap: Chunk, answers: Sequence[Chunk]) -> Iterator[Proposal]:
    ways = {a.text: [expect(a, "text"), update(gap, answer_id=a.id)] for a in answers}
    yield from _closing(context, gap, "A chunk", ways)


def _from_sources(context: Context, gap: Chunk, library: Library) -> Iterator[Proposal]:
    store = context.store
    quoted = {span for chunk in store.tree.premises(gap.id) for span in store.tree.spans(chunk.id)}
    found = {
        text: span
        for text, span in library.search(gap.text)
        if _answers(text, gap) and span not in quoted and not store.tree.saying(text)
    }
    question, *vectors = context.index.embed([gap.text, *found], context.task)
    ranked = sorted(zip((float(question @ v) for v in vectors), found, strict=True), reverse=True)
    ways = {}
    for text in [text for cosine, text in ranked if cosine >= _NEAR][:_OPTIONS]:
        answer = Chunk(concept_id=gap.concept_id, text=text, origin="source")
        ways[text] = [*new_chunk(answer, [found[text]]), update(gap, answer_id=answer.id)]
    yield from _closing(context, gap, "A source", ways)


def _answers(text: str, gap: Chunk) -> bool:
    """It takes up the question's words, and has more to say."""
    asked, said = vocabulary(gap.text), vocabulary(text)
    is_statement = not text.endswith(("?", "？"))
    return is_statement and len(asked & said) >= _COVERAGE * len(asked) and len(said - asked) > 1


def _closing(
    context: Context, gap: Chunk, where: str, ways: Mapping[str, Sequence[Edit]]
) -> Iterator[Proposal]:
    marks = {text: signals.mark("answer", gap.text, text) for text in ways}
    if fresh := [text for text in ways if not context.offered(marks[text])]:
        yield Proposal(
            operator="find-gap",
            reason=f"{where} may answer “{shorten(gap.text, 120)}”",
            options=tuple(
                Option(shorten(text), (expect(gap, "text"), *ways[text]), _UNCHECKED)
                for text in fresh
            ),
            concept=context.store.records.get(Concept, gap.concept_id).name,
            marks=tuple((marks[text], "") for text in fresh),
            value=0.5,
        )
