"""Where the centroids of k-means begin."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from clusterlab.algorithms.kmeans.assignment import RoundedRows
from clusterlab.algorithms.kmeans.start_kernels import (
    add_centroid,
    add_centroid_by_products,
    draw_candidates,
)
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.packed_points import distance_table, packed
from clusterlab.jit.lanes import LANES, zero_packs

STARTS = {
    "k-means++": "k-means++",
    "points": "Random points",
    "positions": "Random positions",
    "farthest": "Farthest point",
}
MOST_ROWS = 100_000
"""Starts are drawn from a random sample of a larger table, and compared on it."""
_LEAST_COLUMNS = 80
"""For products to pay, with as few centers as k-means++ has candidates."""
_SHARING_A_PRODUCT = 5
"""So many starts take their rounds together: a product costs little more for more candidates."""

Starter = Callable[[int], list[Floats]]
"""Gives so many more (k, d) starts."""


def starter(points: Floats, k: int, method: str, random: np.random.Generator) -> Starter:
    if method == "k-means++":
        return _PlusPlus(random_rows(points, MOST_ROWS, random), k, random)
    draw = {"points": _random_points, "positions": _random_positions, "farthest": _farthest_points}
    supply = draw[method](points, k, random)
    return lambda count: [next(supply) for _ in range(count)]


def starts(points: Floats, k: int, method: str, random: np.random.Generator) -> Iterator[Floats]:
    """An endless supply of (k, d) starts."""
    more = starter(points, k, method, random)
    while True:
        yield from more(1)


def candidates_for(k: int) -> int:
    """How many points k-means++ draws for each centroid. It keeps the best."""
    return 2 + int(math.log(k))


def random_rows(points: Floats, most: int, random: np.random.Generator) -> Floats:
    """All the points, or `most` of them if there are more."""
    if len(points) <= most:
        return points
    return points.take(random.choice(len(points), most, replace=False, shuffle=False), axis=0)


class _PlusPlus:
    def __init__(self, points: Floats, k: int, random: np.random.Generator) -> None:
        self._points, self._k, self._random = points, k, random
        wide = points.shape[1] >= _LEAST_COLUMNS
        self._measured = (wide and RoundedRows.if_quicker(points, k)) or packed(points)

    def __call__(self, count: int) -> list[Floats]:
        draws = self._random.random((count, self._k, candidates_for(self._k)))
        size = work.chunk_size(10 * draws[0].size * self._points.size)
        size = _SHARING_A_PRODUCT if isinstance(self._measured, RoundedRows) else size
        chunks = work.in_chunks(lambda a, b: self._chosen(draws[a:b]), count, size)
        return [self._points[rows] for chunk in chunks for rows in chunk]

    def _chosen(self, draws: Floats) -> Ints:
        """(starts, k) rows, for (starts, k, candidates) draws in [0, 1)."""
        points, count = self._points, len(draws)
        gaps = zero_packs(count, -(-len(points) // LANES))
        gaps.reshape(count, -1)[:, : len(points)] = np.inf
        pack_gaps = np.empty(gaps.shape[:2])
        rows = [self._add((draws[:, 0, :1] * len(points)).astype(np.int64), gaps, pack_gaps)]
        for index in range(1, self._k):
            work.checkpoint()
            each = zip(gaps, pack_gaps, draws[:, index], strict=True)
            candidates = np.array([draw_candidates(points, *own) for own in each])
            rows.append(self._add(candidates, gaps, pack_gaps))
        return np.transpose(rows)

    def _add(self, candidates: Ints, gaps: Floats, pack_gaps: Floats) -> list[int]:
        """For each start, the best of its candidates."""
        points, measured = self._points, self._measured
        each = zip(candidates, gaps, pack_gaps, strict=True)
        if not isinstance(measured, RoundedRows):
            return [add_centroid(points, measured, *own) for own in each]
        with one_blas_thread():
            bounds = measured.bounds(measured.rounding.rounded(points[candidates.ravel()]))
        return [
            add_centroid_by_products(points, bounds, start * candidates.shape[1], *own)
            for start, own in enumerate(each)
        ]


def _random_points(points: Floats, k: int, random: np.random.Generator) -> Iterator[Floats]:
    while True:
        yield points[random.choice(len(points), k, replace=False)]


def _random_positions(points: Floats, k: int, random: np.random.Generator) -> Iterator[Floats]:
    low, high = np.array([(column.min(), column.max()) for column in points.T]).T
    while True:
        yield random.uniform(low, high, (k, points.shape[1]))


def _farthest_points(points: Floats, k: int, random: np.random.Generator) -> Iterator[Floats]:
    packs = packed(points)
    while True:
        rows, gaps = [int(random.integers(len(points)))], np.full(len(points), np.inf)
        while len(rows) < k:
            work.checkpoint()
            np.minimum(gaps, distance_table(packs, points[rows[-1:]])[0, : len(points)], out=gaps)
            rows.append(int(gaps.argmax()))
        yield points[rows]
