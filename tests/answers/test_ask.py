import pickle

import pytest

from tests.support.bakery import QUESTION, change, copyist, notes_of, says, source
from tests.support.fake_ollama import Raw
from workbench.errors import BadReply, InvalidInput
from workbench.inference.judge import BuiltInJudge, Verdict
from workbench.memory.edits import Create, delete
from workbench.memory.filters import Filter
from workbench.memory.records import Chunk, Conflict, Premise
from workbench.settings import Settings
from workbench.task import Task

RISES = "The dough rises because gluten traps the gas."


@pytest.fixture
def capable(memory, ollama):
    memory.configure(Settings.current("large"))


def read(ollama):
    return list(notes_of(ollama.requests[-1]).values())


def test_a_failed_draft_is_not_taken_for_ignorance(memory, ollama, bakery):
    ollama.fallback = says("Dough rises faster in a cold room.")
    answer = memory.ask("How does dough rise in a cold room?")
    assert (answer.status, len(answer.withheld)) == ("unwritten", 1)
    assert [s.text for s in answer.sentences] == ["Dough rises more slowly in a cold room."]


def test_an_answer_streams_in_and_cites_what_supports_it(memory, ollama, bakery):
    wrong_number = {"sentences": [{"text": RISES, "notes": [99]}]}
    ollama.script(wrong_number)
    events, cursor = [], memory.store.history.cursor()
    answer = memory.ask(QUESTION, task=Task(events.append))
    (sentence,) = answer.sentences
    assert (answer.status, sentence.supported) == ("answered", True)
    assert [ground.id for ground in sentence.cites] == [bakery.gluten.id]
    pieces = [event.message for event in events if event.kind == "text"]
    assert len(pieces) > 1
    assert "".join(pieces) == RISES
    assert answer.text == f"{RISES} [1]\n\n[1] {bakery.gluten.text} (Rising)"
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert memory.store.history.cursor() == cursor


def test_a_sentence_that_the_judge_doubts_is_flagged(memory, ollama, bakery):
    ollama.script(says(RISES, "Dough rises fastest in a freezer."))
    answer = memory.ask(QUESTION)
    assert [sentence.supported for sentence in answer.sentences] == [True, False]
    assert "may say more than it cites" in answer.text


@pytest.mark.parametrize(
    ("question", "draft"),
    [
        ("Who discovered yeast?", "Pasteur discovered yeast."),
        ("Which mill grinds the flour for this dough?", "Yeast turns the sugar in dough into gas."),
    ],
)
def test_a_small_writers_invention_or_evasion_is_withheld(memory, ollama, bakery, question, draft):
    ollama.script(says(draft))
    answer = memory.ask(question)
    assert (answer.status, answer.sentences) == ("unknown", ())
    assert [sentence.text for sentence in answer.withheld] == [draft]
    assert draft not in answer.text


@pytest.mark.parametrize("model", ["medium", "large"])
def test_a_capable_writers_invention_is_withheld_too(memory, ollama, bakery, model):
    memory.configure(Settings.current(model))
    ollama.script(says("Pasteur discovered yeast in a Paris brewery."))
    answer = memory.ask("Who first discovered yeast, and in which city?")
    assert (answer.status, answer.sentences, len(answer.withheld)) == ("unknown", (), 1)


def test_a_large_writers_doubted_answer_from_the_right_notes_is_only_flagged(
    memory, ollama, capable, bakery
):
    ollama.script(says("Dough rises faster in a cold room."))
    answer = memory.ask("How does dough rise in a cold room?")
    assert (answer.status, answer.sentences[0].supported) == ("answered", False)


@pytest.mark.parametrize(
    ("draft", "supported"),
    [
        ("The baker Poilane developed the Chorleywood method.", False),
        ("The baker Poilane developed a method, and the Chorleywood method is fast.", True),
    ],
)
def test_names_from_unrelated_notes_are_not_tied_together(
    memory, ollama, capable, monkeypatch, draft, supported
):
    monkeypatch.setattr(BuiltInJudge, "weigh", lambda _, pairs, task: [Verdict(0, 1)] * len(pairs))
    memory.add("Bakers", "The baker Poilane developed a method of his own.")
    memory.add("Factories", "The Chorleywood method is fast.")
    ollama.script(says(draft))
    answer = memory.ask("Who developed the Chorleywood method?")
    assert [s.supported for s in answer.sentences + answer.withheld] == [supported]


def test_a_search_that_only_repeats_the_question_costs_no_call(memory, ollama, capable, bakery):
    ollama.fallback = says(lookup="Why does the dough rise")
    assert memory.ask(QUESTION).lookups == ()
    assert len(ollama.requests) == 1


def test_another_language_is_answered_and_marked_as_not_checked(memory, ollama):
    memory.add("Hefe", "Die Hefe verwandelt den Zucker im Teig in ein Gas.")
    ollama.script(says("Die Hefe macht aus dem Zucker im Teig ein Gas."))
    assert "(not checked)" in memory.ask("Was macht eigentlich die Hefe mit dem Zucker?").text


def test_a_small_writers_padding_is_dropped(memory, ollama, bakery):
    ollama.script(says(RISES, bakery.knife.text))
    assert [sentence.text for sentence in memory.ask(QUESTION).sentences] == [RISES]


def test_an_unrelated_question_is_not_known_without_a_call(memory, ollama, bakery, run):
    assert run("ask", "Who won at Waterloo?", "--gap")["status"] == "unknown"
    assert not ollama.requests
    assert len(memory.store.tree.open_gap_ids()) == 1


def test_a_failed_model_is_an_error_and_not_ignorance(memory, ollama, bakery):
    ollama.fallback = lambda request: Raw("I think so")
    with pytest.raises(BadReply):
        memory.ask(QUESTION)
    with pytest.raises(InvalidInput, match="empty"):
        memory.ask("  ")


def test_without_a_writer_it_gives_the_chunks(memory, bakery):
    answer = memory.ask(QUESTION)
    assert answer.status == "unwritten"
    assert bakery.gluten.text in answer.text


def test_only_curated_claims_are_read_whatever_the_filter(memory, ollama, bakery):
    memory.add("Rising", "Why does rye dough rise so little?", "gap")
    memory.add("Rising", "Dough rises like a balloon.", "analogy")
    change(memory, bakery.cold, standing="unsupported")
    memory.correct(bakery.gluten.id, "Dough rises by magic.", author="agent")
    source(memory, "Blog", "Dough will rise if you sing to it.")
    ollama.fallback = lambda request: says(RISES)
    loose = Filter(kinds=("fact", "gap", "analogy"), standings=("unchecked", "unsupported"))
    memory.ask(QUESTION, loose)
    assert set(read(ollama)) - {bakery.knife.text} == {bakery.yeast.text, bakery.gluten.text}


def test_passages_are_a_labelled_opt_in_and_never_enter_a_page(memory, ollama, bakery):
    sings = "Dough will rise if you sing to it."
    source(memory, "Blog", sings)
    ollama.script(says(sings))
    answer = memory.ask(QUESTION, passages=True)
    assert "unreviewed passage of Blog" in answer.text
    assert memory.store.sources.quote(answer.citations[0].span) == sings
    memory.create_page("Rise", QUESTION, answer=answer)
    assert not memory.page("Rise").paragraphs


def test_a_disputed_chunk_is_shown_as_disputed(memory, ollama, bakery):
    rival = memory.add("Rising", "Gluten lets the gas escape.")
    sides = (memory.store.tree.statement(chunk) for chunk in (bakery.gluten, rival))
    clash = Conflict(
        first=next(sides), second=next(sides), first_id=bakery.gluten.id, second_id=rival.id
    )
    memory.edit("Clash", [Create(clash)])
    ollama.script(says(RISES))
    assert "Rising, disputed" in memory.ask(QUESTION).text
    assert f"{bakery.gluten.text} (disputed)" in read(ollama)


def test_pages_are_read_first_then_derived_chunks_and_never_a_stale_block(memory, ollama, bakery):
    ollama.fallback = copyist
    memory.create_page("Rise", QUESTION, tags=("dough",))
    memory.refresh_page("Rise")
    memory.apply_all()
    mine = "Bakers say that dough rises slowly when cold."
    memory.write_page("Rise", memory.page("Rise").source.replace(bakery.cold.text, mine))
    summary = Chunk(
        concept_id=bakery.yeast.concept_id, text="Dough needs gas to rise.", origin="derived"
    )
    memory.edit(
        "Derive",
        [Create(summary), Create(Premise(chunk_id=summary.id, premise_id=bakery.yeast.id))],
    )
    ollama.fallback = lambda request: says(mine)
    answer = memory.ask(QUESTION)
    order = [(ground.type, ground.id == summary.id) for ground in answer.based_on]
    assert order[0] == ("page", False)
    assert next(entry for entry in order if entry[0] == "chunk") == ("chunk", True)
    assert bakery.cold.id in {ground.id for ground in answer.citations}

    memory.edit("Delete", [delete(bakery.cold)])
    memory.ask(QUESTION)
    assert mine not in read(ollama)


def test_the_writer_can_have_more_recalled_within_its_rounds(memory, ollama, capable, bakery):
    ollama.script(says(lookup="serrated knife"), says(bakery.knife.text))
    answer = memory.ask("What does yeast make?")
    assert answer.lookups == ("serrated knife",)
    assert [ground.id for ground in answer.citations] == [bakery.knife.id]
    ollama.script(says(lookup="serrated knife"))
    assert memory.ask("What does yeast make?", rounds=1).status == "unknown"
    assert len(ollama.requests) == 3


def test_the_second_hop_is_recalled_before_the_writer_is_asked(memory, ollama):
    memory.add("Bread", "Pumpernickel comes from Westphalia.")
    second = memory.add("Places", "Westphalia lies on the Weser.")
    ollama.script(says("Pumpernickel comes from Westphalia."))
    assert second.id in {
        g.id for g in memory.ask("Which water is near the home of pumpernickel?").based_on
    }


def test_guidance_reaches_the_prompt_and_directives_are_listed(memory, ollama, bakery, run):
    run("guidance", "--mission", "Baking", "--directive", "Be formal.", "--disposition", "Dry")
    ollama.script(says(RISES))
    assert run("ask", QUESTION)["directives"] == ["Be formal."]
    system = ollama.requests[0]["messages"][0]["content"]
    assert "- Be formal." in system
    assert "Dry" in system
    left = run("guidance", "--drop", 1, "--disposition", "")
    assert left == {"mission": "Baking", "directives": [], "disposition": ""}
    assert "no directive 3" in run("guidance", "--drop", 3, fails=True)
    memory.undo()
    assert memory.guidance().directives == ("Be formal.",)


def test_a_saved_answer_is_a_page_that_knows_what_came_after_it(memory, ollama, bakery):
    ollama.script(says(RISES))
    answer = memory.ask(QUESTION)
    late = memory.add("Rising", "Salt slows yeast down.")
    memory.create_page("Rise", QUESTION, answer=answer)
    view = memory.page("Rise")
    assert view.source == RISES
    assert [(cause.reason, cause.chunk_id) for cause in view.causes] == [("new", late.id)]


@pytest.mark.ollama
def test_a_real_writer_cites_only_what_it_read(memory, real_writer, bakery):
    answer = memory.ask("What does yeast turn into gas?", rounds=1)
    assert answer.sentences or answer.status == "unknown"
    assert bakery.yeast.id in {ground.id for ground in answer.based_on}
    assert set(answer.citations) <= set(answer.based_on)
