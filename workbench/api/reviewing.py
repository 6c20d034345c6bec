"""Deciding on proposals, and taking decisions back."""

from workbench.api.base import Base
from workbench.memory import review, undo
from workbench.memory.history import Change, Status
from workbench.memory.proposals import Choice
from workbench.memory.review import Card


class Reviewing(Base):
    def review(self, status: Status = "pending") -> list[Card]:
        """The proposals with this status, conflicts first."""
        return [self.card(id) for id in self.store.queue.ids(status)]

    def card(self, choice: int | Choice) -> Card:
        """What applying this proposal, or this choice of it, would change now."""
        return review.card(self.store, _choice(choice))

    def apply(self, *choices: int | Choice) -> Change | None:
        """Apply proposals as one undo step: all of them, or none."""
        return review.apply(self.store, [_choice(choice) for choice in choices])

    def apply_all(self, ids: list[int] | None = None, *, safe: bool = False) -> Change | None:
        """Apply the pending proposals (or these), leaving any that an earlier one outdates.

        `safe` takes only those that passed their checks, and never a conflict or a removal.
        """
        queue = self.store.queue
        ids = queue.ids() if ids is None else ids
        return review.apply_compatible(
            self.store, [i for i in ids if not safe or queue.entry(i).safe]
        )

    def reject(self, *ids: int) -> Change | None:
        """Rejected proposals are not made again."""
        return review.reject(self.store, ids)

    def reopen(self, *ids: int) -> Change | None:
        """Put rejected proposals back in the queue."""
        return review.reopen(self.store, ids)

    def undo(self) -> Change:
        """Reverse the last edit, import, apply or reject."""
        return undo.undo(self.store)

    def redo(self) -> Change:
        """Reverse the last undo."""
        return undo.redo(self.store)

    def history(self, limit: int = -1) -> list[Change]:
        """Newest first."""
        return self.store.history.latest(limit)


def _choice(choice: int | Choice) -> Choice:
    return choice if isinstance(choice, Choice) else Choice(choice)
