"""Gives a chunk a more precise wording or more evidence, from another chunk or from a source."""

from collections.abc import Iterator
from functools import partial

import msgspec

from workbench.formats.document import Sentence
from workbench.formats.sentences import sentences
from workbench.memory.edits import delete, update
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Concept, Span, Statement, Version
from workbench.operators import signals
from workbench.operators.context import Context
from workbench.operators.ingestion.claims import Claim, Neighbours, statement_mark
from workbench.operators.ingestion.restatement import restatement
from workbench.operators.judging import checks
from workbench.operators.judging.redundancy import Near, redundancies
from workbench.operators.judging.sweep import findings
from workbench.operators.operator import Opportunity, Scope
from workbench.text import digest

_BATCH = 256


def survey(context: Context, scope: Scope) -> Iterator[Opportunity]:
    for old, new, cosine, comparison in findings(context, scope):
        if comparison.bearing in ("refines", "covered"):
            facts = (f"{c.text} {c.locked} {c.standing == 'disputed'}" for c in (old, new))
            propose = partial(_fold, context, Near(old, new, cosine))
            yield Opportunity(signals.mark("update", *facts), 0.5, propose, 0)
    if not isinstance(scope, signals.Changes):  # Rereading every source is too much for Tidy.
        chunks = {chunk.id: chunk.text for chunk in scope.chunks(context.store) if chunk.is_claim}
        state = digest(*chunks.items())
        for source in context.store.sources.all() if chunks else ():
            version = context.store.sources.versions(source.id)[-1]
            propose = partial(_from_source, context, version, frozenset(chunks))
            yield Opportunity(digest("update", version.id, state), 0.2, propose, 0)


def _fold(context: Context, pair: Near) -> Iterator[Proposal]:
    """The vague chunk keeps its place, its evidence and what rests on it."""
    for vague, precise, _ in redundancies(context, [pair]):
        if precise.locked:
            continue
        home = context.store.records.get(Concept, vague.concept_id)
        edits = (delete(precise, heir=vague), update(vague, text=precise.text))
        verdicts = (
            Check("The new wording keeps all of the old", True, vague.id),
            *checks.on_pair(context, vague.text, precise.text, "refines"),
        )
        yield Proposal(
            operator="update",
            reason=f"Another chunk is more precise than one in {home.name}.",
            options=(Option("Use the precise wording", edits, verdicts),),
            concept=home.name,
            value=0.5,
        )


def _from_source(context: Context, version: Version, ids: frozenset[str]) -> Iterator[Proposal]:
    neighbours, uncited = Neighbours(context), _uncited(context, version)
    for start in range(0, len(uncited), _BATCH):
        context.task.progress("Looking for more evidence", start, len(uncited))
        batch = uncited[start : start + _BATCH]
        vectors = context.index.embedder.embed([sentence.text for sentence in batch], context.task)
        for sentence, vector in zip(batch, vectors, strict=True):
            match = neighbours.match(sentence.text, vector, pending=False)
            if not match or match.comparison.bearing not in ("same", "refines"):
                continue
            if (old := match.other).chunk.id in ids:
                span = Span(version.id, sentence.start, sentence.end)
                chunk = Chunk(concept_id=old.chunk.concept_id, text=sentence.text, origin="source")
                statement = Statement(sentence.text, old.statement.concept, (span,))
                new = Claim.incoming(neighbours.catalogue, chunk, statement)
                marks = ((statement_mark(sentence.text), ""),)
                yield msgspec.structs.replace(
                    restatement(match, new), source_id=version.source_id, marks=marks
                )


def _uncited(context: Context, version: Version) -> list[Sentence]:
    """The sentences that no chunk cites or says, and that no proposal has offered."""
    store = context.store
    text = store.sources.text(version.id)
    cited = bytearray(len(text))
    for link in store.sources.evidence(version.source_id):
        if link.version_id == version.id:
            cited[link.start : link.end] = b"\1" * (link.end - link.start)
    return [
        sentence
        for passage in store.sources.passages(version.id)
        for sentence in sentences(text, passage.start, passage.end)
        if not any(cited[sentence.start : sentence.end])
        and not store.tree.saying(sentence.text)
        and not context.offered(statement_mark(sentence.text))
    ]
