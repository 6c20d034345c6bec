"""What every readable export says about a chunk, a source and the memory as a whole."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from workbench.formats.exports.snapshot import Snapshot
from workbench.memory.records import Block, Chunk, Concept, Source
from workbench.memory.stamps import stamped_id
from workbench.text import counted

LEGEND = "A statement that names neither a source nor a derivation was written by hand."


class Remark(NamedTuple):
    """A labelled text, links to concepts, or both."""

    label: str
    text: str = ""
    concept_ids: tuple[str, ...] = ()


def about_concept(snapshot: Snapshot, concept: Concept) -> Iterator[Remark]:
    if concept.parent_id:
        yield Remark("Part of", "", (concept.parent_id,))
    if children := snapshot.children[concept.id]:
        yield Remark("Contains", "", tuple(child.id for child in children))
    if incoming := snapshot.relations_to[concept.id]:
        yield Remark("Linked from", "", tuple(dict.fromkeys(r.subject_id for r in incoming)))


def other_names(concept: Concept) -> Iterator[Remark]:
    for label, values in (("Also called", concept.aliases), ("Tags", concept.tags)):
        if values:
            yield Remark(label, ", ".join(values))


def about_chunk(snapshot: Snapshot, chunk: Chunk) -> Iterator[Remark]:
    def citing(label: str, id: str) -> Remark:
        other = snapshot.chunks[id]
        elsewhere = other.concept_id != chunk.concept_id
        return Remark(label, other.text, (other.concept_id,) if elsewhere else ())

    if chunk.valid_from or chunk.valid_until:
        bounds = (("from", chunk.valid_from), ("until", chunk.valid_until))
        yield Remark("Holds", " ".join(f"{word} {date}" for word, date in bounds if date))
    if chunk.analog_id:
        yield Remark("Analogy with", "", (chunk.analog_id,))
    if chunk.answer_id:
        yield citing("Answered by", chunk.answer_id)
    premises = snapshot.premises_of[chunk.id]
    yield from sorted(citing("Derived from", premise.premise_id) for premise in premises)
    if chunk.origin == "derived" and not premises:
        yield Remark("Derived from", "statements that are not in this export")
    for conflict in snapshot.conflicts_of[chunk.id]:
        for id in set(conflict.references().values()) - {chunk.id}:
            yield citing("Conflicts with", id)
    if chunk.standing == "unsupported":
        yield Remark("Unsupported", chunk.flag or "No evidence was found for it.")
    elif chunk.flag:
        yield Remark("Needs a look", chunk.flag)


def behind(snapshot: Snapshot, block: Block) -> tuple[str, ...]:
    """The concepts of the chunks that a page's block cites."""
    chunks = (snapshot.chunks.get(stamped_id(cite)) for cite in block.cites)
    return tuple(dict.fromkeys(chunk.concept_id for chunk in chunks if chunk))


def loose_ends(snapshot: Snapshot) -> dict[str, list[list[Chunk]]]:
    """Under each title, its items: a pair of chunks for a conflict, one chunk for a gap."""
    chunks = snapshot.chunks
    pairs = [[chunks[id] for id in c.references().values()] for c in snapshot.conflicts]
    gaps = [[chunk] for chunk in chunks.values() if chunk.kind == "gap" and not chunk.answer_id]
    return {t: items for t, items in (("Open conflicts", pairs), ("Open gaps", gaps)) if items}


def totals(snapshot: Snapshot) -> str:
    amounts = (
        (len(snapshot.concepts), "concept"),
        (len(snapshot.chunks), "chunk"),
        (len(snapshot.relations), "relation"),
        (len(snapshot.sources), "source"),
    )
    return ", ".join(counted(*amount) for amount in amounts)


def bibliography(snapshot: Snapshot) -> list[Source]:
    return sorted(snapshot.sources.values(), key=lambda source: (reference(source), source.id))


def reference(source: Source, page: int | None = None, *, full: bool = False) -> str:
    """Such as "Hansen et al. (2016). The CMA Evolution Strategy, p. 3." without its address."""
    authors = ", ".join(source.authors)
    if len(source.authors) > 2 and not full:
        authors = f"{source.authors[0]} et al."
    year = f" ({source.date[:4]})" if source.date else ""
    title = source.title.rstrip(".")
    work = f"{(authors + year).rstrip('.')}. {title}" if authors else title + year
    file = PureWindowsPath(source.origin).name  # It knows both kinds of slash.
    details = [work, f"p. {page}" if page else ""]
    if not address(source):
        details.append(source.citation or file)
    return ", ".join(filter(None, details)) + "."


def address(source: Source) -> str:
    doi = source.citation.removeprefix("https://doi.org/").removeprefix("doi:")
    return f"https://doi.org/{quote(doi)}" if doi.startswith("10.") and "/" in doi else ""
