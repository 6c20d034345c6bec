"""The nearest vectors to many others at once, at a cost for each that stays level."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.inference.embedder import unit
from workbench.inference.network import Floats

Rows = NDArray[np.intp]
Hits = list[tuple[int, float]]  # Rows with their cosines, nearest first.

_EXACT_UP_TO = 20_000  # vectors
_FEW = 1000  # Queries that are scanned exactly sooner than the cells are drawn.
_CELL = 200  # vectors, on average
_PROBES = 40  # cells
_BLOCK = 256
_TRAINING_STEP = 5  # Every fifth vector helps to place the cells.


class Space:
    """Exact, but for many queries in a large space: each of those searches the nearest cells."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors

    def nearest(self, queries: Floats, count: int) -> Iterator[Hits]:
        exact = len(self._vectors) <= _EXACT_UP_TO or len(queries) <= _FEW
        found = _scan(queries, self._vectors, count) if exact else [self._probe(queries, count)]
        for rows, cosines in found:
            for own in map(zip, rows.tolist(), cosines.tolist()):
                yield [(row, cosine) for row, cosine in own if cosine > -np.inf]

    def _probe(self, queries: Floats, count: int) -> tuple[Rows, Floats]:
        centres, members = self._cells
        probed = np.argpartition(queries @ centres.T, -_PROBES, axis=1)[:, -_PROBES:]
        rows = np.zeros((*probed.shape, count), np.intp)
        cosines = np.full(rows.shape, -np.inf, np.float32)
        for own, visits in zip(members, _grouped(probed.ravel(), len(centres)), strict=True):
            asking, turn = np.divmod(visits, _PROBES)
            best, values = _best(queries[asking] @ self._vectors[own].T, count)
            rows[asking, turn, : best.shape[1]] = own[best]
            cosines[asking, turn, : best.shape[1]] = values
        best, values = _best(cosines.reshape(len(queries), -1), count)
        return np.take_along_axis(rows.reshape(len(queries), -1), best, axis=1), values

    @cached_property
    def _cells(self) -> tuple[Floats, list[Rows]]:
        centres = settled(self._vectors[::_TRAINING_STEP], self._vectors[::_CELL])
        labels = np.concatenate([rows[:, 0] for rows, _ in _scan(self._vectors, centres, 1)])
        return centres, _grouped(labels, len(centres))


def settled(vectors: Floats, centres: Floats) -> Floats:
    """The centres after a few rounds of spherical k-means."""
    for _ in range(4):
        centres = unit(sums(vectors, (vectors @ centres.T).argmax(axis=1), len(centres)))
    return centres


def sums(vectors: Floats, labels: Rows, count: int) -> Floats:
    """The sum of the vectors with each label."""
    return np.asarray(np.eye(count, dtype=np.float32)[labels].T @ vectors)


def _grouped(labels: Rows, count: int) -> list[Rows]:
    """The places of each label."""
    ends = np.bincount(labels, minlength=count).cumsum()
    return np.split(labels.argsort(kind="stable"), ends[:-1])


def _scan(queries: Floats, vectors: Floats, count: int) -> Iterator[tuple[Rows, Floats]]:
    for start in range(0, len(queries), _BLOCK):
        yield _best(queries[start : start + _BLOCK] @ vectors.T, count)


def _best(cosines: Floats, count: int) -> tuple[Rows, Floats]:
    """Each line's highest columns with their values. A few passes beat a partial sort."""
    lines, shape = np.arange(len(cosines)), (len(cosines), min(count, cosines.shape[1]))
    columns, values = np.empty(shape, np.intp), np.empty(shape, np.float32)
    for rank in range(shape[1]):
        columns[:, rank] = best = cosines.argmax(axis=1)
        values[:, rank], cosines[lines, best] = cosines[lines, best], -np.inf
    return columns, values
