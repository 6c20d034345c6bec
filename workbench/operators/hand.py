"""The operators done by a person, with no model. Each is one undo step."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.errors import InvalidInput
from workbench.memory.curation import concept_named, new_relation
from workbench.memory.edits import Create, Edit, update
from workbench.memory.history import Change
from workbench.memory.records import Chunk, Concept, Conflict, Relation, RelationType, Standing
from workbench.memory.store import Store
from workbench.operators import builders
from workbench.text import counted, shorten


class Hand:
    """Concepts are given by name or id, and chunks by id. None means that nothing changed."""

    def __init__(self, store: Store) -> None:
        self._store, self._concept = store, store.tree.concept

    def update(self, chunk: str, text: str) -> Change | None:
        return self._commit("Reword a chunk", [update(self._chunk(chunk), text=text)])

    def merge(self, kept: str, *others: str) -> Change | None:
        heir = self._concept(kept)
        edits = builders.merge(self._store, heir, [self._concept(other) for other in others])
        return self._commit(f"Merge into {shorten(heir.name)}", edits)

    def split(self, concept: str, parts: Mapping[str, Sequence[str]]) -> Change | None:
        """`parts` has the chunks of each new sub-concept, by its name. Other chunks stay."""
        whole = self._concept(concept)
        edits = builders.split(self._store, whole, {n: self._chunks(p) for n, p in parts.items()})
        return self._commit(f"Split {shorten(whole.name)}", edits)

    def connect(
        self, subject: str, label: str, object: str, *chunks: str, type: RelationType = "semantic"
    ) -> Change | None:
        one, other = self._concept(subject), self._concept(object)
        builders.require_claims(cited := self._chunks(chunks))
        relation = Relation(subject_id=one.id, object_id=other.id, type=type, label=label)
        edits = new_relation(relation, (chunk.id for chunk in cited))
        return self._commit(f"Connect {shorten(one.name)} and {shorten(other.name)}", edits)

    def compress(self, text: str, *chunks: str) -> Change | None:
        originals = self._chunks(chunks)
        edits = builders.compress(originals, text)
        return self._commit(f"Compress {counted(len(originals), 'chunk')}", edits)

    def prune(self, *chunks: str, covered_by: str | None = None) -> Change | None:
        """Remove chunks. Their evidence passes to the chunk `covered_by`."""
        spare = self._chunks(id for id in chunks if id != covered_by)
        edits = builders.prune(spare, self._chunk(covered_by) if covered_by else None)
        return self._commit(f"Prune {counted(len(spare), 'chunk')}", edits)

    def conflict(self, first: str, second: str) -> Change | None:
        """Open a conflict between two chunks."""
        if first == second:
            raise InvalidInput("A conflict takes two different chunks.")
        builders.require_claims(sides := self._chunks((first, second)))
        for known in self._store.tree.conflicts(first):
            if second in known.references().values():
                return self._commit("Reopen a conflict", [update(known, status="open")])
        one, other = map(self._store.tree.statement, sides)
        conflict = Conflict(first=one, second=other, first_id=first, second_id=second)
        return self._commit("Mark a conflict", [Create(conflict)])

    def verify(self, standing: Standing, *chunks: str) -> Change | None:
        """Give chunks a standing, which also clears their flag."""
        if standing == "disputed":
            raise InvalidInput("A chunk is disputed by marking its conflict with another.")
        builders.require_claims(checked := self._chunks(chunks))
        edits = [update(chunk, standing=standing, flag="") for chunk in checked]
        return self._commit(f"Mark {counted(len(edits), 'chunk')} as {standing}", edits)

    def generalize(self, text: str, *premises: str, concept: str = "") -> Change | None:
        """The principle goes into `concept`, or else into that of the first premise."""
        return self._derive("generalize", text, premises, concept)

    def infer(self, text: str, *premises: str, concept: str = "") -> Change | None:
        return self._derive("infer", text, premises, concept)

    def specialize(self, text: str, general: str, context: str) -> Change | None:
        """`context` names a concept, which is made beneath that of `general` if it is new."""
        home = builders.concept_beneath(self._store, context, self._chunk(general).concept_id)
        return self._derive("specialize", text, [general], home)

    def abstract(self, name: str, *concepts: str) -> Change | None:
        children = list(dict.fromkeys(map(self._concept, concepts)))
        parent, edits = builders.abstract(self._store, name, children)
        return self._commit(f"Abstract {shorten(parent.name)}", edits)

    def analogy(self, concept: str, other: str, text: str) -> Change | None:
        one, analog = self._concept(concept), self._concept(other)
        if one == analog:
            raise InvalidInput("An analogy takes two different concepts.")
        chunk = Chunk(concept_id=one.id, text=text, kind="analogy", analog_id=analog.id)
        return self._commit(f"Add an analogy to {shorten(one.name)}", [Create(chunk)])

    def gap(self, concept: str, question: str) -> Change | None:
        home = self._concept(concept)
        chunk = Chunk(concept_id=home.id, text=question, kind="gap")
        return self._commit(f"Add a gap to {shorten(home.name)}", [Create(chunk)])

    def answer(self, gap: str, chunk: str) -> Change | None:
        """Close a gap with the chunk that answers it."""
        question, answer = self._chunk(gap), self._chunk(chunk)
        if question.kind != "gap":
            raise InvalidInput(f"“{shorten(question.text)}” is not a gap.")
        builders.require_claims([answer])
        return self._commit("Answer a gap", [update(question, answer_id=answer.id)])

    def _derive(
        self, operator: str, text: str, premise_ids: Sequence[str], home: str | Concept
    ) -> Change | None:
        if not (premises := self._chunks(premise_ids)):
            raise InvalidInput("A derived chunk needs at least one premise.")
        if isinstance(home, str):
            first = premises[0].concept_id
            home = concept_named(self._store, home) if home else self._concept(first)
        edits = builders.derive(home, builders.derived(operator, home, text), premises)
        return self._commit(f"{operator.capitalize()} in {shorten(home.name)}", edits)

    def _chunk(self, id: str) -> Chunk:
        return self._store.records.get(Chunk, id)

    def _chunks(self, ids: Iterable[str]) -> list[Chunk]:
        return [self._chunk(id) for id in dict.fromkeys(ids)]

    def _commit(self, label: str, edits: Iterable[Edit]) -> Change | None:
        return self._store.commit(label, edits)
