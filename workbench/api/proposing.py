"""Running operators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.api.base import Base
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.operators.hand import Hand
    from workbench.operators.runner import Report


class Proposing(Base):
    @property
    def hand(self) -> Hand:
        """The operators without a model: `memory.hand.merge("Step size", "Step sizes")`."""
        from workbench.operators.hand import Hand

        return Hand(self.store)

    def propose(
        self,
        operator: str,
        *concepts: str,
        chunks: Sequence[str] = (),
        hint: str = "",
        budget: int | None = None,
        task: Task = UNWATCHED,
    ) -> Report:
        """Run an operator, or "tidy", on these concepts and chunk ids, or on the whole memory.

        `budget` is the most calls to the writer. Only Tidy has one by default.
        """
        from workbench.operators import controller

        scope = controller.scope_of(self.store, concepts, chunks)
        return controller.propose(self._context(task, hint.strip()), operator, scope, budget)

    def retry(self, proposal_id: int, hint: str = "", *, task: Task = UNWATCHED) -> Report:
        """Replace a pending proposal with another try, or propose an outdated one afresh."""
        from workbench.answers.again import AGAIN
        from workbench.operators import controller

        return controller.retry(self._context(task, hint.strip()), proposal_id, AGAIN)
