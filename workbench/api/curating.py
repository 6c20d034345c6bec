"""Changing the memory by hand."""

from collections.abc import Iterable

from workbench.api.base import Base
from workbench.memory import curation
from workbench.memory.edits import Create, Edit
from workbench.memory.history import Change
from workbench.memory.records import Chunk, Kind


class Curating(Base):
    def edit(self, label: str, edits: Iterable[Edit]) -> Change | None:
        """Commit any edits as one undo step; `workbench.memory.curation` builds the usual ones."""
        return self.store.commit(label, edits)

    def add(self, concept: str, text: str, kind: Kind = "fact") -> Chunk:
        """Add a chunk, and its concept if that is new. Returns the stored chunk."""
        with self.store.file.writing():
            home = curation.concept_named(self.store, concept)
            chunk = Chunk(concept_id=home.id, text=text, kind=kind)
            self.edit(f"Add a chunk to {home.name}", [Create(home), Create(chunk)])
            return next(c for c in self.store.tree.saying(text) if c.concept_id == home.id)
