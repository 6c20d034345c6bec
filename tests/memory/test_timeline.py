import pytest

from tests.support.states import curated, propose, sourced_chunk, store_source, texts
from workbench.errors import InvalidInput, Outdated
from workbench.memory.edits import Create, delete, update
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk, Concept, Conflict, Statement


def status(memory, id):
    return memory.store.queue.entry(id).status


def test_the_diff_between_two_points_is_the_net_difference(memory, run):
    chunk = memory.add("A", "One.")
    run("checkpoint", "Before the survey")
    passing = memory.add("A", "Passing.")
    memory.edit("Reword", [update(chunk, text="Uno.")])
    memory.edit("Delete", [delete(passing)])
    (line,) = run("diff", "Before the survey")
    assert (line["before"], line["after"]) == ("One.", "Uno.")
    assert [(line.before, line.after) for line in memory.diff(2, 1)] == [("Passing.", None)]
    assert "no change 9" in run("diff", 9, fails=True)
    assert "no checkpoint" in run("diff", "Later", fails=True)


@pytest.mark.parametrize("name", [" ", "12", "Taken", "a\0b"])
def test_a_checkpoint_needs_a_name_of_its_own(memory, name):
    memory.checkpoint("Taken")
    with pytest.raises(InvalidInput):
        memory.checkpoint(name)


def test_a_checkpoint_can_name_the_past_and_be_forgotten(memory, run):
    memory.add("A", "One.")
    memory.add("A", "Two.")
    run("checkpoint", "Early", "--at", 1)
    assert [point["change_id"] for point in run("checkpoints")] == [1]
    run("checkpoint", "Early", "--forget")
    assert run("checkpoints") == []


def test_a_revert_keeps_later_changes_and_can_be_undone(memory, run):
    for text in ("One.", "Two.", "Three."):
        memory.add("A", text)
    assert run("revert", 2)["label"] == "Revert “Add a chunk to A”"
    assert texts(memory) == ["One.", "Three."]
    assert "already been taken back" in run("revert", 2, fails=True)
    memory.undo()
    assert texts(memory) == ["One.", "Three.", "Two."]


def test_a_refused_revert_names_the_later_changes_in_its_way(memory):
    memory.add("A", "One.")
    second = memory.add("A", "Two.")
    memory.add("B", "Unrelated.")
    with pytest.raises(Outdated, match=r"“Two.” depends on “A”.*: 2 \(Add a chunk to A\)\.$"):
        memory.revert(1)
    memory.edit("Reword", [update(second, text="Dos.")])
    with pytest.raises(Outdated, match=r"has changed since.*4 \(Reword\)"):
        memory.revert(2)
    assert len(memory.history()) == 4


def test_a_revert_never_overrides_a_later_decision(memory):
    id = propose(memory, [Create(Concept(name="A"))])
    rejection = memory.reject(id)
    memory.undo()
    applied = memory.apply(id)
    with pytest.raises(Outdated, match="is now applied"):
        memory.revert(rejection.id)
    memory.revert(applied.id)
    assert status(memory, id) == "pending"


def test_a_restore_is_a_new_change_that_puts_proposals_back_and_keeps_sources(memory, run):
    memory.add("A", "One.")
    memory.checkpoint("Tidy")
    before = curated(memory)
    source, spans = store_source(memory, "Paper", "Two.", "Three.")
    ids = [propose(memory, sourced_chunk(memory, "B", span)) for span in spans]
    memory.apply(ids[0])
    memory.reject(ids[1])
    after = curated(memory)
    assert run("restore", "Tidy")["kind"] == "restore"
    assert curated(memory) == before
    assert [status(memory, id) for id in ids] == ["pending", "pending"]
    assert memory.store.sources.all() == [source]
    memory.undo()
    assert curated(memory) == after
    assert [status(memory, id) for id in ids] == ["applied", "rejected"]


def test_restoring_an_undone_point_remembers_what_was_left_out(memory):
    concepts = [Concept(name=name) for name in "AB"]
    id = propose(memory, map(Create, concepts), marks=(("b", concepts[1].id),))
    applied = memory.apply(Choice(id, skip=frozenset([concepts[1].id])))
    memory.undo()
    memory.restore(applied.id)
    assert (status(memory, id), memory.store.queue.fates("b")) == ("applied", {"rejected"})


def test_the_overview_counts_what_needs_attention_and_the_words(memory, run):
    _, spans = store_source(memory, "Paper", "One two three.", "Four five.", "Six.")
    ids = [propose(memory, sourced_chunk(memory, "A", span)) for span in spans]
    memory.apply(ids[0])
    memory.reject(ids[1])
    memory.add("A", "Why?", "gap")
    first, second = Statement("Up.", "A"), Statement("Down.", "A")
    memory.edit("Note", [Create(Conflict(first=first, second=second))])
    pair = first, Statement("Flat.", "A")
    propose(memory, [Create(Concept(name="B"))], "repair", pair=pair, is_conflict=True)
    figures = memory.overview()
    assert (figures.chunks, figures.gaps, figures.open_conflicts) == (2, 1, 2)
    assert [(row.operator, row.rate) for row in figures.acceptance] == [
        ("add", 0.5),
        ("repair", None),
    ]
    assert [sample[1:] for sample in figures.words] == [(6, 0), (6, 3), (6, 3), (6, 4), (6, 4)]
    assert run("overview")["chunks"] == memory.store.records.count(Chunk)
