"""Concepts, pages and the index as Markdown: one note each, or all in one file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from urllib.parse import quote

from workbench.formats.exports import ledger, seal, wording
from workbench.formats.exports.escaping import escaped
from workbench.formats.exports.snapshot import Snapshot
from workbench.formats.front_matter import as_front_matter
from workbench.memory.records import Chunk, Concept, Page, Source
from workbench.text import digest

RELATIONS, SOURCES = "Relations", "Sources"
FOOTNOTE = r"\[\^[a-z]+-[\da-f]{4,16}(?:-p\d+)?\]"
_DEEPEST_INDENT = 12


class _Writer:
    """Methods yield blocks, which blank lines will part. Without `files`, links are anchors."""

    def __init__(self, snapshot: Snapshot, files: dict[str, str] | None) -> None:
        self._snapshot, self._files = snapshot, files
        self._labels = _footnote_labels(snapshot.sources.values())
        self._footnotes: dict[str, str] = {}

    def index(self) -> Iterator[str]:
        snapshot = self._snapshot
        yield f"# {escaped(snapshot.title)}"
        yield f"{wording.totals(snapshot)}. {wording.LEGEND}"
        guidance = sorted(snapshot.guidance, key=lambda entry: entry.role, reverse=True)
        yield "\n".join(f"- **{g.role.capitalize()}:** {escaped(g.text)}" for g in guidance)
        yield from self._section("## Concepts", (self._entry(*row) for row in snapshot.walk()))
        pages = sorted(snapshot.pages, key=lambda page: (page.folder, page.name))
        yield from self._section("## Pages", (f"- {self._link(p.id, p.name)}" for p in pages))
        for title, items in wording.loose_ends(snapshot).items():
            lines = ("- " + "\n  - *Conflicts with:* ".join(map(self._cited, i)) for i in items)
            yield from self._section(f"## {title}", lines)
        references = (
            f"- {escaped(wording.reference(source, full=True))} {wording.address(source)}".rstrip()
            for source in wording.bibliography(snapshot)
        )
        yield from self._section(f"## {SOURCES}", references)

    def concept(self, concept: Concept) -> Iterator[str]:
        snapshot = self._snapshot
        yield self._heading(concept)
        if concept.description:
            yield f"> {escaped(concept.description)}"
        remarks = [] if self._files else list(wording.other_names(concept))
        yield from map(self._remark, [*remarks, *wording.about_concept(snapshot, concept)])
        chunks = snapshot.chunks_in[concept.id]
        yield "\n".join(line for chunk in chunks for line in self._chunk(chunk))
        relations = (
            f"- {escaped(relation.label)} {self._concept_link(relation.object_id)}"
            + ("" if relation.type == "semantic" else f" ({relation.type})")
            for relation in snapshot.relations_from[concept.id]
        )
        yield from self._section(self._subheading(RELATIONS), relations)

    def page(self, page: Page) -> Iterator[str]:
        yield self._heading(page)
        yield f"> {escaped(page.question)}"
        for section, blocks in groupby(self._snapshot.blocks[page.id], lambda b: b.section):
            if section:
                yield self._subheading(escaped(section))
            for block in blocks:
                concept_ids = wording.behind(self._snapshot, block)
                yield self._with_links(block.text, concept_ids)

    def footnotes(self) -> list[str]:
        """Those used since the last call."""
        footnotes, self._footnotes = self._footnotes, {}
        return [f"[^{label}]: {text}" for label, text in footnotes.items()]

    def _chunk(self, chunk: Chunk) -> Iterator[str]:
        kind = "" if chunk.kind == "fact" else f"**{chunk.kind.capitalize()}:** "
        places = dict.fromkeys(quote[:2] for quote in self._snapshot.quotes[chunk.id])
        marks = "".join(self._footnote(*place) for place in places)
        yield f"- {kind}{escaped(chunk.text)}{marks and ' '}{marks} <!-- {chunk.id} -->"
        for remark in wording.about_chunk(self._snapshot, chunk):
            yield f"  - {self._remark(remark)}"

    def _footnote(self, source_id: str, page: int | None) -> str:
        source = self._snapshot.sources[source_id]
        label = self._labels[source_id] + (f"-p{page}" if page else "")
        if label not in self._footnotes:
            text = f"{escaped(wording.reference(source, page))} {wording.address(source)}"
            self._footnotes[label] = text.rstrip()
        return f"[^{label}]"

    def _entry(self, depth: int, concept: Concept) -> str:
        line = f"{'  ' * min(depth, _DEEPEST_INDENT)}- {self._link(concept.id, concept.name)}"
        return f"{line}: {escaped(concept.description)}" if concept.description else line

    def _cited(self, chunk: Chunk) -> str:
        return self._with_links(chunk.text, [chunk.concept_id])

    def _remark(self, remark: wording.Remark) -> str:
        return f"*{remark.label}:* {self._with_links(remark.text, remark.concept_ids)}"

    def _with_links(self, text: str, concept_ids: Iterable[str]) -> str:
        links = ", ".join(map(self._concept_link, concept_ids))
        return f"{escaped(text)} ({links})" if text and links else escaped(text) or links

    def _concept_link(self, id: str) -> str:
        name = self._snapshot.name(id)
        if not self._files:
            return self._link(id, name)
        stem, shown = self._files[id].removesuffix(".md"), _label(name).replace("|", "/")
        return f"[[{stem}]]" if stem == name else f"[[{stem}|{shown}]]"

    def _link(self, id: str, name: str) -> str:
        """Unlike a wikilink, it can be clicked on GitHub too."""
        return f"[{_label(name)}]({quote(self._files[id]) if self._files else f'#{id}'})"

    def _heading(self, record: Concept | Page) -> str:
        name = escaped(record.name)
        return f"# {name}" if self._files else f'## {name} <a id="{record.id}"></a>'

    def _subheading(self, title: str) -> str:
        return f"{'##' if self._files else '###'} {title}"

    @staticmethod
    def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
        if body := "\n".join(lines):
            yield from (heading, body)


def notes(snapshot: Snapshot, files: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each note's id and text, given the file name for every id."""
    writer = _Writer(snapshot, files)
    yield ledger.INDEX, _note({"title": snapshot.title, "id": ledger.INDEX}, writer.index())
    for concept in snapshot.concepts.values():
        fields = {"title": concept.name, "aliases": concept.aliases, "tags": concept.tags}
        blocks = list(writer.concept(concept))
        if footnotes := writer.footnotes():
            blocks += [f"## {SOURCES}", "\n".join(footnotes)]
        yield concept.id, _note(fields | {"id": concept.id}, blocks)
    for page in snapshot.pages:
        fields = {"title": page.name, "tags": page.tags, "id": page.id}
        yield page.id, _note(fields, writer.page(page))


def single_file(snapshot: Snapshot) -> str:
    writer = _Writer(snapshot, None)
    blocks = list(writer.index())
    blocks += [block for concept in snapshot.concepts.values() for block in writer.concept(concept)]
    blocks += [block for page in snapshot.pages for block in writer.page(page)]
    hidden = f"{ledger.OPENING}\n{ledger.written(ledger.ledger_of(snapshot, {}))}{ledger.CLOSING}"
    return _note({"title": snapshot.title}, [*blocks, "\n".join(writer.footnotes()), hidden])


def _note(fields: Mapping[str, Sequence[str]], blocks: Iterable[str]) -> str:
    return seal.sealed(
        "\n\n".join(filter(None, [as_front_matter(fields), *blocks, seal.COMMENT])) + "\n"
    )


def _footnote_labels(sources: Iterable[Source]) -> dict[str, str]:
    """Such as "hansen-3f2a". Numbers would change on every line when one source is added."""
    by_label: dict[str, str] = {}
    for source in sources:
        words = source.authors[0].partition(",")[0].split()[-1:] if source.authors else []
        word = re.search(r"[a-z]{3,12}", " ".join([*words, source.title, "source"]).lower())
        label = f"{word and word[0]}-{digest(source.id)}"
        by_label[label if label[:-12] in by_label else label[:-12]] = source.id
    return {id: label for label, id in by_label.items()}


def _label(name: str) -> str:
    return escaped(name.replace("[", "(").replace("]", ")"))
