import pytest

from workbench.memory.records import Chunk
from workbench.settings import Settings


def conflicts(memory):
    return [card.proposal.pair for card in memory.review() if card.proposal.is_conflict]


def test_without_ollama_the_example_gives_a_conflict_between_its_two_texts(memory, run):
    run("example")
    ((old, new),) = conflicts(memory)
    sources = [memory.store.sources.of_version(side.spans[0].version_id) for side in (old, new)]
    assert sources[0] != sources[1]
    for chunk in memory.store.records.where(Chunk, origin="source"):
        assert memory.store.sources.quote(*memory.store.tree.spans(chunk.id)) == chunk.text
    assert memory.check() == []


def test_a_writer_that_cannot_be_reached_is_done_without(memory):
    memory.configure(Settings.current("absent"))
    assert "without a writer" in memory.load_example().notes[0]
    assert conflicts(memory)


def test_the_example_never_mixes_with_own_work(memory, run):
    memory.add("Mine", "One.")
    assert "not empty" in run("example", fails=True)
    assert memory.store.sources.all() == []


@pytest.mark.ollama
def test_with_a_real_writer_the_example_gives_a_conflict_too(memory, real_writer):
    memory.load_example()
    assert memory.store.queue.calls()
    assert conflicts(memory)
