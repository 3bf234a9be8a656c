"""From links between points to a tree of merges, and its layout."""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.jit.compiler import inner, kernel


class Links(NamedTuple):
    """m - 1 links that connect m points. Each merges the clusters at its two ends."""

    ends: Ints
    """(m - 1, 2)"""
    lengths: Floats
    """(m - 1,)"""

    def shortest_first(self) -> "Links":
        order = np.argsort(self.lengths, kind="stable")
        return Links(self.ends[order], self.lengths[order])


def blank_links(points: int) -> Links:
    return Links(np.empty((points - 1, 2), np.int64), np.empty(points - 1))


@inner
def find_root(parents: Ints, item: int) -> int:
    """The representative of `item` in a union-find forest, halving the path on the way."""
    parent = int(parents[item])
    while parents[parent] != parent:
        parent = parents[item] = parents[parent]  # any ancestor will do, so races are harmless
        item, parent = parent, parents[parent]
    return parent


@kernel
def merge_along(ends: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """(m - 1, 2) children in scipy's numbering, and (m - 1,) rows under each merge."""
    m = len(counts)
    parents = np.arange(2 * m - 1)
    children = np.empty((m - 1, 2), np.int64)
    sizes = np.empty(m - 1, np.int64)
    for merge in range(m - 1):
        a, b = find_root(parents, ends[merge, 0]), find_root(parents, ends[merge, 1])
        parents[a] = parents[b] = m + merge
        children[merge, 0], children[merge, 1] = min(a, b), max(a, b)
        sizes[merge] = (counts[a] if a < m else sizes[a - m]) + (
            counts[b] if b < m else sizes[b - m]
        )
    return children, sizes


@kernel
def lay_out(children: Ints, node_sizes: Ints) -> tuple[Floats, Ints]:
    """Order the leaves so that no branches cross and the larger side of a merge is on the left.

    Returns the (2m - 1,) x of every node, and for each of the m - 1 seams between neighboring
    leaves the merge that closes it.
    """
    m = len(children) + 1
    widths = np.ones(2 * m - 1, np.int64)
    for merge in range(m - 1):
        widths[m + merge] = widths[children[merge, 0]] + widths[children[merge, 1]]

    starts = np.zeros(2 * m - 1, np.int64)
    seams = np.empty(m - 1, np.int64)
    for merge in range(m - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        if node_sizes[right] > node_sizes[left]:
            left, right = right, left
        starts[left] = starts[m + merge]
        starts[right] = starts[left] + widths[left]
        seams[starts[right] - 1] = merge

    positions = starts.astype(np.float64)
    for merge in range(m - 1):
        positions[m + merge] = (positions[children[merge, 0]] + positions[children[merge, 1]]) / 2
    return positions, seams
