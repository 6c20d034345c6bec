"""What came of reading sources. Nothing is dropped without being counted here."""

from collections import Counter

import msgspec

from workbench.text import counted

_FAILURES_LISTED = 3


class Outcome(msgspec.Struct):
    """Of one source."""

    title: str
    source_id: str | None = None
    proposals: list[int] = []
    conflicts: int = 0
    known: int = 0  # Statements that the memory has, word for word.
    waiting: int = 0  # Those that are in the queue already.
    rejected: int = 0  # Those that the person rejected earlier.
    passed_over: int = 0  # Sentences that are not key claims.
    dropped: int = 0  # The writer's chunks without footing in their passage.
    empty: int = 0  # Passages for which the writer proposed nothing.
    unread: int = 0  # Passages left when the run gave up.
    is_revision: bool = False
    read_before: bool = False
    note: str = ""  # What could not be read, or why there was nothing to read.
    failures: list[str] = []  # Passages at which the writer failed.
    error: str = ""  # Why the source could not be read.

    @property
    def summary(self) -> str:
        if self.error:
            return self.error
        conflicts = f" ({counted(self.conflicts, 'conflict')})" if self.conflicts else ""
        parts = (
            (self.is_revision, "a new version"),
            (self.proposals, f"{counted(len(self.proposals), 'proposal')} to review{conflicts}"),
            (self.read_before, "already known, so it was not reread (--again does that)"),
            (self.known, f"{counted(self.known, 'statement')} already known"),
            (self.waiting, f"{counted(self.waiting, 'statement')} already in the queue"),
            (self.rejected, f"{counted(self.rejected, 'statement')} rejected earlier"),
            (self.empty, f"the model proposed nothing for {counted(self.empty, 'passage')}"),
            (self.dropped, f"{counted(self.dropped, 'chunk')} without footing in the text dropped"),
            (self.passed_over, f"{counted(self.passed_over, 'sentence')} passed over"),
            (self.failures, f"{counted(len(self.failures), 'passage')} failed"),
            (self.unread, f"stopped there, with {counted(self.unread, 'passage')} unread"),
        )
        said = "; ".join(text for amount, text in parts if amount) or "nothing found"
        return f"{self.title}: {said}. {self.note}".strip()

    @property
    def problem(self) -> str:
        """What went wrong, with the next step; empty if nothing did."""
        if not self.failures:
            return self.error
        passages = "".join(f"\n  {failure}" for failure in self.failures[:_FAILURES_LISTED])
        return (
            f"{counted(len(self.failures), 'passage')} of {self.title} failed. "
            f"Ingest it again to retry what is missing, with another model or verbatim.{passages}"
        )


class Report(msgspec.Struct):
    sources: list[Outcome] = []
    notes: list[str] = []

    @property
    def proposals(self) -> list[int]:
        return [id for outcome in self.sources for id in outcome.proposals]

    @property
    def summary(self) -> str:
        """A note that holds for many files is given once."""
        notes = Counter(outcome.note for outcome in self.sources if not outcome.source_id)
        lines = (
            f"{counted(notes[o.note], 'file')}: {o.note}"
            if o.note and notes[o.note] > 1
            else o.summary
            for o in self.sources
        )
        return "\n".join(dict.fromkeys(lines))

    @property
    def problem(self) -> str:
        return "\n".join(filter(None, (outcome.problem for outcome in self.sources)))
