"""An import from start to finish: all of it is stored, or none."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.exports import ledger, seal
from workbench.formats.exports.destination import imported_memo
from workbench.formats.imports import json_files, own_markdown, vault
from workbench.formats.imports.material import Material
from workbench.formats.imports.outside_edits import OutsideEdits
from workbench.memory.edits import Create, Edit, Update
from workbench.memory.history import Change
from workbench.memory.records import (
    RECORD_TYPES,
    Chunk,
    Concept,
    Conflict,
    Evidence,
    Link,
    Record,
    Source,
    Version,
)
from workbench.memory.store import Store
from workbench.task import Task
from workbench.text import counted, shorten

_NOUNS = {"c": "concept", "k": "chunk", "r": "relation", "p": "page"}
_OWNERS_FIRST = {prefix: rank for rank, prefix in enumerate(RECORD_TYPES)}


class Imported(msgspec.Struct, frozen=True):
    change: Change | None
    taken: dict[str, int]  # How many concepts, chunks, relations and pages are new.
    known: int  # How many chunks the memory already had.
    proposals: list[int]
    left_out: dict[str, int]
    summary: str


def import_path(store: Store, path: Path, task: Task) -> Imported:
    material = Material(store)
    task.progress(f"Reading {path.name}")
    with files.naming(path):
        files.apart_from(store.file.path, path)
        _read(path, material, task)
        task.progress(f"Storing {path.name}")
        with store.file.writing():
            cursor = store.history.cursor()
            records, proposals = list(material.records.values()), []
            if _is_own(material):
                outside = OutsideEdits(material)
                proposals = outside.propose()
                unseen = {record.id for record in outside.unseen}
                records = [r for r in outside.unseen if _is_wanted(r, unseen)]
            records = _closed(store, records)
            _store_texts(material, records)
            change = store.commit(f"Import {shorten(path.name)}", _edits(records), "import")
            store.memos.put({imported_memo(text): "yes" for text in material.edited_files})
            taken = Counter(id[0] for id in store.history.touched_since(cursor))
    chunks = sum(isinstance(record, Chunk) for record in records)
    return _report(material, change, taken, chunks - taken[Chunk.PREFIX], proposals)


def _read(path: Path, material: Material, task: Task) -> None:
    is_folder = path.is_dir()
    if not is_folder and path.suffix.lower() not in vault.SUFFIXES:
        if path.suffix.lower() in (".html", ".htm", ".pdf", ".docx", ".txt"):
            raise InvalidInput("import takes Markdown, JSON and JSON Lines. Ingest documents.")
        text = files.decoded(files.read_bytes(path))
        if not text.strip():
            raise InvalidInput("it is empty.")
        json_files.read_json(text, material)
        return

    folder = path if is_folder else path.parent
    found = files.files_in(path) if is_folder else [path.resolve(strict=True).parent / path.name]
    notes = []
    for number, file in enumerate(found):
        if number % 500 == 499:
            task.progress(f"Reading {path.name}", number, len(found))
        if file.suffix.lower() in vault.SUFFIXES:
            notes.append(vault.read_note(file if is_folder else path, folder))
        else:
            material.left_out["Files that are not Markdown"] += 1
    if not notes:
        raise InvalidInput("the folder has no Markdown note.")
    top = [note for note in notes if len(note.path.parts) == 1 and seal.is_export(note.text)]
    if len(notes) == 1 and top and ledger.OPENING in top[0].text:
        own_markdown.read_single_file(top[0], folder, material)
    elif any("id" in note.fields for note in top):
        own_markdown.read_notes(notes, folder, material, whole=is_folder)
    else:
        vault.Vault(folder, material).read(notes)


def _is_own(material: Material) -> bool:
    """Whether it was exported from this memory, or loaded into it before."""
    ids = material.exported | material.baseline.keys()
    return any(
        material.store.records.many(kind, (id for id in ids if id[0] == kind.PREFIX))
        for kind in (Concept, Chunk)
    )


def _is_wanted(record: Record, unseen: set[str]) -> bool:
    """A stored record keeps the links that the memory has for it."""
    return not isinstance(record, Link) or getattr(record, record.OWNERS[0]) in unseen


def _closed(store: Store, records: list[Record]) -> list[Record]:
    """Without what depends on a note or a line that was deleted from the export."""
    ids, kept = {record.id for record in records}, []
    for record in sorted(records, key=lambda record: _OWNERS_FIRST[record.PREFIX]):
        references = record.references().items()
        gone = [field for field, id in references if id not in ids and not store.records.find(id)]
        if not gone:
            kept.append(record)
        elif isinstance(record, Conflict) or set(gone) - {"parent_id", *record.POINTERS}:
            ids.remove(record.id)
        else:
            kept.append(record.but(**dict.fromkeys(gone)))
    return kept


def _store_texts(material: Material, records: list[Record]) -> None:
    cited = {record.version_id for record in records if isinstance(record, Evidence)}
    for version, text, passages in material.texts:
        source = material.records[version.source_id]
        assert isinstance(source, Source)
        if version.id in cited:
            material.store.sources.add(source, version, text, passages)


def _edits(records: list[Record]) -> Iterator[Edit]:
    """A reference ahead is set last, since its target may turn out to exist under another id."""
    created: set[str] = set()
    ids = {record.id for record in records}
    later = []
    for record in records:
        if not isinstance(record, Source | Version):
            created.add(record.id)
            fields = ("parent_id", "answer_id")
            ahead = {
                f: id for f in fields if (id := getattr(record, f, "")) in ids and id not in created
            }
            yield Create(record.but(**dict.fromkeys(ahead)) if ahead else record)
            later += [Update(record.id, {}, ahead)] if ahead else []
    yield from later


def _report(
    material: Material, change: Change | None, new: Counter[str], known: int, proposals: list[int]
) -> Imported:
    taken = {f"{noun}s": new[prefix] for prefix, noun in _NOUNS.items()}
    amounts = [counted(new[prefix], noun) for prefix, noun in _NOUNS.items() if new[prefix]]
    lines = [f"Imported {', '.join(amounts)}."] if amounts else []
    if proposals:
        lines.append(f"Queued {counted(len(proposals), 'proposal')} with the outside edits.")
    lines = lines or ["Nothing new to import."]
    if known > 0:
        lines.append(f"Already known: {counted(known, 'chunk')}.")
    left_out = dict(sorted((+material.left_out).items()))
    lines += ["Not taken:"] if left_out else []
    lines += [f"  {what}: {count:,}" for what, count in left_out.items()]
    return Imported(change, taken, max(known, 0), proposals, left_out, "\n".join(lines))
