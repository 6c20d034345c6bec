"""The lossless form: one record a line, each after those that it belongs to."""

from collections.abc import Container, Iterable, Iterator

import msgspec

from workbench.formats.exports import seal
from workbench.formats.exports.snapshot import Snapshot
from workbench.memory.records import Conflict, Statement


class Text(msgspec.Struct, frozen=True, tag_field="record", tag=True):
    """The full text of a version, and its passages as start, end, key and heading."""

    version_id: str
    text: str
    passages: tuple[tuple[int, int, int, str], ...] = ()


def json_lines(snapshot: Snapshot) -> str:
    return seal.sealed("\n".join([seal.HEADER, *encoded(_records(snapshot)), ""]))


def encoded(records: Iterable[object]) -> Iterator[str]:
    for record in records:
        line = msgspec.json.encode(record).decode()
        # Many programs take these three for line breaks.
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
        yield line


def with_spans_in(conflict: Conflict, version_ids: Container[str]) -> Conflict:
    def narrowed(side: Statement) -> Statement:
        spans = tuple(span for span in side.spans if span.version_id in version_ids)
        return Statement(side.text, side.concept, spans)

    return conflict.but(first=narrowed(conflict.first), second=narrowed(conflict.second))


def _records(snapshot: Snapshot) -> Iterator[object]:
    yield from snapshot.sources.values()
    for id, version in snapshot.versions.items():
        yield version
        passages = tuple((p.start, p.end, p.key, p.heading) for p in snapshot.passages[id])
        yield Text(id, snapshot.texts[id], passages)
    for concept in snapshot.concepts.values():
        yield concept
        yield from snapshot.chunks_in[concept.id]
    yield from snapshot.relations
    yield from snapshot.evidence
    yield from snapshot.premises
    yield from snapshot.citations
    yield from (with_spans_in(conflict, snapshot.versions) for conflict in snapshot.conflicts)
    for page in snapshot.pages:
        yield page
        yield from snapshot.blocks[page.id]
    yield from snapshot.guidance
