import pytest

from tests.support.outline import fill, records
from workbench.inference.judge import BuiltInJudge
from workbench.memory.edits import delete, update
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk, Conflict
from workbench.operators.context import Context
from workbench.settings import Settings

GERMAN = ["Selektion verringert die Vielfalt.", "Selektion erhöht die Vielfalt."]
CLASH = {
    "Selection": ["Selection reduces diversity.", "gap: Does selection not reduce diversity?"],
    "Diversity": ["Selection does not reduce diversity.", "Niching preserves rare genotypes."],
}


def standings(memory):
    return sorted(chunk.standing for chunk in memory.store.records.where(Chunk))


def test_a_conflict_across_concepts_is_opened_and_nothing_is_deleted(memory):
    fill(memory, CLASH)
    before = records(memory)
    (id,) = memory.propose("detect-conflict").proposals
    assert {side.concept for side in memory.card(id).proposal.pair} == {"Selection", "Diversity"}
    memory.apply(id)
    assert standings(memory) == ["disputed", "disputed", "unchecked", "unchecked"]
    assert not memory.propose("detect-conflict").proposals
    memory.undo()
    assert records(memory) == before


@pytest.mark.parametrize(
    "decide", [lambda m, id: m.reject(id), lambda m, id: m.apply(Choice(id, 1))]
)
def test_a_dismissed_conflict_stays_dismissed(memory, decide):
    fill(memory, CLASH)
    decide(memory, *memory.propose("detect-conflict").proposals)
    memory.add("Diversity", "Crowding slows the loss of diversity.")
    assert not memory.propose("detect-conflict").proposals
    assert "disputed" not in standings(memory)


def test_a_repaired_conflict_stays_repaired_whatever_its_new_wording(memory):
    first, *_ = fill(memory, CLASH)
    memory.apply(*memory.propose("detect-conflict").proposals)
    (conflict,) = memory.store.records.where(Conflict)
    reworded = update(first, text="Selection slowly reduces diversity.")
    memory.edit("Repair", [reworded, update(conflict, status="repaired")])
    assert not memory.propose("detect-conflict").proposals


def test_a_change_over_time_is_no_conflict(memory):
    old, new = fill(memory, {"Maria": ["Maria lives in Lisbon.", "Maria lives in Oslo."]})
    memory.edit("Date", [update(old, valid_until="2020"), update(new, valid_from="2020-03")])
    assert not memory.propose("detect-conflict").proposals


def test_a_selection_is_compared_with_the_whole_memory(memory):
    fill(memory, CLASH | {"Rate": ["The learning rate is 0.5.", "The learning rate is 0.05."]})
    (id,) = memory.propose("detect-conflict", "Selection").proposals
    assert "diversity" in memory.card(id).proposal.pair[0].text


def test_a_repeat_does_no_model_work_but_sees_an_edit(memory, monkeypatch):
    *_, niching = fill(memory, {"Auslese": GERMAN} | CLASH)
    memory.propose("detect-conflict")
    with monkeypatch.context() as patch:
        patch.setattr(BuiltInJudge, "weigh", None)
        patch.setattr(Context, "index", None)
        assert memory.propose("detect-conflict").already_seen == 1
    memory.edit("Edit", [update(niching, text="Selection increases diversity.")])
    assert memory.propose("detect-conflict").proposals


def test_a_selection_is_compared_with_what_came_since_its_last_sweep(memory):
    fill(memory, {"A": ["Selection reduces diversity."], "B": ["Tides turn."]})
    memory.propose("detect-conflict")
    memory.add("B", "Selection increases diversity.")
    assert memory.propose("detect-conflict", "A").proposals


def test_the_nearest_pair_comes_first(memory):
    texts = ["The user loves React.", "The user has switched to Vue."]
    fill(memory, {"A": texts, "B": ["The learning rate is 0.5.", "The learning rate is 0.05."]})
    found = memory.propose("detect-conflict").proposals
    assert [memory.card(id).entry.concept for id in found] == ["B", "A"]


def test_unchecked_pairs_are_counted_and_checked_once_there_is_a_judge(memory, ollama):
    fill(memory, {"A": GERMAN})
    report = memory.propose("detect-conflict")
    assert not report.proposals
    assert "Not checked: 1 pair" in report.notes[0]
    memory.configure(Settings(host=ollama.host, second_opinion="large"))
    ollama.fallback = {"verdict": "contradicts"}
    assert memory.propose("detect-conflict").proposals


def test_a_second_opinion_cannot_hide_a_conflict(memory, ollama):
    fill(memory, CLASH)
    memory.configure(Settings(host=ollama.host, second_opinion="large"))
    ollama.fallback = {"verdict": "neither"}
    (id,) = memory.propose("detect-conflict").proposals
    assert "large disagrees" in memory.card(id).checks[-1].text


@pytest.mark.parametrize("operator", ["detect-conflict", "update", "verify"])
@pytest.mark.parametrize("texts", [[], ["Tides follow the moon."], ["Tides turn.", "Rye rises."]])
def test_nothing_is_proposed_without_cause(memory, operator, texts):
    fill(memory, {"A": texts})
    assert not memory.propose(operator).proposals


VAGUE, PRECISE = "Mutation adds noise.", "Mutation adds Gaussian noise to each coordinate."


def test_update_folds_a_precise_chunk_into_the_vague_one(memory):
    vague, _ = fill(memory, {"Mutation": [VAGUE, PRECISE]})
    before = records(memory)
    memory.apply(*memory.propose("update").proposals)
    assert [(c.id, c.text) for c in memory.store.records.where(Chunk)] == [(vague.id, PRECISE)]
    memory.undo()
    assert records(memory) == before


def test_update_folds_what_ingestion_would_even_if_the_detail_moves_the_meaning_far(memory):
    precise = "CMA-ES adapts a covariance matrix from the steps of successful offspring."
    fill(memory, {"CMA-ES": ["CMA-ES adapts a covariance matrix.", precise]})
    memory.apply(*memory.propose("update").proposals)
    assert [chunk.text for chunk in memory.store.records.where(Chunk)] == [precise]


@pytest.mark.parametrize("locked", [0, 1])
def test_update_leaves_locked_chunks(memory, locked):
    chunks = fill(memory, {"Mutation": [VAGUE, PRECISE]})
    memory.edit("Lock", [update(chunks[locked], locked=True)])
    assert not memory.propose("update").proposals


def test_update_finds_precision_in_a_source_and_adds_no_chunk(memory):
    memory.ingest_text(f"{PRECISE}\n\nTides follow the moon.", "Notes", verbatim=True)
    memory.apply_all()
    stored = memory.store.records.where(Chunk)
    memory.edit("Clear", [delete(chunk) for chunk in stored])
    vague = memory.add("Noise", VAGUE)
    memory.apply(*memory.propose("update").proposals)
    assert [(c.id, c.text) for c in memory.store.records.where(Chunk)] == [(vague.id, PRECISE)]
    assert [memory.store.sources.quote(s) for s in memory.store.tree.spans(vague.id)] == [PRECISE]
    assert not memory.propose("update").proposals
