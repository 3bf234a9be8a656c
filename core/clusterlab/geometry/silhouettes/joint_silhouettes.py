"""The silhouettes of several clusterings of the same points, from one pass over the pairs.

Points that share all their clusters are a *cell*. Distances are added up for each cell first.
"""

from collections.abc import Sequence

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.packed_points import fill_pack, gathered
from clusterlab.geometry.distances.pairwise import (
    HALF_SQUARE,
    by_products,
    distances_between,
    pack_distances,
)
from clusterlab.geometry.silhouettes.silhouette import EXACT_ROWS, mean_of, widths
from clusterlab.geometry.silhouettes.silhouette_tiles import own_and_nearest, tile_sums
from clusterlab.geometry.space import Space
from clusterlab.jit.compiler import kernel
from clusterlab.jit.lanes import LANES, load, spread, store, zero_pack

_LEAST_ROWS = 3_000


def worth_joining(space: Space) -> bool:
    """Whether each silhouette alone would measure most of very many pairs."""
    return _LEAST_ROWS <= len(space.points) <= EXACT_ROWS and space.metric.form != HALF_SQUARE


def joint_silhouettes(space: Space, clusterings: Sequence[Labels]) -> list[float]:
    """The mean for each (n,) clustering. Each has two clusters or more, and no noise."""
    order, form = np.lexsort(clusterings[::-1]), space.metric.form
    points = gathered(space.embedded, order)
    labels = np.array([np.unique(own[order], return_inverse=True)[1] for own in clusterings])
    ends = (labels.max(axis=1) + 1).cumsum()
    starts = np.flatnonzero(np.diff(labels, prepend=-1, append=-1).any(axis=0))
    clusters = labels.T[starts[:-1]] + np.r_[0, ends[:-1]]  # of each cell, numbered throughout
    add_up = _sums_by_tiles if by_products(points.shape[1], form) else _sums_by_packs
    sums, means = add_up(points, starts, clusters, form), []
    for own, part in zip(labels, np.hsplit(sums, ends[:-1]), strict=True):
        sizes = np.bincount(own)
        within, between = own_and_nearest(part / sizes, own, sizes)
        means.append(mean_of(widths(within, between, sizes[own])))
    return means


def _sums_by_tiles(points: Floats, starts: Ints, clusters: Ints, form: int) -> Floats:
    """(n, clusters) from each point to all of each cluster."""
    cells = np.arange(len(clusters)).repeat(np.diff(starts))
    members = np.zeros((len(clusters), clusters.max() + 1))
    np.put_along_axis(members, clusters, 1, axis=1)

    def measure(rows: slice, columns: slice) -> Floats:
        return distances_between(points[rows], points[columns], form)

    def summed(table: Floats, span: slice) -> tuple[int, Floats]:
        some = np.arange(cells[span][0], cells[span][-1] + 1)
        in_cell = (cells[span] == some[:, None]).astype(float)
        return 0, np.linalg.multi_dot([members[some].T, in_cell, table])

    with one_blas_thread():
        shape = len(points), len(points), members.shape[1]
        return tile_sums(measure, summed, shape, is_symmetric=True)


def _sums_by_packs(points: Floats, starts: Ints, clusters: Ints, form: int) -> Floats:
    sums = np.empty((len(points), clusters.max() + 1))

    def chunk(start: int, stop: int) -> None:
        work.report("Scoring the silhouette", start / len(points))
        _fill_sums(points[start:stop], points, starts, clusters, form, sums[start:stop])

    work.in_chunks(
        chunk, len(points), LANES * work.chunk_size(LANES * (points.size + 4 * len(points)))
    )
    return sums


@kernel
def _fill_sums(
    queries: Floats, points: Floats, starts: Ints, clusters: Ints, form: int, sums: Floats
) -> None:
    pack, totals = zero_pack(queries.shape[1]), zero_pack(sums.shape[1])
    for first in range(0, len(queries), LANES):
        fill_pack(queries, first, pack)
        for cell in range(len(clusters)):
            distances = spread(0)
            for member in range(starts[cell], starts[cell + 1]):
                distances += pack_distances(pack, points[member], form)
            for cluster in clusters[cell]:
                store(totals[cluster], load(totals[cluster]) + distances)
        for cluster in range(len(totals)):
            for lane in range(min(LANES, len(queries) - first)):
                sums[first + lane, cluster] = totals[cluster, lane]
            store(totals[cluster], spread(0))
