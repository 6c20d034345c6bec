"""Pointing out that a hand-written chunk repeats or contradicts another."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from workbench.text import shorten

if TYPE_CHECKING:
    from workbench.operators.judging.echoes import Echo
    from workbench.ui.widgets.empty import Step
    from workbench.ui.window import Window

_SAYINGS = {
    "conflict": "This contradicts",
    "same": "This repeats",
    "covered": "This is already covered by",
    "refines": "This says more precisely",
    "unchecked": "This is close to",
}


def point_out_echoes(window: Window, chunk_id: str) -> None:
    job = window.session.quick("echoes", chunk_id, wait=False).listen(lambda event: None)
    job.then(partial(_show, window, chunk_id))


def _show(window: Window, chunk_id: str, echoes: list[Echo]) -> None:
    def mark_conflict() -> None:
        window.select([first.chunk.id, chunk_id])
        window.trigger("hand-conflict")

    if echoes and window.session.store.records.find(chunk_id):
        first = echoes[0]
        steps: list[Step] = [("Show it", partial(window.go, first.chunk.id))]
        steps += [("Mark as conflict…", mark_conflict)] if first.bearing == "conflict" else []
        lines = (f"{_SAYINGS[e.bearing]} “{shorten(e.chunk.text, 160)}”" for e in echoes[:2])
        window.toast("\n".join(lines), *steps, lasting=True)
