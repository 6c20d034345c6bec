import pytest

from workbench.inference.language import language_of
from workbench.operators.judging import checks
from workbench.settings import Settings
from workbench.task import UNWATCHED

FILLER = [f"Plot {number} was weeded and watered by hand every week." for number in range(60)]


@pytest.fixture
def context(memory):
    return memory._context(UNWATCHED)


@pytest.mark.parametrize(
    ("ground", "text", "passed", "words"),
    [
        ("Netting, though costly, protects cherries.", "Netting protects cherries.", True, "Supp"),
        ("Netting protects cherries.", "Netting protects cherries from frost.", False, "more"),
        ("Netting protects cherries.", "Netting does not protect cherries.", False, "contradict"),
        ("The rate is set to 0.5.", "The rate is 0.05.", False, "0.05"),
        ("The yield was 79%.", "The yield was over 79%.", False, "over"),
        ("Netting may protect cherries.", "Netting protects cherries.", False, "may"),
        ("Netting protects cherries.", "Netting protects cherries. It is cheap.", False, "more"),
        ("Selektion verringert die Vielfalt.", "Selektion erhöht die Vielfalt.", None, "Not check"),
        ("Es ist kalt. Der See friert zu.", "Der See friert zu.", True, "Supported"),
    ],
)
def test_supported(context, ground, text, passed, words):
    check = checks.supported(context, text, [ground], "k1")
    assert (check.passed, check.about) == (passed, "k1")
    assert words in check.text


def test_support_is_found_at_the_end_of_a_long_passage(context):
    passage = " ".join([*FILLER, "In the end, the netting protected the cherries."])
    assert checks.supported(context, "Netting protected the cherries.", [passage]).passed


def test_no_grounds_support_nothing(context):
    assert not checks.supported(context, "Netting protects cherries.", []).passed


def test_kept_names_what_was_lost(context):
    originals = ["Netting protects cherries.", "Netting is costly.", "Starlings eat cherries."]
    found = checks.kept(context, originals, "Netting is costly, but it protects cherries.")
    assert [check.passed for check in found] == [True, True, False]
    assert "Starlings" in found[2].text


@pytest.mark.parametrize(
    ("text", "opinion", "passed", "disagrees"),
    [
        ("Netting protects cherries.", "follows", True, False),
        ("Netting protects cherries.", "neither", False, True),
        ("Netting harms cherries.", "follows", False, True),
        ("Netting harms cherries.", "contradicts", False, False),
    ],
)
def test_a_second_opinion_that_differs_is_shown(memory, ollama, text, opinion, passed, disagrees):
    memory.configure(Settings(host=ollama.host, second_opinion="large"))
    ollama.fallback = {"verdict": opinion}
    check = checks.supported(memory._context(UNWATCHED), text, ["Good netting protects cherries."])
    assert (check.passed, "large disagrees" in check.text) == (passed, disagrees)


def test_a_missing_second_opinion_is_reported(memory, ollama):
    memory.configure(Settings(host=ollama.host, second_opinion="absent"))
    context = memory._context(UNWATCHED)
    assert checks.supported(context, "It rains.", ["It rains hard."]).passed
    assert "no second opinion" in context.notes[0]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Selection reduces diversity.", "en"),
        ("Céline Dion is married to René Angélil.", "en"),
        ("Selektion erhöht die Vielfalt.", "de"),
        ("Darwin schrieb On the Origin of Species und wurde damit berühmt.", "de"),
        ("Jürgen Klopp lives in Köln.", "en"),
        ("Het water is koud of het was bevroren.", "nl"),
        ("变异步长控制搜索范围 and the rest", "zh"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


@pytest.mark.ollama
def test_a_real_model_as_the_judge_gives_a_verdict(memory, real_writer):
    settings = memory.models.settings
    memory.configure(Settings(host=settings.host, judge=settings.model))
    check = checks.supported(memory._context(UNWATCHED), "It rains.", ["It rains hard."])
    assert check.passed is not None
