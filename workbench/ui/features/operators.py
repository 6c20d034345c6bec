"""The Operators menu: Tidy, and each operator on the selection or on the whole memory."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from workbench.errors import ModelUnavailable
from workbench.memory.records import Chunk
from workbench.operators.registry import OPERATORS, TIDY, Operator
from workbench.ui.actions import Action, Selection

if TYPE_CHECKING:
    from workbench.operators.runner import Report
    from workbench.ui.widgets.empty import Step
    from workbench.ui.window import Window

_EVERYTHING = Selection()


def install(window: Window) -> None:
    tip = "Look at what has changed, and propose what would help most."
    tidy = partial(_propose, window, TIDY, "Tidy", _EVERYTHING)
    window.add_action(Action(TIDY, "Tidy", tidy, "Operators", "Ctrl+T", 10, tip=tip))
    for operator in OPERATORS.values():
        _add(window, operator)
    window.add_action(
        Action(
            "search-sources",
            "Search my sources",
            lambda: _propose(window, "find-gap", "Searching", Selection(_open_gaps(window))),
            "Operators",
            group=10,
            enabled=lambda: bool(_open_gaps(window)),
            context=True,
            tip="Look for passages that answer the selected gap.",
        )
    )


def _add(window: Window, operator: Operator) -> None:
    dots = "…" if operator.asks else ""
    window.add_action(
        Action(
            f"propose-{operator.name}",
            operator.title + dots,
            lambda: _start(window, operator, window.selection),
            f"Operators/{operator.group}",
            context=True,
            tip=f"{operator.summary} Works on the selection, or without one on the whole memory.",
        )
    )
    window.add_action(
        Action(
            f"propose-{operator.name}-everywhere",
            f"{operator.title} in the whole memory{dots}",
            partial(_start, window, operator, _EVERYTHING),
            "Operators/Whole memory",
            group=80,
            tip=operator.summary,
        )
    )


def _start(window: Window, operator: Operator, selection: Selection) -> None:
    propose = partial(_propose, window, operator.name, operator.title, selection)
    if not operator.asks:
        propose()
        return
    from workbench.ui.views.operators_form import Field, Form

    field = Field(f"{operator.asks} (optional)", required=False)
    Form(window, operator.title, [operator.summary], [field], propose).open()


def _propose(window: Window, name: str, title: str, selection: Selection, hint: str = "") -> None:
    concepts, chunks = selection.concept_ids, selection.chunk_ids
    job = window.session.run("propose", name, *concepts, chunks=chunks, hint=hint)
    job.titled(title).then(partial(_show, window), partial(_explain, window))


def _show(window: Window, report: Report) -> None:
    steps: list[Step] = []
    if report.proposals:
        steps.append(("Review", partial(window.go, "review", report.proposals[0])))
    if report.unfinished and report.calls:
        steps.append(("Go on", partial(window.trigger, TIDY)))
    for name in report.concepts[:3]:
        found = window.session.store.tree.called(name)
        steps += [(name, partial(window.go, concept.id)) for concept in found[:1]]
    window.toast(report.summary, *steps, lasting=bool(steps or report.failures))


def _explain(window: Window, error: Exception) -> None:
    can_set_up = isinstance(error, ModelUnavailable) and "model-setup" in window.registry.entries
    steps = [("Choose a model…", partial(window.trigger, "model-setup"))] if can_set_up else []
    window.show_error(error, *steps)


def _open_gaps(window: Window) -> tuple[str, ...]:
    chunks = window.session.store.records.many(Chunk, window.selection.chunk_ids[:20])
    return tuple(chunk.id for chunk in chunks if chunk.kind == "gap" and not chunk.answer_id)
