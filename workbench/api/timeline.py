"""Checkpoints, reverts, the overview, the graph and the example."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.api.base import Base
from workbench.memory import timeline
from workbench.memory.history import Change
from workbench.memory.proposals import Line
from workbench.memory.timeline import Checkpoint, Point
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.memory.neighbourhood import Neighbourhood
    from workbench.memory.overview import Overview
    from workbench.operators.ingestion.outcome import Report


class Timeline(Base):
    """A point is a checkpoint's name, or the id of a change for the state after it."""

    def checkpoint(self, name: str, point: Point | None = None) -> Checkpoint:
        """Name the present state, or an earlier one."""
        return timeline.add_checkpoint(self.store, name, point)

    def checkpoints(self) -> list[Checkpoint]:
        """Newest first."""
        return timeline.checkpoints(self.store)

    def forget_checkpoint(self, name: str) -> None:
        """Drop a checkpoint's name. The history stays as it is."""
        timeline.forget_checkpoint(self.store, name)

    def diff(self, start: Point, end: Point | None = None, limit: int = -1) -> list[Line]:
        """The net difference from a point to another or the present, in `limit` records at most."""
        return timeline.diff(self.store, start, end, limit)

    def revert(self, change_id: int) -> Change:
        """Take back one change alone. Raises Outdated if later ones depend on it."""
        return timeline.revert(self.store, change_id)

    def restore(self, point: Point) -> Change | None:
        """Go back to a point, as a new change."""
        return timeline.restore(self.store, point)

    def overview(self) -> Overview:
        """Totals, what needs attention, acceptance by operator, and words read and kept."""
        from workbench.memory.overview import overview

        return overview(self.store)

    def neighbourhood(self, concept: str | None = None, depth: int = 1) -> Neighbourhood:
        """A map of what surrounds a concept, or else the one with the most relations."""
        from workbench.memory.neighbourhood import neighbourhood

        return neighbourhood(self.store, concept, depth)

    def load_example(self, *, task: Task = UNWATCHED) -> Report:
        """Fill an empty memory with the example, and queue proposals from its second text."""
        from workbench.operators import example

        return example.load(self._context(task))
