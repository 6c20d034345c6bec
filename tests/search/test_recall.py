import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.bakery import QUESTION, change, concept, source, stock, tag
from workbench.errors import InvalidInput
from workbench.memory import curation
from workbench.memory.edits import Create, update
from workbench.memory.filters import Filter
from workbench.memory.records import Chunk, Relation
from workbench.text import token_estimate


@pytest.fixture
def bakery(memory):
    return stock(memory)


def ids(memory, query="", **filter):
    return {chunk.id for chunk in memory.recall(query, Filter(**filter)).chunks}


def test_the_context_groups_the_best_chunks_by_concept(memory, bakery):
    context = memory.recall(QUESTION).context
    assert "## Rising\n- " in context
    assert bakery.gluten.text in context
    assert bakery.knife.text not in memory.recall(QUESTION, budget=60).context


def test_only_usable_claims_come_unless_others_are_named(memory, bakery):
    gap = memory.add("Rising", "Why does rye dough rise so little?", "gap")
    analogy = memory.add("Rising", "Dough rises like a balloon.", "analogy")
    change(memory, bakery.cold, standing="unsupported")
    assert ids(memory, QUESTION).isdisjoint({gap.id, analogy.id, bakery.cold.id})
    assert ids(memory, QUESTION, kinds=("gap",)) == {gap.id}
    assert "(unsupported)" in memory.recall("", Filter(standings=("unsupported",))).context


def test_tags_come_from_the_concept_and_the_sources(memory, bakery):
    source(memory, "Lab", bakery.yeast.text, bakery.yeast, tags=("Biology",))
    dough = {bakery.yeast.id, bakery.gluten.id, bakery.cold.id}
    assert ids(memory, tags=("dough", "biology")) == dough
    assert ids(memory, tags=("dough", "biology"), match="all") == {bakery.yeast.id}
    assert ids(memory, tags=("dough",), match="exact") == dough - {bakery.yeast.id}


def test_concepts_include_those_beneath_and_sources_go_by_title(memory, bakery):
    parent = concept(memory, "Rising")
    memory.edit("Move", [update(concept(memory, "Temperature"), parent_id=parent.id)])
    source(memory, "Lab notes", bakery.cold.text, bakery.cold)
    assert len(ids(memory, concepts=("rising",))) == 3
    assert ids(memory, sources=("lab notes",)) == {bakery.cold.id}


def test_dates_are_those_that_a_chunk_holds_for_or_else_its_sources(memory, bakery):
    source(memory, "Lab", bakery.yeast.text, bakery.yeast, date="2020")
    change(memory, bakery.cold, valid_from="2021-03", valid_until="2022")
    assert ids(memory, since="2020-06-01", until="2020-07") == {bakery.yeast.id}
    assert ids(memory, since="2022-12") == {bakery.cold.id}
    assert ids(memory, since="2023") == ids(memory, until="2019") == set()


@pytest.mark.parametrize("filter", [{"since": "May"}, {"concepts": ("?",)}, {"sources": ("",)}])
def test_a_filter_that_cannot_be_meant_is_an_error(memory, bakery, filter):
    with pytest.raises(InvalidInput):
        ids(memory, **filter)


def test_a_narrow_filter_reaches_far_down_the_ranking(memory, bakery):
    home = concept(memory, "Rising")
    many = (Chunk(concept_id=home.id, text=f"Dough {n} rises and rises.") for n in range(150))
    memory.edit("Many", map(Create, many))
    rare = memory.add("Cakes", "A cake has batter where a loaf of bread has a firm dough.")
    tag(memory, "Cakes", "sweet")
    found = memory.recall(QUESTION, Filter(tags=("sweet",)), budget=100)
    assert [chunk.id for chunk in found.chunks] == [rare.id]


def test_hops_follow_relations(memory, bakery):
    far = memory.add("Steel", "Carbon makes iron hard.")
    for ends in (("Rising", "Tools"), ("Tools", "Steel")):
        subject, object = (concept(memory, name).id for name in ends)
        relation = Relation(subject_id=subject, object_id=object, label="needs")
        memory.edit("Relate", curation.new_relation(relation))
    one, two = (memory.recall("yeast", hops=hops).context for hops in (1, 2))
    assert "Rising → needs → Tools" in one
    assert far.text not in one
    assert far.text in two


def test_the_context_keeps_to_any_budget(memory, bakery):
    @given(st.integers(-5, 90), st.sampled_from(["", QUESTION, "?", '"']))
    def check(budget, query):
        found = memory.recall(query, budget=budget)
        assert not found.chunks or token_estimate(found.context) <= found.tokens <= budget

    check()


def test_a_word_inside_a_japanese_sentence_is_recalled(memory, run):
    memory.add("パン", "酵母は生地を膨らませる")
    assert run("recall", "生地")["context"] == "## パン\n- 酵母は生地を膨らませる"
