"""merge, split, compress and prune."""

import pytest

from tests.support.fake_ollama import Raw
from tests.support.outline import fill, records
from workbench.errors import InvalidInput
from workbench.memory.curation import support
from workbench.memory.edits import update
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk, Concept, Relation, Source, Span, Version

ACTIVE, PASSIVE = "Selection reduces diversity.", "Diversity is reduced by selection."
INSULIN = ["Insulin is a hormone made in the pancreas.", "Insulin is a hormone that lowers sugar."]
HEART = ["The heart pumps blood.", "The heart has four chambers.", "Heart valves steer the blood."]
TAXES = ["Income tax rises with pay.", "A sales tax is paid on goods.", "A carbon tax prices fuel."]


def cite(memory, chunk):
    source = Source(title=chunk.text)
    version = Version(source_id=source.id, stored_at="2024", words=3)
    memory.store.sources.add(source, version, chunk.text, [])
    memory.edit("Cite", support(chunk.id, [span := Span(version.id, 0, len(chunk.text))]))
    return span


def texts(memory, concept):
    home = memory.store.tree.concept(concept)
    return [chunk.text for chunk in memory.store.records.where(Chunk, concept_id=home.id)]


def test_a_merge_keeps_everything_and_one_undo_restores_both_concepts(memory):
    chunks = fill(
        memory,
        {
            "Search": ["Search tries candidates."],
            "Search > Selection scheme": [ACTIVE, "Elitism keeps the best individual."],
            "Selection-Schemes": [PASSIVE],
            "Selection-Schemes > Tournament": ["A tournament compares k individuals."],
        },
    )
    spans = {cite(memory, chunks[1]), cite(memory, chunks[3])}
    memory.hand.connect("Selection-Schemes", "guides", "Search", chunks[3].id)
    before, hits = records(memory), memory.search("diversity")

    memory.apply(*memory.propose("merge").proposals)

    tree = memory.store.tree
    merged = tree.concept("Selection-Schemes")
    assert (merged.name, merged.aliases) == ("Selection scheme", ("Selection-Schemes",))
    assert texts(memory, merged.id) == [ACTIVE, "Elitism keeps the best individual."]
    assert set(tree.spans(chunks[1].id)) == spans
    assert [relation.label for relation in tree.relations(merged.id)] == ["guides"]
    assert tree.concept("Tournament").parent_id == merged.id
    memory.undo()
    assert (records(memory), memory.search("diversity")) == (before, hits)


@pytest.mark.parametrize(
    "names",
    [
        ("L1 regularisation", "L2 regularisation"),
        ("(μ,λ)-ES", "(μ+λ)-ES"),
        ("Type I error", "Type II error"),
        ("Vitamin A", "Vitamin C"),
        ("C", "C++"),
    ],
)
def test_variants_are_not_merged_even_with_the_same_chunks(memory, names):
    fill(memory, {name: [ACTIVE, "It is widely used."] for name in names})
    assert not memory.propose("merge").proposals


@pytest.mark.parametrize(
    ("outline", "merged"),
    [
        ({"Red blood cells": ["Red cells carry oxygen."], "RBC": ["They carry oxygen."]}, True),
        ({"Red blood cells": ["Red cells carry oxygen."], "RBC": ["The bank sells loans."]}, False),
        ({"Culling": [ACTIVE, HEART[0]], "Choice": [PASSIVE, HEART[0]]}, True),
        ({"Insulin": INSULIN[:1], "Glucagon": ["Glucagon is a hormone that raises sugar."]}, False),
        ({"Regularisation": [], "regularization": []}, True),
        ({"Covariance matrix update": [], "Updating the covariance matrix": []}, True),
        ({"Generation": [], "Generalisation": []}, False),
        ({"Culling": [ACTIVE, *HEART], "Choice": [PASSIVE, HEART[0], TAXES[0]]}, False),
    ],
)
def test_merge_goes_by_names_and_by_shared_statements(memory, outline, merged):
    fill(memory, outline)
    assert len(memory.propose("merge").proposals) == merged


def test_an_abbreviation_that_is_taken_merges_nothing_else(memory):
    fill(memory, {"Evolution Strategies": [ACTIVE], "Error signal": []})
    memory.edit(
        "Alias", [update(memory.store.tree.concept("Evolution Strategies"), aliases=("ES",))]
    )
    assert not memory.propose("merge").proposals


def test_a_merge_can_keep_the_other_name_and_stays_rejected_as_the_concepts_grow(memory):
    fill(memory, {"Step size": [ACTIVE], "Step sizes": []})
    (id,) = memory.propose("merge").proposals
    memory.apply(Choice(id, option=1))
    assert [concept.name for concept in memory.store.records.where(Concept)] == ["Step sizes"]
    memory.undo()
    memory.reject(id)
    memory.add("Step sizes", "Steps shrink near the optimum.")
    assert not memory.propose("merge").proposals


def test_a_split_puts_every_chunk_into_one_part_and_relates_the_parts(memory, ollama):
    fill(memory, {"Notes": [*HEART, *TAXES, "gap: Why does the heart not tire?"]})
    ollama.script({"name": "Heart"}, {"name": "Taxes"})
    memory.apply(*memory.propose("split").proposals)
    assert texts(memory, "Heart") == [*HEART, "Why does the heart not tire?"]
    assert (texts(memory, "Taxes"), texts(memory, "Notes")) == (TAXES, [])
    heart, taxes, notes = map(memory.store.tree.concept, ("Heart", "Taxes", "Notes"))
    assert heart.parent_id == taxes.parent_id == notes.id
    assert memory.store.records.count(Relation, subject_id=heart.id, object_id=taxes.id) == 1


@pytest.mark.parametrize("name", ["hearts", "]", "", "A tax is what the state takes from you"])
def test_a_split_without_a_name_for_each_part_is_a_failure(memory, ollama, name):
    fill(memory, {"Notes": HEART + TAXES})
    ollama.script({"name": "Heart"}, {"name": name})
    report = memory.propose("split")
    assert (report.proposals, len(report.failures)) == ([], 1)


def test_what_was_merged_is_not_split_and_what_was_split_is_not_merged(memory, ollama):
    chunks = fill(memory, {"Heart": HEART, "Taxes": TAXES, "Selection": [ACTIVE, PASSIVE]})
    memory.hand.merge("Heart", "Taxes")
    memory.hand.split("Selection", {"Culling": [chunks[6].id], "Cullings": [chunks[7].id]})
    assert not memory.propose("merge").proposals
    assert not memory.propose("split").proposals
    assert not ollama.requests


def test_compress_keeps_all_evidence_and_flags_what_was_derived(memory, ollama):
    *originals, derived = fill(memory, {"Insulin": [*INSULIN, "derived: The pancreas matters."]})
    spans = {cite(memory, chunk) for chunk in originals}
    ollama.script({"sentence": (text := "Insulin is a hormone of the pancreas that lowers sugar.")})
    (id,) = memory.propose("compress").proposals
    assert memory.card(id).reach == "Also affects 1 chunk"
    memory.apply(id)
    (result,) = memory.store.tree.saying(text)
    assert set(memory.store.tree.spans(result.id)) == spans
    assert texts(memory, "Insulin") == [text, derived.text]
    assert memory.store.tree.doubted_ids() == [derived.id]


def test_compress_shows_which_original_is_lost(memory, ollama):
    fill(memory, {"Insulin": INSULIN})
    ollama.fallback = lambda request: {"sentence": "Insulin is a hormone from the pancreas."}
    (id,) = memory.propose("compress").proposals
    lost = [check.text for check in memory.card(id).checks if check.passed is False]
    assert len(lost) == 1
    assert INSULIN[1] in lost[0]


def test_a_reply_that_breaks_off_changes_nothing_and_is_tried_again_later(memory, ollama):
    fill(memory, {"Insulin": [*INSULIN, *TAXES, HEART[0]]})
    before = records(memory)
    ollama.fallback = lambda request: Raw('{"sentence": "Insulin is', done_reason=None)
    for _ in range(2):
        report = memory.propose("compress", "Insulin")
        assert (report.proposals, report.nothing_found) == ([], 0)
        assert "The model failed" in report.summary
    assert records(memory) == before


GERMAN = [
    "Die Schrittweite sinkt nahe dem Optimum.",
    "Nahe dem Optimum werden die Schritte kleiner.",
]


def test_compress_keeps_the_language(memory, ollama):
    fill(memory, {"Schrittweite": GERMAN})
    ollama.script({"sentence": "The step size shrinks near the optimum."}, {"sentence": GERMAN[0]})
    assert "changed the language" in memory.propose("compress").failures[0]
    memory.apply(*memory.propose("compress").proposals)
    assert texts(memory, "Schrittweite") == GERMAN[:1]
    assert ollama.prompts()[0].endswith("in German.")


def test_paraphrases_become_one_chunk_with_both_sources_and_a_denial_stays(memory, ollama):
    denial = "Selection does not reduce diversity."
    chunks = fill(memory, {"Selection": [ACTIVE, PASSIVE, denial]})
    spans = {cite(memory, chunk) for chunk in chunks[:2]}
    ollama.script({"sentence": ACTIVE})
    (compressed,) = memory.propose("compress").proposals
    assert denial not in ollama.prompts()[0]
    memory.reject(compressed)
    (id,) = memory.propose("prune").proposals
    assert ACTIVE in memory.card(id).checks[0].text
    memory.apply(id)
    assert texts(memory, "Selection") == [ACTIVE, denial]
    assert set(memory.store.tree.spans(chunks[0].id)) == spans
    (conflict,) = memory.propose("detect-conflict").proposals
    assert {side.text for side in memory.card(conflict).proposal.pair} == {ACTIVE, denial}


def test_prune_passes_all_copies_to_one_in_any_order(memory):
    fill(memory, {"A": [ACTIVE, PASSIVE], "B": [ACTIVE], "C": [PASSIVE]})
    memory.apply(*reversed(memory.propose("prune").proposals))
    assert memory.store.records.count(Chunk) == 1


def test_locked_chunks_are_neither_rewritten_nor_removed(memory, ollama):
    _, locked = fill(memory, {"Selection": [ACTIVE, PASSIVE]})
    memory.edit("Lock", [update(locked, locked=True)])
    assert not memory.propose("compress").proposals
    with pytest.raises(InvalidInput, match="Locked"):
        memory.propose("compress", chunks=memory.store.tree.chunk_ids(locked.concept_id))
    memory.apply(*memory.propose("prune").proposals)
    assert texts(memory, "Selection") == [PASSIVE]


def test_prune_leaves_a_chunk_that_was_derived_from_its_likeness(memory):
    fill(memory, {"Selection": [ACTIVE, f"derived: {PASSIVE}"]})
    assert not memory.propose("prune").proposals


def test_prune_offers_expired_and_unsupported_chunks(memory):
    old, wrong, _ = fill(memory, {"Notes": [HEART[0], TAXES[0], ACTIVE]})
    memory.edit("Date", [update(old, valid_until="2001"), update(wrong, standing="unsupported")])
    reasons = [memory.card(id).proposal.reason for id in memory.propose("prune").proposals]
    assert reasons == ["It held only until 2001.", "It has no support."]
    memory.apply_all()
    assert texts(memory, "Notes") == [ACTIVE]
