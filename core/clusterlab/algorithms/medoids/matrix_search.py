"""FasterPAM from many starts, on so few rows that all their distances can be kept."""

import numpy as np

from clusterlab.algorithms.medoids.swap_kernels import ROUNDING, swap_eagerly
from clusterlab.algorithms.medoids.weighted_rows import Medoids, WeightedRows
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances import packed
from clusterlab.geometry.pairwise import distance_rows
from clusterlab.jit.lanes import LANES, zero_pack, zero_packs

MATRIX_ROWS = 2000
"""Their distances take 32 MB."""
_SWAPS_PER_CALL = 32


def best_descent(
    rows: WeightedRows, k: int, restarts: int, random: np.random.Generator
) -> list[Medoids]:
    """The start that ends best, and the medoids after each of its swaps."""
    matrix, m = _distance_matrix(rows), len(rows.points)
    weights = np.pad(rows.weights, (0, -m % LANES))
    starts = [random.choice(m, k, replace=False) for _ in range(restarts)]

    def attempts(first: int, stop: int) -> list[Floats]:
        work.report("Swapping medoids", first / restarts)
        return [_descend(matrix, weights, start.copy()) for start in starts[first:stop]]

    chunks = work.in_chunks(attempts, restarts, work.chunk_size(100 * m * m))
    descents = [swaps for chunk in chunks for swaps in chunk]
    totals = np.array([swaps[-1, 2] for swaps in descents])
    winner = int(np.argmax(totals <= totals.min() * (1 + ROUNDING)))
    medoids, path = starts[winner], []
    for cluster, coming, total in descents[winner]:
        path.append(Medoids(medoids.copy(), float(total)))
        medoids[int(cluster)] = coming
    return path


def _distance_matrix(rows: WeightedRows) -> Floats:
    """(packs, m, 32)"""
    points, packs = rows.points, packed(rows.points)
    matrix, step = zero_packs(len(packs), len(points)), work.chunk_size(LANES * points.shape[1])

    def fill(first: int, stop: int) -> None:
        for index in range(first, stop):
            for start in range(0, len(points), step):
                work.report("Measuring distances", index / len(packs))
                some, pack = slice(start, start + step), packs[index : index + 1]
                matrix[index, some] = distance_rows(points[some], pack, rows.metric.form)

    work.in_chunks(fill, len(packs), work.chunk_size(4 * LANES * (points.size + 12 * len(points))))
    return matrix


def _descend(matrix: Floats, weights: Floats, medoids: Ints) -> Floats:
    """(swaps + 1, 3) as `swap_eagerly` writes them, until no swap helps."""
    ranks, tallies = np.empty((3, len(weights))), zero_pack(len(medoids) + 1)
    parts: list[Floats] = []
    pack = 0
    while True:
        work.checkpoint()
        swaps = np.zeros((_SWAPS_PER_CALL + 1, 3))
        made = swap_eagerly(matrix, weights, medoids, pack, ranks, tallies, swaps)
        if made < _SWAPS_PER_CALL:
            return np.concatenate([*parts, swaps[: made + 1]])
        parts.append(swaps[:made])
        pack = int(swaps[made - 1, 1]) // LANES
