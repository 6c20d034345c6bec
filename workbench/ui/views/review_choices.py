"""How the person wants each proposal applied, kept as drafts until it is."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from workbench.errors import InvalidInput
from workbench.memory.proposals import Choice
from workbench.memory.review import Card
from workbench.ui.session import Session


class Choices:
    """A wording belongs to its option, and waits there while another is looked at."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen: set[int] = set()

    def get(self, id: int, option: int | None = None) -> Choice:
        """By default, for the option that was chosen last."""
        wanted = (choice for choice in self._all(id) if option in (None, choice.option))
        return next(wanted, Choice(id, option or 0))

    def put(self, choice: Choice) -> None:
        others = [other for other in self._all(choice.id) if other.option != choice.option]
        self._session.drafts.put(_key(choice.id), msgspec.json.encode([choice, *others]).decode())

    def is_customised(self, id: int) -> bool:
        return self.get(id) != Choice(id)

    def drop_applied(self) -> None:
        """Left until the window closes, so that an undo brings the wording back too."""
        for id in self._seen:
            with suppress(InvalidInput):  # It was purged.
                if self._session.store.queue.entry(id).status == "applied":
                    self._session.drafts.put(_key(id), "")

    def _all(self, id: int) -> list[Choice]:
        if not (draft := self._session.drafts.get(_key(id))):
            return []
        self._seen.add(id)
        return msgspec.json.decode(draft, type=list[Choice])


def cards_for(session: Session, choice: Choice) -> tuple[Card, Card]:
    """The card of the whole option, and that of the choice. An applied one shows what it did."""
    memory, history = session.memory, session.store.history
    with session.store.file.reading():
        whole = Choice(choice.id, choice.option)
        card = memory.card(whole)
        change = session.browsing.decided_by(choice.id) if card.entry.status == "applied" else None
        if change and session.browsing.decided_in(change, 2) == [choice.id]:
            card = replace(card, lines=session.store.describe(history.between(change - 1, change)))
        return card, card if choice == whole or change else memory.card(choice)


def _key(id: int) -> str:
    return f"proposal/{id}"
