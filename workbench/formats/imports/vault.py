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
from workbench.formats.document import Document, Paragraph, Sentence
from workbench.formats.exports import seal
from workbench.formats.front_matter import Fields, front_matter, one, several, tags
from workbench.formats.imports.material import Material, SourceText
from workbench.formats.markup import FORMULA, plain
from workbench.formats.readers import read_text
from workbench.formats.sentences import sentences
from workbench.formats.wrapping import ends_sentence
from workbench.memory.history import now
from workbench.memory.records import Evidence, Kind, Source, Span, Version
from workbench.memory.tree import folded
from workbench.text import canonical

SUFFIXES = (".md", ".markdown")
DANGLING = "Links to notes that are not there"

_CODE = re.compile(rf"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1|`[^`\n]+`|{FORMULA}")
_LINK = re.compile(
    r"\[\[([^\[\]|#\\\n]+)[^\[\]\n]*\]\]|(?<!!)\[[^\[\]]*\]\(<?([^():#]+\.md)(?:#[^()]*)?>?\)"
)
_RELATION = re.compile(r'(?m)^[ \t]*[-*+] (?:([\w-]+)|"([^"\n]+)") \[\[[^\]\n]+\]\](?: \(.*\))? *$')
_OBSERVATION = re.compile(r"\[([^\W\d][\w /-]+)\] (.+)", re.DOTALL)
_END_TAGS = re.compile(r"(?:\s+#[^\W\d][\w/-]*)+(?=\s+\([^()]*\)\Z|\Z)")
_NOT_PROSE_START = re.compile(r"(?m)^\s*(?:```|~~~|\|.*\||!\[|\$\$)")
_NOT_PROSE = "Code, tables, images or lone formulas (notes that have any)"
_NO_KIND = "Categories that are no kind of chunk (their observations are facts)"
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)} | {"question": "gap"}


class _Statement(NamedTuple):
    sentence: Sentence
    kind: Kind = "fact"
    tags: tuple[str, ...] = ()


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

    def __init__(self, folder: Path, material: Material, *, as_sources: bool = True) -> None:
        self._folder, self._material, self._as_sources = folder, material, as_sources
        self.targets: dict[str, str] = {}  # Concept ids, by what a link may call them.

    def read(self, notes: list[Note]) -> None:
        is_bundle = any({"id", "timestamp"} <= note.fields.keys() for note in notes)
        notes = [note for note in notes if self._is_wanted(note, is_bundle)]
        titles = Counter(note.title for note in notes)
        levels = zip(*(note.path.parent.parts for note in notes), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        ids = []
        for note in notes:
            with files.naming(note.path):
                folders = note.path.parent.parts[shared:]
                ambiguous = titles[note.title] > 1 and folders
                name = f"{note.title} ({'/'.join(folders)})" if ambiguous else note.title
                ids.append(self._concept(note, name, folders))
        for note, id in zip(notes, ids, strict=True):
            with files.naming(note.path):
                self._relations(note, id)

    def target(self, link: str) -> str | None:
        key = link_key(link)
        return self.targets.get(key) or self.targets.get(key.rpartition("/")[2])

    def _is_wanted(self, note: Note, is_bundle: bool) -> bool:
        if seal.is_export(note.text):
            self._material.left_out["Notes of an export, whose folder is imported by itself"] += 1
        elif is_bundle and re.fullmatch(r"index\.md|.*\.log\.md", note.path.name):
            self._material.left_out["Hindsight's index and change logs"] += 1
        else:
            return True
        return False

    def _concept(self, note: Note, name: str, folders: tuple[str, ...]) -> str:
        parent_id = None
        for folder in folders:
            parent_id = self._material.concept(folder, parent_id)
        id = self._material.concept(name, parent_id)

        aliases = several(note.fields, "aliases", "alias")
        for key in (name, note.title, *aliases, one(note.fields, "id", "permalink")):
            self.targets.setdefault(link_key(key), id)
        self.targets |= {link_key(str(note.path)): id, link_key(note.path.stem): id}

        found = tags(note.fields) + (self._chunks(note, id) if note.text.strip() else ())
        description = one(note.fields, "description")
        return self._material.concept(name, aliases=aliases, tags=found, description=description)

    def _chunks(self, note: Note, concept_id: str) -> tuple[str, ...]:
        """Returns the tags that the note's observations carry."""
        material = self._material
        found: list[str] = []
        document = read_text(note.text, note.title, str((self._folder / note.path).resolve()))
        version_id = self._source(document) if self._as_sources and document.paragraphs else None
        origin = "source" if version_id else "hand"
        for paragraph in document.paragraphs:
            for statement in self._statements(document, paragraph):
                start, end, text = statement.sentence
                id = material.chunk(concept_id, text, kind=statement.kind, origin=origin)
                found += statement.tags
                if version_id:
                    material.add(Evidence.of(id, Span(version_id, start, end)))
        material.left_out[_NOT_PROSE] += bool(_NOT_PROSE_START.search(note.text))
        return tuple(found)

    def _statements(self, document: Document, paragraph: Paragraph) -> Iterator[_Statement]:
        start, end, heading = paragraph
        source = document.text[start:end]
        if observation := _OBSERVATION.fullmatch(source):
            category, text = observation[1].lower(), observation[2]
            self._material.left_out[_NO_KIND] += category not in _KINDS
            sentence = Sentence(start, end, canonical(plain(_END_TAGS.sub("", text))))
            found = "".join(_END_TAGS.findall(text)).replace("#", "").split()
            yield _Statement(sentence, _KINDS.get(category, "fact"), tuple(found))
        elif not _RELATION.fullmatch(f"- {source}"):
            # A few words in a list say little without their heading.
            is_phrase = not ends_sentence(source) and source[0].islower()
            lead = f"{heading}: " if is_phrase and heading not in ("", document.title) else ""
            for sentence in sentences(document.text, start, end):
                yield _Statement(sentence._replace(text=lead + sentence.text))

    def _source(self, document: Document) -> str:
        """The id of the version that holds this text."""
        store = self._material.store
        known = store.sources.with_text(document.text)
        if known and store.sources.text(known.id) == document.text:
            return known.id
        earlier = store.records.where(Source, origin=document.origin, removed=False)
        source = next(iter(earlier), None) or Source(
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
                    self._material.left_out[DANGLING] += 1
        for target, found in labels.items():
            for label in sorted(found - {""}) or ["links to"]:
                self._material.relation(id, label, target)
