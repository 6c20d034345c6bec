"""The judge's independent checks on what the writer wrote."""

from collections.abc import Sequence

from workbench.memory.proposals import Check
from workbench.operators.context import Context
from workbench.text import shorten

_SURE = 0.5


def supported(context: Context, text: str, grounds: Sequence[str], about: str = "") -> Check:
    """Whether `text` adds nothing to its `grounds`."""
    (verdict,) = context.weigh([(" ".join(grounds), text)])
    if verdict is None:
        return Check("Not checked against its evidence", None, about)
    if verdict.entails > _SURE:
        return Check("Supported by its evidence", True, about)
    return Check("May say more than its evidence", False, about)


def kept(context: Context, originals: Sequence[str], text: str, about: str = "") -> list[Check]:
    """For each original, whether `text` still says it."""
    verdicts = context.weigh([(text, original) for original in originals])
    checks = []
    for original, verdict in zip(originals, verdicts, strict=True):
        passed = verdict and verdict.entails > _SURE
        wording = {True: "Keeps", False: "May lose", None: "Not checked:"}[passed]
        checks.append(Check(f"{wording} “{shorten(original)}”", passed, about))
    return checks
