"""Running operators."""

from workbench.api.base import Base


class Proposing(Base):
    pass
