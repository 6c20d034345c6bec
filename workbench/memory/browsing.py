"""The queries behind the window's lists. Each stays quick however large the memory is."""

from collections.abc import Iterable
from typing import Literal

from workbench.memory.file import MemoryFile
from workbench.memory.history import Status
from workbench.memory.tables import as_json
from workbench.memory.tree import folded

Group = Literal["knowledge", "derived", "analogies", "gaps"]

_CONTENTS = (
    "FROM concepts WHERE parent_id IS ?1 ORDER BY position, id",
    "FROM chunks WHERE concept_id = ?1 ORDER BY position, id",
    "FROM relations WHERE subject_id = ?1 OR object_id = ?1 ORDER BY object_id = ?1, label, id",
)
_GROUP = """CASE WHEN kind = 'gap' THEN 'gaps' WHEN kind = 'analogy' THEN 'analogies'
    WHEN origin = 'derived' THEN 'derived' ELSE 'knowledge' END"""
_WITHOUT_REPAIR = """FROM conflicts WHERE status = 'open' AND NOT EXISTS (
    SELECT 1 FROM proposal_watches CROSS JOIN proposals ON proposals.id = proposal_id
    WHERE watched = conflicts.id AND proposals.status = 'pending' AND is_conflict)"""


class Browsing:
    def __init__(self, file: MemoryFile) -> None:
        self._file = file

    def touched_since(self, cursor: int, limit: int) -> list[str] | None:
        """The ids that changed after `cursor`, or None if there are more than `limit`."""
        sql = "SELECT record_id FROM deltas WHERE change_id > ? LIMIT ?"
        ids = self._file.column(sql, cursor, limit + 1)
        return ids if len(ids) <= limit else None

    def newest_proposal(self) -> int:
        return int(self._file.value("SELECT max(id) FROM proposals") or 0)

    def is_empty(self) -> bool:
        """Whether there is no concept, source or proposal."""
        tables = ("concepts", "sources", "proposals")
        return not any(self._file.value(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)

    def contents(self, concept_id: str | None, limit: int) -> tuple[list[str], int]:
        """The first sub-concepts, chunks and relations of a concept, and how many are left."""
        ids: list[str] = []
        for query in _CONTENTS:
            ids += self._file.column(f"SELECT id {query} LIMIT ?2", concept_id, limit - len(ids))
        if len(ids) < limit:
            return ids, 0
        total = sum(self._file.value(f"SELECT count(*) {query}", concept_id) for query in _CONTENTS)
        return ids, total - limit

    def filled(self, concept_ids: Iterable[str]) -> set[str]:
        """Those of these concepts that hold anything."""
        sql = """SELECT value FROM json_each(?) WHERE
            EXISTS (SELECT 1 FROM chunks WHERE concept_id = value)
            OR EXISTS (SELECT 1 FROM concepts WHERE parent_id = value)
            OR EXISTS (SELECT 1 FROM relations WHERE subject_id = value)
            OR EXISTS (SELECT 1 FROM relations WHERE object_id = value)"""
        return set(self._file.column(sql, as_json(list(concept_ids))))

    def chunk_groups(self, concept_id: str) -> list[tuple[str, Group]]:
        sql = f"SELECT id, {_GROUP} FROM chunks WHERE concept_id = ? ORDER BY position, id"
        return self._file.rows(sql, concept_id)

    def concepts_like(self, text: str, limit: int) -> list[str]:
        """The concepts with `text` in a name or alias; earlier and closer matches first."""
        sql = """SELECT concept_id FROM names WHERE instr(folded, ?1)
            ORDER BY instr(folded, ?1), length(folded), folded LIMIT ?2"""
        return list(dict.fromkeys(self._file.column(sql, folded(text), limit)))

    def chunks_starting(self, words: list[str], limit: int) -> list[str]:
        """The chunks with all these words, of which the last may be unfinished."""
        query = " ".join('"{}"'.format(word.replace('"', '""')) for word in words) + "*"
        sql = """SELECT id FROM chunks WHERE row IN (
            SELECT rowid FROM chunk_words WHERE chunk_words MATCH ? LIMIT ?)"""
        return self._file.column(sql, query, limit) if words else []

    def conflicts_without_repair(self) -> list[str]:
        """The open conflicts for which no repair waits in the queue."""
        return self._file.column(f"SELECT id {_WITHOUT_REPAIR} ORDER BY rowid")

    def conflict_count(self) -> int:
        waiting = "SELECT count(*) FROM proposals WHERE status = 'pending' AND is_conflict = 1"
        return int(self._file.value(f"SELECT ({waiting}) + (SELECT count(*) {_WITHOUT_REPAIR})"))

    def gap_count(self) -> int:
        sql = "SELECT count(*) FROM chunks WHERE kind = 'gap' AND answer_id IS NULL"
        return int(self._file.value(sql))

    def doubt_count(self) -> int:
        sql = "SELECT count(*) FROM chunks WHERE flag != '' OR standing = 'unsupported'"
        return int(self._file.value(sql))

    def proposal_values(
        self, field: Literal["operator", "concept", "source_id"], status: Status
    ) -> list[str]:
        """What there is to filter by."""
        sql = f"""SELECT DISTINCT {field} FROM proposals WHERE status = ? AND {field} != ''
            ORDER BY 1 COLLATE NOCASE"""
        return self._file.column(sql, status)

    def decided_by(self, proposal_id: int) -> int | None:
        """The last change that decided on a proposal."""
        sql = "SELECT change_id FROM decisions WHERE proposal_id = ? ORDER BY rowid DESC LIMIT 1"
        change_id: int | None = self._file.value(sql, proposal_id)
        return change_id

    def decided_in(self, change_id: int, limit: int = 1) -> list[int]:
        """The first proposals on which a change decided."""
        sql = "SELECT proposal_id FROM decisions WHERE change_id = ? LIMIT ?"
        return self._file.column(sql, change_id, limit)

    def source_tally(self, source_id: str) -> tuple[int, int]:
        """How many chunks cite a source, and how many of its passages are failed or unread."""
        sql = """WITH own AS (SELECT id FROM versions WHERE source_id = ? ORDER BY stored_at DESC)
            SELECT (SELECT count(DISTINCT chunk_id) FROM evidence WHERE version_id IN own),
            (SELECT count(*) FROM passages
                WHERE version_id = (SELECT id FROM own LIMIT 1) AND state != 'read')"""
        chunks, unread = self._file.rows(sql, source_id)[0]
        return chunks, unread

    def repair_of(self, conflict_id: str) -> int | None:
        """The pending proposal that would settle a conflict."""
        sql = """SELECT id FROM proposal_watches CROSS JOIN proposals ON id = proposal_id
            WHERE watched = ? AND status = 'pending' AND is_conflict"""
        proposal_id: int | None = self._file.value(sql, conflict_id)
        return proposal_id

    def unfinished_sources(self) -> list[str]:
        """The sources whose latest version has failed or unread passages."""
        sql = """SELECT id FROM sources WHERE NOT removed AND EXISTS (
            SELECT 1 FROM passages WHERE state != 'read' AND version_id = (
                SELECT id FROM versions WHERE source_id = sources.id ORDER BY stored_at DESC))"""
        return self._file.column(sql)
