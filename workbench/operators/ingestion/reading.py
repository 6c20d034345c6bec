"""One pass over a source: batches to findings to proposals, resumable at any point."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Literal

from workbench.errors import BadReply, InvalidInput, TooLong
from workbench.formats.document import Sentence
from workbench.memory.consequences import NO_EVIDENCE
from workbench.memory.edits import Create
from workbench.memory.proposals import Proposal
from workbench.memory.records import Evidence, Source, Span, Version
from workbench.memory.rules import MAX_TEXT
from workbench.memory.sources import Passage, page_of
from workbench.operators import extract
from workbench.operators.context import Context
from workbench.operators.ingestion.batches import Batch, Depth, plan
from workbench.operators.ingestion.claims import Neighbours, statement_mark
from workbench.operators.ingestion.filing import Filing
from workbench.operators.ingestion.outcome import Outcome
from workbench.operators.ingestion.placement import Placement
from workbench.operators.ingestion.salience import is_aside, key_sentences
from workbench.operators.ingestion.standalone import leans_on_context
from workbench.operators.retrieve import working_set
from workbench.text import shorten

_GIVE_UP_AFTER = 5  # failed batches in a row
_KNOWN_CONCEPTS = 12

Extracted = tuple[extract.Extraction, list[int]]  # With the model calls behind it.


class Reading:
    def __init__(
        self,
        context: Context,
        neighbours: Neighbours,
        version: Version,
        outcome: Outcome,
        verbatim: bool,
    ) -> None:
        self._context, self._store = context, context.store
        self._version, self._outcome, self._verbatim = version, outcome, verbatim
        self._source = self._store.sources.of_version(version.id)
        self._profile = None if verbatim else context.writer.profile
        self._summarises = bool(self._profile and self._profile.large)
        self._placement = Placement(context, neighbours, version, self._emit, write=not verbatim)
        self._catalogue = self._placement.neighbours.catalogue
        text = self._store.sources.text(version.id)
        self._filing = Filing(context, self._catalogue, self._source, text, self._summarises)
        self._finished: list[Passage] = []  # Read, but with statements that are not yet queued.
        self._errors: dict[int, str] = {}  # By the passage's start.

    def plan(self, depth: Depth, again: bool) -> list[Batch]:
        return plan(self._store, self._version, depth, self._profile, again=again)

    def read(self, batches: list[Batch]) -> None:
        message, failures = f"Reading {shorten(self._source.title, 40)}", 0
        try:
            for done, (batch, extraction) in enumerate(self._extractions(batches)):
                self._context.task.progress(message, done, len(batches))
                try:
                    concepts, failures = self._place(batch, *extraction()), 0
                except BadReply as error:
                    concepts, failures = set(), failures + 1
                    self._fail(batch.sentences[0].start, batch.text, batch.passages, str(error))
                continues = batches[done + 1].passages[:1] if done + 1 < len(batches) else ()
                self._finished += (p for p in batch.passages if p not in continues)
                # The first card goes out at once; others wait while their concept goes on.
                subject = self._filing.subject
                waiting = {*concepts, subject and subject.id} if self._outcome.proposals else set()
                self._settle([id for id in self._placement.held if id not in waiting])
                if failures == _GIVE_UP_AFTER:
                    self._outcome.unread = len(batches) - done - 1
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
        key = key_sentences(context, batch)
        # A large writer chooses for itself; the key sentences only tell it how much to keep.
        chosen = batch.sentences if self._summarises and key else key
        new = [sentence for sentence in chosen if not self._familiarity(sentence.text)]
        try:
            if self._verbatim or not new:
                return extract.Extraction([extract.quoted(sentence) for sentence in new]), []
            if self._summarises:
                # Offered the source's own subject, a writer files everything under it.
                near = working_set(context, batch.text, self._catalogue)
                known = [c for c in near if c != self._filing.subject][:_KNOWN_CONCEPTS]
                return extract.summarise(context, batch, len(key), known), context.calls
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
        self._catalogue.refresh()
        outcome.dropped += extraction.dropped
        outcome.empty += extraction.declined
        used = {sentence for finding in extraction.findings for sentence in finding.sentences}
        passed_over = [
            s for s in batch.sentences if s not in used and self._sift(extract.quoted(s))
        ]
        for finding in filter(self._sift, extraction.findings):
            if len(finding.text) > MAX_TEXT:
                error = f"A sentence is longer than a chunk may be ({MAX_TEXT:,} characters)."
                self._fail(finding.sentences[0].start, finding.text, batch.passages, error)
                continue
            concept = self._filing.concept_for(finding, batch)
            self._placement.place(finding, concept, calls)
            concepts.add(concept.id)
        claims = [extract.quoted(s) for s in passed_over if _is_plain_claim(s)]
        outcome.passed_over += len(passed_over) - self._placement.place_if_conflicting(claims)
        return concepts

    def _sift(self, finding: extract.Finding) -> bool:
        """Whether it is new. What is not is counted."""
        sentence = finding.sentences[-1]
        familiarity = self._familiarity(finding.text)
        reworded = finding.text != sentence.text
        if not familiarity and reworded and self._familiarity(sentence.text) == "rejected":
            familiarity = "rejected"
        self._outcome.known += familiarity == "known"
        self._outcome.waiting += familiarity == "waiting"
        self._outcome.rejected += familiarity == "rejected"
        for chunk in self._store.tree.saying(sentence.text) if familiarity == "known" else ():
            if chunk.flag == NO_EVIDENCE:
                self._placement.restore(chunk, sentence)
        return not familiarity

    def _familiarity(self, text: str) -> Literal["known", "waiting", "rejected", ""]:
        if self._store.tree.saying(text):
            return "known"
        fates = self._store.queue.fates(statement_mark(text))
        if "pending" in fates or self._placement.neighbours.has(text):
            return "waiting"
        return "rejected" if "rejected" in fates else ""

    def _fail(self, start: int, text: str, passages: Iterable[Passage], error: str) -> None:
        self._errors.update((passage.start, error) for passage in passages)
        page = page_of(self._version, start)
        place = f"“{shorten(text, 50)}”" + (f" on page {page}" if page else "")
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
        elif spans := incoming_spans(proposal):
            passages = self._store.sources.passages(self._version.id)
            lost = [p for p in passages if any(p.start <= span.start < p.end for span in spans)]
            text, error = self._store.sources.quote(spans[0]), "The memory changed meanwhile."
            self._fail(spans[0].start, text, lost, error)
        return id


def incoming_spans(proposal: Proposal) -> tuple[Span, ...]:
    """Where the new statements of one of ingestion's proposals come from."""
    records = (edit.record for edit in proposal.options[0].edits if isinstance(edit, Create))
    spans = tuple(record.span for record in records if isinstance(record, Evidence))
    return proposal.pair[1].spans if proposal.pair else spans


def _is_plain_claim(sentence: Sentence) -> bool:
    return not leans_on_context(sentence.text) and not is_aside(sentence.text)
