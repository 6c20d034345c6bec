"""Reading sources into proposals."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.api.base import Base, PathName
from workbench.memory.records import Span
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.operators.ingestion.batches import Depth
    from workbench.operators.ingestion.outcome import Report
    from workbench.operators.judging.echoes import Echo


class Ingesting(Base):
    def ingest(
        self,
        *paths: PathName,
        verbatim: bool = False,
        depth: Depth | None = None,
        again: bool = False,
        task: Task = UNWATCHED,
    ) -> Report:
        """Store files or folders as sources and queue proposals from what is unread in them."""
        from workbench.operators.ingestion.job import Ingestion, Manner

        return Ingestion(self._context(task), Manner(verbatim, depth, again)).files(
            map(Path, paths)
        )

    def ingest_text(
        self,
        text: str,
        title: str = "",
        *,
        verbatim: bool = False,
        depth: Depth | None = None,
        again: bool = False,
        author: str = "",
        task: Task = UNWATCHED,
    ) -> Report:
        """The same for a text. `author` names the agent that sent it."""
        from workbench.operators.ingestion.job import Ingestion, Manner

        context = self._context(task, author=author)
        return Ingestion(context, Manner(verbatim, depth, again)).text(text, title)

    def resume(
        self,
        source_id: str,
        *,
        verbatim: bool = False,
        depth: Depth | None = None,
        again: bool = False,
        task: Task = UNWATCHED,
    ) -> Report:
        """Read the failed and unread passages of a stored source, or with `again` all of it."""
        from workbench.operators.ingestion.job import Ingestion, Manner

        return Ingestion(self._context(task), Manner(verbatim, depth, again)).resume(source_id)

    def echoes(self, chunk_id: str, *, wait: bool = True, task: Task = UNWATCHED) -> list[Echo]:
        """The chunks that this one repeats or contradicts."""
        from workbench.operators.judging.echoes import echoes

        return echoes(replace(self._context(task), wait=wait), chunk_id)

    def source_wording(self, spans: Iterable[Span]) -> str:
        """The source's own words at these spans, without markup."""
        from workbench.formats.sentences import sentences

        quotes = map(self.store.sources.quote, spans)
        return " ".join(s.text for quote in quotes for s in sentences(quote, 0, len(quote)))
