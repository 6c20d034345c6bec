"""Search."""

from workbench.api.base import Base
from workbench.search.hybrid import Hit
from workbench.task import UNWATCHED, Task


class Finding(Base):
    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        meaning: bool = True,
        wait: bool = True,
        task: Task = UNWATCHED,
    ) -> list[Hit]:
        """The best chunks by keywords and, unless `meaning` is off, by vectors.

        Without `wait`, chunks in a large backlog of indexing are found by keywords only.
        """
        return self._search.find(query, limit, task, meaning=meaning, wait=wait)

    def index(self, *, task: Task = UNWATCHED) -> None:
        """Embed the chunks that have no vector yet."""
        self._search.index(task)
