"""Running operators: reports, trying again, and Tidy."""

import importlib
import pickle
import subprocess
import sys

import pytest

from tests.benchmarks.operators import FIELDS
from tests.support.fake_ollama import Raw, prompt_of
from tests.support.outline import fill
from workbench.errors import Cancelled, InvalidInput, ModelUnavailable
from workbench.memory.records import Chunk, Concept
from workbench.operators.registry import OPERATORS
from workbench.settings import Settings
from workbench.task import Task

ACTIVE, PASSIVE = "Selection reduces diversity.", "Diversity is reduced by selection."
BLOOD = ["A lack of iron lowers haemoglobin.", "Low haemoglobin limits the transport of oxygen."]
TRADE = ["High interest rates strengthen the currency.", "A strong currency makes exports dearer."]
CONCLUSION = "A lack of iron limits the transport of oxygen."
NOTHING = {"sentence": "", "questions": [], "roles": []}


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_runs_on_an_empty_memory_without_a_writer(memory, name):
    report = memory.propose(name, hint="Sleep")
    assert not report.proposals
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_registry_imports_no_operator():
    assert len(OPERATORS) == 18
    code = "import sys, workbench.cli.proposing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert [m for m in loaded.split() if ".operators." in m] == ["workbench.operators.registry"]


def test_failed_nothing_found_and_already_seen_are_told_apart(memory, ollama):
    fill(memory, {"Blood": BLOOD, "Trade": TRADE})
    ollama.fallback = lambda request: "No JSON" if "iron" in prompt_of(request) else NOTHING
    first = memory.propose("infer")
    assert (len(first.failures), first.nothing_found, first.already_seen) == (1, 1, 0)
    ollama.script({"sentence": CONCLUSION})
    second = memory.propose("infer")
    assert (len(second.proposals), second.already_seen, second.calls) == (1, 1, 1)
    proposal = memory.card(second.proposals[0]).proposal
    (call,) = memory.store.queue.calls(proposal.calls)
    assert (proposal.author, CONCLUSION in call["reply"]) == ("tiny", True)
    memory.reject(*second.proposals)
    assert memory.propose("infer").summary == "Already looked at 2 places."


def test_another_writer_looks_again_but_does_not_repeat_a_rejected_text(memory, ollama):
    fill(memory, {"Blood": BLOOD})
    ollama.fallback = lambda request: {"sentence": CONCLUSION}
    memory.reject(*memory.propose("infer").proposals)
    memory.configure(Settings.current("large"))
    report = memory.propose("infer")
    assert (report.calls, report.proposals, report.already_seen) == (1, [], 1)


def test_a_budget_and_a_cancellation_keep_what_was_found(memory, ollama):
    fill(memory, {"Blood": BLOOD, "Trade": TRADE})
    ollama.fallback = lambda request: {"sentence": CONCLUSION}
    with pytest.raises(Cancelled):
        memory.propose("infer", task=Task(cancelled=lambda: memory.store.queue.count() > 0))
    assert memory.store.queue.count() == 1
    assert memory.propose("infer", budget=0).unfinished


def test_trying_again_passes_the_hint_and_replaces_the_proposal(memory, ollama):
    fill(memory, {"Blood": BLOOD})
    ollama.script({"sentence": CONCLUSION}, {"sentence": "Too little iron limits oxygen supply."})
    (old,) = memory.propose("infer").proposals
    (new,) = memory.retry(old, "Use plain words").proposals
    assert "Use plain words" in ollama.prompts()[1]
    assert memory.store.queue.ids() == [new]
    assert not memory.propose("infer").calls
    with pytest.raises(InvalidInput, match="superseded"):
        memory.retry(old)


def test_a_try_that_fails_or_finds_nothing_leaves_the_proposal(memory, ollama):
    fill(memory, {"Blood": BLOOD})
    ollama.script({"sentence": CONCLUSION}, NOTHING, "No", "JSON", Raw(status=404, error="gone"))
    (id,) = memory.propose("infer").proposals
    assert memory.retry(id).nothing_found
    assert memory.retry(id).failures
    with pytest.raises(ModelUnavailable):
        memory.retry(id)
    assert memory.store.queue.ids() == [id]


def test_an_outdated_proposal_is_made_afresh_or_leaves_if_its_cause_is_gone(memory):
    _, spare = fill(memory, {"Selection": [ACTIVE, PASSIVE]})
    (id,) = memory.propose("prune").proposals
    memory.hand.update(spare.id, reworded := "The diversity is reduced by selection.")
    (fresh,) = memory.retry(id).proposals
    assert memory.card(fresh).lines[0].before == reworded
    memory.hand.update(spare.id, "Owls hunt at night.")
    assert not memory.retry(fresh).proposals
    assert not memory.store.queue.count() + memory.store.queue.count("outdated")


def test_a_proposal_that_is_applied_during_its_retry_stays_applied(memory, ollama):
    fill(memory, {"Blood": BLOOD})
    ollama.script({"sentence": CONCLUSION}, lambda request: memory.apply(id) and NOTHING)
    (id,) = memory.propose("infer").proposals
    memory.retry(id)
    assert memory.store.queue.entry(id).status == "applied"


@pytest.mark.parametrize(
    "name", ["merge", "split", "compress", "prune", "abstract", "analogy", "find-gap", "connect"]
)
def test_another_try_is_about_the_same_records(memory, ollama, name):
    outline = FIELDS["Physiology"][name]
    fill(memory, {"Body": []} | {f"Body > {concept}": lines for concept, lines in outline.items()})
    ollama.fallback = lambda request: {
        "name": "Kidneys" if "urine" in prompt_of(request) else "Vital organs",
        "sentence": "Insulin, a hormone made in the pancreas, lowers blood sugar.",
        "shared": "Endocrine glands secrete hormones.",
        "roles": [{"first": "guards", "second": "cells"}, {"first": "wall", "second": "skin"}],
        "questions": ["How does sleep strengthen memories?"],
    }
    (old,) = memory.propose(name, *sorted(outline)).proposals
    shown = [(line.label, line.after) for line in memory.card(old).lines]
    (new,) = memory.retry(old, "Be brief").proposals
    assert [(line.label, line.after) for line in memory.card(new).lines] == shown
    assert memory.store.queue.ids() == [new]


def test_a_proposal_of_ingestion_can_be_tried_again(memory):
    (id,) = memory.ingest_text(ACTIVE, verbatim=True).proposals
    (fresh,) = memory.retry(id).proposals
    assert memory.store.queue.ids() == [fresh]


def test_tidy_without_a_writer_does_the_rest_and_its_proposals_all_apply(memory):
    fill(memory, {"Culling": [ACTIVE, *BLOOD], "Cullings": [PASSIVE], "Trade": TRADE})
    fill(memory, {"Exports": ["Exports are made dearer by a strong currency."]})
    report = memory.propose("tidy")
    assert "needs no writer" in report.notes[-1]
    assert {"merge", "prune"} <= {card.entry.operator for card in memory.review()}
    memory.apply(*report.proposals)
    assert memory.store.records.count(Chunk) == 5
    assert not memory.store.tree.called("Cullings")[1:]


def test_what_tidy_left_for_a_waiting_proposal_comes_up_once_that_is_rejected(memory):
    fill(memory, {"Culling": [ACTIVE], "Cullings": [PASSIVE]})
    first = memory.propose("tidy")
    assert [card.entry.operator for card in memory.review()] == ["merge"]
    assert not memory.propose("tidy").proposals
    memory.reject(*first.proposals)
    memory.propose("tidy")
    assert [card.entry.operator for card in memory.review()] == ["prune"]


def test_tidy_keeps_to_its_budget_goes_on_next_time_and_then_sees_only_changes(
    memory, ollama, monkeypatch
):
    fill(memory, {"Blood": BLOOD, "Trade": TRADE})
    ollama.fallback = lambda request: NOTHING
    first = memory.propose("tidy", budget=1)
    assert (first.calls, first.unfinished) == (1, True)
    assert not memory.propose("tidy").unfinished
    assert len(set(ollama.prompts())) == len(ollama.prompts()) == 4

    scopes = []
    prune = importlib.import_module("workbench.operators.prune")
    monkeypatch.setattr(prune, "survey", lambda context, scope: scopes.append(scope) or [])
    assert memory.propose("tidy").summary == "Nothing here calls for tidy."
    added = memory.add("Trade", "Tariffs are taxes.")
    memory.propose("tidy")
    assert [scope.chunk_ids for scope in scopes] == [(added.id,)]


def test_applying_all_that_tidy_proposes_comes_to_rest(memory, ollama):
    heart = ["The heart pumps blood.", "The heart has four chambers.", "The heart has valves."]
    taxes = ["Income tax rises with pay.", "A sales tax is on goods.", "A carbon tax prices fuel."]
    fill(memory, {"Notes": heart + taxes, "Note": [ACTIVE], "Selection": [PASSIVE, *BLOOD]})
    ollama.fallback = lambda request: (
        NOTHING | {"name": "Tax" if "tax" in prompt_of(request) else "Heart"}
    )
    rounds = 0
    while memory.propose("tidy").proposals:
        memory.apply_all()
        rounds += 1
        assert rounds < 5
    assert {"Heart", "Tax"} <= {concept.name for concept in memory.store.records.where(Concept)}


def test_the_commands(memory, ollama, run):
    fill(memory, {"Blood": BLOOD})
    ollama.script({"sentence": CONCLUSION}, {"sentence": CONCLUSION}, "No", "JSON")
    (id,) = run("propose", "infer", "blood")["proposals"]
    (fresh,) = run("retry", id, "--hint", "Shorter")["proposals"]
    assert "The model failed" in run("retry", fresh, fails=True)
    assert run("propose", "retrieve", "--hint", "iron")["concepts"] == ["Blood"]
    assert "no concept called “Bone”" in run("propose", "infer", "Bone", fails=True)
    assert "no chunk" in run("propose", "infer", "--chunk", "k1", fails=True)
    assert "give a text" in run("propose", "retrieve", fails=True)
