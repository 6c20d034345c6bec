"""What a file holds, in the memory's own terms, before anything is stored."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.memory.curation import concept_named
from workbench.memory.records import Chunk, Concept, Record, Relation, Version
from workbench.memory.rules import cleaned
from workbench.memory.sources import Passage
from workbench.memory.store import Store
from workbench.text import canonical


class SourceText(NamedTuple):
    version: Version
    text: str
    passages: tuple[Passage, ...] = ()


@dataclass
class Material:
    """Records are checked as they are added, so that an error can name its line."""

    store: Store
    records: dict[str, Record] = field(default_factory=dict)
    texts: list[SourceText] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # How many, by what and why.

    # The rest is for our own exports only.
    exported: set[str] = field(default_factory=set)  # The records that came with an id.
    baseline: dict[str, Record] = field(default_factory=dict)  # As exported, where that is known.
    edited_files: list[str] = field(default_factory=list)  # Their texts.

    _concept_ids: dict[str, str] = field(default_factory=dict)

    def add(self, record: Record, *, exported: bool = False) -> str:
        self.records[record.id] = cleaned(record)
        if exported:
            self.exported.add(record.id)
        return record.id

    def concept(self, name: str, parent_id: str | None = None, **fields: Any) -> str:
        """The id of the concept with this name. One that the memory has is left as it is.

        Only its first mention places it, so no cycle can form. Later ones fill in empty fields.
        """
        name = canonical(name)
        if name not in self._concept_ids:
            self._concept_ids[name] = self.add(
                concept_named(self.store, name).but(parent_id=parent_id)
            )
        concept = self.records[self._concept_ids[name]]
        assert isinstance(concept, Concept)
        if fields := {key: value for key, value in fields.items() if not getattr(concept, key)}:
            self.add(concept.but(**fields))
        return concept.id

    def chunk(self, concept_id: str, text: str, **fields: Any) -> str:
        return self.add(Chunk(concept_id=concept_id, text=text, **fields))

    def relation(self, subject_id: str, label: str, object_id: str, **fields: Any) -> None:
        if subject_id == object_id:
            self.left_out["Links from a concept to itself"] += 1
        else:
            label = label.strip() or "relates to"
            self.add(Relation(subject_id=subject_id, object_id=object_id, label=label, **fields))
