"""The loops of k-means: assigning points, and choosing where centroids start."""

import math

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.geometry.packed_points import (
    gather_pack,
    squared_distance,
    squared_distances,
    two_nearest,
)
from clusterlab.jit.compiler import eager_kernel, inner
from clusterlab.jit.lanes import LANES, load, minimum, sqrt, store, total, zero_pack

_CAUTION = 1e-9
"""Margins are understated by this share, so that skipping a point never changes its label."""


@eager_kernel
def reassign(
    points: Floats, before: Floats, centers: Floats, labels: Labels, margins: Floats
) -> tuple[Floats, int, float]:
    """Bring (n,) `labels` up to date, now that the (k, d) centers have moved from `before`.

    A point's margin is at most how much farther its second nearest center is than its nearest.
    Moves wear it down, and only a point with none left is measured again (after Hamerly 2010).
    Points with no cluster yet have label -1 and margin 0.

    Returns the changes: (k, d + 1) in each cluster's sums and size, in labels, and in inertia.
    """
    k, columns = centers.shape
    wear, doubtful = np.empty(k), np.empty(len(points), np.int64)
    _measure_wear(before, centers, wear)
    doubtful = doubtful[: _wear_down(margins, labels, wear, doubtful)]

    tallies, changed, inertia = np.zeros((k, columns + 1)), 0, 0.0
    pack, found = zero_pack(columns), zero_pack(3)
    for first in range(0, len(doubtful), LANES):
        rows = doubtful[first : first + LANES]
        gather_pack(points, rows, pack)
        nearest, best, second = two_nearest(pack, centers, 2)
        store(found[0], nearest)
        store(found[1], best)
        store(found[2], sqrt(second) * (1 - _CAUTION) - sqrt(best))
        for lane in range(len(rows)):
            row, new = rows[lane], int(found[0, lane])
            old, margins[row] = labels[row], found[2, lane]
            if new != old:
                labels[row] = new
                changed += 1
                inertia += found[1, lane]
                _tally(tallies[new], points[row], 1.0)
                if old >= 0:
                    inertia -= squared_distance(points[row], centers[old])
                    _tally(tallies[old], points[row], -1.0)
    return tallies, changed, inertia


@inner
def _measure_wear(before: Floats, centers: Floats, wear: Floats) -> None:
    """The most that a cluster's margins can have shrunk: its move plus the longest other one."""
    longest = runner_up = 0.0
    for center in range(len(centers)):
        wear[center] = math.sqrt(squared_distance(before[center], centers[center]))
        runner_up = max(runner_up, min(longest, wear[center]))
        longest = max(longest, wear[center])
    for center in range(len(centers)):
        wear[center] += runner_up if wear[center] == longest else longest


@inner
def _wear_down(margins: Floats, labels: Labels, wear: Floats, doubtful: Ints) -> int:
    """List the rows that have no margin left, and count them."""
    count = 0
    for row in range(len(margins)):
        margin = margins[row] - wear[max(labels[row], 0)]
        margins[row] = margin
        doubtful[np.uint64(count)] = row  # written always, kept sometimes: no branch to mispredict
        count += not margin > 0
    return count


@inner
def _tally(tally: Floats, point: Floats, sign: float) -> None:
    for column in range(len(point)):
        tally[column] += sign * point[column]
    tally[len(point)] += sign


@eager_kernel
def add_centroid(
    points: Floats, packs: Floats, gaps: Floats, pack_gaps: Floats, draws: Floats
) -> int:
    """One round of greedy k-means++: draw rows with odds by their gap, and return the best.

    `gaps` is (packs, 32), each point's squared distance to its nearest centroid (0 in spare
    lanes), and `pack_gaps` its sum for each pack. Both are updated. `draws` are in [0, 1).
    """
    candidates, left = np.empty(len(draws), np.int64), np.zeros(len(draws))
    whole = 0.0
    for index in range(len(packs)):
        whole += pack_gaps[index]
    for trial in range(len(draws)):
        index, rest = _locate(pack_gaps, draws[trial] * whole)
        candidates[trial] = min(index * LANES + _locate(gaps[index], rest)[0], len(points) - 1)

    for index in range(len(packs)):
        for trial in range(len(draws)):
            distances = squared_distances(packs[index], points[candidates[trial]])
            left[trial] += total(minimum(load(gaps[index]), distances))
    best = 0
    for trial in range(len(draws)):
        if left[trial] * (1 + _CAUTION) < left[best]:
            best = trial

    for index in range(len(packs)):
        distances = squared_distances(packs[index], points[candidates[best]])
        narrowed = minimum(load(gaps[index]), distances)
        store(gaps[index], narrowed)
        pack_gaps[index] = total(narrowed)
    return int(candidates[best])


@inner
def _locate(weights: Floats, position: float) -> tuple[int, float]:
    """Lay the weights end to end: which one holds `position`, and how far into it."""
    index = 0
    while index < len(weights) - 1 and position >= weights[index]:
        position -= weights[index]
        index += 1
    return index, position
