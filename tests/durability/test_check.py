import pytest

from tests.support.states import propose, sourced_chunk, store_source
from workbench.memory.edits import update


@pytest.fixture
def filled(memory):
    _, spans = store_source(memory, "Paper", "Elitism keeps the best.", "Mutation explores.")
    memory.apply(propose(memory, sourced_chunk(memory, "Selection", spans[0])))
    memory.edit("Reword", [update(memory.add("Mutation", "It varies."), text="It changes.")])
    memory.store.vectors.put("embedder", {1: b"12", 2: b"34"})
    return memory


def test_a_sound_memory_passes(filled, run):
    assert run("check") == {"ok": True, "problems": []}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DELETE FROM versions", "missing row of versions"),
        ("UPDATE concepts SET parent_id = id", "beneath themselves"),
        ("UPDATE texts SET text = upper(text)", "not the one that was stored"),
        ('UPDATE evidence SET "end" = 999', "beyond the end"),
        ("UPDATE chunks SET locked = 1", "does not lead to the present"),
        ("DELETE FROM deltas WHERE change_id = 2", "does not follow"),
        ("UPDATE chunks SET kind = 'rumour'", "cannot be read"),
        ("UPDATE deltas SET after = '{' WHERE change_id = 3", "cannot be read"),
        ("DELETE FROM proposal_bodies", "cannot be read"),
        ("UPDATE proposals SET status = 'rejected'", "history says otherwise"),
        ("DELETE FROM chunk_words WHERE rowid = 1", "keyword index"),
        ("DELETE FROM chunk_words_data WHERE id > 10", "damaged"),
        ("DELETE FROM names", "name index"),
        ("UPDATE chunks SET key = 1", "vector of another text"),
        ("UPDATE vectors SET vector = x'00' WHERE key = 1", "one embedder"),
    ],
)
def test_each_kind_of_damage_is_named(filled, run, damage, message):
    filled.store.file.rows("PRAGMA foreign_keys = OFF")
    filled.store.file.rows(damage)
    assert message in " ".join(filled.check())
    assert "problem" in run("check", fails=True)
