"""The form for each operator that a person does by hand, on the selection."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from workbench.memory.records import Chunk, Concept, RelationType, title_of
from workbench.ui.views.operators_form import Field, Form
from workbench.ui.window import Window


class HandForms:
    def __init__(self, window: Window) -> None:
        self._window, self._hand = window, window.memory.hand
        self._concept_ids, self._ids = window.selection.concept_ids, window.selection.chunk_ids
        self.selected = (*self._concept_ids, *self._ids)
        self.concepts = window.session.store.records.many(Concept, self._concept_ids)
        self.chunks = window.session.store.records.many(Chunk, self._ids)

    def update(self) -> None:
        field = Field("Wording; the evidence stays", self.chunks[0].text, long=True)
        self._ask("Reword", [], [field], partial(self._hand.update, self._ids[0]))

    def merge(self) -> None:
        field = Field("Name to keep; the others become aliases", choices=_titles(self.concepts))
        merge = self._hand.merge
        self._ask("Merge", self.concepts, [field], lambda kept: merge(kept, *self._concept_ids))

    def split(self) -> None:
        split = partial(self._hand.split, self.chunks[0].concept_id)
        field = Field("Name of the sub-concept for these chunks")
        self._ask("Split", self.chunks, [field], lambda name: split({name: self._ids}))

    def connect(self) -> None:
        def connect(subject: str, label: str, type: RelationType) -> object:
            return self._hand.connect(subject, label, self._other(subject), *self._ids, type=type)

        fields = [
            Field("Subject", choices=_titles(self.concepts)),
            Field("What it does to the other, such as “controls”"),
            Field("Type", choices={type: type for type in get_args(RelationType)}),
        ]
        self._ask("Connect", [*self.concepts, *self.chunks], fields, connect)

    def compress(self) -> None:
        longest = max((chunk.text for chunk in self.chunks), key=len)
        self._write("Compress", "One chunk that says all this", self._hand.compress, longest)

    def prune(self) -> None:
        choices = {"": "None; remove them all"} | _titles(self.chunks[:50])
        field = Field("Chunk to keep, with the evidence of the rest", "", choices, required=False)
        prune = partial(self._hand.prune, *self._ids)
        self._ask("Prune", self.chunks, [field], lambda kept: prune(covered_by=kept or None))

    def conflict(self) -> None:
        job = self._window.session.write(partial(self._hand.conflict, *self._ids))
        job.then(lambda change: self._window.go("conflicts"))

    def verify(self) -> None:
        field = Field("Standing", choices={s: s for s in ("supported", "unsupported", "unchecked")})
        verify = self._hand.verify
        self._ask("Verify", self.chunks, [field], lambda standing: verify(standing, *self._ids))

    def generalize(self) -> None:
        self._write("Generalize", "The principle behind these", self._hand.generalize)

    def infer(self) -> None:
        self._write("Infer", "What follows from these", self._hand.infer)

    def specialize(self) -> None:
        def specialize(context: str, text: str) -> object:
            return self._hand.specialize(text, self._ids[0], context)

        fields = [Field("Context, as a concept's name"), Field("What it means there", long=True)]
        self._ask("Specialize", self.chunks, fields, specialize)

    def abstract(self) -> None:
        field, abstract = Field("Name of the concept above these"), self._hand.abstract
        self._ask("Abstract", self.concepts, [field], lambda n: abstract(n, *self._concept_ids))

    def analogy(self) -> None:
        def analogy(home: str, text: str) -> object:
            return self._hand.analogy(home, self._other(home), text)

        fields = [
            Field("Concept that it explains", choices=_titles(self.concepts)),
            Field("What corresponds to what", long=True),
        ]
        self._ask("Add analogy", self.concepts, fields, analogy)

    def gap(self) -> None:
        field = Field("Open question")
        self._ask("Add gap", self.concepts, [field], partial(self._hand.gap, self._concept_ids[0]))

    def answer(self) -> None:
        gap, answer = sorted(self.chunks, key=lambda chunk: chunk.kind != "gap")
        job = self._window.session.write(partial(self._hand.answer, gap.id, answer.id))
        job.then(lambda change: self._window.toast("The gap is answered."))

    def _write(self, title: str, field: str, verb: Callable[..., object], text: str = "") -> None:
        fields = [Field(field, text, long=True)]
        self._ask(title, self.chunks, fields, lambda written: verb(written, *self._ids))

    def _ask(
        self,
        title: str,
        about: Sequence[Chunk | Concept],
        fields: Sequence[Field],
        verb: Callable[..., object],
    ) -> None:
        write, lines = self._window.session.write, [f"• {title_of(record)}" for record in about]
        Form(self._window, title, lines, fields, lambda *given: write(partial(verb, *given))).open()

    def _other(self, concept_id: str) -> str:
        return next(id for id in self._concept_ids if id != concept_id)


def _titles(records: Sequence[Chunk | Concept]) -> dict[str, str]:
    return {record.id: title_of(record) for record in records}
