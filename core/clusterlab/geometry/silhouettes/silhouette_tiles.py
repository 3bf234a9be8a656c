"""The silhouette's mean distances where centroids rule out little: all pairs, tile by tile.

Points go cluster after cluster, so their labels rise. So do the positions of those `chosen`.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.pairwise import BLOCKS, distances_between
from clusterlab.geometry.distances.products import Rounding

Tile = tuple[slice, slice]

_TILE = 512
_TILES_AT_ONCE = 256
_WORTH_BOUNDS = 0.15
"""Bounds pay if a point's own cluster holds a smaller share of the rows."""


def tiled_means(points: Floats, labels: Ints, chosen: Ints, form: int) -> Floats:
    """(2, m): the mean distance to the rest of a point's cluster, and to the nearest other one."""
    sizes, own = np.bincount(labels), labels[chosen]
    queries = points if len(chosen) == len(points) else points[chosen]
    with one_blas_thread():
        if sizes[own].mean() < _WORTH_BOUNDS * len(points):
            means = _means_where_needed(queries, points, labels, own, form)
        else:
            means = _exact_sums(queries, points, labels, form) / sizes
    return own_and_nearest(means, own, sizes)


def own_and_nearest(means: Floats, own: Ints, sizes: Ints) -> Floats:
    """The same, from (m, k) mean distances to whole clusters, which are overwritten."""
    cells = np.arange(len(own)), own
    within, means[cells] = means[cells] * (sizes / np.maximum(sizes - 1, 1))[own], np.inf
    return np.array([within, means.min(axis=1)])


def _means_where_needed(
    queries: Floats, points: Floats, labels: Ints, own: Ints, form: int
) -> Floats:
    """(m, k) exact for a query's own cluster and for any that may be its nearest; else infinite."""
    sizes, rounding = np.bincount(labels), Rounding.of(points, 1 if form == BLOCKS else 2)
    theirs, members = rounding.rounded(points), np.split(points, sizes.cumsum()[:-1])
    ours = theirs if queries is points else rounding.rounded(queries)

    def measure(rows: slice, columns: slice) -> Floats:
        return rounding.least_lengths(ours.part(rows), theirs.part(columns))

    least = _sums(measure, len(queries), labels, queries is points) / sizes
    means, is_own = np.full(least.shape, np.inf), own[:, None] == np.arange(len(sizes))

    def settle(wanted: Bools, cluster: int, _: int) -> None:
        if len(some := np.flatnonzero(wanted[:, cluster])):
            alike = np.zeros(sizes[cluster], np.int64)
            sums = _exact_sums(queries[some], members[cluster], alike, form)
            means[some, cluster] = sums[:, 0] / sizes[cluster]

    least[is_own] = np.inf
    likeliest = is_own | (least == least.min(axis=1, keepdims=True))
    work.in_chunks(partial(settle, likeliest), len(sizes), 1)
    nearest = np.where(is_own, np.inf, means).min(axis=1, keepdims=True)
    work.in_chunks(partial(settle, (least <= nearest) & ~likeliest), len(sizes), 1)
    return means


def _exact_sums(queries: Floats, points: Floats, labels: Ints, form: int) -> Floats:
    def measure(rows: slice, columns: slice) -> Floats:
        return distances_between(queries[rows], points[columns], form)

    return _sums(measure, len(queries), labels, queries is points)


def _sums(
    measure: Callable[[slice, slice], Floats], rows: int, labels: Ints, is_symmetric: bool
) -> Floats:
    """(rows, k) the sums of a table's columns by label."""

    def summed(table: Floats, span: slice) -> tuple[int, Floats]:
        return labels[span][0], _by_label(table, labels[span])

    return tile_sums(measure, summed, (rows, len(labels), labels[-1] + 1), is_symmetric)


def tile_sums(
    measure: Callable[[slice, slice], Floats],
    summed: Callable[[Floats, slice], tuple[int, Floats]],
    shape: tuple[int, int, int],
    is_symmetric: bool,
) -> Floats:
    """(m, k) sums by cluster of an (m, n) table's columns, where `shape` is (m, n, k).

    `summed` adds up the rows of a table, which are some of the n, from a first cluster on.
    """
    rows, columns, clusters = shape
    sums = np.zeros((rows, clusters))
    corners = (
        (slice(top, top + _TILE), slice(left, left + _TILE))
        for top in range(0, rows, _TILE)
        for left in range(top if is_symmetric else 0, columns, _TILE)
    )

    def add_up(tiles: list[Tile], index: int, _: int) -> list[tuple[slice, int, Floats]]:
        down, across = tiles[index]
        table = measure(down, across)
        parts = [(down, *summed(table.T, across))]
        if is_symmetric and down != across:
            parts.append((across, *summed(table, down)))
        return parts

    while tiles := list(islice(corners, _TILES_AT_ONCE)):
        work.report("Scoring the silhouette", tiles[0][0].start / rows)
        for parts in work.in_chunks(partial(add_up, tiles), len(tiles), 1):
            for some, first, part in parts:
                sums[some, first : first + len(part)] += part.T
    return sums


def _by_label(table: Floats, labels: Ints) -> Floats:
    """The sums of the rows that have each label, from the first to the last."""
    edges, ones = labels.searchsorted(range(labels[0], labels[-1] + 2)), np.ones(len(table))
    return np.array([ones[start:stop] @ table[start:stop] for start, stop in pairwise(edges)])
