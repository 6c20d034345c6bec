import pytest

from tests.support.bakery import change, notes_of, source
from tests.support.fake_ollama import Raw
from workbench.memory.edits import delete
from workbench.memory.records import Chunk

NOTES = [
    ("2023-02", "Tea", "Ben drinks black tea every morning."),
    ("2023-04", "Tea", "Ben says that black tea helps him focus."),
    ("2023-09-14", "Coffee", "Ben has given up tea for coffee."),
]
FIRST = "Ben drinks black tea every morning, which he says helps him focus."
JOURNEY = "Ben used to drink black tea, but gave it up for coffee in September 2023."


def note(memory, number):
    date, concept, text = NOTES[number]
    chunk = memory.add(concept, text)
    source(memory, f"Diary {date}", text, chunk, date=date)
    return chunk


def observations(memory):
    return memory.store.records.where(Chunk, origin="derived")


@pytest.fixture
def observed(memory, ollama):
    facts = [note(memory, 1), note(memory, 0)]
    ollama.script({"sentence": FIRST})
    assert len(memory.consolidate().proposals) == 1
    assert not observations(memory)
    return facts


def test_new_evidence_refines_the_observation_and_keeps_its_history(memory, ollama, observed):
    memory.apply_all()
    facts = [*observed, note(memory, 2)]
    ollama.script({"sentence": JOURNEY})
    memory.consolidate()
    memory.apply_all()
    (observation,) = observations(memory)
    assert (observation.kind, observation.text) == ("observation", JOURNEY)
    assert {p.id for p in memory.store.tree.premises(observation.id)} == {f.id for f in facts}
    past = memory.store.history.of_record(observation.id)
    assert [delta.after.text for _, delta in past] == [JOURNEY, FIRST]
    months = [line.split(")")[0] for line in notes_of(ollama.requests[-1]).values()]
    assert months == ["(February 2023", "(April 2023", "(September 2023"]


def test_a_waiting_observation_gives_way_to_a_fuller_one(memory, ollama, observed):
    note(memory, 2)
    ollama.script({"sentence": JOURNEY})
    assert memory.consolidate().proposals == memory.store.queue.ids()


@pytest.mark.parametrize("decision", ["apply", "reject", None])
def test_nothing_is_proposed_twice(memory, ollama, observed, decision):
    if decision:
        getattr(memory, decision)(*memory.store.queue.ids())
    assert not memory.consolidate().proposals
    assert len(ollama.requests) == 1


def test_an_observation_follows_a_premise_that_went(memory, ollama, observed):
    note(memory, 2)
    ollama.script(
        {"sentence": JOURNEY}, {"sentence": "Ben used to drink tea, and then gave it up."}
    )
    memory.consolidate()
    memory.apply_all()
    memory.edit("Delete", [delete(observed[0])])
    assert observations(memory)[0].flag
    memory.consolidate()
    memory.apply_all()
    assert [(o.text, o.flag) for o in observations(memory)] == [
        ("Ben used to drink tea, and then gave it up.", "")
    ]


def test_a_locked_observation_is_left_alone(memory, ollama, observed):
    memory.apply_all()
    change(memory, observations(memory)[0], locked=True)
    note(memory, 2)
    assert not memory.consolidate().proposals


def test_unrelated_or_older_facts_cost_no_call(memory, ollama, bakery):
    note(memory, 0)
    note(memory, 1)
    cursor = memory.store.history.cursor()
    memory.add("Tools", "Scales weigh flour.")
    assert not memory.consolidate(since=cursor).proposals
    assert memory.consolidate(budget=0).unfinished
    assert not ollama.requests


def test_the_mission_steers_it_and_a_failure_is_tried_again(memory, ollama, run):
    note(memory, 0)
    note(memory, 1)
    memory.guide(mission="Track what customers drink.")
    ollama.script(Raw("no"), Raw("no"), {"sentence": FIRST}, {"sentence": "Ben likes black tea."})
    assert "failed" in run("consolidate", fails=True)
    (id,) = run("consolidate")["proposals"]
    assert "Track what customers drink." in ollama.prompts()[-1]
    (id,) = memory.retry(id, "Shorter").proposals
    assert [line.after for line in memory.card(id).lines] == ["Ben likes black tea."]


@pytest.mark.ollama
def test_a_real_writer_proposes_at_most_one_linked_observation(memory, real_writer):
    texts = {note(memory, number).text for number in range(3)}
    report = memory.consolidate()
    assert report.calls
    assert [set(card.lines[0].premises) for card in memory.review()] in ([], [texts])


def test_facts_from_one_paper_are_drawn_together_only_on_request(memory, ollama):
    filler = " ".join(f"Word{number}" for number in range(300))
    memory.ingest_text(f"{NOTES[0][2]} {NOTES[1][2]}\n\n```\n{filler}\n```", verbatim=True)
    memory.apply_all()
    ollama.script({"sentence": FIRST})
    assert (memory.consolidate(since=0).proposals, ollama.requests) == ([], [])
    assert len(memory.consolidate().proposals) == 1
