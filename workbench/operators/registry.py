"""The operators that menus, the command line and Tidy offer. None is imported until it runs."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.errors import InvalidInput
from workbench.text import shorten

if TYPE_CHECKING:
    from workbench.operators.context import Context
    from workbench.operators.operator import Opportunity, Scope

TIDY = "tidy"
TIDY_BUDGET = 20  # Calls to the writer.


class Operator(NamedTuple):
    name: str
    title: str
    group: Literal["Acquire", "Organise", "Check", "Derive"]
    summary: str
    asks: str = ""  # What its hint stands for, if that is more than a wish.

    def survey(self, context: Context, scope: Scope) -> Iterable[Opportunity]:
        module = import_module(f"{__package__}.{self.name.replace('-', '_')}")
        found: Iterable[Opportunity] = module.survey(context, scope)
        return found


_ALL = (
    Operator("extract", "Extract", "Acquire", "Reread sources for concepts and compact chunks."),
    Operator(
        "retrieve",
        "Retrieve",
        "Acquire",
        "List the concepts that bear on a text or a selection.",
        asks="Text to find concepts for",
    ),
    Operator("add", "Add", "Acquire", "Offer what the sources say and the memory does not."),
    Operator("update", "Update", "Organise", "Fold a more precise chunk into the one it refines."),
    Operator("merge", "Merge", "Organise", "Make one concept of two that are the same."),
    Operator("split", "Split", "Organise", "Divide a broad concept into sub-concepts."),
    Operator("connect", "Connect", "Organise", "Relate concepts, citing the chunks behind it."),
    Operator("compress", "Compress", "Organise", "Say the same in fewer chunks."),
    Operator("prune", "Prune", "Organise", "Remove redundant, obsolete or refuted chunks."),
    Operator("detect-conflict", "Detect conflicts", "Check", "Find chunks that contradict."),
    Operator("repair-conflict", "Repair conflicts", "Check", "Offer ways to settle a conflict."),
    Operator("verify", "Verify", "Check", "Check chunks against their evidence or premises."),
    Operator("generalize", "Generalize", "Derive", "State the principle behind several chunks."),
    Operator(
        "specialize",
        "Specialize",
        "Derive",
        "Apply a principle to a named context.",
        asks="Context to apply it to",
    ),
    Operator("abstract", "Abstract", "Derive", "Put a parent concept over several."),
    Operator("infer", "Infer", "Derive", "State a consequence that no chunk states."),
    Operator("analogy", "Analogy", "Derive", "Map the roles of one concept onto another."),
    Operator("find-gap", "Find gaps", "Derive", "Ask open questions, and close answered ones."),
)
OPERATORS = {operator.name: operator for operator in _ALL}


def operator_named(name: str) -> Operator:
    if name not in OPERATORS:
        known = ", ".join((*OPERATORS, TIDY))
        raise InvalidInput(f"There is no operator “{shorten(name)}”. Choose from: {known}.")
    return OPERATORS[name]
