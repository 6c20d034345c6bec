"""Erasing a source for good: the one thing that rewrites the history."""

from collections.abc import Iterator
from typing import Any

import msgspec

from workbench.errors import StorageError
from workbench.memory import curation
from workbench.memory.consequences import NO_EVIDENCE
from workbench.memory.edits import Create, Delta
from workbench.memory.records import Chunk, Conflict, Evidence, Source
from workbench.memory.redaction import PLACEHOLDER, Redactor
from workbench.memory.store import Store
from workbench.memory.tables import as_json
from workbench.task import Task


def purge(store: Store, source_id: str, task: Task) -> None:
    task.progress("Purging")
    with store.file.writing():
        _Purge(store, store.records.get(Source, source_id)).run()
        task.check()
    # Freed space is zeroed already. This clears what lingers inside pages and in the log.
    try:
        store.file.rows("VACUUM")
        blocked = store.file.value("PRAGMA wal_checkpoint(TRUNCATE)")
    except StorageError as error:
        raise StorageError(f"The source is gone, but traces may remain: {error}") from error
    if blocked:
        raise StorageError("The source is gone, but its traces go only when the memory is closed.")


class _Purge:
    def __init__(self, store: Store, source: Source) -> None:
        self._store, self._file, self._source = store, store.file, source
        self._versions = {version.id for version in store.sources.versions(source.id)}
        sql = "SELECT id FROM proposals WHERE source_id = ?"
        self._proposals = self._file.column(sql, source.id)
        self._evidence: dict[str, Evidence] = {}  # All that ever pointed into the source.
        self._cite_others: set[str] = set()
        for side in self._sides(Evidence.PREFIX):
            link = msgspec.convert(side, Evidence)
            if link.version_id in self._versions:
                self._evidence[link.id] = link
            else:
                self._cite_others.add(link.chunk_id)
        self._cite_it = {link.chunk_id for link in self._evidence.values()}
        self._ids = {source.id, *self._versions, *self._evidence}
        self._redactor = self._make_redactor()

    def run(self) -> None:
        self._rewrite_history(self._remove())
        for conflict in self._store.records.where(Conflict):
            plain = self._redacted_record(msgspec.json.decode(as_json(conflict)), {})
            self._store.records.write(
                [Delta(conflict.id, conflict, msgspec.convert(plain, Conflict))]
            )
        self._drop_logs()
        for table in ("passages", "texts"):
            self._delete(table, "version_id", self._versions)
        self._delete("versions", "id", self._versions)
        self._delete("sources", "id", [self._source.id])
        self._rewrite_proposals()
        self._file.rows("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM chunks)")
        for index in ("chunk_words", "concept_words"):  # Deleted words stay until a rebuild.
            self._file.rows(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")

    def _make_redactor(self) -> Redactor:
        kept = set(
            self._file.column("""SELECT text FROM chunks UNION ALL SELECT text FROM blocks
                UNION ALL SELECT description FROM concepts""")
        )
        wordings = {self._store.sources.quote(link.span) for link in self._evidence.values()}
        for chunk in self._sides(Chunk.PREFIX):
            if chunk["id"] in self._cite_it:
                wordings.add(chunk["text"])
            elif chunk["id"] in self._cite_others:
                kept.add(chunk["text"])
        for conflict in self._sides(Conflict.PREFIX):
            for statement in (conflict["first"], conflict["second"]):
                ours = any(span[0] in self._versions for span in statement["spans"])
                (wordings if ours else kept).add(statement["text"])
        sql = "SELECT id, source_id FROM proposals WHERE source_id IS NOT NULL"
        for id, source_id in self._file.rows(sql):
            for edit in self._store.queue.get(id).options[0].edits:
                if isinstance(edit, Create) and isinstance(edit.record, Chunk):
                    (wordings if source_id == self._source.id else kept).add(edit.record.text)
        texts = map(self._store.sources.text, self._versions)
        return Redactor(texts, wordings, kept, self._ids)

    def _remove(self) -> dict[str, dict[str, str]]:
        """Enter the removal, but not as an undo step. Returns the doubts that it leaves."""
        history, label = self._store.history, "Purge a source"
        last = history.find(history.cursor())
        edits = curation.remove_source(self._store, self._source)
        change = self._store.commit(label, edits) or history.append("edit", label, [], [])
        sql = "UPDATE changes SET undo_id = ?, redo_id = ? WHERE id = ?"
        self._file.rows(sql, last and last.undo_id, last and last.redo_id, change.id)
        flagged = set(history.touched_since(change.id - 1))
        return {
            chunk.id: {"standing": chunk.standing, "flag": chunk.flag}
            for chunk in self._store.records.many(Chunk, flagged | self._cite_it)
            if chunk.id in flagged or chunk.flag == NO_EVIDENCE
        }

    def _rewrite_history(self, doubts: dict[str, dict[str, str]]) -> None:
        self._file.rows(
            """UPDATE changes SET label = 'Change a source that was purged later'
            WHERE kind != 'import' AND id < (SELECT max(id) FROM changes)
            AND id IN (SELECT change_id FROM deltas WHERE record_id = ?)""",
            self._source.id,
        )
        self._delete("deltas", "record_id", self._ids)
        sql = "SELECT rowid, before, after FROM deltas WHERE record_id GLOB '[kbcx]*'"
        for row, *sides in self._file.rows(sql):
            old = [side and msgspec.json.decode(side) for side in sides]
            new = [side and self._redacted_record(side, doubts) for side in old]
            if new != old:
                sql = "UPDATE deltas SET before = ?, after = ? WHERE rowid = ?"
                self._file.rows(sql, *(side and as_json(side) for side in new), row)
        self._redact_column("changes", "label")

    def _redacted_record(self, record: Any, doubts: dict[str, dict[str, str]]) -> Any:
        # The doubts hold at every point of the history, so no undo brings back lost support.
        record = self._redactor.redacted(record) | doubts.get(record["id"], {})
        for side in ("first", "second") if record.get("status") == "open" else ():
            if record[side]["text"] == PLACEHOLDER and not record[f"{side}_id"]:
                record["status"] = "dismissed"
        return record

    def _drop_logs(self) -> None:
        calls = [id for own in self._proposals for id in self._store.queue.get(own).calls]
        for id, body in self._file.connection.execute("SELECT id, body FROM calls"):
            calls += [id] if self._redactor.is_quoted_in(msgspec.json.decode(body)) else []
        self._delete("calls", "id", calls)
        memos = self._file.rows("SELECT key, value FROM memos WHERE key != 'embedder'")
        own = (self._source.id, *self._versions)
        quoting = [
            key
            for key, value in memos
            if self._redactor.is_quoted_in([key, value]) or any(id in key for id in own)
        ]
        self._delete("memos", "key", quoting)

    def _rewrite_proposals(self) -> None:
        self._delete("decisions", "proposal_id", self._proposals)
        self._delete("proposals", "id", self._proposals)
        self._redact_column("proposals", "reason")
        for id, *columns in self._file.rows("SELECT proposal_id, body, lines FROM proposal_bodies"):
            old = [msgspec.json.decode(column) for column in columns]
            if (new := [self._redactor.redacted(column) for column in old]) != old:
                sql = "UPDATE proposal_bodies SET body = ?, lines = ? WHERE proposal_id = ?"
                self._file.rows(sql, *map(as_json, new), id)
        self._store.recheck(self._store.queue.ids() + self._store.queue.ids("outdated"))

    def _redact_column(self, table: str, column: str) -> None:
        for id, text in self._file.rows(f"SELECT id, {column} FROM {table}"):
            if (new := self._redactor.redacted(text)) != text:
                self._file.rows(f"UPDATE {table} SET {column} = ? WHERE id = ?", new, id)

    def _sides(self, prefix: str) -> Iterator[Any]:
        """Every state that a record of one kind has ever been in, as plain data."""
        sql = f"SELECT after FROM deltas WHERE record_id GLOB '{prefix}*' AND after IS NOT NULL"
        return map(msgspec.json.decode, self._file.column(sql))

    def _delete(self, table: str, column: str, values: object) -> None:
        sql = f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))"
        self._file.rows(sql, as_json(values))
