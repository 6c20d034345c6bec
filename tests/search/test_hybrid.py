import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support.fake_ollama import model
from workbench.memory.edits import delete, update
from workbench.settings import Settings

FACTS = [
    "The step-size shrinks near the optimum.",
    "The 1/5th rule adapts sigma.",
    "A small sigma is NOT always safe.",
    "An open quote needs closing in C++.",
    "变异步长控制搜索范围",
    "Whales have a slow heartbeat.",
]


@pytest.fixture
def filled(memory):
    for fact in FACTS:
        memory.add("Notes", fact)
    return memory


def found(memory, query, **options):
    return [hit.text for hit in memory.search(query, **options)]


@pytest.mark.parametrize("meaning", [True, False])
@pytest.mark.parametrize(
    ("query", "best"),
    [("step-size", 0), ("1/5th rule", 1), ("sigma: small", 2), ("NOT", 2), ('"open quote', 3)],
)
def test_punctuation_and_operators_are_just_text(filled, query, best, meaning):
    assert found(filled, query, meaning=meaning)[0] == FACTS[best]


@pytest.mark.parametrize("query", ["", "?", "  ", "\0", "*"])
def test_a_query_without_words_finds_nothing(filled, query):
    assert found(filled, query) == []


@given(st.text(st.characters(codec=None)))
def test_any_query_gives_stored_chunks(filled, query):
    assert set(found(filled, query)) <= set(FACTS)


@pytest.mark.parametrize("query", ["步长", "步", "搜索范围"])
def test_words_inside_chinese_sentences_are_found(filled, query):
    assert found(filled, query) == [FACTS[4]]


def test_meaning_finds_what_keywords_miss(filled):
    assert found(filled, "cardiac rhythm of marine mammals", meaning=False) == []
    assert found(filled, "cardiac rhythm of marine mammals")[0] == FACTS[5]


def test_search_follows_edits_and_undo_from_another_process(filled):
    query = "cardiac rhythm of marine mammals"
    (whales,) = filled.store.tree.saying(found(filled, query)[0])
    with workbench.open(filled.path) as other:
        other.edit("Reword", [update(whales, text="Basalt is a volcanic rock.")])
        assert found(filled, query) == []
        assert found(filled, "lava stone") == ["Basalt is a volcanic rock."]
        other.undo()
        assert found(filled, query) == [FACTS[5]]
        other.edit("Delete", [delete(whales)])
        assert found(filled, "whales") == []


def test_each_change_of_embedder_indexes_afresh(filled, ollama):
    embedders = set()
    for name, size in (("eight", 8), ("twelve", 12), ("another", 12)):
        ollama.models[name] = model(10**7, capabilities=("embedding",), size=size)
        filled.configure(Settings(host=ollama.host, embedder=name))
        assert found(filled, "whales", meaning=False) == [FACTS[5]]
        assert found(filled, FACTS[5])[0] == FACTS[5]
        embedders.add(filled.store.vectors.embedder())
        assert {len(vector) for _, vector in filled.store.vectors.of_chunks()} == {2 * size}
    assert len(embedders) == 3


def test_keywords_work_without_an_embedder(filled):
    filled.configure(Settings(host="127.0.0.1:1", embedder="absent"))
    events = []
    assert found(filled, "whales", task=workbench.task.Task(events.append)) == [FACTS[5]]
    assert "keywords only" in events[0].message
