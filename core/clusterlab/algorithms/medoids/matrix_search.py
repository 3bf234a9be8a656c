"""FasterPAM from many starts, on so few rows that all their distances can be kept."""

from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.medoids.swap_kernels import ROUNDING, swap_eagerly
from clusterlab.algorithms.medoids.weighted_rows import Medoids, WeightedRows
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.pairwise import distances_between
from clusterlab.jit.lanes import LANES, zero_pack, zero_packs

MATRIX_ROWS = 2000
"""Their distances take 32 MB."""
_SWAPS_PER_CALL = 32
_AT_ONCE = 4
"""Starts that run side by side. It is fixed, so that the number of threads changes nothing."""
_MOST_REPLACED = 7
_TILE = 256


class _Descent(NamedTuple):
    start: Ints
    end: Ints
    swaps: Floats
    """(swaps + 1, 3) as `swap_eagerly` writes them."""

    @property
    def total(self) -> float:
        return float(self.swaps[-1, 2])


def best_descent(
    rows: WeightedRows, k: int, restarts: int, random: np.random.Generator
) -> tuple[list[Medoids], bool]:
    """The best start and the medoids after each of its swaps, and whether it was all random.

    Later starts keep most of the best medoids so far: with many clusters, a random start seldom
    gets every part of the table right at once.
    """
    matrix, m = _distance_matrix(rows), len(rows.points)
    weights = np.pad(rows.weights, (0, -m % LANES))

    def best_of(starts: list[Ints]) -> _Descent:
        chunks = work.in_chunks(
            lambda first, stop: [_descend(matrix, weights, each) for each in starts[first:stop]],
            len(starts),
            work.chunk_size(100 * m * m),
        )
        return reduce(_better, chain.from_iterable(chunks))

    work.report("Swapping medoids", 0)
    fresh = min(restarts, max(restarts // 4, _AT_ONCE))
    best = from_random = best_of([random.choice(m, k, replace=False) for _ in range(fresh)])
    for done in range(fresh, restarts, _AT_ONCE):
        work.report("Swapping medoids", done / restarts)
        amount = min(_AT_ONCE, restarts - done)
        starts = [_partly_replaced(best.end, matrix, random) for _ in range(amount)]
        best = _better(best, best_of(starts))
    medoids, path = best.start, []
    for cluster, coming, total in best.swaps:
        path.append(Medoids(medoids.copy(), float(total)))
        medoids[int(cluster)] = coming
    return path, best is from_random


def _better(first: _Descent, rival: _Descent) -> _Descent:
    return rival if rival.total < first.total * (1 - ROUNDING) else first


def _partly_replaced(medoids: Ints, matrix: Floats, random: np.random.Generator) -> Ints:
    """The few that are nearest to a random row give way to random rows."""
    m, amount = matrix.shape[1], random.integers(2, _MOST_REPLACED + 1)
    pack, lane = divmod(int(random.integers(m)), LANES)
    distances = matrix[pack, medoids, lane].astype(np.float32)  # so that rounding breaks no tie
    leaving, staying = np.split(np.argsort(distances, kind="stable"), [amount])
    start, others = medoids.copy(), np.delete(np.arange(m), medoids[staying])
    start[leaving] = random.choice(others, len(leaving), replace=False)
    return start


def _distance_matrix(rows: WeightedRows) -> Floats:
    """(packs, m, 32)"""
    points, packs = rows.points, -(-len(rows.points) // LANES)
    matrix, step = zero_packs(packs, len(points)), work.chunk_size(_TILE * points.shape[1] / 4)

    def fill(first: int, stop: int) -> None:
        lanes = points.take(range(first * LANES, stop * LANES), axis=0, mode="clip")
        for start in range(0, len(points), step):
            work.report("Measuring distances", first / packs)
            table = distances_between(points[start : start + step], lanes, rows.metric.form)
            matrix[first:stop, start : start + step] = table.reshape(
                len(table), -1, LANES
            ).swapaxes(0, 1)

    with one_blas_thread():
        work.in_chunks(fill, packs, _TILE // LANES)
    return matrix


def _descend(matrix: Floats, weights: Floats, start: Ints) -> _Descent:
    """Swap until no swap helps."""
    medoids = start.copy()
    ranks, tallies = np.empty((3, len(weights))), zero_pack(len(medoids) + 1)
    parts: list[Floats] = []
    pack = 0
    while True:
        work.checkpoint()
        swaps = np.zeros((_SWAPS_PER_CALL + 1, 3))
        made = swap_eagerly(matrix, weights, medoids, pack, ranks, tallies, swaps)
        if made < _SWAPS_PER_CALL:
            return _Descent(start, medoids, np.concatenate([*parts, swaps[: made + 1]]))
        parts.append(swaps[:made])
        pack = int(swaps[made - 1, 1]) // LANES
