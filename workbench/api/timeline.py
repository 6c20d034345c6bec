"""Checkpoints, reverts and the overview."""

from workbench.api.base import Base


class Timeline(Base):
    pass
