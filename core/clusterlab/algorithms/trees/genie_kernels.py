"""Genie's order of merges along a spanning tree (Gagolewski, Bartoszuk and Cena 2016)."""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab.geometry.links import find_root
from clusterlab.jit.compiler import kernel


class _Census(NamedTuple):
    """How many clusters there are of each size. n rows make under sqrt(2n) different sizes."""

    clusters_of_size: Ints
    sizes_present: Ints
    """Its length in use, followed by the sizes in no order."""


@kernel
def genie_order(ends: Ints, counts: Ints, threshold: float) -> Ints:
    """The order in which to use (m - 1, 2) links, given shortest first.

    While the Gini index of the cluster sizes is at most `threshold`, the next link is the
    shortest one left. Above it, it is the shortest that touches a cluster of the smallest size.
    """
    m, rows = len(counts), counts.sum()
    census = _Census(np.zeros(rows + 1, np.int64), np.zeros(m + 2, np.int64))
    inequality = 0  # the sum of the size differences over all pairs of clusters
    for size in counts:
        inequality += _enter(census, size)
    parents, sizes = np.arange(m), counts.copy()
    order, used = np.empty(m - 1, np.int64), np.zeros(m - 1, np.bool_)
    waiting = np.arange(m - 1)
    shortest = cursor = smallest = 0
    for merge in range(m - 1):
        if inequality <= threshold * (m - merge - 1) * rows:
            while used[shortest]:
                shortest += 1
            link = shortest
        else:
            # No cluster of the smallest size ever appears anew, so one pass serves each size.
            while census.clusters_of_size[smallest] == 0:
                smallest, cursor = smallest + 1, 0
            if cursor == 0:
                waiting = waiting[~used[waiting]]
            while used[waiting[cursor]] or smallest != min(
                sizes[find_root(parents, ends[waiting[cursor], 0])],
                sizes[find_root(parents, ends[waiting[cursor], 1])],
            ):
                cursor += 1
            link = waiting[cursor]
            cursor += 1
        order[merge], used[link] = link, True
        a, b = find_root(parents, ends[link, 0]), find_root(parents, ends[link, 1])
        inequality -= _leave(census, sizes[a]) + _leave(census, sizes[b])
        parents[b] = a
        sizes[a] += sizes[b]
        inequality += _enter(census, sizes[a])
    return order


@kernel
def _differences(census: _Census, size: int) -> int:
    total = 0
    for place in range(1, census.sizes_present[0] + 1):
        other = census.sizes_present[place]
        total += census.clusters_of_size[other] * abs(other - size)
    return total


@kernel
def _enter(census: _Census, size: int) -> int:
    """Count a new cluster, and return the sum of its size differences from the others."""
    if census.clusters_of_size[size] == 0:
        census.sizes_present[0] += 1
        census.sizes_present[census.sizes_present[0]] = size
    census.clusters_of_size[size] += 1
    return _differences(census, size)


@kernel
def _leave(census: _Census, size: int) -> int:
    """Strike a cluster, and return the sum of its size differences from the others."""
    census.clusters_of_size[size] -= 1
    if census.clusters_of_size[size] == 0:
        present, place = census.sizes_present, 1
        while present[place] != size:
            place += 1
        present[place] = present[present[0]]
        present[0] -= 1
    return _differences(census, size)
