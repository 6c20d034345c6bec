"""Queries for finding one's way around the concepts and chunks."""

from collections.abc import Iterable

from workbench.errors import InvalidInput
from workbench.memory.file import MemoryFile
from workbench.memory.records import (
    Chunk,
    Concept,
    Conflict,
    Evidence,
    Premise,
    Relation,
    Span,
    Statement,
)
from workbench.memory.tables import Tables, as_json
from workbench.text import canonical, shorten, text_key

_SUBTREE = """
    WITH RECURSIVE below (id) AS (
        SELECT ? UNION SELECT concepts.id FROM concepts JOIN below ON parent_id = below.id)
    SELECT id FROM below"""
_OPEN_GAP = "kind = 'gap' AND answer_id IS NULL"
_DOUBTED = "(flag != '' OR standing = 'unsupported')"


def folded(name: str) -> str:
    """A name apart from its letter case. Digits and symbols count: L1 is not L2."""
    return canonical(name).casefold()


class Tree:
    def __init__(self, file: MemoryFile, tables: Tables) -> None:
        self._file, self._tables = file, tables

    def called(self, name: str) -> list[Concept]:
        """The concepts with this name or alias, in any letter case; exact names first."""
        condition = "id IN (SELECT concept_id FROM names WHERE folded = ?)"
        concepts = self._tables.select(Concept, condition, folded(name))
        name = canonical(name)
        return sorted(concepts, key=lambda c: (c.name != name, name not in c.aliases, c.id))

    def concept(self, name_or_id: str) -> Concept:
        """The concept that a person means."""
        for concept in self.called(name_or_id) or self._tables.many(Concept, [name_or_id]):
            return concept
        raise InvalidInput(f"There is no concept called “{shorten(name_or_id)}”.")

    def saying(self, text: str) -> list[Chunk]:
        """The chunks whose text is identical to `text`."""
        chunks = self._tables.select(Chunk, "key = ?", text_key(text))
        return [chunk for chunk in chunks if canonical(chunk.text) == canonical(text)]

    def homes(self, chunk_ids: Iterable[str]) -> dict[str, str]:
        """The concept of each of these chunks."""
        sql = "SELECT id, concept_id FROM chunks WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._file.rows(sql, as_json(list(chunk_ids))))

    def child_ids(self, parent_id: str | None) -> list[str]:
        sql = "SELECT id FROM concepts WHERE parent_id IS ? ORDER BY position, id"
        return self._file.column(sql, parent_id)

    def chunk_ids(self, concept_id: str) -> list[str]:
        sql = "SELECT id FROM chunks WHERE concept_id = ? ORDER BY position, id"
        return self._file.column(sql, concept_id)

    def subtree_ids(self, concept_id: str) -> list[str]:
        """The concept and all beneath it."""
        return self._file.column(_SUBTREE, concept_id)

    def ancestors(self, concept: Concept) -> list[Concept]:
        """From its parent up to the top."""
        found = []
        while parent_id := concept.parent_id:
            found.append(concept := self._tables.get(Concept, parent_id))
        return found

    def relations(self, concept_id: str) -> list[Relation]:
        """In both directions, outgoing ones first."""
        condition = "subject_id = ? OR object_id = ? ORDER BY object_id = ?, label, id"
        return self._tables.select(Relation, condition, concept_id, concept_id, concept_id)

    def spans(self, chunk_id: str) -> tuple[Span, ...]:
        return tuple(sorted(e.span for e in self._tables.where(Evidence, chunk_id=chunk_id)))

    def premises(self, chunk_id: str) -> list[Chunk]:
        links = self._tables.where(Premise, chunk_id=chunk_id)
        return self._tables.many(Chunk, (link.premise_id for link in links))

    def statement(self, chunk: Chunk) -> Statement:
        concept = self._tables.get(Concept, chunk.concept_id)
        return Statement(chunk.text, concept.name, self.spans(chunk.id))

    def conflicts(self, chunk_id: str) -> list[Conflict]:
        return self._tables.select(Conflict, "first_id = ? OR second_id = ?", chunk_id, chunk_id)

    def open_gap_ids(self) -> list[str]:
        return self._file.column(f"SELECT id FROM chunks WHERE {_OPEN_GAP}")

    def doubted_ids(self) -> list[str]:
        """Chunks that are unsupported or flagged for another look."""
        return self._file.column(f"SELECT id FROM chunks WHERE {_DOUBTED}")
