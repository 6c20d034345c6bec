import numpy as np
import pytest

from workbench.inference.embedder import unit
from workbench.search import space
from workbench.search.space import Space


def scattered(count, seed=0):
    return unit(np.random.default_rng(seed).normal(size=(count, 32)))


@pytest.fixture
def in_cells(monkeypatch):
    for name, value in {"_EXACT_UP_TO": 0, "_FEW": 0, "_CELL": 20, "_PROBES": 10}.items():
        monkeypatch.setattr(space, name, value)


@pytest.mark.parametrize("size", [0, 2, 700])
def test_a_small_space_is_searched_exactly(size):
    vectors, queries = scattered(size), scattered(300, seed=1)
    found = [[row for row, _ in hits] for hits in Space(vectors).nearest(queries, 4)]
    assert found == np.argsort(-(queries @ vectors.T))[:, :4].tolist()


def test_cells_lose_hardly_any_close_pair(in_cells):
    topics = np.tile(scattered(50, seed=2), (40, 1))
    vectors = unit(topics + scattered(2000))
    queries = unit(vectors + 0.2 * scattered(2000, seed=1))
    found = list(Space(vectors).nearest(queries, 3))
    assert sum(hits[0][0] == row for row, hits in enumerate(found)) >= 1990
    for query, hits in zip(queries, found, strict=True):
        rows, cosines = zip(*hits, strict=True)
        assert cosines == pytest.approx(sorted(vectors[list(rows)] @ query)[::-1], abs=1e-5)


def test_identical_vectors_leave_cells_empty_but_find_each_other(in_cells):
    vectors = np.repeat(scattered(2), 200, axis=0)
    for row, hits in enumerate(Space(vectors).nearest(vectors, 5)):
        assert len({hit for hit, _ in hits if hit // 200 == row // 200}) == 5
