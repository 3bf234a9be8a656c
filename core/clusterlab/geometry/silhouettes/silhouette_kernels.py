"""The loop of the silhouette: mean distances from a pack of points to whole clusters."""

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import fill_pack, squared_distances
from clusterlab.geometry.distances.pairwise import HALF_SQUARE, pack_distances
from clusterlab.jit.compiler import eager_kernel, inner
from clusterlab.jit.lanes import LANES, Lanes, bits, load, minimum, spread, store, where, zero_pack


@eager_kernel
def mean_distances(
    queries: Floats,
    clusters: Floats,
    members: Floats,
    starts: Ints,
    centroids: Floats,
    variances: Floats,
    form: int,
) -> Floats:
    """(2, m): the mean distance to the rest of a query's cluster, and to the nearest other one.

    `queries` is (m, d). `clusters` is (m, 2): each one's own, and a guess at the nearest other.
    `members` is (n, d), with cluster j from `starts[j]` to `starts[j + 1]`. `variances` are
    the clusters' mean squared distances from their centroids.
    """
    means = np.empty((2, len(queries) + LANES))
    pack, hints = zero_pack(queries.shape[1]), zero_pack(2)
    for first in range(0, len(queries), LANES):
        fill_pack(queries, first, pack)
        fill_pack(clusters, first, hints)
        within, between = _pack_means(pack, hints, members, starts, centroids, variances, form)
        store(means[0][first:], within)
        store(means[1][first:], between)
    return means[:, : len(queries)]


@inner
def _pack_means(
    pack: Floats,
    hints: Floats,
    members: Floats,
    starts: Ints,
    centroids: Floats,
    variances: Floats,
    form: int,
) -> tuple[Lanes, Lanes]:
    own, guess = load(hints[0]), load(hints[1])
    within, between = spread(0), spread(np.inf)
    for guessed in (True, False):
        for cluster in range(len(centroids)):
            if (bits((own == cluster) | (guess == cluster)) != 0) != guessed:
                continue
            # Every form is convex, so the mean distance is at least that to the centroid.
            if guessed or bits(pack_distances(pack, centroids[cluster], form) < between):
                size, sums = starts[cluster + 1] - starts[cluster], spread(0)
                if form == HALF_SQUARE:  # a mean of squares needs no walk over the members
                    squares = squared_distances(pack, centroids[cluster]) + variances[cluster]
                    sums = squares * (size / 2)
                else:
                    for member in range(starts[cluster], starts[cluster + 1]):
                        sums += pack_distances(pack, members[member], form)
                within = where(own == cluster, sums / max(size - 1, 1), within)
                between = where(own == cluster, between, minimum(between, sums / size))
    return within, between


@eager_kernel
def rival_centroids(points: Floats, labels: Floats, centroids: Floats) -> Floats:
    """(3, n): the nearest centroid but a point's own; squared distances to its own and to that.

    `labels` is (n, 1).
    """
    found = np.empty((3, len(points) + LANES))
    pack, own = zero_pack(points.shape[1]), zero_pack(1)
    for first in range(0, len(points), LANES):
        fill_pack(points, first, pack)
        fill_pack(labels, first, own)
        rival, home, away = spread(0), spread(0), spread(np.inf)
        for cluster in range(len(centroids)):
            distances = squared_distances(pack, centroids[cluster])
            home = where(load(own[0]) == cluster, distances, home)
            distances = where(load(own[0]) == cluster, np.inf, distances)
            rival, away = where(distances < away, cluster, rival), minimum(distances, away)
        store(found[0][first:], rival)
        store(found[1][first:], home)
        store(found[2][first:], away)
    return found[:, : len(points)]
