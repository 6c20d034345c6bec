"""Answers, pages, observations and guidance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from workbench.api.base import Base
from workbench.memory.edits import Create, Delta, patched
from workbench.memory.filters import USABLE, Filter
from workbench.memory.history import Change
from workbench.memory.records import Block, Page
from workbench.task import UNWATCHED, Task

if TYPE_CHECKING:
    from workbench.answers.ask import Answer
    from workbench.answers.guidance import Guide
    from workbench.answers.pages import PageView
    from workbench.answers.refresh import Refresh
    from workbench.operators.runner import Report
    from workbench.search.hybrid import Hit
    from workbench.search.recall import Recall


class Answering(Base):
    """A `page` argument is a page's name, "folder/name" or id."""

    def recall(
        self,
        query: str,
        filter: Filter = USABLE,
        *,
        hops: int = 0,
        budget: int = 1000,
        task: Task = UNWATCHED,
    ) -> Recall:
        """The chunks for `query`, and up to `hops` relations away, within `budget` tokens."""
        from workbench.search.recall import recall

        return recall(self.store, self._search, query, filter, hops=hops, budget=budget, task=task)

    def ask(
        self,
        question: str,
        filter: Filter = USABLE,
        *,
        passages: bool = False,
        rounds: int = 3,
        task: Task = UNWATCHED,
    ) -> Answer:
        """A cited answer in at most `rounds` calls. `passages` admits unreviewed source text."""
        from workbench.answers.ask import ask

        return ask(self._context(task), question, filter, passages, max(rounds, 1))

    def guidance(self) -> Guide:
        """The mission, directives and disposition."""
        from workbench.answers import guidance

        return guidance.read(self.store)

    def guide(
        self,
        *,
        mission: str | None = None,
        directives: Sequence[str] | None = None,
        disposition: str | None = None,
    ) -> Change | None:
        """Set these parts of the guidance. An empty one is removed."""
        from workbench.answers import guidance

        with self.store.file.writing():
            edits = guidance.edits_for(self.store, mission, directives, disposition)
            return self.store.commit("Change the guidance", list(edits))

    def consolidate(
        self,
        *,
        budget: int | None = None,
        since: int | None = None,
        hint: str = "",
        task: Task = UNWATCHED,
    ) -> Report:
        """Propose observations for the facts that none draws together yet, in `budget` calls.

        `since` is the id of a change; only facts that came or changed after it are taken up.
        """
        from workbench.answers.observations import consolidate

        return consolidate(self._context(task, hint.strip()), budget, since)

    def correct(
        self, chunk_id: str, text: str, reason: str = "", *, author: str, task: Task = UNWATCHED
    ) -> int:
        """Queue another wording for a chunk in `author`'s name. Returns the proposal's id."""
        from workbench.answers.corrections import correct

        return correct(self._context(task, author=author), chunk_id, text, reason)

    def pages(self) -> list[Page]:
        """All pages, by folder and name."""
        from workbench.answers import pages

        return pages.all_pages(self.store)

    def page(self, page: str) -> PageView:
        """Its paragraphs, and why it is stale if it is. Calls no model."""
        from workbench.answers import pages

        return pages.view(self.store, self._page(page))

    def search_pages(self, query: str, limit: int = 10) -> list[Hit]:
        """Each hit has a page's id and name, and its best paragraph. Calls no model."""
        from workbench.answers import pages

        return pages.search(self.store, query, limit)

    def create_page(
        self, name: str, question: str, *, answer: Answer | None = None, **settings: Any
    ) -> Page:
        """`settings` are folder, tags, match, policy and interval. `answer` is its first text."""
        from workbench.answers import page_edits

        with self.store.file.writing():
            page = page_edits.checked(
                self.store, patched(Page(name=name, question=question), settings)
            )
            edits = page_edits.saved(self.store, page, answer) if answer else [Create(page)]
            self.store.commit(f"Create the page {page.name}", edits)
            return self._page(page.id)

    def change_page(self, page: str, /, **settings: Any) -> Change | None:
        """Set its name, question, folder, tags, match, policy or interval."""
        from workbench.answers import page_edits

        with self.store.file.writing():
            old = self._page(page)
            new = page_edits.checked(self.store, patched(old, settings))
            return self.store.commit(
                f"Change the page {old.name}", [Delta(old.id, old, new).edit()]
            )

    def write_page(
        self, page: str, markdown: str, seen: Sequence[Block] | None = None
    ) -> Change | None:
        """Replace its text by hand. `seen` are the blocks that the writing started from."""
        from workbench.answers import page_edits

        found = self._page(page)
        old = self.store.records.where(Block, page_id=found.id) if seen is None else seen
        edits = page_edits.rewritten(self.store, found, old, markdown)
        return self.store.commit(f"Edit the page {found.name}", edits)

    def clear_page(self, page: str) -> Change | None:
        """Remove what the model wrote, so that the next refresh starts afresh."""
        from workbench.answers import page_edits

        found = self._page(page)
        return self.store.commit(
            f"Clear the page {found.name}", page_edits.cleared(self.store, found)
        )

    def delete_page(self, page: str) -> Change | None:
        """Paragraphs written by hand become chunks of a concept with the page's name."""
        from workbench.answers import page_edits

        found = self._page(page)
        return self.store.commit(
            f"Delete the page {found.name}", page_edits.deleted(self.store, found)
        )

    def refresh_page(
        self, page: str, *, full: bool = False, hint: str = "", task: Task = UNWATCHED
    ) -> Refresh:
        """Propose the edits that bring it up to date or, with `full`, a whole new text."""
        from workbench.answers.refresh import refresh

        return refresh(self._context(task, hint.strip()), self._page(page), full=full)

    def refresh_due_pages(self, *, task: Task = UNWATCHED) -> list[Refresh]:
        """Refresh the stale pages whose policy asks for it now."""
        from workbench.answers.refresh import refresh_due

        return refresh_due(self._context(task))

    def _page(self, page: str) -> Page:
        from workbench.answers import pages

        return pages.named(self.store, page)
