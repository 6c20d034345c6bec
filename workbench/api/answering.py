"""Answers, pages and guidance."""

from workbench.api.base import Base


class Answering(Base):
    pass
