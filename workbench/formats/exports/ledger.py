"""What a Markdown export keeps out of sight: the baseline for a re-import, and the evidence.

It holds the quoted spans, never a source's full text, since exports get published.
"""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

import msgspec

from workbench.formats.exports.jsonl import encoded, with_spans_in
from workbench.formats.exports.snapshot import Snapshot, grouped
from workbench.formats.files import json_rows
from workbench.memory.records import AnyRecord, Record
from workbench.text import canonical, digest

FILE_NAME = ".workbench-export.jsonl"
INDEX = "index"
OPENING, CLOSING = "<!-- workbench ledger", "-->"  # Around the ledger in a single file.


class Note(msgspec.Struct, frozen=True, tag_field="record", tag=True):
    """Opens the lines that belong to one note."""

    id: str
    file: str


class Quoted(msgspec.Struct, frozen=True, tag_field="record", tag=True):
    chunk_id: str
    source_id: str
    page: int | None
    text: str


class Entry(NamedTuple):
    """A note as it was written. A chunk's text is there only as its `fingerprint`."""

    file: str
    records: list[Record | Quoted]


Ledger = dict[str, Entry]  # By the id of the concept or page, or INDEX.


def fingerprint(text: str) -> str:
    return digest(canonical(text))


def ledger_of(snapshot: Snapshot, files: dict[str, str]) -> Ledger:
    ledger = {id: Entry(files.get(id, ""), []) for id in (INDEX, *snapshot.concepts)}
    ledger |= {page.id: Entry(files.get(page.id, ""), []) for page in snapshot.pages}
    for id, record in _records(snapshot):
        # Positions would only add noise to a diff: the order of the lines tells them.
        placed = isinstance(record, Record) and hasattr(record, "position")
        ledger[id].records.append(
            msgspec.structs.replace(record, position=None) if placed else record
        )
    return ledger


def written(ledger: Ledger) -> str:
    rows = (row for id, entry in ledger.items() for row in (Note(id, entry.file), *entry.records))
    return "".join(line.replace(">", "\\u003e") + "\n" for line in encoded(rows))


def parsed(text: str) -> Ledger:
    ledger: Ledger = {}
    records: list[Record | Quoted] = []
    for _, row in json_rows(text, Note | Quoted | AnyRecord):
        if isinstance(row, Note):
            ledger[row.id] = Entry(row.file, records := [])
        else:
            records.append(row)
    return ledger


def _records(snapshot: Snapshot) -> Iterator[tuple[str, Record | Quoted]]:
    citations = grouped(snapshot.citations, lambda citation: citation.relation_id)
    for source in snapshot.sources.values():
        yield INDEX, source.but(origin=PureWindowsPath(source.origin).name)
    for id, concept in snapshot.concepts.items():
        yield id, concept
        for chunk in snapshot.chunks_in[id]:
            yield id, chunk.but(text=fingerprint(chunk.text))
            yield from ((id, Quoted(chunk.id, *quote)) for quote in snapshot.quotes[chunk.id])
            yield from ((id, premise) for premise in snapshot.premises_of[chunk.id])
        for relation in snapshot.relations_from[id]:
            yield from ((id, record) for record in (relation, *citations[relation.id]))
    yield from ((INDEX, with_spans_in(conflict, ())) for conflict in snapshot.conflicts)
    yield from ((INDEX, guidance) for guidance in snapshot.guidance)
    for page in snapshot.pages:
        yield from ((page.id, record) for record in (page, *snapshot.blocks[page.id]))
