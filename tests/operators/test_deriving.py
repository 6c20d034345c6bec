"""generalize, specialize, abstract, infer, analogy and find-gap."""

import pytest

from tests.support.outline import fill, records
from workbench.errors import InvalidInput, Outdated
from workbench.memory.curation import remove_source
from workbench.memory.records import Chunk, Concept

CHAIN = ["A lack of iron lowers haemoglobin.", "Low haemoglobin limits the transport of oxygen."]
CONCLUSION = "A lack of iron limits the transport of oxygen."
PRICES = [
    "When a frost made coffee scarce, its price rose.",
    "When an embargo made oil scarce, its price rose.",
    "When a drought made wheat scarce, its price rose.",
]
CEILING = "principle: A price ceiling below the market price causes a shortage."
BONDS = {
    "Government bond": ["A government bond is a loan to a state that pays interest."],
    "Corporate bond": ["A corporate bond is a loan to a company that pays interest."],
    "Municipal bond": ["A municipal bond is a loan to a city that pays interest."],
}
DEFENCES = {
    "Castle": ["Guards patrol the yard and attack invaders.", "A wall is a barrier to invaders."],
    "Immunity": ["Cells patrol the body and attack germs.", "Skin is a barrier to invading germs."],
}
SLEEP = ["Sleep strengthens new memories.", "The need for sleep declines with age."]
QUESTION = "How does sleep strengthen memories?"
ANSWER = "Sleep strengthens memories by replaying them in the hippocampus."


def applied(memory, report, text):
    memory.apply(*report.proposals)
    (chunk,) = memory.store.tree.saying(text)
    return chunk, sorted(premise.text for premise in memory.store.tree.premises(chunk.id))


def test_generalize_links_a_principle_to_its_premises(memory, ollama):
    fill(memory, {"Prices": PRICES})
    ollama.script({"sentence": (text := "Scarcity raises the price of a good.")})
    chunk, premises = applied(memory, memory.propose("generalize"), text)
    assert (chunk.kind, chunk.origin, premises) == ("principle", "derived", sorted(PRICES))
    assert memory.propose("generalize").already_seen == 1


@pytest.mark.parametrize(
    "reply",
    [
        "",
        PRICES[0],
        "The price of coffee rose when a frost made it scarce.",
        " ".join(PRICES),
        "The faster a subject moves, the faster the shutter must be to keep it sharp.",
    ],
)
def test_restatements_and_strays_are_no_principles(memory, ollama, reply):
    fill(memory, {"Prices": PRICES})
    ollama.script({"sentence": reply})
    report = memory.propose("generalize")
    assert (report.proposals, report.nothing_found) == ([], 1)


def test_infer_chains_chunks_across_concepts(memory, ollama):
    fill(memory, {"Iron": CHAIN[:1], "Blood": [CHAIN[1], "Blood is red."]})
    ollama.script({"sentence": CONCLUSION})
    report = memory.propose("infer")
    assert memory.card(report.proposals[0]).entry.passed
    chunk, premises = applied(memory, report, CONCLUSION)
    assert (chunk.origin, premises, len(ollama.requests)) == ("derived", CHAIN, 1)


def test_infer_does_not_offer_what_the_memory_says_in_other_words(memory, ollama):
    known = "The transport of oxygen is limited by a lack of iron."
    chunks = fill(memory, {"Blood": CHAIN, "Iron": [known]})
    ollama.script({"sentence": CONCLUSION})
    assert memory.propose("infer", chunks=[c.id for c in chunks[:2]]).nothing_found == 1


def test_a_derivation_goes_outdated_with_its_premise(memory, ollama):
    first, _ = fill(memory, {"Blood": CHAIN})
    ollama.script({"sentence": CONCLUSION})
    (id,) = memory.propose("infer").proposals
    memory.hand.update(first.id, "Iron has no effect on haemoglobin.")
    with pytest.raises(Outdated):
        memory.apply(id)


def test_removing_a_source_flags_what_was_inferred_from_it(memory, ollama):
    memory.ingest_text(" ".join(CHAIN), "One", verbatim=True)
    memory.apply_all()
    memory.ingest_text(
        "The transport of oxygen is limited by low haemoglobin.", "Two", verbatim=True
    )
    memory.apply_all()
    ollama.script({"sentence": CONCLUSION})
    applied(memory, memory.propose("infer"), CONCLUSION)
    before, store = records(memory), memory.store

    memory.edit("Remove", remove_source(store, store.sources.all()[0]))

    unsupported = store.records.where(Chunk, standing="unsupported")
    assert {chunk.text for chunk in unsupported} == {CHAIN[0], CONCLUSION}
    (span,) = store.tree.spans(store.tree.saying(CHAIN[1])[0].id)
    assert store.sources.of_version(span.version_id).title == "Two"
    memory.undo()
    assert records(memory) == before


@pytest.mark.parametrize("kind", ["analogy", "gap"])
@pytest.mark.parametrize("operator", ["generalize", "infer", "specialize", "compress"])
def test_analogies_and_gaps_are_never_premises(memory, ollama, operator, kind):
    chunks = fill(memory, {"Notes": [f"{kind}: {text}" for text in CHAIN + PRICES]})
    assert not memory.propose(operator, "Notes", hint="Rent").proposals
    with pytest.raises(InvalidInput):
        memory.propose(operator, chunks=[chunk.id for chunk in chunks])
    assert not ollama.requests


def test_specialize_makes_a_concept_of_the_context_and_a_retry_keeps_it(memory, ollama):
    (general,) = fill(memory, {"Prices": [CEILING]})
    text = "Capped rents cause a shortage of flats."
    ollama.script({"sentence": "Rent control causes a shortage of homes."}, {"sentence": text})
    (id,) = memory.propose("specialize", hint="Rent control").proposals
    chunk, premises = applied(memory, memory.retry(id, "Mention flats"), text)
    home = memory.store.records.get(Concept, chunk.concept_id)
    assert (home.name, home.parent_id) == ("Rent control", general.concept_id)
    assert premises == [general.text]
    assert memory.store.records.find(general.id) == general


def test_specialize_finds_its_context_in_a_narrower_concept(memory, ollama):
    fill(memory, {"Prices": [CEILING], "Prices > Rent control": ["The rent of flats is capped."]})
    ollama.script({"sentence": (text := "Rent control causes a shortage of flats.")})
    chunk, premises = applied(memory, memory.propose("specialize"), text)
    assert chunk.concept_id == memory.store.tree.concept("Rent control").id
    assert len(premises) == 2
    assert memory.propose("specialize").summary == "Nothing here calls for specialize."


def test_abstract_puts_a_parent_over_like_concepts_once(memory, ollama):
    fill(memory, BONDS | {"Sleep": SLEEP})
    ollama.script({"shared": (text := "Bonds are tradable debt with interest."), "name": "bonds"})
    chunk, premises = applied(memory, memory.propose("abstract"), text)
    parent = memory.store.tree.concept("Bonds")
    children = memory.store.records.where(Concept, parent_id=parent.id)
    assert {child.name for child in children} == set(BONDS)
    assert (chunk.concept_id, len(premises)) == (parent.id, 3)
    assert memory.propose("abstract").summary == "Nothing here calls for abstract."


@pytest.mark.parametrize("shared", ["Bonds", "They pay interest.", "All are tradable debt."])
def test_what_the_concepts_share_is_stored_only_if_it_stands_alone(memory, ollama, shared):
    fill(memory, BONDS)
    ollama.script({"shared": shared, "name": "Bonds"})
    memory.apply(*memory.propose("abstract").proposals)
    assert not memory.store.tree.chunk_ids(memory.store.tree.concept("Bonds").id)


def test_one_of_the_concepts_is_not_their_abstraction(memory, ollama):
    fill(memory, BONDS)
    ollama.script({"shared": "They pay interest.", "name": "Corporate bonds"})
    assert memory.propose("abstract").nothing_found == 1


def test_an_analogy_keeps_only_roles_that_its_concepts_have(memory, ollama):
    fill(memory, DEFENCES)
    pairs = [("guards", "cells"), ("wall", "skin"), ("battery", "pump")]
    ollama.script({"roles": [{"first": first, "second": second} for first, second in pairs]})
    report = memory.propose("analogy", "Castle", "Immunity")
    chunk, _ = applied(memory, report, "Castle ~ Immunity: guards ↔ cells; wall ↔ skin")
    assert (chunk.kind, chunk.analog_id) == ("analogy", memory.store.tree.concept("Immunity").id)


def test_find_gap_stores_open_questions_and_offers_to_close_an_answered_one(memory, ollama):
    fill(memory, {"Sleep": SLEEP})
    ollama.script({"questions": [QUESTION, "Does the need for sleep decline with age?"]})
    gap, _ = applied(memory, memory.propose("find-gap"), QUESTION)
    assert memory.store.tree.open_gap_ids() == [gap.id]
    assert not memory.propose("find-gap").proposals
    answer = memory.add("Hippocampus", ANSWER)
    memory.apply(*memory.propose("tidy", budget=0).proposals)
    assert memory.store.records.get(Chunk, gap.id).answer_id == answer.id


def test_searching_the_sources_answers_a_gap_with_a_quotation_and_no_writer(memory):
    (gap,) = fill(memory, {"Sleep": [f"gap: {QUESTION}"]})
    memory.ingest_text(f"Cats nap all day. {ANSWER} Owls are awake at night.", verbatim=True)
    memory.reject(*memory.store.queue.ids())
    answer, _ = applied(memory, memory.propose("find-gap", chunks=[gap.id]), ANSWER)
    assert memory.store.records.get(Chunk, gap.id).answer_id == answer.id
    assert list(map(memory.store.sources.quote, memory.store.tree.spans(answer.id))) == [ANSWER]


@pytest.mark.ollama
@pytest.mark.usefixtures("real_writer")
@pytest.mark.parametrize(
    ("operator", "outline"),
    [("infer", {"Blood": CHAIN}), ("abstract", BONDS), ("find-gap", {"Sleep": SLEEP})],
)
def test_a_real_writer_only_proposes_and_its_proposals_can_be_undone(memory, operator, outline):
    fill(memory, outline)
    before = records(memory)
    report = memory.propose(operator)
    assert report.calls
    assert len(report.proposals) + report.nothing_found + len(report.failures) == 1
    assert records(memory) == before
    for id in report.proposals:
        memory.apply(id)
        memory.undo()
    assert records(memory) == before
