"""The keyword and name indexes, which the write path keeps in step with the records."""

from collections.abc import Sequence

from workbench.memory.edits import Delta
from workbench.memory.file import MemoryFile
from workbench.memory.records import Chunk, Concept, Record
from workbench.memory.tree import folded
from workbench.text import spaced

_INDEXES: dict[type[Record], str] = {Chunk: "chunk_words", Concept: "concept_words"}


def indexed_words(record: Record | None) -> str:
    match record:
        case Chunk():
            return spaced(record.text)
        case Concept():
            return spaced("\n".join((record.name, *record.aliases, record.description)))
    return ""


class Keywords:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def match(
        self, kind: type[Record], phrases: Sequence[str], limit: int
    ) -> list[tuple[str, float]]:
        """Ids and BM25 scores of the chunks or concepts with any of `phrases`, best first."""
        if not phrases:
            return []
        query = " OR ".join('"{}"'.format(spaced(p).replace('"', '""')) for p in phrases)
        index = _INDEXES[kind]
        sql = f"""
            SELECT id, -score FROM (
                SELECT rowid, bm25({index}) AS score FROM {index} WHERE {index} MATCH ?
                ORDER BY score LIMIT ?) AS hits
            JOIN {kind.TABLE} ON row = hits.rowid ORDER BY score"""
        return self._file.rows(sql, query, limit)

    def forget(self, deltas: Sequence[Delta]) -> None:
        """Call before the records are written."""
        for kind, index in _INDEXES.items():
            sql = f"DELETE FROM {index} WHERE rowid = (SELECT row FROM {kind.TABLE} WHERE id = ?)"
            self._file.many(sql, ((d.id,) for d in _reworded(deltas, kind) if d.before))
        names = (name for delta in deltas for name in _names(delta.before))
        self._file.many("DELETE FROM names WHERE folded = ? AND concept_id = ?", names)

    def learn(self, deltas: Sequence[Delta]) -> None:
        """Call after the records are written."""
        for kind, index in _INDEXES.items():
            sql = (
                f"INSERT INTO {index} (rowid, words) "
                f"VALUES ((SELECT row FROM {kind.TABLE} WHERE id = ?), ?)"
            )
            rows = ((d.id, indexed_words(d.after)) for d in _reworded(deltas, kind) if d.after)
            self._file.many(sql, rows)
        names = (name for delta in deltas for name in _names(delta.after))
        self._file.many("INSERT OR IGNORE INTO names VALUES (?, ?)", names)


def _reworded(deltas: Sequence[Delta], kind: type[Record]) -> list[Delta]:
    return [
        delta
        for delta in deltas
        if isinstance(delta.record, kind)
        and indexed_words(delta.before) != indexed_words(delta.after)
    ]


def _names(record: Record | None) -> list[tuple[str, str]]:
    if not isinstance(record, Concept):
        return []
    return [(folded(name), record.id) for name in (record.name, *record.aliases)]
