"""Stores a document as a source: a new one, a new version of a known one, or not again."""

from collections.abc import Sequence

from workbench.formats.document import Document
from workbench.memory.edits import delete, expect, update
from workbench.memory.history import now
from workbench.memory.proposals import Check, Option, Proposal
from workbench.memory.records import Chunk, Source, Version
from workbench.memory.sources import Passage
from workbench.memory.store import Store
from workbench.text import canonical, digest, shorten, text_key

_SHARED = 0.6  # Of both texts, for one to count as a version of the other.
VANISHED = "The new version of its source no longer says this."


def store_document(store: Store, document: Document) -> Version:
    text = document.text
    passages = [
        Passage(start, end, text_key(text[start:end]), heading)
        for start, end, heading in document.paragraphs
    ]
    with store.file.writing():
        if known := store.sources.with_text(text):
            if not store.sources.passages(known.id):  # It was imported, so never read.
                store.sources.add(store.sources.of_version(known.id), known, text, passages)
            return known
        source = _known_source(store, document, passages) or Source(
            title=shorten(document.title, 300),
            authors=document.authors,
            citation=document.citation,
            date=document.date,
            tags=document.tags,
            origin=document.origin,
        )
        earlier = store.sources.versions(source.id)
        read = {p.key for v in earlier for p in store.sources.passages(v.id) if p.state == "read"}
        passages = [p._replace(state="read") if p.key in read else p for p in passages]
        version = Version(
            source_id=source.id,
            stored_at=now(),
            words=len(text.split()),
            page_starts=document.page_starts,
        )
        store.sources.add(source, version, text, passages)
        return version


def vanished_evidence(store: Store, version: Version) -> list[Proposal]:
    """Offers to flag the chunks whose evidence a new version of their source has dropped."""
    source = store.sources.of_version(version.id)
    versions = store.sources.versions(source.id)
    if len(versions) == 1 or versions[-1] != version:
        return []
    texts = {earlier.id: store.sources.text(earlier.id) for earlier in versions}
    current = canonical(texts[version.id])
    kept = {passage.key for passage in store.sources.passages(version.id)}
    intact = {
        earlier.id: [p for p in store.sources.passages(earlier.id) if p.key in kept]
        for earlier in versions
    }
    proposals = []
    for chunk in store.records.many(Chunk, {e.chunk_id for e in store.sources.evidence(source.id)}):
        stands = any(
            id not in texts
            or any(p.start <= start and end <= p.end for p in intact[id])
            or canonical(texts[id][start:end]) in current
            for id, start, end in store.tree.spans(chunk.id)
        )
        if not stands and chunk.flag != VANISHED:
            proposals.append(_flagging(store, source, chunk))
    return proposals


def _flagging(store: Store, source: Source, chunk: Chunk) -> Proposal:
    checks = (Check("Its evidence is not in the new version", False, chunk.id),)
    flag = update(chunk, flag=VANISHED, standing="unsupported")
    options = [Option("Flag it as unsupported", (expect(chunk, "text"), flag), checks)]
    if not chunk.locked:
        options.append(Option("Remove it", (delete(chunk),), checks))
    return Proposal(
        operator="verify",
        reason=f"The new version of {source.title} no longer has this chunk's evidence.",
        options=tuple(options),
        concept=store.tree.statement(chunk).concept,
        source_id=source.id,
        marks=((digest("vanished", chunk.id, chunk.text), ""),),
    )


def _known_source(store: Store, document: Document, passages: Sequence[Passage]) -> Source | None:
    if document.origin:
        for source in store.records.where(Source, origin=document.origin, removed=False):
            return source
    sizes = {passage.key: passage.end - passage.start for passage in passages}
    for version in store.sources.sharing(sizes):
        theirs = {p.key: p.end - p.start for p in store.sources.passages(version.id)}
        shared = sum(sizes[key] for key in sizes.keys() & theirs.keys())
        if shared >= _SHARED * max(sum(sizes.values()), sum(theirs.values())):
            return store.sources.of_version(version.id)
    return None
