"""What swapping a medoid for a candidate does to the total distance, for 32 candidates at once.

One walk over the rows prices a candidate against all k medoids (Schubert and Rousseeuw, 2021).
A row gains if the candidate is nearer than its medoid, whichever medoid leaves. Only if its own
leaves can it lose, and then by no more than the way to its second nearest.

*Tallies* are (k + 1, 32): the losses if each medoid leaves, and last the gains, which are negative.
"""

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.geometry.distances.pairwise import pack_distances
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    bits,
    load,
    maximum,
    minimum,
    multiply_add,
    spread,
    store,
    total,
    where,
)

ROUNDING = 1e-9
"""Totals that differ by a smaller share are equal, so that rounding decides nothing."""


@kernel
def tally_rows(
    candidates: Floats,
    table: Floats,
    points: Floats,
    weights: Floats,
    labels: Labels,
    nearest: Floats,
    second: Floats,
    form: int,
    tallies: Floats,
) -> None:
    """Add (n, e) points to the tallies of each pack of candidates.

    `table` is empty, or has their (n, 32 * packs) distances already.
    """
    for index in range(len(candidates)):
        pack, own = candidates[index], tallies[index]
        gains = load(own[-1])
        for row in range(len(points)):
            if len(table):
                distances = load(table[row][index * LANES :])
            else:
                distances = pack_distances(pack, points[row], form)
            losses = own[np.uint64(labels[row])]
            gains = _tally(distances, weights[row], nearest[row], second[row], losses, gains)
        store(own[-1], gains)


@kernel
def swap_eagerly(
    matrix: Floats,
    weights: Floats,
    medoids: Ints,
    first: int,
    ranks: Floats,
    tallies: Floats,
    swaps: Floats,
) -> int:
    """Go round the packs from `first`, and make each one's best swap for as long as that helps.

    `matrix` is (packs, m, 32), and `weights` fill whole packs. `ranks` is room for `_rank`.
    Each row of `swaps` gets a cluster, its new medoid and the total before. It returns how many
    were made: fewer than there is room for only if no swap helps. The next row gets the last total.
    """
    made, idle, index = 0, 0, first
    labels, nearest, second = ranks[0], ranks[1], ranks[2]
    distance = _rank(matrix, weights, medoids, -1, -1, ranks)
    while idle < len(matrix) and made < len(swaps) - 1:
        tile, gains = matrix[index], spread(0)
        for cluster in range(len(medoids)):
            store(tallies[cluster], gains)
        for row in range(len(tile)):
            losses = tallies[np.uint64(np.int64(labels[row]))]
            gains = _tally(load(tile[row]), weights[row], nearest[row], second[row], losses, gains)
        cluster, lane = _best_swap(tallies, gains, distance * ROUNDING)
        if cluster < 0:
            idle, index = idle + 1, (index + 1) % len(matrix)
            continue
        leaving, coming = medoids[cluster], min(index * LANES + lane, len(tile) - 1)
        swaps[made, 0], swaps[made, 1], swaps[made, 2] = cluster, coming, distance
        medoids[cluster], made, idle = coming, made + 1, 0
        distance = _rank(matrix, weights, medoids, leaving, coming, ranks)
    swaps[made, 2] = distance
    return made


@inner
def _tally(
    distances: Lanes, weight: float, nearest: float, second: float, losses: Floats, gains: Lanes
) -> Lanes:
    if_kept = minimum(distances, nearest)
    store(losses, multiply_add(minimum(distances, second) - if_kept, weight, load(losses)))
    return multiply_add(if_kept - nearest, weight, gains)


@inner
def _best_swap(tallies: Floats, gains: Lanes, rounding: float) -> tuple[int, int]:
    """The cluster and the lane, or -1 if no swap helps. Of equals, the first."""
    best, best_cluster, best_lane = 0.0, -1, -1
    for cluster in range(len(tallies) - 1):
        changes = load(tallies[cluster]) + gains
        if bits(changes < best - rounding):
            store(tallies[-1], changes)
            for lane in range(LANES):
                if tallies[-1, lane] < best - rounding:
                    best, best_cluster, best_lane = tallies[-1, lane], cluster, lane
    return best_cluster, best_lane


@inner
def _rank(
    matrix: Floats, weights: Floats, medoids: Ints, leaving: int, coming: int, ranks: Floats
) -> float:
    """Bring each row's cluster and its two least distances up to date, and return the total."""
    sums = spread(0)
    for index in range(len(matrix)):
        tile, start = matrix[index], index * LANES
        labels, nearest, second = ranks[0][start:], ranks[1][start:], ranks[2][start:]
        if leaving < 0 or bits(minimum(load(tile[leaving]), load(tile[coming])) <= load(second)):
            label, least, next_least = spread(0), spread(np.inf), spread(np.inf)
            for cluster in range(len(medoids)):
                distances = load(tile[np.uint64(medoids[cluster])])
                label = where(distances < least, cluster, label)
                next_least = minimum(next_least, maximum(distances, least))
                least = minimum(distances, least)
            store(labels, label)
            store(nearest, least)
            store(second, next_least)
        sums += load(nearest) * load(weights[start:])
    return total(sums)
