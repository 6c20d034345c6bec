"""Reading sources into proposals."""

from workbench.api.base import Base


class Ingesting(Base):
    pass
