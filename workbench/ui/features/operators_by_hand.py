"""Operators > By hand: a person does an operator's work on the selection, with no model."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from workbench.ui.actions import Action

if TYPE_CHECKING:
    from workbench.ui.window import Window

_ONE, _TWO, _SOME, _SEVERAL = (1, 1), (2, 2), (1, math.inf), (2, math.inf)
_ANY = (0, math.inf)

# The name of a form, its title, and how many concepts and chunks must be selected.
_FORMS = (
    ("update", "Reword a chunk", _ANY, _ONE),
    ("merge", "Merge concepts", _SEVERAL, _ANY),
    ("split", "Split off chunks", _ANY, _SOME),
    ("connect", "Connect two concepts", _TWO, _ANY),
    ("compress", "Compress chunks", _ANY, _SEVERAL),
    ("prune", "Prune chunks", _ANY, _SOME),
    ("conflict", "Mark a conflict between two chunks", _ANY, _TWO),
    ("verify", "Set the standing of chunks", _ANY, _SOME),
    ("generalize", "Generalize from chunks", _ANY, _SOME),
    ("specialize", "Specialize a chunk", _ANY, _ONE),
    ("abstract", "Abstract over concepts", _SEVERAL, _ANY),
    ("infer", "Infer from chunks", _ANY, _SOME),
    ("analogy", "Draw an analogy between two concepts", _TWO, _ANY),
    ("gap", "Note a gap in a concept", _ONE, _ANY),
    ("answer", "Answer a gap with a chunk", _ANY, _TWO),
)


def install(window: Window) -> None:
    for name, title, concepts, chunks in _FORMS:
        window.add_action(
            Action(
                f"hand-{name}",
                f"{title}…",
                partial(_open, window, name),
                "Operators/By hand",
                group=80,
                enabled=partial(_fits, window, concepts, chunks),
                context=True,
            )
        )


def _fits(window: Window, concepts: tuple[float, float], chunks: tuple[float, float]) -> bool:
    counts = len(window.selection.concept_ids), len(window.selection.chunk_ids)
    return concepts[0] <= counts[0] <= concepts[1] and chunks[0] <= counts[1] <= chunks[1]


def _open(window: Window, name: str) -> None:
    from workbench.ui.views.operators_hand import HandForms

    forms = HandForms(window)
    if len(forms.concepts) + len(forms.chunks) < len(forms.selected):
        window.toast("Part of the selection is no longer in the memory.")
    else:
        getattr(forms, name)()
