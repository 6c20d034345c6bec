"""An open memory, and the one path by which it changes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.errors import InvalidInput, Outdated
from workbench.memory.diff import describe
from workbench.memory.draft import Draft, Mode
from workbench.memory.edits import Delta, Edit
from workbench.memory.file import MemoryFile
from workbench.memory.history import Change, ChangeKind, Decision, History
from workbench.memory.keywords import Keywords
from workbench.memory.memos import Memos
from workbench.memory.overlay import Overlay
from workbench.memory.proposals import Line, Proposal
from workbench.memory.queue import OPEN, Queue
from workbench.memory.sources import Sources
from workbench.memory.tables import Tables
from workbench.memory.tree import Tree
from workbench.memory.vectors import Vectors

_MODES: dict[ChangeKind, Mode] = {
    "apply": "proposal",
    "reject": "proposal",
    "revert": "revert",
    "restore": "replay",
    "undo": "replay",
    "redo": "replay",
}


class Store:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.file = MemoryFile(path, create=create)
        self.records = Tables(self.file)
        self.tree = Tree(self.file, self.records)
        self.sources = Sources(self.file, self.records)
        self.history = History(self.file)
        self.queue = Queue(self.file)
        self.keywords = Keywords(self.file)
        self.memos = Memos(self.file)
        self.vectors = Vectors(self.file, self.memos)

    def close(self) -> None:
        self.file.close()

    def commit(
        self,
        label: str,
        edits: Iterable[Edit],
        kind: ChangeKind = "edit",
        decisions: Sequence[Decision] = (),
    ) -> Change | None:
        """Check `edits`, then write them with their history entry, all or nothing.

        Returns None if they change nothing. `history.touched_since` tells which ids they touched.
        """
        with self.file.writing():
            deltas = self.resolve(edits, _MODES.get(kind, "hand"))
            if not deltas and not decisions and kind not in ("undo", "redo"):
                return None
            self.keywords.forget(deltas)
            self.records.write(deltas)
            self.keywords.learn(deltas)
            self.queue.record(decisions)
            reopened = [decision.proposal_id for decision in decisions if decision.after in OPEN]
            self.recheck({*self.queue.affected_by(deltas, decisions), *reopened})
            return self.history.append(kind, label, deltas, decisions)

    def resolve(self, edits: Iterable[Edit], mode: Mode = "proposal") -> list[Delta]:
        """All that `edits` would change now. Raises Outdated or InvalidInput if they cannot."""
        with self.file.reading():
            return Draft(Overlay(self.records, self.tree), mode).resolve(edits)

    def compatible(self, proposal_ids: Iterable[int]) -> list[int]:
        """Those that stay valid when the ones before them are applied."""
        with self.file.reading():
            draft = Draft(Overlay(self.records, self.tree), "proposal")
            return [id for id in proposal_ids if draft.admits(self.queue.get(id).options[0].edits)]

    def describe(self, deltas: Sequence[Delta]) -> list[Line]:
        return describe(deltas, self.records, self.sources)

    def propose(self, proposal: Proposal) -> int:
        """Queue a proposal. Raises Outdated or InvalidInput if it could not be applied now."""
        with self.file.writing():
            lines = self.describe(self.resolve(proposal.options[0].edits))
            return self.queue.add(proposal, "pending", lines)

    def vet(self, proposal: Proposal) -> None:
        """Raises Outdated if it would store a statement that has been rejected meanwhile."""
        for fates in map(self.queue.fates, proposal.carries):
            if "rejected" in fates and "applied" not in fates:
                raise Outdated("The statement that it is compared with was rejected.")

    def recheck(self, proposal_ids: Iterable[int]) -> None:
        """Mark undecided proposals as outdated, or as pending again."""
        with self.file.writing():
            for id in proposal_ids:
                try:
                    self.vet(proposal := self.queue.get(id))
                    changes = bool(self.resolve(proposal.options[0].edits))
                except (Outdated, InvalidInput):
                    changes = False
                else:
                    if not changes:
                        self.queue.watch_for_losses(id)
                self.queue.record([Decision(id, "pending", "pending" if changes else "outdated")])
