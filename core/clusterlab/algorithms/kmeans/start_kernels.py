"""The loops of greedy k-means++: draw a few rows, and keep the one that leaves the least.

`gaps` is (packs, 32), each point's squared distance to its nearest centroid (0 in spare lanes),
and `pack_gaps` its sum for each pack.
"""

import numpy as np

from clusterlab.algorithms.kmeans.lloyd_kernels import Bounds
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import squared_distances
from clusterlab.geometry.distances.products import LOW, powered_distance
from clusterlab.jit.compiler import eager_kernel, inner, kernel
from clusterlab.jit.lanes import LANES, load, minimum, store, total

_CAUTION = 1e-9
"""A later candidate must win by more than rounding."""


@eager_kernel
def draw_candidates(points: Floats, gaps: Floats, pack_gaps: Floats, draws: Floats) -> Ints:
    """A row for each of `draws`, which are in [0, 1), with odds by its gap."""
    candidates, whole = np.empty(len(draws), np.int64), 0.0
    for index in range(len(gaps)):
        whole += pack_gaps[index]
    for trial in range(len(draws)):
        index, rest = _locate(pack_gaps, draws[trial] * whole)
        candidates[trial] = min(index * LANES + _locate(gaps[index], rest)[0], len(points) - 1)
    return candidates


@eager_kernel
def add_centroid(
    points: Floats, packs: Floats, candidates: Ints, gaps: Floats, pack_gaps: Floats
) -> int:
    """Return the best of the `candidates`, and narrow the gaps by it."""
    left = np.zeros(len(candidates))
    for index in range(len(packs)):
        for trial in range(len(candidates)):
            distances = squared_distances(packs[index], points[candidates[trial]])
            left[trial] += total(minimum(load(gaps[index]), distances))
    best = candidates[_first_least(left)]
    for index in range(len(packs)):
        narrowed = minimum(load(gaps[index]), squared_distances(packs[index], points[best]))
        store(gaps[index], narrowed)
        pack_gaps[index] = total(narrowed)
    return int(best)


@kernel
def add_centroid_by_products(
    points: Floats, bounds: Bounds, first: int, candidates: Ints, gaps: Floats, pack_gaps: Floats
) -> int:
    """The same, measuring a distance in full only where it may narrow a gap.

    The candidates' rows of `bounds` begin at `first`.
    """
    table, factor, of_candidates, of_points = bounds
    left, narrowed = np.zeros(len(candidates)), np.empty((len(candidates), len(points)))
    table, lows, flat = table[first:], of_candidates[LOW, first:], gaps.reshape(-1)
    for row in range(len(points)):
        reach = flat[row] - of_points[LOW, row]
        for trial in range(len(candidates)):
            gap = flat[row]
            if lows[trial] + factor * table[trial, row] <= reach:
                gap = min(gap, powered_distance(points[row], points[candidates[trial]], 2))
            narrowed[trial, row] = gap
            left[trial] += gap
    best = _first_least(left)
    for row in range(len(points)):
        flat[row] = narrowed[best, row]
    for index in range(len(gaps)):
        pack_gaps[index] = total(load(gaps[index]))
    return int(candidates[best])


@inner
def _first_least(values: Floats) -> int:
    best = 0
    for index in range(len(values)):
        if values[index] * (1 + _CAUTION) < values[best]:
            best = index
    return best


@inner
def _locate(weights: Floats, position: float) -> tuple[int, float]:
    """Lay the weights end to end: which one holds `position`, and how far into it."""
    index = 0
    while index < len(weights) - 1 and position >= weights[index]:
        position -= weights[index]
        index += 1
    return index, position
