"""How each kind of proposal that is made in this package is tried again."""

from collections.abc import Callable

from workbench.answers import observations, pages, refresh
from workbench.memory.proposals import Proposal
from workbench.operators.context import Context
from workbench.operators.runner import Report

AGAIN: dict[str, Callable[[Context, Proposal], Report]] = {
    observations.OPERATOR: observations.again,
    pages.REFRESH: refresh.again,
}
