import sqlite3

import pytest

import workbench
from workbench.errors import InvalidInput, Outdated, StorageError
from workbench.memory import curation
from workbench.memory.draft import Draft
from workbench.memory.edits import Create, delete, update
from workbench.memory.overlay import Overlay
from workbench.memory.proposals import Choice, Option, Proposal
from workbench.memory.records import RECORD_TYPES, Chunk, Concept, Relation


def everything(memory):
    return [memory.store.records.where(kind) for kind in RECORD_TYPES.values()]


def texts(memory):
    return [chunk.text for chunk in memory.store.records.where(Chunk)]


def propose(memory, *edits):
    options = (Option("Do it", edits),)
    return memory.store.propose(Proposal(operator="update", reason="Because.", options=options))


def status(memory, id):
    return memory.store.queue.entry(id).status


def test_undo_and_redo_have_no_limit_and_survive_reopening(memory):
    states = [everything(memory)]
    for number in range(40):
        memory.add(f"Concept {number % 3}", f"Fact {number}.")
        states.append(everything(memory))
    with workbench.open(memory.path) as again:
        for state in reversed(states[:-1]):
            again.undo()
            assert everything(again) == state
        with pytest.raises(InvalidInput, match="nothing to undo"):
            again.undo()
    for state in states[1:]:
        memory.redo()
        assert everything(memory) == state
    assert len(memory.history()) == 120


def test_a_new_change_ends_redo_but_not_undo(memory):
    memory.add("A", "One.")
    memory.add("A", "Two.")
    memory.undo()
    memory.add("A", "Three.")
    with pytest.raises(InvalidInput, match="nothing to redo"):
        memory.redo()
    memory.undo()
    assert texts(memory) == ["One."]
    memory.undo()
    assert texts(memory) == []


def test_a_list_with_one_bad_edit_changes_nothing(memory):
    concept = Concept(name="A")
    with pytest.raises(InvalidInput, match="text is empty"):
        memory.edit("Add", [Create(concept), Create(Chunk(concept_id=concept.id, text=" "))])
    assert memory.store.records.count(Concept) == 0
    assert memory.history() == []


def test_an_older_proposal_never_overwrites_an_edit_from_another_process(memory):
    chunk = memory.add("Selection", "Elitism keeps the best.")
    id = propose(memory, update(chunk, text="Elitism keeps the best individual."))
    with workbench.open(memory.path) as other:
        other.edit("Reword", [update(chunk, text="Elitism never loses the best.")])
    with pytest.raises(Outdated, match="has changed since"):
        memory.apply(id)
    assert texts(memory) == ["Elitism never loses the best."]


def test_a_proposal_is_outdated_only_while_what_it_saw_differs(memory):
    chunk = memory.add("A", "One.")
    id = propose(memory, update(chunk, text="Uno."))
    memory.edit("Retype", [update(chunk, kind="rule")])
    assert status(memory, id) == "pending"
    memory.edit("Reword", [update(chunk, text="Eins.")])
    assert status(memory, id) == "outdated"
    memory.undo()
    assert status(memory, id) == "pending"
    memory.edit("Lock", [update(chunk, locked=True)])
    assert "locked" in memory.card(id).problem


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_siblings_that_create_one_concept_apply_in_any_order(memory, order):
    concepts = [Concept(name="Mutation"), Concept(name="Mutation")]
    ids = [
        propose(memory, Create(concept), Create(Chunk(concept_id=concept.id, text=text)))
        for concept, text in zip(concepts, ("One.", "Two."), strict=True)
    ]
    for number in order:
        memory.apply(ids[number])
    assert memory.store.records.count(Concept) == 1
    assert sorted(texts(memory)) == ["One.", "Two."]


def test_undo_puts_a_decided_proposal_back(memory):
    id = propose(memory, Create(Concept(name="A")))
    for decide, decided in ((memory.apply, "applied"), (memory.reject, "rejected")):
        decide(id)
        assert status(memory, id) == decided
        memory.undo()
        assert status(memory, id) == "pending"


def test_applying_in_part_and_reworded(memory):
    home, other = Concept(name="A"), Concept(name="B")
    one, two = (Chunk(concept_id=home.id, text=text) for text in ("One.", "Two."))
    relation = curation.new_relation(Relation(subject_id=home.id, object_id=other.id), [two.id])
    id = propose(memory, *map(Create, (home, other, one, two)), *relation)
    memory.apply(Choice(id, skip=frozenset([two.id]), texts={one.id: "Uno."}))
    assert texts(memory) == ["Uno."]
    assert [concept.name for concept in memory.store.records.where(Concept)] == ["A"]


def test_apply_all_leaves_out_what_an_earlier_proposal_outdates(memory):
    chunk = memory.add("A", "One.")
    ids = [propose(memory, update(chunk, text=text)) for text in ("Uno.", "Eins.")]
    ids.append(propose(memory, Create(Concept(name="B"))))
    memory.apply_all()
    assert [status(memory, id) for id in ids] == ["applied", "outdated", "applied"]


def test_a_link_cannot_come_back_to_what_an_earlier_proposal_removes(memory):
    premise, derived = memory.add("A", "One."), memory.add("A", "Two.")
    link = curation.support(derived.id, premises=[premise.id])
    memory.edit("Derive", link)
    ids = [propose(memory, delete(premise)), propose(memory, *link)]
    memory.apply_all()
    assert [status(memory, id) for id in ids] == ["applied", "outdated"]


def test_a_proposed_removal_never_takes_newer_chunks_along(memory):
    chunk = memory.add("A", "One.")
    id = propose(memory, delete(chunk), delete(memory.store.tree.concept("A")))
    memory.add("A", "Two.")
    assert status(memory, id) == "outdated"


def test_an_heir_takes_over_and_one_undo_restores_all(memory):
    for concept, text in (("A", "Same."), ("B", "Same."), ("B", "Only B."), ("C", "Other.")):
        memory.add(concept, text)
    a, b, c = map(memory.store.tree.concept, "ABC")
    pairs = ((a, b), (a, c), (b, c))
    memory.edit("Relate", [Create(Relation(subject_id=s.id, object_id=o.id)) for s, o in pairs])
    before = everything(memory)
    memory.edit("Merge", [delete(b, heir=a)])
    assert [k.text for k in memory.store.records.where(Chunk, concept_id=a.id)] == [
        "Same.",
        "Only B.",
    ]
    assert memory.store.records.count(Relation) == 1
    memory.undo()
    assert everything(memory) == before


def test_the_hierarchy_has_no_cycle(memory):
    top = Concept(name="Top")
    child = Concept(name="Child", parent_id=top.id)
    memory.edit("Add", [Create(top), Create(child)])
    upside_down = Relation(subject_id=top.id, object_id=child.id, type="hierarchical")
    for edit in (update(top, parent_id=child.id), Create(upside_down)):
        with pytest.raises(InvalidInput, match="beneath itself"):
            memory.edit("Loop", [edit])


def test_a_changed_premise_flags_all_that_was_derived_from_it(memory):
    first = memory.add("A", "One.")
    second, third = (Chunk(concept_id=first.concept_id, text=t, origin="derived") for t in "23")
    memory.edit("Derive", curation.new_chunk(second, premises=[first.id]))
    memory.edit("Derive", curation.new_chunk(third, premises=[second.id]))
    assert memory.card(propose(memory, update(first, text="Uno."))).reach == "Also affects 2 chunks"
    memory.edit("Delete", [delete(first)])
    assert [chunk.standing for chunk in memory.store.records.where(Chunk)] == ["unsupported"] * 2


def test_moving_into_the_same_gap_never_runs_out_of_room(memory):
    chunks = [memory.add("A", text) for text in "abc"]
    for _ in range(60):
        first, second, third = memory.store.records.where(Chunk)
        memory.edit("Move", curation.move(memory.store, [third], chunks[0].concept_id, second.id))
        assert texts(memory) == [first.text, third.text, second.text]


def foreign_database(path):
    database = sqlite3.connect(path)
    database.execute("CREATE TABLE notes (text)")
    database.close()


def newer_memory(path):
    with workbench.open(path) as memory:
        memory.store.file.rows("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("My thesis. " * 50), "not a memory"),
        (lambda path: path.write_text("x"), "not a memory"),
        (foreign_database, "not a memory"),
        (newer_memory, "newer"),
    ],
)
def test_other_files_are_refused_untouched(tmp_path, make, message):
    make(path := tmp_path / "other")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        workbench.open(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_edits_that_are_not_admitted_leave_no_trace_for_those_after_them(memory):
    first, twin, missing = Concept(name="Owl"), Concept(name="Owl"), Concept(name="Hawk")
    draft = Draft(Overlay(memory.store.records, memory.store.tree), "proposal")
    assert not draft.admits([Create(first), Create(twin), delete(missing)])
    assert draft.admits([Create(twin), Create(Chunk(concept_id=twin.id, text="Owls hunt."))])
