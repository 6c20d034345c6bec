"""Sources in, proposals out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from workbench.errors import BadReply, InvalidInput, ModelUnavailable
from workbench.formats import readers
from workbench.formats.document import Document, Sentence
from workbench.memory.edits import Create
from workbench.memory.proposals import Proposal
from workbench.memory.records import Conflict, Evidence, Source, Span, Version
from workbench.operators.batches import Batch, Depth
from workbench.operators.context import Context
from workbench.operators.intake import store_document, vanished_evidence
from workbench.operators.operator import Opportunity, Scope
from workbench.operators.outcome import Outcome, Report
from workbench.operators.reading import Reading
from workbench.operators.repair_conflict import claim_for, conflict_between, repair
from workbench.paths import cache_folder
from workbench.text import digest


class Manner(NamedTuple):
    verbatim: bool = False
    depth: Depth | None = None
    again: bool = False


def ingest_files(context: Context, paths: Iterable[Path], manner: Manner) -> Report:
    """A file that cannot be read is reported, and the others go on."""
    report = Report(notes=context.notes)
    for path in readers.source_files(paths):
        context.task.check()
        try:
            report.sources.append(_ingest(context, readers.read_file(path), manner))
        except InvalidInput as error:
            report.sources.append(Outcome(path.name, error=str(error)))
    return report


def ingest_text(context: Context, text: str, title: str, manner: Manner) -> Report:
    return Report([_ingest(context, readers.read_text(text, title), manner)], context.notes)


def resume(context: Context, source_id: str, manner: Manner) -> Report:
    source = context.store.records.get(Source, source_id)
    version = context.store.sources.versions(source.id)[-1]
    return Report([_read(context, version, manner)], context.notes)


def rereadings(context: Context, scope: Scope, *, verbatim: bool) -> Iterator[Opportunity]:
    """One for each source of the scope."""
    store = context.store
    sources = store.sources.all()
    if not scope.is_whole:
        versions = {span.version_id for k in scope.chunks(store) for span in store.tree.spans(k.id)}
        sources = list(dict.fromkeys(map(store.sources.of_version, sorted(versions))))
    for source in sources:
        version = store.sources.versions(source.id)[-1]
        propose = partial(_reread, context, version, Manner(verbatim, again=True))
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
    spans = proposal.pair[1].spans if proposal.pair else _spans_added_by(proposal)
    if not spans:
        return []
    version = store.records.get(Version, spans[0].version_id)
    outcome = Outcome("")
    reading = Reading(context, version, outcome, verbatim=not write)
    batches = reading.plan("full", again=True)
    reading.read([part for batch in batches if (part := _narrowed(batch, spans)).sentences])
    if outcome.failures:
        raise BadReply(outcome.failures[0])
    return outcome.proposals


def _spans_added_by(proposal: Proposal) -> tuple[Span, ...]:
    records = (edit.record for edit in proposal.options[0].edits if isinstance(edit, Create))
    return tuple(record.span for record in records if isinstance(record, Evidence))


def _narrowed(batch: Batch, spans: Iterable[Span]) -> Batch:
    def is_cited(sentence: Sentence) -> bool:
        return any(span.start < sentence.end and sentence.start < span.end for span in spans)

    return batch._replace(sentences=tuple(filter(is_cited, batch.sentences)))


def _reread(context: Context, version: Version, manner: Manner) -> list[Proposal]:
    """Reading queues its proposals by itself, each as soon as it is ready."""
    outcome = _read(context, version, manner)
    if outcome.problem:
        raise BadReply(outcome.problem)
    return []


def _ingest(context: Context, document: Document, manner: Manner) -> Outcome:
    if not document.paragraphs:
        return Outcome(document.title, note=document.note)
    return _read(context, store_document(context.store, document), manner)


def _read(context: Context, version: Version, manner: Manner) -> Outcome:
    store = context.store
    source = store.sources.of_version(version.id)
    outcome = Outcome(source.title, source.id)
    with _claimed(context, source):
        if manner.again or any(p.state != "read" for p in store.sources.passages(version.id)):
            depth = manner.depth or ("full" if manner.verbatim else "key")
            try:
                reading = Reading(context, version, outcome, manner.verbatim)
                reading.read(reading.plan(depth, manner.again))
            except ModelUnavailable as error:
                raise ModelUnavailable(
                    f"{error} {source.title} is stored, with the proposals made so far: ingesting "
                    "it again resumes, and verbatim ingestion needs no Ollama."
                ) from error
        else:
            outcome.read_before = True
        for proposal in vanished_evidence(store, version):
            if not context.offered(proposal.marks[0][0]):
                outcome.proposals += filter(None, [context.queue(proposal)])
    return outcome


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
