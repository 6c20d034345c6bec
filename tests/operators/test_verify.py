import pytest

from tests.support.outline import fill, records
from workbench.inference.judge import BuiltInJudge
from workbench.memory.edits import update
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk

EVIDENCE = "In one small trial, netting reduced bird damage to cherries by 30%."
OVERCLAIM = "Netting always prevents all bird damage to every fruit."


def cited(memory, text, evidence=EVIDENCE, **fields):
    """A chunk with this text and evidence."""
    memory.ingest_text(evidence, "Trial", verbatim=True)
    memory.apply_all()
    (chunk,) = memory.store.records.where(Chunk)
    memory.edit("Reword", [update(chunk, text=text, **fields)])
    return now(memory, chunk)


def now(memory, chunk):
    return memory.store.records.get(Chunk, chunk.id)


def labels(memory, id):
    return [option.label for option in memory.card(id).proposal.options]


def test_a_chunk_that_follows_from_its_evidence_becomes_supported(memory, monkeypatch):
    chunk = cited(memory, "Netting reduced bird damage to cherries in a trial.")
    (id,) = memory.propose("verify").proposals
    assert memory.card(id).entry.safe
    monkeypatch.setattr(BuiltInJudge, "weigh", None)
    assert not memory.propose("verify").proposals
    memory.apply(id)
    assert now(memory, chunk).standing == "supported"
    assert not memory.propose("verify").proposals


def test_a_subject_that_only_the_sources_title_names_counts_as_evidence(memory):
    memory.ingest_text("It was built by Telford in 1826.", "The Menai Bridge", verbatim=True)
    memory.apply_all()
    (chunk,) = memory.store.records.where(Chunk)
    memory.edit("Reword", [update(chunk, text="The Menai Bridge was built in 1826.")])
    memory.propose("verify")
    memory.apply_all()
    assert now(memory, chunk).standing == "supported"


def test_an_overclaim_is_doubted_without_a_writer(memory):
    chunk = cited(memory, OVERCLAIM)
    before = records(memory)
    (id,) = memory.propose("verify").proposals
    assert not memory.card(id).entry.safe
    memory.apply(id)
    assert now(memory, chunk).standing == "unsupported"
    memory.undo()
    assert records(memory) == before
    memory.apply(Choice(id, labels(memory, id).index("Use the source's words")))
    assert (now(memory, chunk).text, now(memory, chunk).standing) == (EVIDENCE, "supported")


def test_the_person_can_overrule_the_judge_for_good(memory):
    chunk = cited(memory, OVERCLAIM)
    (id,) = memory.propose("verify").proposals
    memory.apply(Choice(id, labels(memory, id).index("Mark as supported")))
    assert now(memory, chunk).standing == "supported"
    assert not memory.propose("verify").proposals


@pytest.mark.parametrize(
    ("reply", "offered"),
    [
        ({"statement": "Netting reduced bird damage to cherries in one trial."}, True),
        ({"statement": "Netting prevents all damage to cherries."}, False),
        ("No JSON.", False),
    ],
)
def test_a_sharper_wording_is_offered_only_if_the_judge_accepts_it(memory, ollama, reply, offered):
    cited(memory, OVERCLAIM)
    ollama.fallback = reply
    (id,) = memory.propose("verify").proposals
    assert (labels(memory, id)[0] == "Sharpen the wording") == offered


def test_a_locked_chunk_gets_a_standing_but_no_new_wording(memory, ollama):
    cited(memory, OVERCLAIM, locked=True)
    (id,) = memory.propose("verify").proposals
    assert labels(memory, id) == ["Mark as unsupported", "Mark as supported"]
    assert not ollama.requests


def test_other_languages_are_not_guessed_at(memory):
    cited(memory, "Selektion erhöht die Vielfalt.", "Selektion verringert die Vielfalt.")
    report = memory.propose("verify")
    assert not report.proposals
    assert "Not checked: 1 chunk" in report.notes[-1]


@pytest.mark.parametrize(
    ("premise", "standing"),
    [
        ("Whales are mammals that breathe air through a blowhole.", "supported"),
        ("Whales are large.", "unsupported"),
    ],
)
def test_a_flag_on_a_derived_chunk_is_cleared_or_confirmed(memory, premise, standing):
    texts = ["Whales are mammals that breathe air.", "derived: Whales breathe air."]
    first, derived = fill(memory, {"Whales": texts})
    memory.edit("Edit", [update(first, text=premise)])
    assert now(memory, derived).flag
    memory.apply(*memory.propose("verify").proposals)
    assert now(memory, derived).standing == standing
    assert bool(now(memory, derived).flag) == (standing == "unsupported")
    assert not memory.propose("verify").proposals


def test_a_generalisation_is_not_doubted_for_being_one(memory):
    texts = ["Crows use tools.", "Parrots use tools.", "derived: Clever birds are good at puzzles."]
    fill(memory, {"Birds": texts})
    assert not memory.propose("verify").proposals


def test_a_verdict_goes_outdated_with_its_premise(memory):
    texts = ["Whales are mammals that breathe air.", "derived: Whales breathe air."]
    first, _ = fill(memory, {"Whales": texts})
    (id,) = memory.propose("verify").proposals
    memory.edit("Edit", [update(first, text="Whales are large.")])
    assert memory.card(id).entry.status == "outdated"


@pytest.mark.ollama
def test_a_real_writer_leaves_an_overclaim_with_a_valid_proposal(memory, real_writer):
    chunk = cited(memory, OVERCLAIM)
    memory.apply(*memory.propose("verify").proposals)
    assert now(memory, chunk).standing == "unsupported" or now(memory, chunk).text != OVERCLAIM
