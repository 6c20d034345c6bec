"""Other tools' Markdown notes: an Obsidian vault, Basic Memory, or Hindsight's bundle."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple, get_args
from urllib.parse import unquote

from workbench.formats import files
from workbench.formats.document import Document, Paragraph
from workbench.formats.exports import seal
from workbench.formats.front_matter import Fields, front_matter, one, several, tags
from workbench.formats.imports.material import Material, SourceText
from workbench.formats.markup import FORMULA, plain
from workbench.formats.readers import read_text
from workbench.formats.sentences import sentences
from workbench.formats.wrapping import ends_sentence
from workbench.memory.history import now
from workbench.memory.records import Evidence, Kind, Source, Version
from workbench.memory.tree import folded
from workbench.text import canonical, digest

SUFFIXES = (".md", ".markdown")

_CODE = re.compile(rf"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1|`[^`\n]+`|{FORMULA}")
_LINK = re.compile(
    r"\[\[([^\[\]|#\\\n]+)[^\[\]\n]*\]\]|(?<!!)\[[^\[\]]*\]\(<?([^():#]+\.md)(?:#[^()]*)?>?\)"
)
_RELATION = re.compile(r'(?m)^[ \t]*[-*+] (?:([\w-]+)|"([^"\n]+)") \[\[[^\]\n]+\]\](?: \(.*\))? *$')
_OBSERVATION = re.compile(r"\[([^\W\d][\w /-]+)\] (.+)", re.DOTALL)
_END_TAGS = re.compile(r"(?:\s+#[^\W\d][\w/-]*)+(?=\s+\([^()]*\)\Z|\Z)")
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)} | {"question": "gap"}


class Note(NamedTuple):
    path: PurePosixPath  # Within the folder.
    text: str
    fields: Fields

    @property
    def title(self) -> str:
        return one(self.fields, "title") or self.path.stem


def read_note(file: Path, folder: Path) -> Note:
    path = PurePosixPath(unicodedata.normalize("NFC", file.relative_to(folder).as_posix()))
    with files.naming(path):
        text = files.normalized(files.decoded(files.read_bytes(file)))
        return Note(path, text, front_matter(text)[0])


def link_key(target: str) -> str:
    return folded(target.strip().removesuffix(".md"))


class Vault:
    """Each note becomes a concept and a source, its statements chunks, and its links relations."""

    def __init__(self, folder: Path, material: Material) -> None:
        self._folder, self._material = folder, material
        self.targets: dict[str, str] = {}  # Concept ids, by what a link may call them.

    def read(self, notes: list[Note], *, with_sources: bool = True) -> None:
        notes = [note for note in notes if self._is_wanted(note, notes)]
        titles = Counter(note.title for note in notes)
        levels = zip(*(note.path.parent.parts for note in notes), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        ids = []
        for note in notes:
            with files.naming(note.path):
                folders = note.path.parent.parts[shared:]
                ambiguous = titles[note.title] > 1 and folders
                name = f"{note.title} ({'/'.join(folders)})" if ambiguous else note.title
                ids.append(self._concept(note, name, folders, with_sources))
        for note, id in zip(notes, ids, strict=True):
            with files.naming(note.path):
                self._relations(note, id)

    def target(self, link: str) -> str | None:
        key = link_key(link)
        return self.targets.get(key) or self.targets.get(key.rpartition("/")[2])

    def _is_wanted(self, note: Note, notes: list[Note]) -> bool:
        name = note.path.name
        if seal.is_export(note.text):
            self._material.left_out["Notes of an export, whose folder is imported by itself"] += 1
        elif name.endswith(".log.md") or (
            name == "index.md" and any({"id", "timestamp"} <= n.fields.keys() for n in notes)
        ):
            self._material.left_out["Hindsight's index and change logs"] += 1
        else:
            return True
        return False

    def _concept(self, note: Note, name: str, folders: tuple[str, ...], with_source: bool) -> str:
        material, parent_id = self._material, None
        for folder in (*folders, name):
            known = len(material.records)
            id = material.concept(folder)
            if len(material.records) > known:  # Only a new one, so that no cycle can form.
                material.concept(folder, parent_id=parent_id)
            parent_id = id

        aliases = several(note.fields, "aliases", "alias")
        for key in (name, note.title, *aliases, one(note.fields, "id", "permalink")):
            self.targets.setdefault(link_key(key), id)
        self.targets |= {link_key(str(note.path)): id, link_key(note.path.stem): id}

        found_tags = list(tags(note.fields))
        if note.text.strip():
            document = read_text(note.text, note.title, str((self._folder / note.path).resolve()))
            version_id = self._source(document) if with_source and document.paragraphs else None
            for paragraph in document.paragraphs:
                for start, end, text, kind in self._statements(document, paragraph, found_tags):
                    origin = "source" if version_id else "hand"
                    chunk_id = material.chunk(id, text, kind=kind, origin=origin)
                    if version_id:
                        span = {"version_id": version_id, "start": start, "end": end}
                        material.add(Evidence(chunk_id=chunk_id, **span))  # type: ignore[arg-type]
            if re.search(r"(?m)^\s*(?:```|~~~|\|.*\||!\[|\$\$)", note.text):
                material.left_out[
                    "Code, tables, images or lone formulas (notes that have any)"
                ] += 1
        description = one(note.fields, "description")
        return material.concept(
            name, aliases=aliases, tags=tuple(found_tags), description=description
        )

    def _statements(
        self, document: Document, paragraph: Paragraph, found_tags: list[str]
    ) -> Iterator[tuple[int, int, str, Kind]]:
        start, end, heading = paragraph
        source = document.text[start:end]
        if _RELATION.fullmatch(f"- {source}"):
            return
        if observation := _OBSERVATION.fullmatch(source):
            category, text = observation[1].lower(), observation[2]
            if end_tags := _END_TAGS.search(text):
                found_tags += end_tags[0].replace("#", "").split()
            if category not in _KINDS:
                self._material.left_out[
                    "Categories that are no kind of chunk (stored as facts)"
                ] += 1
            yield (
                start,
                end,
                canonical(plain(_END_TAGS.sub("", text))),
                _KINDS.get(category, "fact"),
            )
            return
        # A few words in a list say little without their heading.
        is_phrase = not ends_sentence(source) and source[0].islower()
        lead = f"{heading}: " if is_phrase and heading not in ("", document.title) else ""
        for sentence in sentences(document.text, start, end):
            yield sentence.start, sentence.end, lead + sentence.text, "fact"

    def _source(self, document: Document) -> str:
        known = self._material.store.sources.with_text(document.text)
        if known and self._material.store.sources.text(known.id) == document.text:
            return known.id
        source = Source(
            id=Source.PREFIX + digest(document.origin),
            title=document.title,
            authors=document.authors,
            citation=document.citation,
            date=document.date,
            origin=document.origin,
        )
        words = len(document.text.split())
        version = Version(source_id=self._material.add(source), stored_at=now(), words=words)
        self._material.texts.append(SourceText(version, document.text))
        return self._material.add(version)

    def _relations(self, note: Note, id: str) -> None:
        labels: dict[str, set[str]] = {}
        for line in _CODE.sub("", note.text).split("\n"):
            relation = _RELATION.match(line)
            label = (relation[2] or relation[1].replace("_", " ")) if relation else ""
            for link in _LINK.finditer(line):
                if target := self.target(link[1] or unquote(link[2])):
                    labels.setdefault(target, set()).add(label)
                elif line[link.start() - 1 : link.start()] != "!":
                    self._material.left_out["Links to notes that are not there"] += 1
        for target, found in labels.items():
            for label in sorted(found - {""}) or ["links to"]:
                self._material.relation(id, label, target)
