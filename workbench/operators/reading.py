"""One pass over a source: batches to findings to proposals, resumable at any point."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from workbench.errors import BadReply, InvalidInput, TooLong
from workbench.formats.document import Sentence
from workbench.memory.proposals import Proposal
from workbench.memory.records import Source, Version
from workbench.memory.sources import Passage, page_of
from workbench.operators import extract
from workbench.operators.batches import Batch, Depth, plan
from workbench.operators.claims import mark_of
from workbench.operators.context import Context
from workbench.operators.filing import Filing
from workbench.operators.outcome import Outcome
from workbench.operators.placement import Placement
from workbench.operators.retrieve import working_set
from workbench.operators.salience import is_aside, key_sentences
from workbench.operators.standalone import leans_on_context
from workbench.text import shorten

_VERBATIM_TOKENS = 400
_GIVE_UP_AFTER = 5  # failed batches in a row
_KNOWN_CONCEPTS = 12

Extracted = tuple[extract.Extraction, list[int]]  # With the model calls behind it.


class Reading:
    def __init__(
        self, context: Context, version: Version, outcome: Outcome, verbatim: bool
    ) -> None:
        self._context, self._store = context, context.store
        self._version, self._outcome, self._verbatim = version, outcome, verbatim
        self._source = self._store.sources.of_version(version.id)
        self._profile = None if verbatim else context.writer.profile
        self._capable = bool(self._profile and self._profile.capable)
        self._placement = Placement(context, version, self._emit, write=not verbatim)
        self._catalogue = self._placement.neighbourhood.catalogue
        text = self._store.sources.text(version.id)
        self._filing = Filing(context, self._catalogue, self._source, text, self._capable)
        self._finished: list[Passage] = []  # Read, but with statements that are not yet queued.
        self._errors: dict[int, str] = {}  # By the passage's start.

    def plan(self, depth: Depth, again: bool) -> list[Batch]:
        size = self._profile.passage_tokens if self._profile else _VERBATIM_TOKENS
        return plan(self._store, self._version, depth, size, bundle=self._capable, again=again)

    def read(self, batches: list[Batch]) -> None:
        message, failures = f"Reading {shorten(self._source.title, 40)}", 0
        try:
            for done, (batch, extraction) in enumerate(self._extractions(batches)):
                self._context.task.progress(message, done, len(batches))
                self._catalogue.refresh()
                try:
                    concepts, failures = self._place(batch, *extraction()), 0
                except BadReply as error:
                    concepts, failures = set(), failures + 1
                    self._fail(batch, str(error))
                continues = batches[done + 1].passages[:1] if done + 1 < len(batches) else ()
                self._finished += (p for p in batch.passages if p not in continues)
                # The first card goes out at once; others wait while their concept goes on.
                subject = self._filing.subject
                waiting = {*concepts, subject and subject.id} if self._outcome.proposals else set()
                self._settle([id for id in self._placement.held if id not in waiting])
                if failures == _GIVE_UP_AFTER:
                    break
        finally:
            self._settle(list(self._placement.held))

    def _extractions(self, batches: list[Batch]) -> Iterator[tuple[Batch, Callable[[], Extracted]]]:
        """In order. A server that takes several requests at once works ahead."""
        parallel = self._context.models.settings.parallel
        if self._verbatim or parallel < 2:
            yield from ((batch, partial(self._extract, self._context, batch)) for batch in batches)
            return
        task, over = self._context.task, False
        context = self._context.branch()
        context.task = replace(task, cancelled=lambda: over or task.cancelled())
        ahead: deque[tuple[Batch, Future[Extracted]]] = deque()
        with ThreadPoolExecutor(parallel) as pool:
            try:
                for at, batch in enumerate(batches):
                    ahead.append((batch, pool.submit(self._extract, context, batch)))
                    while ahead and (len(ahead) == parallel or at + 1 == len(batches)):
                        oldest, future = ahead.popleft()
                        yield oldest, future.result
            finally:
                over = True

    def _extract(self, context: Context, batch: Batch) -> Extracted:
        context = context.branch()
        chosen = list(batch.sentences) if self._capable else key_sentences(context, batch)
        new = [sentence for sentence in chosen if not self._familiarity(sentence.text)]
        try:
            if self._verbatim or not new:
                return extract.Extraction([extract.quoted(sentence) for sentence in new]), []
            if self._capable:
                known = working_set(context, batch.text, self._catalogue)[:_KNOWN_CONCEPTS]
                return extract.summarise(context, batch, [c.name for c in known]), context.calls
            return extract.select(context, batch, new), context.calls
        except TooLong:
            if len(batch.sentences) < 4:
                raise
        (one, calls), (other, more) = (self._extract(context, half) for half in batch.halves())
        both = extract.Extraction(
            one.findings + other.findings,
            one.dropped + other.dropped,
            one.declined or other.declined,
        )
        return both, calls + more

    def _place(self, batch: Batch, extraction: extract.Extraction, calls: list[int]) -> set[str]:
        """Returns the ids of the concepts that got something."""
        outcome, concepts = self._outcome, set()
        outcome.dropped += extraction.dropped
        outcome.empty += extraction.declined
        used = {sentence for finding in extraction.findings for sentence in finding.sentences}
        passed_over = [s for s in batch.sentences if s not in used and self._is_new(s.text)]
        for finding in extraction.findings:
            if self._is_new(finding.text):
                concept = self._filing.concept_for(finding, batch)
                self._placement.place(finding, concept, calls)
                concepts.add(concept.id)
        claims = [extract.quoted(s) for s in passed_over if _is_plain_claim(s)]
        outcome.passed_over += len(passed_over) - self._placement.place_if_conflicting(claims)
        return concepts

    def _is_new(self, text: str) -> bool:
        """Counts it if it is not."""
        if familiarity := self._familiarity(text):
            setattr(self._outcome, familiarity, getattr(self._outcome, familiarity) + 1)
        return not familiarity

    def _familiarity(self, text: str) -> str:
        if self._store.tree.saying(text):
            return "known"
        fates = self._store.queue.fates(mark_of(text))
        if "pending" in fates or self._placement.neighbourhood.has(text):
            return "waiting"
        return "rejected" if "rejected" in fates else ""

    def _fail(self, batch: Batch, error: str) -> None:
        self._errors.update((passage.start, error) for passage in batch.passages)
        page = page_of(self._version, batch.sentences[0].start)
        place = f"“{shorten(batch.text, 50)}”" + (f" on page {page}" if page else "")
        self._outcome.failures.append(f"{place}: {error}")

    def _settle(self, concept_ids: list[str]) -> None:
        """Queue these cards, and note as read each passage of which nothing is held back."""
        with self._store.file.writing():
            if not any(not s.removed for s in self._store.records.many(Source, [self._source.id])):
                raise InvalidInput(f"{self._source.title} was removed while it was being read.")
            self._placement.release(concept_ids)
            cards = self._placement.held.values()
            held = [span.start for card in cards for c in card.claims for span in c.statement.spans]
            done = [p for p in self._finished if not any(p.start <= at < p.end for at in held)]
            self._finished = [passage for passage in self._finished if passage not in done]
            errors = [self._errors.get(passage.start, "") for passage in done]
            states = (
                passage._replace(state="failed" if error else "read", error=error)
                for passage, error in zip(done, errors, strict=True)
            )
            self._store.sources.update_passages(self._version.id, list(states))

    def _emit(self, proposal: Proposal) -> int | None:
        if id := self._context.queue(proposal):
            self._outcome.proposals.append(id)
            self._outcome.conflicts += proposal.is_conflict
        return id


def _is_plain_claim(sentence: Sentence) -> bool:
    return not leans_on_context(sentence.text) and not is_aside(sentence.text)
