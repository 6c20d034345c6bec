"""Our own Markdown export, as a folder or as one file, with whatever was edited outside."""

import re
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from workbench.formats import files
from workbench.formats.exports import ledger, seal
from workbench.formats.exports.escaping import unescaped
from workbench.formats.exports.ledger import Ledger, Quoted, fingerprint
from workbench.formats.exports.snapshot import grouped
from workbench.formats.front_matter import front_matter, one, several
from workbench.formats.imports.material import Material, SourceText
from workbench.formats.imports.note_syntax import Body, Bullet, parse_body
from workbench.formats.imports.vault import DANGLING, Note, Vault, link_key
from workbench.memory.history import now
from workbench.memory.records import Chunk, Concept, Evidence, Page, Relation, Span, Version
from workbench.text import canonical, digest

_GENERATED = "Edits to the index or to pages, which are made from the memory"


class _Section(NamedTuple):
    """One concept's part of the export."""

    place: str
    id: str  # Empty if a person added it.
    fields: dict[str, Any]
    body: Body


def read_notes(notes: list[Note], folder: Path, material: Material, *, whole: bool) -> None:
    """Unless the notes are the `whole` folder, those that are missing were not deleted."""
    with files.naming(ledger.FILE_NAME):
        path = folder / ledger.FILE_NAME
        entries = ledger.parsed(files.decoded(files.read_bytes(path))) if path.exists() else {}
    vault = Vault(folder, material, as_sources=False)
    vault.targets |= {link_key(entry.file): id for id, entry in entries.items()}
    filed = {entry.file for entry in entries.values()}
    sections, by_hand, claimed = [], [], set()
    for note in sorted(notes, key=lambda note: note.path.name not in filed):
        id = one(note.fields, "id")
        if not seal.is_export(note.text) and id not in entries:
            by_hand.append(note)
            continue
        edited = not seal.is_untouched(note.text)
        material.edited_files += [note.text] if edited else []
        if id == ledger.INDEX or id.startswith(Page.PREFIX):
            material.left_out[_GENERATED] += edited
            continue
        id = (
            id if re.fullmatch(r"c\w+", id, re.ASCII) and id not in claimed else ""
        )  # Not a copy's.
        claimed.add(id)
        sections.append(_section_of(note, id, entries))

    order = {id: number for number, id in enumerate(entries)}
    sections.sort(key=lambda section: order.get(section.id, len(order)))
    if not whole:
        entries = {id: e for id, e in entries.items() if id == ledger.INDEX or id in claimed}
    reader = _Reader(entries, vault, material)
    ids = reader.concepts(sections)
    vault.read(by_hand)
    reader.contents(sections, ids)


def read_single_file(note: Note, folder: Path, material: Material) -> None:
    text, _, hidden = note.text.partition(ledger.OPENING)
    lines, _, rest = hidden.partition(ledger.CLOSING)
    with files.naming("its ledger"):
        entries = ledger.parsed(lines)
    material.edited_files += [] if seal.is_untouched(note.text) else [note.text]
    first = re.search(r'(?m)^## .*<a id="', text)
    parts = re.split(r"(?m)^## (.*)$", text[first.start() :] + rest) if first else [""]
    sections = []
    for heading, body in zip(parts[1::2], parts[2::2], strict=True):
        anchor = re.search(r'\s*<a id="(\w+)"></a>', heading)
        name = unescaped(heading.replace(anchor[0], "") if anchor else heading)
        if not anchor or anchor[1].startswith(Concept.PREFIX):
            id = anchor[1] if anchor else ""
            sections.append(_Section(f"“{name}”", id, {"name": name}, parse_body(body)))
    vault = Vault(folder, material, as_sources=False)
    vault.targets |= {f"#{id}": id for id in entries}
    reader = _Reader(entries, vault, material)
    reader.contents(sections, reader.concepts(sections))


def _section_of(note: Note, id: str, entries: Ledger) -> _Section:
    body = parse_body(note.text[front_matter(note.text)[1] :])
    # A concept is renamed by its title, its heading or its file: whichever was changed.
    names = [one(note.fields, "title"), canonical(body.heading)]
    before = entries.get(id)
    if before and note.path.name != before.file:
        names.append(note.path.stem)
    old = next((r.name for r in before.records if isinstance(r, Concept)), "") if before else ""
    fields = {
        "name": next((name for name in names if name and name != old), old or note.path.stem),
        "aliases": several(note.fields, "aliases"),
        "tags": several(note.fields, "tags"),
    }
    return _Section(str(note.path), id, fields, body)


class _Reader:
    def __init__(self, entries: Ledger, vault: Vault, material: Material) -> None:
        self._vault, self._material = vault, material
        rows = [(id, record) for id, entry in entries.items() for record in entry.records]
        self._quotes = [record for _, record in rows if isinstance(record, Quoted)]
        # A chunk is in two notes if it moved while an edited note could not be written again.
        self._homes = {(id, r.id): r for id, r in rows if isinstance(r, Chunk)}
        material.baseline = {r.id: r for _, r in rows if not isinstance(r, Quoted)}
        relations = (r for r in material.baseline.values() if isinstance(r, Relation))
        self._relations = {(r.subject_id, r.label, r.object_id, str(r.type)): r for r in relations}

    def concepts(self, sections: list[_Section]) -> list[str]:
        ids = []
        for place, id, fields, body in sections:
            with files.naming(place):
                before = self._material.baseline.get(id) or Concept(id=id, name="")
                concept = before.but(**fields, description=body.description, parent_id=None)
                ids.append(self._material.add(concept, exported=bool(id)))
            self._vault.targets[link_key(PurePosixPath(place).name)] = concept.id
            self._vault.targets.setdefault(link_key(fields["name"]), concept.id)
        return ids

    def contents(self, sections: list[_Section], ids: list[str]) -> None:
        material = self._material
        at_home = {b.id for s in sections for b in s.body.bullets if (s.id, b.id) in self._homes}
        for section, id in zip(sections, ids, strict=True):
            with files.naming(section.place):
                if section.body.parent and (parent_id := self._target(section.body.parent)) != id:
                    material.records[id] = material.records[id].but(parent_id=parent_id)
                seen: set[str] = set()
                for bullet in section.body.bullets:
                    away = (id, bullet.id) not in self._homes
                    is_copy = away and (bullet.id in at_home or bullet.id in material.records)
                    is_copy |= bullet.id in seen
                    self._chunk(id, bullet._replace(id="") if is_copy else bullet)
                    seen.add(bullet.id)
                for label, target, type in section.body.links:
                    self._relation(id, canonical(label), self._target(target), type)
        for record in material.baseline.values():
            if not isinstance(record, Concept | Chunk | Relation):
                material.add(record, exported=True)
        self._evidence()

    def _chunk(self, concept_id: str, bullet: Bullet) -> None:
        material = self._material
        before = self._homes.get((concept_id, bullet.id)) or material.baseline.get(bullet.id)
        fields: dict[str, Any] = {
            "concept_id": concept_id,
            "text": bullet.text,
            "kind": bullet.kind,
        }
        if not isinstance(before, Chunk):
            material.add(Chunk(id=bullet.id, **fields), exported=bool(bullet.id))
            return
        reworded = fingerprint(bullet.text) != before.text
        if reworded or bullet.id not in material.records:
            material.baseline[bullet.id] = before
            afresh = {"standing": "unchecked", "flag": ""} if reworded else {}
            material.add(before.but(**fields, **afresh), exported=True)

    def _relation(self, subject_id: str, label: str, object_id: str | None, type: str) -> None:
        if object_id and (known := self._relations.get((subject_id, label, object_id, type))):
            self._material.add(known, exported=True)
        elif object_id:
            self._material.relation(subject_id, label, object_id, type=type)

    def _target(self, link: str) -> str | None:
        stored = (concept.id for concept in self._material.store.tree.called(link))
        if not (id := self._vault.target(link) or next(stored, None)):
            self._material.left_out[DANGLING] += 1
        return id

    def _evidence(self) -> None:
        """A source's quotes, page by page, stand in for its text."""
        for source_id, quotes in grouped(self._quotes, lambda quote: quote.source_id).items():
            distinct = sorted({(quote.page or 0, quote.text) for quote in quotes})
            starts = [0, *accumulate(len(text) + 2 for _, text in distinct)]
            text = "\n\n".join(text for _, text in distinct)
            pages = range(1, min(distinct[-1][0], files.MAX_PAGES) + 1)
            version = Version(
                id=Version.PREFIX + digest(source_id, distinct),
                source_id=source_id,
                stored_at=now(),
                words=len(text.split()),
                page_starts=tuple(starts[bisect_left(distinct, (page, ""))] for page in pages),
            )
            self._material.add(version, exported=True)
            self._material.texts.append(SourceText(version, text))
            for quote in quotes:
                start = starts[bisect_left(distinct, (quote.page or 0, quote.text))]
                span = Span(version.id, start, start + len(quote.text))
                self._material.add(Evidence.of(quote.chunk_id, span), exported=True)
