"""A bandwidth for mean-shift, from the data."""

from collections.abc import Callable

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.pairwise import LINE, distances_between
from clusterlab.geometry.even_samples import evenly, in_slanted_order

_EXACT_ROWS = 3_000
_QUERIES = 1_000
_LEAST_RANK = 3
"""A window should reach two more points than its own, however few rows there are."""
_RANK_IN_SAMPLE = 50
"""A sample is made big enough for a window to hold this many of its points."""
_WIDER = 2 ** (np.arange(17) / 4)
_DOUBTFUL_BELOW = (3, 10, 20)
"""For each of these that the smallest cluster is under, the clusters must last one more step."""


def widened(bandwidth: float, sizes_at: Callable[[float], Ints]) -> float:
    """The first from `bandwidth` up whose clusters last; `bandwidth` itself if none do."""
    first, sizes, lasted = bandwidth, np.empty(0, np.int64), 0
    for wider in (bandwidth * _WIDER).tolist():
        if len(found := sizes_at(wider)) == 1:
            break
        if len(found) == len(sizes):
            lasted += 1
        else:
            first, sizes, lasted = wider, found, 0
        if lasted >= sum(sizes.min() < size for size in _DOUBTFUL_BELOW):
            return first
    return bandwidth


def estimate_bandwidth(points: Floats, quantile: float) -> float:
    """The mean radius that takes in `quantile` of the points around a point; never 0."""
    work.report("Estimating the bandwidth")
    order = in_slanted_order(points)
    size = max(_EXACT_ROWS, _RANK_IN_SAMPLE / max(quantile, 1 / len(points)))
    sample = points[evenly(order, int(size))]
    queries = sample if len(points) <= _EXACT_ROWS else points[evenly(order, _QUERIES)]
    if bandwidth := _mean_radius(sample, queries, max(int(len(sample) * quantile), _LEAST_RANK)):
        return bandwidth
    distinct = np.unique(queries, axis=0)  # each point has a window's worth of duplicates
    return _mean_radius(distinct, distinct, _LEAST_RANK) or 1.0


def _mean_radius(points: Floats, queries: Floats, rank: int) -> float:
    """The mean distance from a query to its `rank`-th nearest point, or else to its farthest."""
    index = min(rank, len(points)) - 1

    def radii(start: int, stop: int) -> Floats:
        table = distances_between(queries[start:stop], points, LINE)
        table.partition(index, axis=1)
        return table[:, index].copy()

    size = max(work.chunk_size(len(points) * 600), min(points.shape[1], 128))
    with one_blas_thread():
        return float(np.concatenate(work.in_chunks(radii, len(queries), size)).mean())
