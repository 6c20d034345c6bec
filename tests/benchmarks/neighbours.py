"""What a large sweep's search for neighbours costs and loses, against an exact scan.

python -m tests.benchmarks.neighbours DATA
"""

import sys
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.benchmarks.retrieval import abstracts
from workbench.inference.embedder import BuiltInEmbedder
from workbench.operators.judging.compare import NEIGHBOURS
from workbench.operators.judging.sweep import _ROUND as ROUND
from workbench.search.space import Space
from workbench.task import UNWATCHED


def pairs(vectors, label):
    """The cosine of each pair of neighbours."""
    started, space = time.perf_counter(), Space(vectors)
    rounds = (vectors[start : start + ROUND] for start in range(0, len(vectors), ROUND))
    found = [hits for queries in rounds for hits in space.nearest(queries, NEIGHBOURS + 2)]
    print(f"{len(vectors):,} sentences, {label}: {time.perf_counter() - started:.1f} s", flush=True)
    others = ([hit for hit in hits if hit[0] != row] for row, hits in enumerate(found))
    return {
        frozenset((row, other)): cosine
        for row, hits in enumerate(others)
        for other, cosine in hits[:NEIGHBOURS]
    }


def main(data):
    texts = {text.strip(): None for entry in abstracts(Path(data)) for text in entry["abstract"]}
    vectors = BuiltInEmbedder(UNWATCHED).embed(list(filter(None, texts)), UNWATCHED)
    pairs(vectors[:10_000], "exactly")
    pairs(np.resize(vectors, (100_000, vectors.shape[1])), "some repeated, in cells")
    found = pairs(vectors, "in cells")
    with patch("workbench.search.space._EXACT_UP_TO", len(vectors)):
        wanted = pairs(vectors, "exactly")
    for low, high in pairwise((0, 0.5, 0.65, 0.8, 1.01)):
        band = [pair for pair, cosine in wanted.items() if low <= cosine < high]
        print(f"Cosines from {low}: {sum(pair in found for pair in band):,} of {len(band):,} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:])
