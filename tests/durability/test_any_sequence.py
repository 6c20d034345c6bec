"""Whatever a person does, in whatever order, the memory stays sound and all of it can be undone."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

import workbench
from tests.support import specimen
from tests.support.states import curated, propose, sourced_chunk, store_source
from workbench.errors import InvalidInput, Outdated
from workbench.memory import curation
from workbench.memory.edits import Create, delete, update
from workbench.memory.proposals import Choice
from workbench.memory.records import (
    Chunk,
    Concept,
    Conflict,
    Evidence,
    Premise,
    Relation,
    Source,
    Span,
    Version,
)
from workbench.operators.registry import OPERATORS

NAMES = ["Mutation", "Selection", "mutation", "步长", "Step size"]
SENTENCES = [
    "A large step size improves the exploration of the search space.",
    "A large step size does not improve the exploration of the search space.",
    "Elitism keeps the best individual in the population.",
    "The best individual is kept in the population by elitism.",
    "Selection reduces the diversity of the population.",
    "变异步长控制搜索范围",
]
# One generator makes each step's choices, so that they can depend on what the memory holds.
DICE = st.randoms(use_true_random=True)


def refusable():
    """A refusal is a fine outcome, if the invariants hold after it. Any other error is a bug."""
    return suppress(InvalidInput, Outdated, NothingToPick)


class NothingToPick(Exception):
    pass


def one_of(dice, things):
    if not things:
        raise NothingToPick
    return dice.choice(things)


class Edits:
    """Each public method but `any` gives the edits of one random step of curation."""

    def __init__(self, memory, dice):
        self._memory, self._store, self._dice = memory, memory.store, dice

    def any(self, kind):
        # By age, since ids are random and a failure has to repeat.
        order = "SELECT record_id FROM deltas GROUP BY record_id ORDER BY min(rowid)"
        ids = self._store.file.column(order)
        if kind in (Source, Version):
            ids = self._store.file.column(f"SELECT id FROM {kind.TABLE} ORDER BY rowid")
        return one_of(self._dice, self._store.records.many(kind, ids))

    def _span(self):
        text = self._store.sources.text((version := self.any(Version)).id)
        sentence = self._dice.choice(list(re.finditer(r"\w[^.\n]+\.?", text)))
        return Span(version.id, *sentence.span())

    def _text(self):
        return self._dice.choice(SENTENCES)

    def add(self):
        return sourced_chunk(self._memory, self._dice.choice(NAMES), self._span())

    def derive(self):
        chunk = Chunk(concept_id=self.any(Concept).id, text=self._text(), origin="derived")
        return curation.new_chunk(chunk, premises=[self.any(Chunk).id, self.any(Chunk).id])

    def ask(self):
        kind, field, target = self._dice.choice(
            [("gap", "answer_id", Chunk), ("analogy", "analog_id", Concept)]
        )
        fields = {"kind": kind, field: self.any(target).id}
        return [Create(Chunk(concept_id=self.any(Concept).id, text=self._text(), **fields))]

    def support(self):
        return curation.support(self.any(Chunk).id, [self._span()], [self.any(Chunk).id])

    def reword(self):
        return [update(self.any(Chunk), text=self._text())]

    def lock(self):
        return [update(chunk := self.any(Chunk), locked=not chunk.locked)]

    def rename(self):
        name, alias = self._dice.sample(NAMES, 2)
        return [update(self.any(Concept), name=name, aliases=(alias,))]

    def move(self):
        kind = self._dice.choice([Chunk, Concept])
        moved, before = self.any(kind), self.any(kind)
        return curation.move(self._store, [moved], self.any(Concept).id, before.id)

    def relate(self):
        type = self._dice.choice(["causal", "hierarchical"])
        ends = {"subject_id": self.any(Concept).id, "object_id": self.any(Concept).id}
        return curation.new_relation(Relation(type=type, **ends), [self.any(Chunk).id])

    def dispute(self):
        first, second = self.any(Chunk), self.any(Chunk)
        sides = map(self._store.tree.statement, (first, second))
        ids = {"first_id": first.id, "second_id": second.id if first != second else None}
        return [Create(Conflict(**dict(zip(("first", "second"), sides, strict=True)), **ids))]

    def remove(self):
        kinds = [Chunk, Chunk, Concept, Relation, Evidence, Premise, Conflict]
        return [delete(self.any(self._dice.choice(kinds)))]

    def merge(self):
        kind = self._dice.choice([Chunk, Concept])
        return [delete(self.any(kind), heir=self.any(kind))]


STEPS = st.sampled_from([name for name in vars(Edits) if name[0] != "_" and name != "any"])


class Curation(RuleBasedStateMachine):
    def __init__(self, template=None):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        path = Path(self.folder.name, "any.memory")
        self.memory = workbench.open(template.save_copy(path) if template else path)
        self.states = {0: {}}  # After each change.

    @initialize(dice=DICE)
    def start(self, dice):
        self.memory.store.file.rows("PRAGMA synchronous = OFF")
        for title in ("Primer", "Survey"):
            store_source(self.memory, title, *dice.sample(SENTENCES, 4))
        for _ in range(5):
            self.memory.edit("Add", Edits(self.memory, dice).add())
            self.remember()

    def remember(self):
        state = curated(self.memory)
        assert self.states.setdefault(self.memory.store.history.cursor(), state) == state

    def edits(self, steps, dice):
        return [edit for step in steps for edit in getattr(Edits(self.memory, dice), step)()]

    def proposal(self, dice, status="pending"):
        return one_of(dice, self.memory.store.queue.ids(status))

    @rule(steps=st.lists(STEPS, min_size=1, max_size=4), dice=DICE)
    def edit(self, steps, dice):
        for step in steps:
            with refusable():
                self.memory.edit(step, self.edits([step], dice))
            self.remember()

    @rule(steps=st.lists(STEPS, min_size=1, max_size=3), dice=DICE)
    def queue(self, steps, dice):
        for some in (steps, *([step] for step in steps)):
            with refusable():
                propose(self.memory, self.edits(some, dice))

    @rule(dice=DICE, in_part=st.booleans())
    def apply(self, dice, in_part):
        with suppress(NothingToPick):
            card = self.memory.card(self.proposal(dice))
            choice = Choice(card.entry.id, dice.randrange(len(card.proposal.options)))
            if in_part and card.lines:
                skip, reworded = (dice.choice(card.lines).id for _ in range(2))
                choice = Choice(choice.id, skip=frozenset([skip]), texts={reworded: "My words."})
            shown = self.memory.card(choice)
            if shown.problem:
                with pytest.raises((Outdated, InvalidInput)):
                    self.memory.apply(choice)
            else:
                change = self.memory.apply(choice)
                applied = self.memory.diff(change.id - 1)
                assert sorted(line.after or "" for line in applied) == sorted(
                    line.after or "" for line in shown.lines
                )

    @rule()
    def apply_all(self):
        self.memory.apply_all()

    @rule(dice=DICE)
    def reject_or_reopen(self, dice):
        with suppress(NothingToPick):
            self.memory.reject(self.proposal(dice))
            self.remember()
            if dice.random() < 0.3:
                self.memory.reopen(self.proposal(dice, "rejected"))

    @rule(back=st.integers(1, 3), forth=st.integers(0, 3))
    def undo_and_redo(self, back, forth):
        history = self.memory.store.history
        steps = [(history.to_undo, self.memory.undo)] * back
        for target, step in steps + [(history.to_redo, self.memory.redo)] * forth:
            if change := target():
                step()
                assert curated(self.memory) == self.states.get(change.id - 1, curated(self.memory))
                self.remember()

    @rule(dice=DICE)
    def revert(self, dice):
        with refusable():
            self.memory.revert(dice.randint(1, self.memory.store.history.cursor()))

    @rule(dice=DICE)
    def restore(self, dice):
        point = dice.randint(0, self.memory.store.history.cursor())
        self.memory.restore(point)
        assert curated(self.memory) == self.states.get(point, curated(self.memory))

    @rule(dice=DICE, purge=st.booleans())
    def remove_source(self, dice, purge):
        with suppress(NothingToPick):
            source = Edits(self.memory, dice).any(Source)
            if purge:
                self.memory.purge_source(source.id)
                self.states = {0: {}}  # The past was rewritten.
            else:
                self.memory.remove_source(source.id)

    @rule()
    def reopen_the_file(self):
        self.memory.close()
        self.memory = workbench.open(self.memory.path)
        self.memory.store.file.rows("PRAGMA synchronous = OFF")

    @invariant()
    def is_sound(self):
        self.remember()
        assert self.memory.check() == []

    @invariant()
    def a_proposal_is_outdated_only_while_it_cannot_be_applied(self):
        assert all(card.problem for card in self.memory.review("outdated"))

    def teardown(self):
        with self.folder, self.memory:
            while self.memory.store.history.to_undo():
                self.memory.undo()
            assert curated(self.memory) == {}
            assert self.memory.check() == []


class WithOperators(Curation):
    @rule(operator=st.sampled_from([*OPERATORS, "tidy"]), dice=DICE)
    def run_an_operator(self, operator, dice):
        before = curated(self.memory)
        with refusable():
            concepts = {Edits(self.memory, dice).any(Concept).id for _ in range(3)}
            self.memory.propose(operator, *concepts, budget=2)
        assert curated(self.memory) == before


def runs(count):
    """Shrinking would take minutes, and cannot simplify the seeds of dice."""
    return settings(max_examples=count, stateful_step_count=25, phases=[Phase.generate])


def test_from_nothing():
    run_state_machine_as_test(Curation, settings=runs(20))


def test_from_a_queue_with_proposals_of_every_operator(memory, ollama):
    specimen.fill(memory, ollama)
    queued = {memory.store.queue.entry(id).operator for id in memory.store.queue.ids()}
    assert queued >= OPERATORS.keys() - specimen.QUEUE_UNDER_OTHER_NAMES
    run_state_machine_as_test(lambda: WithOperators(memory), settings=runs(8))
