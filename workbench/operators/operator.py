"""What an operator is: a cheap survey of where it would help, and a costly step for each place."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from workbench.memory.proposals import Proposal
from workbench.memory.records import Chunk, Concept
from workbench.memory.store import Store


class Scope(NamedTuple):
    """The part of the memory to look at. With nothing named, it is the whole."""

    concept_ids: tuple[str, ...] = ()
    chunk_ids: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return not self.concept_ids and not self.chunk_ids

    def chunks(self, store: Store) -> list[Chunk]:
        if self.is_whole:
            return store.records.where(Chunk)
        inside = (id for concept_id in self.concept_ids for id in store.tree.chunk_ids(concept_id))
        return store.records.many(Chunk, dict.fromkeys((*self.chunk_ids, *inside)))

    def concepts(self, store: Store) -> list[Concept]:
        """The named concepts, and those of the named chunks."""
        if self.is_whole:
            return store.records.where(Concept)
        homes = (chunk.concept_id for chunk in store.records.many(Chunk, self.chunk_ids))
        return store.records.many(Concept, dict.fromkeys((*self.concept_ids, *homes)))


class Opportunity(NamedTuple):
    """One place where an operator may help. `survey(context, scope)` yields them, best first."""

    mark: str  # A hash of the content that it looks at: the same mark needs no second look.
    value: float  # From 0 to 1.
    propose: Callable[[], Iterable[Proposal]]  # Does the model work; it may find nothing.
    calls: int = 1  # How many calls to the writer that is likely to take.
