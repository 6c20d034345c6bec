"""Finds whatever is wrong with a memory, in time linear in its size. It changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import islice

import msgspec

from workbench.errors import StorageError
from workbench.memory.keywords import indexed_words
from workbench.memory.proposals import Line, Proposal
from workbench.memory.records import (
    RECORD_TYPES,
    AnyRecord,
    Chunk,
    Concept,
    Premise,
    Record,
    Relation,
    Source,
    Version,
)
from workbench.memory.store import Store
from workbench.memory.timeline import as_decided
from workbench.memory.tree import folded
from workbench.task import UNWATCHED, Task
from workbench.text import text_key

Records = dict[str, Record]

_MOST_PER_PART = 10
_RECORD = msgspec.json.Decoder(AnyRecord)


def problems(store: Store, task: Task = UNWATCHED) -> list[str]:
    """One sentence for each; none if the memory is sound."""
    parts: dict[str, Callable[[Store, Records], Iterator[str]]] = {
        "references": _references,
        "hierarchy": _hierarchy,
        "sources": _sources,
        "history": _history,
        "proposals": _proposals,
        "indexes": _indexes,
    }
    found: list[str] = []
    try:
        task.progress("Checking the file", 0, len(parts) + 1)
        with store.file.reading():
            report = store.file.column(f"PRAGMA integrity_check({_MOST_PER_PART})")
            if report != ["ok"]:
                return [f"The file is damaged: {' '.join(line.split())}." for line in report]
            kinds = RECORD_TYPES.values()
            records = {r.id: r for kind in kinds for r in store.records.select(kind, "1")}
            for number, (name, part) in enumerate(parts.items(), 1):
                task.progress(f"Checking the {name}", number, len(parts) + 1)
                found += islice(part(store, records), _MOST_PER_PART)
        for index in ("chunk_words", "concept_words"):  # SQLite takes this check for a write.
            store.file.rows(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")
    except StorageError as error:
        found.append(str(error))
    except (msgspec.DecodeError, TypeError) as error:
        found.append(f"A stored record cannot be read: {error}.")
    return found


def _references(store: Store, records: Records) -> Iterator[str]:
    for table, _, target, _ in store.file.rows("PRAGMA foreign_key_check"):
        yield f"A row of {table} refers to a missing row of {target}."


def _hierarchy(store: Store, records: Records) -> Iterator[str]:
    above: dict[str, list[str]] = defaultdict(list)
    for record in records.values():
        match record:
            case (
                Concept(id=lower, parent_id=str(upper))
                | Relation(type="hierarchical", subject_id=lower, object_id=upper)
                | Premise(chunk_id=lower, premise_id=upper)
            ):
                above[lower].append(upper)
    try:
        TopologicalSorter(above).prepare()
    except CycleError as error:
        yield f"These records lie beneath themselves: {', '.join(error.args[1][1:])}."


def _sources(store: Store, records: Records) -> Iterator[str]:
    lengths = {}
    for id, key in store.file.rows("SELECT version_id, key FROM texts"):
        lengths[id] = len(text := store.sources.text(id))
        if text_key(text) != key:
            yield f"The text of source version {id} is not the one that was stored."
    sql = 'SELECT version_id, max("end") FROM evidence GROUP BY version_id'
    for id, end in store.file.rows(sql):
        if end > lengths.get(id, end):
            yield f"Evidence points beyond the end of source version {id}."


def _history(store: Store, records: Records) -> Iterator[str]:
    if store.file.value("SELECT count(*) FROM changes") != store.history.cursor():
        yield "The history has gaps."
    replayed: dict[str, str | None] = {}
    sql = "SELECT change_id, record_id, before, after FROM deltas ORDER BY rowid"
    for change, id, before, after in store.file.connection.execute(sql):
        # Storing a source is not a change, so its history may begin anywhere.
        known = replayed.get(id, before if _is_stored_apart(id) else None)
        if known != before and _decoded(known) != _decoded(before):
            yield f"Change {change} does not follow from the earlier history of {id}."
        replayed[id] = after
    for id in replayed.keys() | {id for id in records if not _is_stored_apart(id)}:
        if _decoded(replayed.get(id)) != records.get(id):
            yield f"The history does not lead to the present state of {id}."


def _proposals(store: Store, records: Records) -> Iterator[str]:
    decided = dict(store.file.rows("SELECT proposal_id, after FROM decisions ORDER BY rowid"))
    sql = """SELECT id, status, body, lines FROM proposals
        LEFT JOIN proposal_bodies ON proposal_id = id"""
    for id, status, body, lines in store.file.connection.execute(sql):
        msgspec.json.decode(body, type=Proposal)
        msgspec.json.decode(lines, type=list[Line])
        if decided.pop(id, "pending") != as_decided(status):
            yield f"Proposal {id} is {status}, but the history says otherwise."
    for id in decided:
        yield f"The history decides on proposal {id}, which is missing."


def _indexes(store: Store, records: Records) -> Iterator[str]:
    file = store.file
    for kind, index in ((Chunk, "chunk_words"), (Concept, "concept_words")):
        rows = file.rows(f"SELECT row, id FROM {kind.TABLE}")
        expected = {row: indexed_words(records[id]) for row, id in rows}
        if dict(file.rows(f"SELECT rowid, words FROM {index}")) != expected:
            yield f"The keyword index does not match the {kind.TABLE}."
    concepts = (record for record in records.values() if isinstance(record, Concept))
    names = {(folded(name), c.id) for c in concepts for name in (c.name, *c.aliases)}
    if set(file.rows("SELECT folded, concept_id FROM names")) != names:
        yield "The name index does not match the concepts."
    for id, text, key in file.connection.execute("SELECT id, text, key FROM chunks"):
        if text_key(text) != key:
            yield f"Chunk {id} is filed under the vector of another text."
    sizes = file.column("SELECT DISTINCT length(vector) FROM vectors")
    if len(sizes) > 1 or (sizes and not store.vectors.embedder()):
        yield "The vectors are not all from one embedder."


def _is_stored_apart(id: str) -> bool:
    return id[:1] in (Source.PREFIX, Version.PREFIX)


def _decoded(side: str | None) -> Record | None:
    return _RECORD.decode(side) if side else None
