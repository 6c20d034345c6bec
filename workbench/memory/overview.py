"""A memory in figures."""

from typing import NamedTuple

import msgspec

from workbench.memory.browsing import Browsing
from workbench.memory.records import Chunk, Concept, Relation
from workbench.memory.store import Store

_PLOTTED_CHANGES = 300


class Acceptance(msgspec.Struct, frozen=True):
    operator: str
    applied: int
    rejected: int
    pending: int

    @property
    def rate(self) -> float | None:
        """The share applied, of those decided."""
        decided = self.applied + self.rejected
        return self.applied / decided if decided else None

    @property
    def summary(self) -> str:
        return f"{self.applied:,} applied, {self.rejected:,} rejected, {self.pending:,} pending"


class Sample(NamedTuple):
    at: str
    read: int  # Words in the latest version of every source stored by then.
    kept: int  # Words in all chunks.


class Overview(msgspec.Struct, frozen=True, kw_only=True):
    sources: int
    concepts: int
    chunks: int
    relations: int
    open_conflicts: int  # Stored ones, and those that wait in the queue.
    gaps: int
    unsupported: int  # Or flagged for another look.
    acceptance: list[Acceptance]
    words: list[Sample]  # Oldest first.


def overview(store: Store) -> Overview:
    browsing = Browsing(store.file)
    with store.file.reading():
        sql = """SELECT operator, sum(status = 'applied'), sum(status = 'rejected'),
            sum(status = 'pending') FROM proposals GROUP BY operator ORDER BY count(*) DESC, 1"""
        return Overview(
            sources=len(store.sources.all()),
            concepts=store.records.count(Concept),
            chunks=store.records.count(Chunk),
            relations=store.records.count(Relation),
            open_conflicts=browsing.conflict_count(),
            gaps=browsing.gap_count(),
            unsupported=browsing.doubt_count(),
            acceptance=[Acceptance(*row) for row in store.file.rows(sql)],
            words=_words(store),
        )


def _words(store: Store) -> list[Sample]:
    last = store.history.cursor()
    # Evenly spaced changes, and every one that moves the total by a hundredth or more.
    kept = store.file.rows(
        """SELECT this.at, 0, this.words FROM changes AS this
        LEFT JOIN changes AS previous ON previous.id = this.id - 1
        WHERE (? - this.id) % ? = 0 OR abs(this.words - ifnull(previous.words, 0)) * 100
            > (SELECT max(words) FROM changes)""",
        *(last, last // _PLOTTED_CHANGES + 1),
    )
    stored = store.file.rows(
        """SELECT stored_at, words - lag(words, 1, 0) OVER (
            PARTITION BY source_id ORDER BY stored_at), NULL FROM versions"""
    )
    samples, sample = [], Sample("", 0, 0)
    for at, more, words in sorted(kept + stored, key=lambda row: row[0]):
        sample = Sample(at, sample.read + more, sample.kept if words is None else words)
        samples.append(sample)
    return samples
