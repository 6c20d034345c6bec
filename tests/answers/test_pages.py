import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.bakery import QUESTION, change, concept, copyist, notes_of, tag
from tests.support.fake_ollama import Raw
from workbench.answers.pages import REBUILD_AFTER
from workbench.errors import BadReply, InvalidInput, Outdated
from workbench.memory.edits import delete, update
from workbench.memory.proposals import Choice
from workbench.memory.records import Block, Chunk
from workbench.settings import Settings

SALT = "Salt makes dough rise more slowly."
MINE = "In my kitchen the dough takes all night."


@pytest.fixture(params=["tiny", "large"])
def page(request, memory, ollama, bakery):
    """Written by a small and by a capable writer."""
    memory.configure(Settings.current(request.param))
    ollama.fallback = copyist
    made = memory.create_page("Rise", QUESTION, tags=("dough",))
    assert refreshed(memory) == "full"
    ollama.requests.clear()
    return made


capable_only = pytest.mark.parametrize("page", ["large"], indirect=True)
small_only = pytest.mark.parametrize("page", ["tiny"], indirect=True)


def refreshed(memory, **options):
    result = memory.refresh_page("Rise", **options)
    if result.proposal_id:
        memory.apply(result.proposal_id)
    return result.outcome


def blocks(memory):
    return memory.store.records.where(Block)


def texts(memory):
    return [block.text for block in blocks(memory)]


def causes(memory):
    return {(cause.reason, cause.text) for cause in memory.page("Rise").causes}


def rewrite(memory, old, new):
    memory.write_page("Rise", memory.page("Rise").source.replace(old, new))


def test_a_page_cites_its_scope_and_costs_nothing_while_that_stands(memory, ollama, bakery, page):
    assert set(texts(memory)) == {bakery.yeast.text, bakery.gluten.text, bakery.cold.text}
    memory.add("Tools", "A proofing basket helps dough to rise.")
    assert not causes(memory)
    assert refreshed(memory) == "current"
    assert not ollama.requests


def test_a_delta_is_a_proposal_and_leaves_other_blocks_identical(memory, page):
    before = blocks(memory)
    memory.add("Rising", SALT)
    assert causes(memory) == {("new", SALT)}
    result = memory.refresh_page("Rise")
    assert (result.outcome, blocks(memory)) == ("delta", before)
    assert [(line.before, line.after) for line in memory.card(result.proposal_id).lines] == [
        (None, SALT)
    ]
    assert memory.refresh_page("Rise").outcome == "waiting"
    memory.apply(result.proposal_id)
    assert [block for block in blocks(memory) if block.text != SALT] == before
    assert not causes(memory)
    memory.undo()
    assert causes(memory) == {("new", SALT)}


@small_only
def test_staleness_names_each_cause_and_goes_with_undo(memory, bakery, page):
    memory.edit("Delete", [delete(bakery.yeast)])
    change(memory, bakery.gluten, text="Gluten holds the gas.")
    tag(memory, "Temperature")
    assert causes(memory) == {
        ("deleted", bakery.yeast.text),
        ("changed", "Gluten holds the gas."),
        ("withdrawn", bakery.cold.text),
    }
    assert bakery.cold.text not in memory.page("Rise").text(stale=False)
    for _ in range(3):
        memory.undo()
    assert not causes(memory)


def test_a_deletion_is_refreshed_without_a_writer(memory, ollama, bakery, page):
    memory.edit("Delete", [delete(bakery.yeast)])
    memory.configure(Settings())
    assert refreshed(memory) == "delta"
    assert set(texts(memory)) == {bakery.gluten.text, bakery.cold.text}
    assert not causes(memory)


def test_a_reworded_chunk_rewords_its_block_in_place(memory, bakery, page):
    before = blocks(memory)
    change(memory, bakery.gluten, text="Gluten traps the gas, so that the dough swells.")
    refreshed(memory)
    assert [(b.id, b.section) for b in blocks(memory)] == [(b.id, b.section) for b in before]
    assert "Gluten traps the gas, so that the dough swells." in texts(memory)


def test_a_failed_refresh_changes_nothing(memory, ollama, page):
    memory.add("Rising", SALT)
    memory.add("Rising", "Sugar feeds the yeast.")
    before = memory.page("Rise")
    ollama.fallback = lambda request: Raw('{"paragraphs":[{"sec', done_reason="length")
    with pytest.raises(BadReply):
        memory.refresh_page("Rise")
    assert memory.page("Rise") == before
    assert not memory.review()


@small_only
@pytest.mark.parametrize("reason", ["question", "unwritten", "directives"])
def test_it_falls_back_to_a_full_refresh(memory, ollama, page, reason):
    {
        "question": lambda: memory.change_page("Rise", question="What makes dough swell?"),
        "unwritten": lambda: memory.clear_page("Rise"),
        "directives": lambda: memory.guide(directives=["Never name a brand."]),
    }[reason]()
    assert causes(memory) == {(reason, "")}
    assert refreshed(memory) == "full"
    assert not causes(memory)
    assert ("Never name a brand." in ollama.prompts()[0]) == (reason == "directives")


@pytest.mark.parametrize("full", [False, True])
def test_hand_edits_stay_unless_their_replacement_is_chosen(memory, bakery, page, full):
    rewrite(memory, bakery.cold.text, MINE)
    change(memory, bakery.cold, text="Dough does not rise in a cold room.")
    id = memory.refresh_page("Rise", full=full).proposal_id
    assert False in {check.passed for check in memory.card(id).checks}
    memory.apply(id)
    assert {MINE, "Dough does not rise in a cold room."} <= set(texts(memory))
    assert not causes(memory)
    memory.undo()
    memory.apply(Choice(id, option=1))
    assert MINE not in texts(memory)


@small_only
def test_a_proposal_goes_outdated_with_the_block_that_it_replaces(memory, bakery, page):
    change(memory, bakery.cold, text="Dough does not rise in a cold room.")
    id = memory.refresh_page("Rise").proposal_id
    rewrite(memory, bakery.cold.text, MINE)
    with pytest.raises(Outdated):
        memory.apply(id)


@capable_only
def test_a_capable_writer_edits_by_letter(memory, ollama, page):
    first, _, third = blocks(memory)
    rewrite(memory, third.text, MINE)
    salt = memory.add("Rising", SALT)
    steps = [
        {"action": "replace", "paragraph": "A", "text": f"{first.text} {SALT}", "notes": [1]},
        {"action": "remove", "paragraph": "B"},
        {"action": "remove", "paragraph": "C"},
        {"action": "rename", "paragraph": "A", "section": "Proofing"},
        {"action": "remove", "paragraph": "Z"},
    ]
    ollama.script({"edits": steps})
    refreshed(memory)
    assert memory.page("Rise").source == f"## Proofing\n\n{first.text} {SALT}\n\n{MINE}"
    assert salt.id in {chunk.id for chunk in memory.page("Rise").paragraphs[0].cites}


@capable_only
def test_a_chunk_that_adds_nothing_stops_making_the_page_stale(memory, ollama, page):
    memory.add("Rising", "My aunt had a cat.")
    ollama.script({"edits": []})
    assert refreshed(memory) == "current"
    assert not causes(memory)


@capable_only
def test_a_chunk_on_the_question_is_offered_if_the_writer_passes_it_over(memory, ollama, page):
    memory.add("Rising", SALT)
    ollama.script({"edits": []})
    assert refreshed(memory) == "delta"
    assert SALT in texts(memory)


@capable_only
def test_a_page_that_starts_over_says_each_thing_once(memory, ollama, page, bakery):
    def twice(request):
        first = copyist(request)["paragraphs"]
        again = [p | {"section": "Again", "text": f"So, {p['text'].lower()}"} for p in first]
        return {"paragraphs": first + again}

    before = texts(memory)
    ollama.script(twice)
    refreshed(memory, full=True)
    assert texts(memory) == before


@small_only
def test_a_small_writer_can_neither_lose_nor_invent_a_fact(memory, ollama, page):
    new = [memory.add("Rising", text).text for text in (SALT, "Sugar feeds the yeast.")]
    ollama.script({"paragraphs": [{"section": "", "text": "Salt kills all yeast.", "notes": [1]}]})
    before = texts(memory)
    refreshed(memory)
    assert sorted(notes_of(ollama.requests[0]).values()) == new
    assert set(texts(memory)) == {*before, *new}


def test_naming_the_field_does_not_fill_a_page_with_all_that_names_it(memory, ollama, bakery):
    memory.configure(Settings.current("tiny"))
    ollama.fallback = copyist
    memory.add("Bread baking", "Bread baking began in Egypt.")
    field, part = concept(memory, "Bread baking"), concept(memory, "Rising")
    memory.edit("File", [update(part, parent_id=field.id)])
    memory.create_page("Rise", "Why does dough rise in bread baking?")
    refreshed(memory)
    assert bakery.gluten.text in texts(memory)
    assert "Bread baking began in Egypt." not in texts(memory)
    assert blocks(memory)[0].section == "Rising"


@small_only
def test_a_rejected_refresh_is_not_repeated_and_a_newer_one_supersedes(memory, page):
    memory.add("Rising", SALT)
    memory.refresh_page("Rise")
    memory.add("Temperature", "Heat kills yeast.")
    id = memory.refresh_page("Rise").proposal_id
    assert memory.store.queue.ids() == [id]
    (id,) = memory.retry(id, "Be brief").proposals
    memory.reject(id)
    assert memory.refresh_page("Rise", hint="Be brief").outcome == "rejected"


@small_only
def test_policies_decide_what_is_due(memory, page, run):
    memory.add("Rising", SALT)
    assert run("page refresh") == []
    run("page set", "Rise", "--policy", "schedule", "--interval", 60)
    assert run("page refresh") == []
    run("page set", "Rise", "--policy", "knowledge", "--interval", 0)
    assert [result["outcome"] for result in run("page refresh")] == ["delta"]
    assert run("page refresh") == []


@small_only
def test_many_deltas_lead_to_a_rebuild_which_is_not_retried_in_vain(memory, ollama, page):
    memory.edit("Age", [update(memory.page("Rise").page, deltas=REBUILD_AFTER, policy="knowledge")])
    assert memory.page("Rise").rebuild_due
    memory.add("Rising", SALT)
    ollama.script("no", "no")
    assert [result.outcome for result in memory.refresh_due_pages()] == ["failed"]
    assert memory.refresh_due_pages() == []
    memory.add("Tools", "Scales weigh flour.")
    assert [result.outcome for result in memory.refresh_due_pages()] == ["full"]
    memory.apply_all()
    assert not memory.page("Rise").rebuild_due


@small_only
def test_deleting_a_page_loses_no_knowledge(memory, bakery, page):
    rewrite(memory, bakery.cold.text, MINE)
    before = {chunk.text for chunk in memory.store.records.where(Chunk)}
    memory.delete_page("Rise")
    assert not memory.pages()
    assert {chunk.text for chunk in memory.store.records.where(Chunk)} == {*before, MINE}


def test_without_tags_a_new_fact_counts_by_its_bearing_on_the_question(memory, ollama, bakery):
    ollama.fallback = copyist
    for number in range(15):
        memory.add("Rising", f"Dough does rise in case {number}.")
    memory.create_page("Rise", QUESTION)
    refreshed(memory)
    memory.add("Travel", "Trains to Lyon leave hourly.")
    assert refreshed(memory) == "current"
    soda = memory.add("Soda", "Without any yeast, soda and buttermilk let an Irish dough rise.")
    assert refreshed(memory) == "delta"
    assert soda.text in texts(memory)


def test_a_very_long_chunk_does_not_keep_a_page_stale(memory, page):
    memory.add("Rising", "The dough rises again. " * 800)
    assert refreshed(memory) == "delta"
    assert not causes(memory)


def test_any_rearrangement_by_hand_reads_back_as_written(memory):
    memory.create_page("Notes", "Anything?")
    parts = st.sampled_from(["One.", "Two\nlines.", "```\na\n\n## b\n```", "- x", "<b>三</b>"])
    sections = st.lists(st.lists(parts, min_size=1, max_size=3), max_size=3)

    @given(sections)
    def check(groups):
        text = "\n\n".join("\n\n".join((f"## S{n}", *group)) for n, group in enumerate(groups))
        memory.write_page("Notes", text)
        assert memory.page("Notes").source == text
        assert memory.write_page("Notes", text + "\n") is None

    check()


def test_pages_are_found_by_path_and_by_their_words(memory, run):
    run("page create", "Basics", "What is bread?", "--folder", " Food / Bread/")
    run("page create", "Basics", "What is a bicycle?", "--folder", "Travel")
    run("page write", "food/bread/basics", "-", input="Größe zählt: 酵母は生地")
    assert [page["path"] for page in run("page list")] == ["Food/Bread/Basics", "Travel/Basics"]
    assert "Several pages" in run("page show", "Basics", fails=True)
    assert "already a page" in run("page create", "basics", "?", "--folder", "Travel", fails=True)
    assert [hit.text for hit in memory.search_pages("bicycle")] == ["What is a bicycle?"]
    assert len(memory.search_pages("GRÖßE")) == len(memory.search_pages("生地")) == 1
    assert memory.search_pages("") == []
    with pytest.raises(InvalidInput, match="schedule"):
        memory.create_page("Timed", "When?", policy="schedule")


@pytest.mark.ollama
def test_a_real_writer_leaves_every_fact_cited(memory, real_writer, bakery):
    memory.create_page("Rise", QUESTION, tags=("dough",))
    assert refreshed(memory) == "full"
    cited = {chunk.id for paragraph in memory.page("Rise").paragraphs for chunk in paragraph.cites}
    assert cited == {bakery.yeast.id, bakery.gluten.id, bakery.cold.id}
