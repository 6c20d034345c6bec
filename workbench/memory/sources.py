"""The texts of sources, and how far each has been read. Storing one is not an undo step."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from threading import get_ident
from typing import Literal, NamedTuple

from workbench.memory.edits import Delta
from workbench.memory.file import MemoryFile
from workbench.memory.records import Evidence, Source, Span, Version
from workbench.memory.rules import cleaned
from workbench.memory.tables import Tables, as_json
from workbench.text import text_key

_LIVE = "id IN (SELECT id FROM sources WHERE NOT removed)"


class Passage(NamedTuple):
    """A paragraph of prose. Its key is a hash of its text, so it is read only once."""

    start: int
    end: int
    key: int
    heading: str = ""
    state: Literal["unread", "read", "failed"] = "unread"
    error: str = ""


class Excerpt(NamedTuple):
    """A span in its surroundings."""

    source: Source
    page: int | None
    before: str
    text: str
    after: str


class Sources:
    def __init__(self, file: MemoryFile, tables: Tables) -> None:
        self._file, self._tables = file, tables
        self._last_text: tuple[object, str] = (None, "")

    def add(self, source: Source, version: Version, text: str, passages: Iterable[Passage]) -> None:
        """Store a version of a source, and the source itself if it is new."""
        with self._file.writing():
            new = [r for r in (cleaned(source), version) if not self._tables.find(r.id)]
            self._tables.write(Delta(record.id, None, record) for record in new)
            sql = "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)"
            self._file.rows(sql, version.id, text_key(text), text)
            sql = "INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)"
            self._file.many(sql, ((version.id, *passage) for passage in passages))

    def all(self) -> list[Source]:
        return self._tables.select(Source, "NOT removed ORDER BY title COLLATE NOCASE, id")

    def versions(self, source_id: str) -> list[Version]:
        """Oldest first."""
        return self._tables.select(Version, "source_id = ? ORDER BY stored_at, id", source_id)

    def of_version(self, version_id: str) -> Source:
        return self._tables.get(Source, self._tables.get(Version, version_id).source_id)

    def with_text(self, text: str) -> Version | None:
        condition = f"id IN (SELECT version_id FROM texts WHERE key = ?) AND source_{_LIVE}"
        return next(iter(self._tables.select(Version, condition, text_key(text))), None)

    def sharing(self, keys: Iterable[int]) -> list[Version]:
        """The versions that have any of these passages."""
        condition = f"""source_{_LIVE} AND id IN (
            SELECT version_id FROM passages WHERE key IN (SELECT value FROM json_each(?)))"""
        return self._tables.select(Version, condition, as_json(list(keys)))

    def text(self, version_id: str) -> str:
        """The last one is kept while nothing is written, since quotations come in runs."""
        wanted, (kept, text) = (version_id, get_ident(), self._file.pulse()), self._last_text
        if wanted != kept:
            text = self._file.value("SELECT text FROM texts WHERE version_id = ?", version_id) or ""
            self._last_text = (wanted, text)
        return text

    def quote(self, span: Span) -> str:
        return self.text(span.version_id)[span.start : span.end]

    def excerpt(self, span: Span, context: int = 400) -> Excerpt:
        version = self._tables.get(Version, span.version_id)
        lead = min(span.start, context)
        text = self.quote(Span(version.id, span.start - lead, span.end + context))
        tail = lead + span.end - span.start
        source = self._tables.get(Source, version.source_id)
        return Excerpt(
            source, page_of(version, span.start), text[:lead], text[lead:tail], text[tail:]
        )

    def evidence(self, source_id: str) -> list[Evidence]:
        condition = "version_id IN (SELECT id FROM versions WHERE source_id = ?) ORDER BY start"
        return self._tables.select(Evidence, condition, source_id)

    def passages(self, version_id: str) -> list[Passage]:
        sql = """SELECT start, "end", key, heading, state, error FROM passages
            WHERE version_id = ? ORDER BY start"""
        return [Passage(*row) for row in self._file.rows(sql, version_id)]

    def update_passages(self, version_id: str, passages: Sequence[Passage]) -> None:
        sql = "UPDATE passages SET state = ?, error = ? WHERE version_id = ? AND start = ?"
        self._file.many(sql, ((p.state, p.error, version_id, p.start) for p in passages))


def page_of(version: Version, offset: int) -> int | None:
    return bisect_right(version.page_starts, offset) or None
