"""Stores a document as a source: a new one, a new version of a known one, or not again."""

from collections.abc import Sequence
from pathlib import Path

from workbench.formats.document import Document
from workbench.memory.history import now
from workbench.memory.records import Source, Version
from workbench.memory.sources import Passage
from workbench.memory.store import Store
from workbench.text import shorten, text_key, word_count

_SHARED = 0.6  # Of both texts, for one to count as akin to the other.


def store_document(store: Store, document: Document) -> Version:
    text, title = document.text, shorten(document.title, 300)
    passages = [
        Passage(start, end, text_key(text[start:end]), heading)
        for start, end, heading in document.paragraphs
    ]
    with store.file.writing():
        of_file = store.records.where(Source, origin=document.origin, removed=False)
        own = of_file[0] if of_file and document.origin else None
        if known := _stored_already(store, text, own):
            if not store.sources.passages(known.id):  # It was imported, so never read.
                store.sources.add(store.sources.of_version(known.id), known, text, passages)
            return known
        akin = [own] if own else _akin(store, passages)
        # Two notes from one template share much, but have their own titles and files.
        source = own or next((s for s in akin if s.title == title or _has_moved(s)), None)
        source = source or Source(
            title=title,
            authors=document.authors,
            citation=document.citation,
            date=document.date,
            tags=document.tags,
            origin=document.origin,
        )
        earlier = (version for kin in akin for version in store.sources.versions(kin.id))
        read = {p.key for v in earlier for p in store.sources.passages(v.id) if p.state == "read"}
        version = Version(
            source_id=source.id,
            stored_at=now(),
            words=word_count(text),
            page_starts=document.page_starts,
        )
        states = (p._replace(state="read") if p.key in read else p for p in passages)
        store.sources.add(source, version, text, states)
        return version


def _stored_already(store: Store, text: str, own: Source | None) -> Version | None:
    """A file that has gone back to an earlier text gets a new version all the same."""
    known = store.sources.with_text(text)
    if not known or not own or known.source_id != own.id:
        return known
    latest = store.sources.versions(own.id)[-1]
    return latest if text_key(store.sources.text(latest.id)) == text_key(text) else None


def _akin(store: Store, passages: Sequence[Passage]) -> list[Source]:
    sizes = {passage.key: passage.end - passage.start for passage in passages}
    found = []
    for version in store.sources.sharing(sizes):
        theirs = {p.key: p.end - p.start for p in store.sources.passages(version.id)}
        shared = sum(sizes[key] for key in sizes.keys() & theirs.keys())
        if shared >= _SHARED * max(sum(sizes.values()), sum(theirs.values())):
            found.append(store.sources.of_version(version.id))
    return list(dict.fromkeys(found))


def _has_moved(source: Source) -> bool:
    return bool(source.origin) and not Path(source.origin).exists()
