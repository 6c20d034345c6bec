"""What the proposals in the queue would remove, so that new ones do not pull the other way."""

from collections.abc import Iterator

from workbench.memory.edits import Create, Delete
from workbench.memory.proposals import Proposal
from workbench.memory.store import Store


class Removals:
    def __init__(self, store: Store, **fields: object) -> None:
        """`fields` narrow down the proposals, as in `Queue.ids`."""
        self.leaving: set[str] = set()
        self._heirs: set[str] = set()
        for id in store.queue.ids("pending", removes=True, **fields):
            self.add(store.queue.get(id))

    def add(self, proposal: Proposal) -> None:
        for removal in _removals(proposal):
            self.leaving.add(removal.id)
            self._heirs.update([removal.heir] if removal.heir else [])

    def clash_with(self, proposal: Proposal) -> bool:
        """Whether it and a waiting proposal would outdate each other. A conflict never waits."""
        removed = (removal.id for removal in _removals(proposal))
        apart = self.leaving.isdisjoint(mentioned(proposal)) and self._heirs.isdisjoint(removed)
        return not apart and not proposal.is_conflict


def mentioned(proposal: Proposal) -> Iterator[str]:
    """The ids of the records that its default option is about."""
    for edit in proposal.options[0].edits:
        yield edit.id
        match edit:
            case Create(record=record):
                yield from record.references().values()
            case Delete(heir=str(heir)):
                yield heir


def _removals(proposal: Proposal) -> list[Delete]:
    return [edit for edit in proposal.options[0].edits if isinstance(edit, Delete)]
