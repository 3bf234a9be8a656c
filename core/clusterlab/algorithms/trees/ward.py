"""Ward's linkage in linear memory: a chain of nearest neighbors over a k-d tree of centroids."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.box_tree import (
    ROOT,
    STACK_SIZE,
    BoxTree,
    build_box_tree,
    least_by_node,
    push_children,
    scan_leaf,
)
from clusterlab.geometry.links import Links, blank_links
from clusterlab.geometry.neighbors import searches_per_slice
from clusterlab.jit.compiler import kernel

_REBUILD_AFTER = 0.3
"""Merges thin the tree out and blur its boxes, so it is rebuilt when this share of it is gone."""


class _Clusters(NamedTuple):
    """The clusters in a box tree's slots. An empty slot has size 0 and lies at infinity."""

    names: Ints
    """(leaves * slots,) one of the points in each cluster."""
    sizes: Floats
    """(leaves * slots,)"""
    untouched: Bools
    """(leaves * slots,) holds a cluster that has not merged since the tree was built."""
    node_sizes: Floats
    """(nodes,) the size of the smallest cluster under a node; infinite if there is none."""


def ward_links(points: Floats, counts: Ints) -> Links:
    """The merges of (m, d) points that stand for (m,) `counts` rows each, with scipy's heights."""
    m, d = points.shape
    links, merged = blank_links(m), 0
    centroids, names, sizes = points, np.arange(m), counts.astype(np.float64)
    while merged < m - 1:
        tree, clusters = _arrange(centroids, names, sizes)
        goal = merged + max(1, int(_REBUILD_AFTER * len(names)))
        chain, length = np.zeros(2 * len(clusters.sizes), np.int64), 0
        searches = searches_per_slice(len(names), d)
        while merged < goal:
            work.report("Merging clusters", merged / m)
            length, merged = _follow_chain(
                tree, clusters, chain, length, links, merged, goal, searches
            )
        left = clusters.sizes > 0
        centroids = tree.blocks.transpose(0, 2, 1).reshape(-1, d)[left]
        names, sizes = clusters.names[left], clusters.sizes[left]
    return links.shortest_first()


def _arrange(centroids: Floats, names: Ints, sizes: Floats) -> tuple[BoxTree, _Clusters]:
    tree = build_box_tree(centroids)
    members = tree.members.ravel()
    slot_of_member = np.empty(len(names), np.int64)
    slot_of_member[members] = np.arange(len(members))
    padding = slot_of_member[members] != np.arange(len(members))
    tree.blocks[:, 0][padding.reshape(tree.members.shape)] = np.inf
    slot_sizes = np.where(padding, 0.0, sizes[members])
    node_sizes = least_by_node(sizes[tree.members])
    return tree, _Clusters(names[members], slot_sizes, ~padding, node_sizes)


@kernel
def _follow_chain(
    tree: BoxTree,
    clusters: _Clusters,
    chain: Ints,
    length: int,
    links: Links,
    merged: int,
    goal: int,
    searches: int,
) -> tuple[int, int]:
    """Walk from each cluster to its nearest, and merge two that are nearest to each other."""
    stack, gaps = np.empty(STACK_SIZE, np.int64), np.empty(STACK_SIZE)
    spot, squares = np.empty(tree.blocks.shape[1]), np.empty(tree.blocks.shape[2])
    for _ in range(searches):
        while length and clusters.sizes[chain[length - 1]] == 0:
            length -= 1
        if length == 0:
            # Starting from a grown cluster would snowball it, and large ones search far.
            while not clusters.untouched[chain[0]]:
                chain[0] += 1
            length = 1
        tip, previous = chain[length - 1], chain[max(length - 2, 0)]
        nearest, cost = _nearest(tree, clusters, tip, previous, spot, stack, gaps, squares)
        if nearest != previous:
            chain[length] = nearest
            length += 1
            continue
        links.ends[merged, 0], links.ends[merged, 1] = clusters.names[tip], clusters.names[nearest]
        links.lengths[merged] = np.sqrt(cost)
        _merge(tree, clusters, tip, nearest)
        length -= 2
        merged += 1
        if merged == goal:
            break
    return length, merged


@kernel
def _cost(square: float, size: float, other_size: float) -> float:
    """Twice the inertia that a merge adds, which is the square of its height."""
    return 2 * square * (size * other_size) / (size + other_size)


@kernel
def _nearest(
    tree: BoxTree,
    clusters: _Clusters,
    tip: int,
    previous: int,
    spot: Floats,
    stack: Ints,
    gaps: Floats,
    squares: Floats,
) -> tuple[int, float]:
    """The slot that is cheapest to merge with `tip`. `previous` wins ties, so chains end."""
    leaves, slots = tree.members.shape
    for column in range(len(spot)):
        spot[column] = tree.blocks[tip // slots, column, tip % slots]
    size, nearest, least = clusters.sizes[tip], previous, np.inf
    if previous != tip and clusters.sizes[previous] > 0:
        scan_leaf(tree.blocks, previous // slots, spot, squares)
        least = _cost(squares[previous % slots], size, clusters.sizes[previous])
    stack[0], gaps[0], top = ROOT, 0.0, 1
    while top:
        top -= 1
        node = stack[top]
        if clusters.node_sizes[node] == np.inf:
            continue
        reach = least / _cost(1.0, size, clusters.node_sizes[node])
        if gaps[top] > reach:
            continue
        if node < leaves:
            top = push_children(tree, node, spot, stack, gaps, top)
            continue
        scan_leaf(tree.blocks, node - leaves, spot, squares)
        for slot in range(slots):
            if squares[slot] < reach:
                other = (node - leaves) * slots + slot
                cost = _cost(squares[slot], size, clusters.sizes[other])
                if cost < least and other != tip:
                    nearest, least = other, cost
    return nearest, least


@kernel
def _merge(tree: BoxTree, clusters: _Clusters, kept: int, gone: int) -> None:
    """Put the joint centroid in the larger cluster's slot, and widen the boxes above it."""
    leaves, slots = tree.members.shape
    sizes = clusters.sizes
    if sizes[gone] > sizes[kept]:
        kept, gone = gone, kept
    share = sizes[gone] / (sizes[kept] + sizes[gone])
    for column in range(tree.blocks.shape[1]):
        value = tree.blocks[kept // slots, column, kept % slots]
        value += share * (tree.blocks[gone // slots, column, gone % slots] - value)
        tree.blocks[kept // slots, column, kept % slots] = value
        node = leaves + kept // slots
        while node and not tree.lows[node, column] <= value <= tree.highs[node, column]:
            tree.lows[node, column] = min(tree.lows[node, column], value)
            tree.highs[node, column] = max(tree.highs[node, column], value)
            node //= 2
    tree.blocks[gone // slots, 0, gone % slots] = np.inf
    sizes[kept] += sizes[gone]
    sizes[gone] = 0.0
    clusters.untouched[kept] = clusters.untouched[gone] = False
    _update_node_sizes(clusters, leaves + kept // slots, leaves, slots)
    _update_node_sizes(clusters, leaves + gone // slots, leaves, slots)


@kernel
def _update_node_sizes(clusters: _Clusters, node: int, leaves: int, slots: int) -> None:
    """From a leaf upward. With stale sizes, a large cluster would search all that it emptied."""
    least, first = np.inf, (node - leaves) * slots
    for size in clusters.sizes[first : first + slots]:
        if 0 < size < least:
            least = size
    while node and clusters.node_sizes[node] != least:
        clusters.node_sizes[node] = least
        least = min(least, clusters.node_sizes[node ^ 1])
        node //= 2
