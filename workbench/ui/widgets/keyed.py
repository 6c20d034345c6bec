"""Changing a model's rows by insertions and removals, so that selection and scroll survive."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex

Key = TypeVar("Key", bound=Hashable)
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()


def remove_missing(
    model: QAbstractItemModel, parent: QModelIndex, keys: list[Key], wanted: Sequence[Key]
) -> None:
    """Take from `keys`, the model's own list, those that are not wanted."""
    for first, last in reversed(list(runs_outside(keys, set(wanted)))):
        model.beginRemoveRows(parent, first, last)
        del keys[first : last + 1]
        model.endRemoveRows()


def arrange(
    model: QAbstractItemModel, parent: QModelIndex, keys: list[Key], wanted: Sequence[Key]
) -> None:
    """Make `keys`, the model's own list of unique keys, equal to `wanted`."""
    remove_missing(model, parent, keys, wanted)
    present = set(keys)
    order = [key for key in wanted if key in present]
    if order != keys:
        model.layoutAboutToBeChanged.emit()
        rows = {key: row for row, key in enumerate(order)}
        held = [index for index in model.persistentIndexList() if index.parent() == parent]
        moved = [rows[keys[index.row()]] for index in held]
        keys[:] = order
        model.changePersistentIndexList(held, [model.index(row, 0, parent) for row in moved])
        model.layoutChanged.emit()
    for first, last in runs_outside(wanted, present):
        model.beginInsertRows(parent, first, last)
        keys[first:first] = wanted[first : last + 1]
        model.endInsertRows()


def runs_outside(keys: Sequence[Key], inside: set[Key]) -> Iterator[tuple[int, int]]:
    first = None
    for row, key in enumerate(keys):
        if key not in inside:
            first = row if first is None else first
        elif first is not None:
            yield first, row - 1
            first = None
    if first is not None:
        yield first, len(keys) - 1
