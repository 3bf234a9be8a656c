"""Complete and average linkage: a chain of nearest neighbors over all pairwise distances.

scipy's `linkage` cannot count a point several times, and keeps a second copy of the distances.
"""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import packed
from clusterlab.geometry.distances.pairwise import distance_rows
from clusterlab.geometry.distinct_rows import DistinctRows
from clusterlab.geometry.links import Links, blank_links
from clusterlab.jit.compiler import kernel
from clusterlab.jit.lanes import LANES

_PAIRS_PER_SLICE = 1_000_000


def pairwise_links(rows: DistinctRows, *, average: bool) -> Links:
    (m, d), packs = rows.points.shape, packed(rows.points)
    distances = np.empty(m * (m - 1) // 2)

    def measure(start: int, stop: int) -> None:
        table = distance_rows(rows.points[start:stop], packs[: stop // LANES + 1], rows.metric.form)
        for a in range(start, stop):
            distances[a * (a - 1) // 2 :][:a] = table[a - start, :a]

    work.report("Measuring all distances")
    work.in_chunks(measure, m, work.chunk_size(m * (d + 100)))
    links, sizes = blank_links(m), rows.counts.astype(np.float64)
    chain, length = np.empty(m, np.int64), 0
    stride = max(1, _PAIRS_PER_SLICE // (4 * m))
    for start in range(0, m - 1, stride):
        work.report("Merging clusters", start / m)
        batch = slice(start, start + stride)
        length = _follow_chain(
            distances, sizes, average, chain, length, links.ends[batch], links.lengths[batch]
        )
    return links.shortest_first()


@kernel
def _pair(a: int, b: int) -> int:
    """Where the distance between two different points is kept."""
    high = max(a, b)
    return high * (high - 1) // 2 + min(a, b)


@kernel
def _follow_chain(
    distances: Floats,
    sizes: Floats,
    average: bool,
    chain: Ints,
    length: int,
    ends: Ints,
    heights: Floats,
) -> int:
    """Fill `ends` and `heights` with the next merges, and return the chain's new length."""
    for merge in range(len(heights)):
        if length == 0:
            chain[0], length = np.argmax(sizes), 1
        while True:
            tip, previous = chain[length - 1], chain[max(length - 2, 0)]
            nearest = _nearest(distances, sizes, tip, previous)
            if nearest == previous:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        ends[merge, 0], ends[merge, 1] = tip, nearest
        heights[merge] = distances[_pair(tip, nearest)]
        _merge(distances, sizes, average, max(tip, nearest), min(tip, nearest))
    return length


@kernel
def _nearest(distances: Floats, sizes: Floats, tip: int, previous: int) -> int:
    """The cluster nearest to `tip`. `previous` wins ties, so chains end."""
    nearest = previous
    least = np.inf if previous == tip else distances[_pair(tip, previous)]
    for other in range(len(sizes)):
        if sizes[other] > 0 and other != tip and distances[_pair(tip, other)] < least:
            nearest, least = other, distances[_pair(tip, other)]
    return nearest


@kernel
def _merge(distances: Floats, sizes: Floats, average: bool, kept: int, gone: int) -> None:
    share = sizes[gone] / (sizes[kept] + sizes[gone])
    sizes[kept] += sizes[gone]
    sizes[gone] = 0.0
    for other in range(len(sizes)):
        if sizes[other] > 0 and other != kept:
            a, b = distances[_pair(kept, other)], distances[_pair(gone, other)]
            # Written so that rounding never takes the average below both distances.
            distances[_pair(kept, other)] = a + share * (b - a) if average else max(a, b)
