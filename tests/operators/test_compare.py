import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fake_ollama import prompt_of
from workbench.errors import ModelUnavailable
from workbench.operators.judging.compare import Candidate, compare
from workbench.operators.judging.contrast import plainly_clash, rivalry
from workbench.operators.judging.likeness import dropped_hedge, foreign_detail, trades_places
from workbench.settings import Settings
from workbench.task import UNWATCHED

GERMAN = ("Selektion verringert die Vielfalt.", "Selektion erhöht die Vielfalt.")


def bearing(memory, old, new):
    context = memory._context(UNWATCHED)
    one, other = context.index.embed([old, new], UNWATCHED)
    return compare(context, [Candidate(old, new, float(one @ other))])[0].bearing


def pairs(text):
    return [line.strip().split(" | ") for line in text.strip().splitlines()]


CONFLICTS = """
    Large mutation strength improves exploration. | Large mutation strength reduces optimization performance.
    Dropout improves accuracy on this benchmark. | Dropout lowers accuracy on this benchmark.
    Selection reduces diversity. | Selection does not reduce diversity.
    Diversity is reduced by selection. | Selection doesn't reduce diversity.
    The user loves React. | The user has switched to Vue.
    Loves React | Switched to Vue
    Maria lives in Lisbon. | Maria resides in Oslo.
    The director of Acme is Ann Lee. | The director of Acme is Rui Costa.
    Paris is the capital of France. | Lyon is the capital of France.
    The learning rate is 0.5. | The learning rate is 0.05.
    The step size is $\\sigma = 0.5$. | The step size is $\\sigma = 2$.
    The ticket costs $5. | The ticket costs $8.
    The offset is -5. | The offset is 5.
    10% of the seeds germinate. | 60% of the seeds germinate.
    Increased pressure is linked to aneurysms. | Decreased pressure is linked to aneurysms.
    Method A outperforms method B. | Method B outperforms method A.
    Tides follow the moon. The bay is 40 m deep. | Tides follow the moon. The bay is 90 m deep.
"""  # noqa: E501
DIFFERENT = """
    Adam uses momentum. | Adam uses bias correction.
    Evolution Strategies use mutation. | Evolution Strategies use recombination.
    A plays goalkeeper. | B plays goalkeeper.
    L1 gives sparse weights. | L2 gives small weights.
    The (μ,λ)-ES discards its parents. | The (μ+λ)-ES keeps its parents.
    Plus selection keeps the parents. | Comma selection discards the parents.
    If the steps agree, the path grows. | If the steps cancel out, the path shrinks.
    High pressure raises the boiling point. | Low pressure lowers the boiling point.
    Water boils at 100 degrees at sea level. | Water boils at 70 degrees on Everest.
    In 2010 the firm had 50 employees. | In 2020 the firm had 400 employees.
    Clara Schumann was born in Leipzig. | Clara Schumann died in Frankfurt.
    Reduced diversity leads to stagnation. | Strong selection leads to stagnation.
    Low haemoglobin limits oxygen transport. | A lack of iron limits oxygen transport.
    The loss is $f(w) = \\|Xw\\|^2$. | The loss is $g(v) = \\|Yv\\|_1$.
    Models that use boosting: | Models that use averaging:
    The results are shown in Table 2. | The results are shown in Table 3.
"""
LOOKALIKES = """
    Smoking causes cancer. | Cancer causes smoking.
    The record was pressed in 1995 and sold in 1996. | The record was sold in 1995 and pressed in 1996.
    The gene Egr2 regulates B cells. | The gene Egr3 regulates B cells.
    The dose is 5 mg. | The dose is 5 g.
    The dose is 5mg. | The dose is 5g.
    The drug may reduce pain. | The drug reduces pain.
"""  # noqa: E501


@pytest.mark.parametrize(("old", "new"), pairs(CONFLICTS))
def test_conflicts(memory, old, new):
    assert bearing(memory, old, new) == bearing(memory, new, old) == "conflict"


@pytest.mark.parametrize(("old", "new"), pairs(DIFFERENT))
def test_another_subject_property_or_condition_is_no_conflict(memory, old, new):
    assert bearing(memory, old, new) == bearing(memory, new, old) == "different"


@pytest.mark.parametrize(("old", "new"), pairs(LOOKALIKES))
def test_the_same_words_do_not_make_a_duplicate(memory, old, new):
    assert bearing(memory, old, new) != "same"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Selection reduces diversity.", "Diversity is reduced by selection.", "same"),
        ("The car is cheap.", "The automobile is inexpensive.", "same"),
        ("Ann and Rui wrote the book.", "Rui and Ann wrote the book.", "same"),
        ("Mutation adds noise.", "Mutation adds Gaussian noise to each coordinate.", "refines"),
        ("Mutation adds Gaussian noise to each coordinate.", "Mutation adds noise.", "covered"),
        (*GERMAN, "unchecked"),
        ("Die Schrittweite sinkt nahe dem Optimum.", "Wale atmen durch ein Blasloch.", "different"),
    ],
)
def test_likeness(memory, old, new, expected):
    assert bearing(memory, old, new) == expected


def test_long_texts_that_differ_only_at_their_ends_are_no_duplicates(memory):
    opening = "The plot was weeded and watered by hand every week. " * 60
    assert bearing(memory, opening + "Rye grew.", opening + "Hail fell.") == "unchecked"


def test_without_a_judge_lookalikes_are_unchecked(memory, monkeypatch):
    def missing(task):
        raise ModelUnavailable("Offline.")

    monkeypatch.setattr(memory.models, "judge", missing)
    assert bearing(memory, "Frost kills the buds.", "Frost never kills the buds.") == "unchecked"


@pytest.mark.parametrize("role", ["judge", "second_opinion"])
@pytest.mark.parametrize(("model", "expected"), [("large", "conflict"), ("tiny", "unchecked")])
def test_other_languages_go_to_a_capable_model_only(memory, ollama, role, model, expected):
    memory.configure(Settings(host=ollama.host, **{role: model}))
    ollama.fallback = {"verdict": "contradicts"}
    assert bearing(memory, *GERMAN) == expected
    assert bool(ollama.requests) == (model == "large")


def test_an_ollama_judge_is_spared_the_second_direction(memory, ollama):
    memory.configure(Settings(host=ollama.host, judge="large"))
    ollama.fallback = {"verdict": "neither"}
    assert (
        bearing(memory, "Rye rises slowly in the cold.", "Rye rises well in the cold.")
        == "different"
    )
    (request,) = ollama.requests
    assert "Claim: Rye rises well" in prompt_of(request)


def test_an_unusable_verdict_is_not_a_verdict(memory, ollama):
    memory.configure(Settings(host=ollama.host, judge="large"))
    ollama.fallback = "Hard to say."
    assert bearing(memory, *GERMAN) == "unchecked"


TEXTS = st.text() | st.lists(
    st.sampled_from(["If", "the", "is", "of", "not", ",", "(", ")", "5", "Oslo", "uses", "in", "."])
).map(" ".join)


@given(TEXTS, TEXTS, st.floats(-1, 1))
def test_any_text_can_be_read(old, new, cosine):
    rivalry(old, new, cosine)
    for rule in (plainly_clash, trades_places, foreign_detail, dropped_hedge):
        rule(old, new)
        assert not rule(old, old)
