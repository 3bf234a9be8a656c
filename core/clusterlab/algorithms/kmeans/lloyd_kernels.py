"""The loops of k-means: assigning points, and choosing where centroids start."""

import math

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels, Singles
from clusterlab.geometry.packed_points import (
    TIE,
    gather_pack,
    squared_distance,
    squared_distances,
    two_nearest,
)
from clusterlab.geometry.products import HIGH, LOW, powered_distance
from clusterlab.jit.compiler import eager_kernel, inner, kernel
from clusterlab.jit.lanes import LANES, load, minimum, sqrt, store, total, zero_pack

Changes = tuple[Floats, int, float]
"""In each cluster's sums and size, as (k, d + 1); in how many labels; and in the inertia."""

_CAUTION = 1e-9
"""Margins are understated by this share, so that skipping a point never changes its label."""


@eager_kernel
def reassign(
    points: Floats, before: Floats, centers: Floats, labels: Labels, margins: Floats
) -> Changes:
    """Bring (n,) `labels` up to date, now that the (k, d) centers have moved from `before`.

    A point's margin is at most how much farther its second nearest center is than its nearest.
    Moves wear it down, and only a point with none left is measured again (after Hamerly 2010).
    Points with no cluster yet have label -1 and margin 0.
    """
    k, columns = centers.shape
    wear, doubtful = np.empty(k), np.empty(len(points), np.int64)
    _measure_wear(before, centers, wear)
    doubtful = doubtful[: _wear_down(margins, labels, wear, doubtful)]

    tallies, changed, inertia = np.zeros((k, columns + 1)), 0, 0.0
    pack, found = zero_pack(columns), zero_pack(2)
    for first in range(0, len(doubtful), LANES):
        rows = doubtful[first : first + LANES]
        gather_pack(points, rows, pack)
        nearest, best, second = two_nearest(pack, centers, 2)
        store(found[0], nearest)
        store(found[1], sqrt(second) * (1 - _CAUTION) - sqrt(best))
        for lane in range(len(rows)):
            row, new = np.uint64(rows[lane]), int(found[0, lane])
            margins[row] = found[1, lane]
            if new != labels[row]:
                changed += 1
                inertia += _transfer(points[row], labels[row], new, centers, tallies)
                labels[row] = new
    return tallies, changed, inertia


@kernel
def doubtful_rows(before: Floats, centers: Floats, labels: Labels, margins: Floats) -> Ints:
    """The first half of `reassign`: wear the margins down, and list the rows with none left."""
    wear, doubtful = np.empty(len(centers)), np.empty(len(labels), np.int64)
    _measure_wear(before, centers, wear)
    return doubtful[: _wear_down(margins, labels, wear, doubtful)]


@kernel
def reassign_by_products(
    points: Floats,
    rows: Ints,
    centers: Floats,
    bounds: tuple[Singles, float, Floats, Floats],
    labels: Labels,
    margins: Floats,
    tallies: Floats,
) -> tuple[int, float]:
    """The second half, for (m,) `rows`, measuring in full only where the bounds leave a doubt.

    `bounds` are the (k, m) table of products, its factor, and the margins of centers and points.
    """
    table, factor, of_centers, of_points = bounds
    nearest, best, second = _two_lowest(table, factor, of_centers[LOW])
    for index in range(len(rows)):
        row, own = np.uint64(rows[index]), np.uint64(nearest[index])
        best[index] += of_points[HIGH, row] + of_centers[HIGH, own] - of_centers[LOW, own]
        second[index] += of_points[LOW, row]
    leads = np.sqrt(np.maximum(second, 0.0)) * (1 - _CAUTION) - np.sqrt(best)

    changed, inertia = 0, 0.0
    for index in range(len(rows)):
        row, new = np.uint64(rows[index]), int(nearest[index])
        margins[row] = leads[index]
        if not leads[index] > 0:
            least, reach = np.inf, best[index] * (1 + _CAUTION) - of_points[LOW, row]
            for center in range(len(centers)):
                if of_centers[LOW, center] + factor * table[center, index] <= reach:
                    distance = powered_distance(points[row], centers[center], 2)
                    if distance * (1 + TIE) < least:
                        new, least = center, distance
        if new != labels[row]:
            changed += 1
            inertia += _transfer(points[row], labels[row], new, centers, tallies)
            labels[row] = new
    return changed, inertia


@kernel
def _two_lowest(table: Singles, factor: float, offsets: Floats) -> tuple[Floats, Floats, Floats]:
    """For each column of `offsets + factor * table`: its lowest row, that value, and the next."""
    last, count = np.uint64(len(table) - 1), table.shape[1]
    lowest, best, second = np.zeros(count), np.full(count, np.inf), np.full(count, np.inf)
    offsets = np.concatenate((offsets, np.full(3, np.inf)))
    for first in range(0, len(table), 4):  # four rows to each store: three times as quick
        for column in range(count):
            at, least, runner_up = lowest[column], best[column], second[column]
            for step in range(4):
                row = np.uint64(first + step)
                value = offsets[row] + factor * table[min(row, last), column]
                at = float(row) if value < least else at
                least, runner_up = min(least, value), min(runner_up, max(least, value))
            lowest[column], best[column], second[column] = at, least, runner_up
    return lowest, best, second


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
def _transfer(point: Floats, old: int, new: int, centers: Floats, tallies: Floats) -> float:
    """Count a point in another cluster, and return what that adds to the inertia."""
    added = _tally(tallies[new], point, centers[new], 1.0)
    return added + _tally(tallies[old], point, centers[old], -1.0) if old >= 0 else added


@inner
def _tally(tally: Floats, point: Floats, center: Floats, sign: float) -> float:
    for column in range(len(point)):
        tally[column] += sign * point[column]
    tally[len(point)] += sign
    if len(point) < LANES:
        return sign * squared_distance(point, center)
    return sign * powered_distance(point, center, 2)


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
