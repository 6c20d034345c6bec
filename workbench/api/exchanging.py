"""Export and import."""

from workbench.api.base import Base


class Exchanging(Base):
    pass
