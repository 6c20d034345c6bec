"""The judge's independent checks on what the writer wrote."""

from collections.abc import Sequence

from workbench.errors import ModelUnavailable
from workbench.inference.judge import Pair, Verdict
from workbench.memory.proposals import Check
from workbench.operators.context import Context
from workbench.operators.judging.compare import Bearing
from workbench.operators.judging.entailment import Support, supports
from workbench.text import shorten

_PASSED = {"follows": True, "unchecked": None, "exceeds": False, "contradicted": False}


def supported(context: Context, text: str, grounds: Sequence[str], about: str = "") -> Check:
    """Whether `text` adds nothing to its `grounds`."""
    claim = [(grounds, text)]
    (support,), (second,) = supports(context.weigh, claim), second_opinions(context, claim)
    return support_check(context, support, second, about)


def kept(context: Context, originals: Sequence[str], text: str, about: str = "") -> list[Check]:
    """For each original, whether `text` still says it."""
    claims = [([text], original) for original in originals]
    found = zip(supports(context.weigh, claims), second_opinions(context, claims), strict=True)
    checks = []
    for original, (support, second) in zip(originals, found, strict=True):
        passed = _PASSED[support.outcome]
        wording = {True: "Keeps", False: "May lose", None: "Not checked:"}[passed]
        check = Check(f"{wording} “{shorten(original)}”", passed, about)
        checks.append(_seconded(context, check, _PASSED[second.outcome]))
    return checks


def support_check(
    context: Context, support: Support, second: Support, about: str, grounds: str = "evidence"
) -> Check:
    wordings = {
        "follows": f"Supported by its {grounds}",
        "unchecked": f"Not checked against its {grounds}",
        "exceeds": f"May say more than its {grounds}",
        "contradicted": f"May contradict its {grounds}",
    }
    text = wordings[support.outcome]
    if support.detail:
        text = f"“{shorten(support.detail)}” is not in its {grounds}"
    elif support.hedge:
        text = f"Leaves out the “{support.hedge}” of its {grounds}"
    return _seconded(context, Check(text, _PASSED[support.outcome], about), _PASSED[second.outcome])


def on_pair(context: Context, old: str, new: str, bearing: Bearing) -> tuple[Check, ...]:
    """The second opinion, if there is one, on what `compare` found."""
    pairs = {"refines": [(new, old)], "same": [(old, new), (new, old)]}.get(bearing, [(old, new)])
    verdicts = [verdict for verdict in _weigh_again(context, pairs) if verdict]
    if bearing == "unchecked" or len(verdicts) < len(pairs):
        return ()
    agrees = all(v.contradicts if bearing == "conflict" else v.entails for v in verdicts)
    name = context.models.settings.second_opinion
    return (Check(f"{name} {'agrees' if agrees else 'disagrees'} with the judge", agrees),)


def second_opinions(context: Context, claims: Sequence[tuple[Sequence[str], str]]) -> list[Support]:
    if not context.models.settings.second_opinion:
        return [Support("unchecked")] * len(claims)
    return supports(lambda pairs: _weigh_again(context, pairs), claims)


def _weigh_again(context: Context, pairs: Sequence[Pair]) -> list[Verdict | None]:
    try:
        if pairs and context.models.settings.second_opinion:
            return context.models.second_opinion(context.task).weigh(pairs, context.task)
    except ModelUnavailable as error:
        context.note(f"There is no second opinion. {error}")
    return [None] * len(pairs)


def _seconded(context: Context, check: Check, second: bool | None) -> Check:
    """Neither overrules the other: a disagreement fails the check, and says so."""
    if check.passed is None or second in (None, check.passed):
        return check
    name = context.models.settings.second_opinion
    return Check(f"{check.text}, but {name} disagrees", False, check.about)
