"""Distances from packs of points. A pack is (d, 32): a row for each column, a lane a point."""

import math

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.jit.compiler import FEW_COLUMNS, eager_kernel, inner
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    absolute,
    load,
    minimum,
    multiply_add,
    spread,
    store,
    where,
    zero_pack,
    zero_packs,
)

TIE = 1e-10
"""Squared distances that differ by a smaller share are equal, so that rounding decides nothing."""
_COLUMNS_IN_CACHE = 96


def packed(points: Floats) -> Floats:
    """(n, d) points as (ceil(n / 32), d, 32) packs. The last point fills the spare lanes."""
    packs = zero_packs(-(-len(points) // LANES), points.shape[1])
    work.in_chunks(
        lambda start, stop: _fill_packs(points[start * LANES : stop * LANES], packs[start:stop]),
        len(packs),
        work.even_share(len(packs), work.chunk_size(100 * LANES * points.shape[1])),
    )
    return packs


def gathered(points: Floats, rows: Ints) -> Floats:
    """`points[rows]`, on every core and in a way that can be stopped."""
    taken = np.empty((len(rows), points.shape[1]))
    work.in_chunks(
        lambda start, stop: points.take(rows[start:stop], 0, taken[start:stop], "clip"),
        len(rows),
        work.chunk_size(400 * points.shape[1]),
    )
    return taken


def distance_table(packs: Floats, targets: Floats) -> Floats:
    """(m, 32 * packs) squared distances from each of (m, d) targets to each packed point."""
    table = np.empty((len(targets), len(packs) * LANES))
    _fill_table(packs, targets, table)
    return table


def nearest_centers(points: Floats, centers: Floats, power: int = 2) -> Labels:
    """(n,) the nearest of (k, d) centers; of two that are as near, the first."""
    return rank_centers(points, centers, power)[0]


def rank_centers(points: Floats, centers: Floats, power: int = 2) -> tuple[Labels, Floats, Floats]:
    """(n,) each: the nearest center, its powered distance, and that of the next nearest."""
    labels = np.empty(len(points), np.int32)
    best, second = np.empty(len(points)), np.empty(len(points))
    work.in_chunks(
        lambda a, b: _rank_centers(
            points[a:b], centers, power, labels[a:b], best[a:b], second[a:b]
        ),
        len(points),
        rows_per_scan(centers),
    )
    return labels, best, second


def gaps_to_centers(points: Floats, centers: Floats, labels: Labels, power: int = 2) -> Floats:
    """(n,) the powered distance from each point to the center of its own cluster."""

    def chunk(start: int, stop: int) -> Floats:
        offsets = points[start:stop] - centers.take(labels[start:stop], axis=0)
        gaps: Floats = np.einsum("ij,ij->i", offsets, offsets if power == 2 else np.sign(offsets))
        return gaps

    size = work.chunk_size(1000 * points.shape[1])
    return np.concatenate(work.in_chunks(chunk, len(points), size))


def rows_per_scan(centers: Floats) -> int:
    """A chunk of rows to measure against all centers: enough to be worth waking a thread."""
    return work.chunk_size(centers.size + 4 * len(centers), most=131_072 // (centers.shape[1] + 1))


@inner
def fill_pack(points: Floats, first: int, pack: Floats) -> None:
    for left in range(0, len(pack), _COLUMNS_IN_CACHE):
        for lane in range(LANES):
            row = np.uint64(min(first + lane, len(points) - 1))
            for column in range(left, min(left + _COLUMNS_IN_CACHE, len(pack))):
                pack[np.uint64(column), lane] = points[row, np.uint64(column)]


@inner
def gather_pack(points: Floats, rows: Ints, pack: Floats) -> None:
    """Put up to 32 rows in the first lanes."""
    if len(pack) <= FEW_COLUMNS:  # the longer loop goes inside
        for column in range(len(pack)):
            for lane in range(len(rows)):
                pack[column, lane] = points[np.uint64(rows[lane]), column]
    else:
        for lane in range(len(rows)):
            for column in range(len(pack)):
                pack[column, lane] = points[np.uint64(rows[lane]), column]


@inner
def squared_distance(a: Floats, b: Floats) -> float:
    distance = 0.0
    for column in range(len(a)):
        gap = a[column] - b[column]
        distance += gap * gap
    return distance


@inner
def squared_distances(pack: Floats, target: Floats) -> Lanes:
    gaps = load(pack[0]) - target[0]
    distances: Lanes = gaps * gaps
    if len(target) <= FEW_COLUMNS:
        for column in range(1, len(target)):
            gaps = load(pack[column]) - target[column]
            distances += gaps * gaps
        return distances
    # Fused steps on two running sums are twice as quick, and wide data is never interpreted.
    others = spread(0)
    for pair in range((len(target) - 1) // 2):
        others = _add_square(others, pack, target, 2 * pair + 1)
        distances = _add_square(distances, pack, target, 2 * pair + 2)
    if len(target) % 2 == 0:
        others = _add_square(others, pack, target, len(target) - 1)
    return distances + others


@inner
def powered(length: float, power: int) -> float:
    """A length in the units of `powered_distances`, in which searches compare."""
    return length * length if power == 2 else length


@inner
def unpowered(distance: float, power: int) -> float:
    return math.sqrt(distance) if power == 2 else distance


@inner
def powered_distances(pack: Floats, target: Floats, power: int) -> Lanes:
    """The sum of |difference| to the `power`: 2 for straight lines, 1 for city blocks."""
    if power == 2:
        return squared_distances(pack, target)
    distances = spread(0)
    for column in range(len(target)):
        distances += absolute(load(pack[np.uint64(column)]) - target[np.uint64(column)])
    return distances


@inner
def _add_square(sums: Lanes, pack: Floats, target: Floats, column: int) -> Lanes:
    gaps = load(pack[np.uint64(column)]) - target[np.uint64(column)]  # unsigned: no wrap-around
    return multiply_add(gaps, gaps, sums)


@inner
def two_nearest(pack: Floats, centers: Floats, power: int) -> tuple[Lanes, Lanes, Lanes]:
    """The nearest center, its powered distance, and that of the next nearest."""
    nearest, best, second = spread(0), spread(np.inf), spread(np.inf)
    for center in range(len(centers)):
        distances = powered_distances(pack, centers[center], power)
        nearer = distances * (1 + TIE) < best
        second = minimum(second, where(nearer, best, distances))
        best = where(nearer, distances, best)
        nearest = where(nearer, center, nearest)
    return nearest, best, second


@eager_kernel
def _fill_packs(points: Floats, packs: Floats) -> None:
    for index in range(len(packs)):
        fill_pack(points, index * LANES, packs[index])


@eager_kernel
def _fill_table(packs: Floats, targets: Floats, table: Floats) -> None:
    for index in range(len(packs)):
        for target in range(len(targets)):
            store(table[target][index * LANES :], squared_distances(packs[index], targets[target]))


@eager_kernel
def _rank_centers(
    points: Floats, centers: Floats, power: int, labels: Labels, best: Floats, second: Floats
) -> None:
    pack, found = zero_pack(points.shape[1]), zero_pack(3)
    for first in range(0, len(points), LANES):
        fill_pack(points, first, pack)
        ranking = two_nearest(pack, centers, power)
        store(found[0], ranking[0])
        store(found[1], ranking[1])
        store(found[2], ranking[2])
        for lane in range(min(LANES, len(points) - first)):
            labels[first + lane] = int(found[0, lane])
            best[first + lane], second[first + lane] = found[1, lane], found[2, lane]
