"""Undo and redo. Each is a new change that reverses an earlier one."""

from workbench.errors import InvalidInput
from workbench.memory.history import Change, ChangeKind
from workbench.memory.store import Store


def undo(store: Store) -> Change:
    with store.file.writing():
        return _step(store, store.history.to_undo(), "undo")


def redo(store: Store) -> Change:
    with store.file.writing():
        return _step(store, store.history.to_redo(), "redo")


def reverse(store: Store, change: Change, kind: ChangeKind) -> Change | None:
    """Take back what `change` did, and its decisions. The new change keeps its label."""
    edits = [delta.edit() for delta in store.history.between(change.id, change.id - 1)]
    decisions = [decision.reversed() for decision in store.history.decisions(change.id)]
    return store.commit(change.label, edits, kind, decisions)


def _step(store: Store, change: Change | None, kind: ChangeKind) -> Change:
    reversal = change and reverse(store, change, kind)
    if not reversal:
        raise InvalidInput(f"There is nothing to {kind}.")
    return reversal
