"""Checkpoints, reverts and the overview."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.api.base import Base
from workbench.memory import timeline
from workbench.memory.history import Change
from workbench.memory.proposals import Line
from workbench.memory.timeline import Checkpoint, Point

if TYPE_CHECKING:
    from workbench.memory.overview import Overview


class Timeline(Base):
    """A point is a checkpoint's name, or the id of a change for the state after it."""

    def checkpoint(self, name: str, point: Point | None = None) -> Checkpoint:
        """Name the present state, or an earlier one."""
        return timeline.add_checkpoint(self.store, name, point)

    def checkpoints(self) -> list[Checkpoint]:
        """Newest first."""
        return timeline.checkpoints(self.store)

    def forget_checkpoint(self, name: str) -> None:
        timeline.forget_checkpoint(self.store, name)

    def diff(self, start: Point, end: Point | None = None) -> list[Line]:
        """The net difference between two points, or from one to the present."""
        with self.store.file.reading():
            ids = (timeline.locate(self.store, point) for point in (start, end))
            return self.store.describe(self.store.history.between(*ids))

    def revert(self, change_id: int) -> Change:
        """Take back one change alone. Raises Outdated if later ones depend on it."""
        return timeline.revert(self.store, change_id)

    def restore(self, point: Point) -> Change | None:
        """Go back to a point, as a new change."""
        return timeline.restore(self.store, point)

    def overview(self) -> Overview:
        from workbench.memory.overview import overview

        return overview(self.store)
