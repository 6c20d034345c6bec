import pytest

from workbench.memory.records import Concept
from workbench.operators import connect, names
from workbench.operators.ingestion.salience import is_aside
from workbench.operators.ingestion.standalone import leans_on_context, resolved
from workbench.operators.retrieve import Catalogue
from workbench.settings import Settings


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Step size", "step-sizes", True),
        ("CMA-ES", "CMAES", True),
        ("Regularisation", "regularization", True),
        ("L1 regularisation", "L2 regularisation", False),
        ("(μ,λ)-ES", "(μ+λ)-ES", False),
        ("C", "C++", False),
    ],
)
def test_which_names_are_the_same(one, other, same):
    assert (names.name_key(one) == names.name_key(other)) == same


def test_the_longest_name_is_the_one_mentioned(memory):
    concepts = [Concept(name=name) for name in ("Mutation", "Mutation strength", "ES", "步长")]
    found = Catalogue(memory.store, concepts).mentions("Mutation strengths, es gibt 变异步长.")
    assert list(found) == [concepts[1].id, concepts[3].id]


def test_an_abbreviation_and_its_long_form_are_aliases():
    text = "We train a Random Forest (RF) on it (see Table 1)."
    assert names.other_names("RF", text) == ("Random Forest",)
    assert names.other_names("random forests", text) == ("RF",)


@pytest.mark.parametrize(
    ("text", "label", "type"),
    [
        ("Frost causes erosion in cliffs.", "causes", "causal"),
        ("Frost does not cause erosion.", "does not cause", "causal"),
        ("Frost is one of the agents behind erosion.", "refers to", "semantic"),
        ("Rain, unlike frost, causes erosion.", "refers to", "semantic"),
        ("Frost delays erosion surveys.", "refers to", "semantic"),
        ("Frost delays erosion-control work.", "refers to", "semantic"),
        ("Frost causes erosion slowly in the hills.", "causes", "causal"),
    ],
)
def test_a_relation_takes_only_a_verb_that_joins_the_two_names(text, label, type):
    relation, _ = connect.relate(
        None, Concept(name="Frost"), Concept(name="Erosion"), [text], write=False
    )
    assert (relation.label, relation.type) == (label, type)


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("Frost speeds up the erosion.", "Frost → speeds up → Erosion"),
        ("Erosion is driven by frost.", "Erosion → is driven by → Frost"),
        ("Frost comes in winter.", "Erosion → refers to → Frost"),
        ("Frost cracks rock, and erosion removes it.", "Erosion → refers to → Frost"),
        ("", "Erosion → refers to → Frost"),
    ],
)
def test_a_writers_sentence_gives_the_label_and_its_direction(memory, ollama, sentence, shown):
    memory.configure(Settings.current("large"))
    memory.add("Frost", "Water freezes in winter.")
    memory.add("Erosion", "Cliffs wear away faster where there is frost.")
    ollama.script({"sentence": sentence, "type": "causal"})
    (id,) = memory.propose("connect").proposals
    assert [line.after for line in memory.card(id).lines] == [shown]


def test_a_pointing_phrase_gets_its_fuller_form_without_a_model():
    text = resolved(None, "However, a filter removes this noise.", ["The flaw is thermal noise."])
    assert text == "A filter removes the thermal noise."
    assert not leans_on_context(text)


@pytest.mark.parametrize(
    ("text", "before", "result"),
    [
        ("This noise helps exploration.", "Mutation adds noise.", "This noise helps exploration."),
        ("This reduces the variance.", "Take the mean.", "This reduces the variance."),
        ("No case has thus far been seen.", "", "No case has thus far been seen."),
        ("Der Druck steigt also mit der Wärme.", "", "Der Druck steigt also mit der Wärme."),
        ("In this study, we introduce a tool.", "", "We introduce a tool."),
        ("However, p53 binds DNA.", "", "p53 binds DNA."),
    ],
)
def test_what_cannot_be_resolved_safely_is_left_alone(text, before, result):
    assert resolved(None, text, [before]) == result


@pytest.mark.parametrize(
    ("text", "aside"),
    [
        ("A hash table gives constant-time lookup.", False),
        ("The rate doubles with heat (Fig. 2).", False),
        ("Table 2 lists the rates.", True),
        ("Why does it double?", True),
    ],
)
def test_remarks_about_the_document_are_no_claims(text, aside):
    assert is_aside(text) == aside
