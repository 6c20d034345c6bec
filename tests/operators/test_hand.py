"""The operators without a model, through the command line."""

import pytest

from tests.support.outline import fill, records
from workbench.memory.records import Chunk


@pytest.fixture
def hand(memory, run):
    """Runs `workbench hand …`, with a whole number standing for the id of that chunk."""
    outline = {"Heart": ["It pumps.", "It beats.", "gap: Why?"], "Lung": ["It breathes."]}
    ids = [chunk.id for chunk in fill(memory, outline)]

    def hand(name, *words, **options):
        return run(f"hand {name}", *(ids[w] if isinstance(w, int) else w for w in words), **options)

    return hand


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (("update", 0, "It pumps blood."), ("Reword fact in Heart", "It pumps blood.")),
        (("merge", "Heart", "Lung"), ("Aliases of “Heart”", "Lung")),
        (("split", "Heart", "--move", 1, "Pulse"), ("Move from Heart to Pulse", "It beats.")),
        (("connect", "Heart", "feeds", "Lung", 0), ("New semantic", "Heart → feeds → Lung")),
        (("compress", "It pumps in beats.", 0, 1), ("Reword fact", "It pumps in beats.")),
        (("prune", 1, "--covered-by", 0), ("Remove fact in Heart", None)),
        (("conflict", 0, 3), ("Conflict between", "open")),
        (("verify", "supported", 0), ("Standing of “It pumps.”", "supported")),
        (("generalize", "Organs move.", 0, 3), ("New principle in Heart", "Organs move.")),
        (("infer", "It lives.", 0, "--concept", "Life"), ("New derived fact in Life", "It lives.")),
        (("specialize", "It races.", 1, "Sport"), ("New concept under Heart", "Sport")),
        (("abstract", "Organ", "Heart", "Lung"), ("Move from top level to Organ", "Lung")),
        (("analogy", "Heart", "Lung", "Blood ↔ air"), ("New analogy in Heart", "Blood ↔ air")),
        (("gap", "Lung", "How?"), ("New gap in Lung", "How?")),
        (("answer", 2, 0), ("Answer to “Why?”", "It pumps.")),
    ],
)
def test_each_is_one_undo_step(memory, hand, words, line):
    before = records(memory)
    change = hand(*words)["id"]
    lines = memory.store.describe(memory.store.history.between(change - 1, change))
    assert any(shown.label.startswith(line[0]) and shown.after == line[1] for shown in lines), lines
    memory.undo()
    assert records(memory) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("merge", "Heart", "heart"), "at least two"),
        (("split", "Heart", "--move", 3, "Air"), "is not in Heart"),
        (("split", "Heart", "--move", 0, "A", "--move", 0, "B"), "one part only"),
        (("split", "Heart", "--move", 0, " "), "name is empty"),
        (("compress", "It pumps.", 0, 0), "at least two"),
        (("compress", "It pumps.", 0, 2), "asserts nothing"),
        (("infer", "So it is.", 2), "asserts nothing"),
        (("abstract", "Heart", "Heart", "Lung"), "beneath itself"),
        (("conflict", 0, 0), "two different"),
        (("answer", 0, 1), "not a gap"),
        (("prune", "k0"), "no chunk"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(memory, hand, words, message):
    before = records(memory)
    assert message in hand(*words, fails=True)
    assert records(memory) == before


def test_a_parent_can_be_merged_into_its_grandchild(memory):
    fill(memory, {"A": ["One."], "A > B": [], "B > C": ["Two."]})
    memory.hand.merge("C", "A")
    tree = memory.store.tree
    assert (tree.concept("C").parent_id, tree.concept("B").parent_id) == (
        None,
        tree.concept("A").id,
    )
    assert memory.store.records.count(Chunk, concept_id=tree.concept("C").id) == 2
