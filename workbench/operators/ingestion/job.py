"""Sources in, proposals out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from workbench.errors import BadReply, InvalidInput, ModelUnavailable
from workbench.formats import readers
from workbench.formats.document import Document, Sentence
from workbench.memory.history import now
from workbench.memory.proposals import Proposal
from workbench.memory.records import Conflict, Source, Span, Version
from workbench.operators.context import Context
from workbench.operators.ingestion.batches import Batch, Depth
from workbench.operators.ingestion.claims import Neighbours
from workbench.operators.ingestion.intake import store_document
from workbench.operators.ingestion.outcome import Outcome, Report
from workbench.operators.ingestion.reading import Reading, incoming_spans
from workbench.operators.ingestion.revisions import Revision
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.repair_conflict import claim_for, conflict_between, repair
from workbench.paths import cache_folder
from workbench.text import digest


class Manner(NamedTuple):
    verbatim: bool = False
    depth: Depth | None = None
    again: bool = False


class Ingestion:
    """One job. All of its sources are compared with each other."""

    def __init__(self, context: Context, manner: Manner) -> None:
        self._context, self._store, self._manner = context, context.store, manner

    def files(self, paths: Iterable[Path]) -> Report:
        """A file that cannot be read is reported, and the others go on."""
        report = Report(notes=self._context.notes)
        for path in readers.source_files(paths):
            self._context.task.check()
            try:
                report.sources.append(self._document(readers.read_file(path)))
            except InvalidInput as error:
                report.sources.append(Outcome(path.name, error=str(error)))
        return report

    def text(self, text: str, title: str) -> Report:
        return Report([self._document(readers.read_text(text, title))], self._context.notes)

    def resume(self, source_id: str) -> Report:
        version = self._store.sources.versions(self._store.records.get(Source, source_id).id)[-1]
        return Report([self._read(version)], self._context.notes)

    def _document(self, document: Document) -> Outcome:
        if not document.paragraphs:
            return Outcome(document.title, note=document.note)
        started = now()
        version = store_document(self._store, document)
        outcome = self._read(version, is_new=version.stored_at >= started)
        outcome.note = document.note
        return outcome

    def _read(self, version: Version, is_new: bool = False) -> Outcome:
        sources, context = self._store.sources, self._context
        source = sources.of_version(version.id)
        outcome = Outcome(source.title, source.id)
        outcome.is_revision = is_new and len(sources.versions(source.id)) > 1
        with _claimed(context, source):
            revision = Revision(self._store, version)
            revision.withdraw_pending()
            if self._manner.again or any(p.state != "read" for p in sources.passages(version.id)):
                self._read_passages(version, outcome)
            else:
                outcome.read_before = not is_new
            for proposal in revision.proposals():
                if not context.offered(proposal.marks[0][0]):
                    outcome.proposals += filter(None, [context.queue(proposal)])
        return outcome

    def _read_passages(self, version: Version, outcome: Outcome) -> None:
        verbatim, depth, again = self._manner
        try:
            reading = Reading(self._context, self._neighbours, version, outcome, verbatim)
            reading.read(reading.plan(depth or ("full" if verbatim else "key"), again))
        except ModelUnavailable as error:
            raise ModelUnavailable(
                f"{error} “{outcome.title}” is saved: reading it again resumes, "
                "and reading it verbatim needs no Ollama."
            ) from error

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._context)


def rereadings(context: Context, scope: Scope, *, verbatim: bool) -> Iterator[Opportunity]:
    """One for each source of the scope."""
    store = context.store
    sources = store.sources.all()
    if not scope.is_whole:
        versions = {span.version_id for k in scope.chunks(store) for span in store.tree.spans(k.id)}
        sources = list(dict.fromkeys(map(store.sources.of_version, sorted(versions))))
    for source in sources:
        version = store.sources.versions(source.id)[-1]
        propose = partial(_reread, context, source, Manner(verbatim, again=True))
        yield Opportunity(digest("reread", version.id, verbatim), 0.1, propose, int(not verbatim))


def retry(context: Context, proposal: Proposal) -> list[int]:
    """Make a proposal of ingestion afresh, against the memory as it is now."""
    store = context.store
    write = bool(context.models.settings.model)
    if proposal.is_conflict and proposal.pair and store.tree.saying(proposal.pair[0].text):
        old, new = (claim_for(store, None, statement) for statement in proposal.pair)
        recorded = store.records.many(Conflict, (edit.id for edit in proposal.on_reject))
        conflict = recorded[0] if recorded else conflict_between(old, new)
        fresh = repair(context, conflict, old, new, write=write)
        kept = {"marks": proposal.marks, "source_id": proposal.source_id}
        return list(filter(None, [context.queue(msgspec.structs.replace(fresh, **kept))]))
    spans = incoming_spans(proposal)
    if not spans:
        return []
    version = store.records.get(Version, spans[0].version_id)
    outcome = Outcome("")
    reading = Reading(context, Neighbours(context), version, outcome, verbatim=not write)
    batches = reading.plan("full", again=True)
    reading.read([part for batch in batches if (part := _narrowed(batch, spans)).sentences])
    if outcome.failures:
        raise BadReply(outcome.failures[0])
    return outcome.proposals


def _narrowed(batch: Batch, spans: Iterable[Span]) -> Batch:
    def is_cited(sentence: Sentence) -> bool:
        return any(span.start < sentence.end and sentence.start < span.end for span in spans)

    return batch._replace(sentences=tuple(filter(is_cited, batch.sentences)))


def _reread(context: Context, source: Source, manner: Manner) -> list[Proposal]:
    """Reading queues its proposals by itself, each as soon as it is ready."""
    if problem := Ingestion(context, manner).resume(source.id).problem:
        raise BadReply(problem)
    return []


@contextmanager
def _claimed(context: Context, source: Source) -> Iterator[None]:
    """One process reads a source at a time. The system frees a file lock if that process dies."""
    lock = FileLock(cache_folder() / "jobs" / digest(context.store.file.path, source.id))
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InvalidInput(f"{source.title} is being read by another job.") from error
    try:
        yield
    finally:
        lock.release()
