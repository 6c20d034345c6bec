"""Integrity, backups and purging."""

from workbench.api.base import Base


class Upkeep(Base):
    pass
