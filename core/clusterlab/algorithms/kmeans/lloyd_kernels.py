"""The loops that assign points to centroids."""

import math

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels, Singles
from clusterlab.geometry.distances.packed_points import (
    TIE,
    gather_pack,
    squared_distance,
    two_nearest,
)
from clusterlab.geometry.distances.products import HIGH, LOW, powered_distance
from clusterlab.jit.compiler import eager_kernel, inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit, sqrt, store, zero_pack

Changes = tuple[Floats, int, float]
"""In each cluster's sums and size, as (k, d + 1); in how many labels; and in the inertia."""
Bounds = tuple[Singles, float, Floats, Floats]
"""A (k, m) table of products, its factor, and the margins of the centers and of all points."""

_CAUTION = 1e-9
"""Margins are understated by this share, so that skipping a point never changes its label."""
_LEAST_OFFSET = -(2.0**120)
"""Keeps that of a far center finite in single precision."""
_RUN = 62
"""So many rows share the bits of one signed integer."""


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
    pack, found = zero_pack(columns), zero_pack(3)
    for first in range(0, len(doubtful), LANES):
        rows = doubtful[first : first + LANES]
        gather_pack(points, rows, pack)
        nearest, best, second = two_nearest(pack, centers, 2)
        store(found[0], nearest)
        store(found[1], best)
        store(found[2], sqrt(second) * (1 - _CAUTION) - sqrt(best))
        for lane in range(len(rows)):
            row, new = np.uint64(rows[lane]), int(found[0, lane])
            old, margins[row] = labels[row], found[2, lane]
            if new != old:
                labels[row], changed = new, changed + 1
                _transfer(points[row], old, new, tallies)
                inertia += found[1, lane]
                inertia -= squared_distance(points[row], centers[old]) if old >= 0 else 0.0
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
    bounds: Bounds,
    labels: Labels,
    margins: Floats,
    tallies: Floats,
) -> tuple[int, float]:
    """The second half, for (m,) `rows`, measuring in full only where the bounds leave a doubt."""
    table, factor, of_centers, of_points = bounds
    # A lower bound is `factor` times the sum of an offset and a product, and `factor` is negative.
    offsets = np.maximum(of_centers[LOW] / factor, _LEAST_OFFSET).astype(np.float32)
    nearest, runners_up = _two_highest(table, offsets)
    best, second = np.empty(len(rows)), np.empty(len(rows))
    for index in range(len(rows)):
        row, own = np.uint64(rows[index]), np.uint64(nearest[index])
        best[index] = of_points[HIGH, row] + of_centers[HIGH, own] + factor * table[own, index]
        second[index] = of_points[LOW, row] + factor * runners_up[index]
    for index in range(len(rows)):  # a loop of its own, so that it is vectorized
        second[index] = math.sqrt(max(second[index], 0.0)) * (1 - _CAUTION) - math.sqrt(best[index])

    moves, count = np.empty((2, len(rows)), np.int64), np.uint64(0)
    for index in range(len(rows)):
        row, new = np.uint64(rows[index]), int(nearest[index])
        margins[row] = second[index]
        if not second[index] > 0:
            least, reach = np.inf, best[index] * (1 + _CAUTION) - of_points[LOW, row]
            for center in range(len(centers)):
                if of_centers[LOW, center] + factor * table[center, index] <= reach:
                    distance = powered_distance(points[row], centers[center], 2)
                    if distance * (1 + TIE) < least:
                        new, least = center, distance
        if new != labels[row]:
            moves[0, count], moves[1, count] = row, new
            count += np.uint64(1)
    return int(count), _move_rows(
        points, moves[0, :count], moves[1, :count], centers, labels, tallies
    )


@kernel
def _move_rows(
    points: Floats, rows: Ints, clusters: Ints, centers: Floats, labels: Labels, tallies: Floats
) -> float:
    """Put rows in other clusters, and return what that adds to the inertia."""
    inertia, fetched = 0.0, np.empty((LANES, points.shape[1]))
    for first in range(0, len(rows), LANES):
        some = rows[first : first + LANES]
        for index, row in enumerate(some):  # in a short loop, the waits for memory overlap
            for column in range(points.shape[1]):
                fetched[index, column] = points[np.uint64(row), column]
        for index, row in enumerate(some):
            point, old, new = fetched[index], labels[row], clusters[first + index]
            labels[row] = new
            _transfer(point, old, new, tallies)
            inertia += powered_distance(point, centers[new], 2)
            inertia -= powered_distance(point, centers[old], 2) if old >= 0 else 0.0
    return inertia


@kernel
def _two_highest(table: Singles, offsets: Singles) -> tuple[Labels, Singles]:
    """For each column of `offsets + table`: its highest row, and the next highest value.

    The margins of `products` have room for these two roundings.
    """
    last, count = np.uint64(len(table) - 1), table.shape[1]
    highest, best = np.zeros(count, np.int32), np.full(count, -np.inf, np.float32)
    second = best.copy()
    offsets = np.concatenate((offsets, np.full(3, -np.inf, np.float32)))
    for first in range(0, len(table), 4):  # four rows to each store: three times as quick
        for column in range(count):
            at, most, runner_up = highest[column], best[column], second[column]
            for step in range(4):
                row = np.uint64(first + step)
                value = offsets[row] + table[min(row, last), column]
                at = np.int32(row) if value > most else at
                most, runner_up = max(most, value), max(runner_up, min(most, value))
            highest[column], best[column], second[column] = at, most, runner_up
    return highest, second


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
    # A bit for each row of a run, so that no load waits to learn where the last store went.
    for first in range(0, len(margins), _RUN):
        worn = 0
        for place in range(min(_RUN, len(margins) - first)):
            row = np.uint64(first + place)
            margins[row] -= wear[np.uint64(max(labels[row], 0))]
            worn |= int(not margins[row] > 0) << place
        while worn:
            doubtful[np.uint64(count)] = first + lowest_bit(worn)
            count, worn = count + 1, worn & (worn - 1)
    return count


@inner
def _transfer(point: Floats, old: int, new: int, tallies: Floats) -> None:
    for cluster, sign in ((np.int64(new), 1.0), (np.int64(old), -1.0)):
        if cluster >= 0:
            tally = tallies[cluster]
            for column in range(len(point)):
                tally[column] += sign * point[column]
            tally[len(point)] += sign
