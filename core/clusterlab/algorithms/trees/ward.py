"""Ward's linkage in linear memory: a chain of nearest neighbors over a k-d tree of centroids."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    build_tree,
    lanes_nearer,
    leaf_distances,
    least_by_node,
    leaves_of,
    push_nearer_last,
    size_of,
)
from clusterlab.geometry.links import Links, blank_links
from clusterlab.geometry.neighbors import searches_per_slice
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit, store

_REBUILD_AFTER = 0.3
"""Merges thin the tree out and blur its boxes, so it is rebuilt when this share of it is gone."""


class _Clusters(NamedTuple):
    """The clusters at a tree's places. An empty place has size 0, and its lane lies at infinity."""

    names: Ints
    """(m,) one of the points in each cluster."""
    sizes: Floats
    """(m,)"""
    untouched: Bools
    """(m,) holds a cluster that has not merged since the tree was built."""
    node_sizes: Floats
    """(nodes,) the size of the smallest cluster under a node; infinite if there is none."""
    leaves: Ints
    """The node of each pack."""


def ward_links(points: Floats, counts: Ints) -> Links:
    """The merges of (m, d) points that stand for (m,) `counts` rows each, with scipy's heights."""
    m, d = points.shape
    links, merged = blank_links(m), 0
    centroids, names, sizes = points, np.arange(m), counts.astype(np.float64)
    while merged < m - 1:
        tree = build_tree(centroids)
        names, sizes, untouched = names[tree.rows], sizes[tree.rows], np.ones(len(names), np.bool_)
        clusters = _Clusters(names, sizes, untouched, least_by_node(tree, sizes), leaves_of(tree))
        goal = merged + max(1, int(_REBUILD_AFTER * len(names)))
        chain, length = np.zeros(2 * len(names), np.int64), 0
        searches = searches_per_slice(len(names), d)
        while merged < goal:
            work.report("Merging clusters", merged / m)
            length, merged = _follow_chain(
                tree, clusters, chain, length, links, merged, goal, searches
            )
        left = sizes > 0
        centroids, names, sizes = tree.points[left], names[left], sizes[left]
    return links.shortest_first()


@kernel
def _follow_chain(
    tree: KdTree,
    clusters: _Clusters,
    chain: Ints,
    length: int,
    links: Links,
    merged: int,
    goal: int,
    searches: int,
) -> tuple[int, int]:
    """Walk from each cluster to its nearest, and merge two that are nearest to each other."""
    stack, gaps, squares = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for _ in range(searches):
        while length and clusters.sizes[chain[length - 1]] == 0:
            length -= 1
        if length == 0:
            # Starting from a grown cluster would snowball it, and large ones search far.
            while not clusters.untouched[chain[0]]:
                chain[0] += 1
            length = 1
        tip, previous = chain[length - 1], chain[max(length - 2, 0)]
        nearest, cost = _nearest(tree, clusters, tip, previous, stack, gaps, squares)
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


@inner
def _cost(square: float, size: float, other_size: float) -> float:
    """Twice the inertia that a merge adds, which is the square of its height."""
    return 2 * square * (size * other_size) / (size + other_size)


@inner
def _nearest(
    tree: KdTree,
    clusters: _Clusters,
    tip: int,
    previous: int,
    stack: Ints,
    gaps: Floats,
    squares: Floats,
) -> tuple[int, float]:
    """The place that is cheapest to merge with `tip`. `previous` wins ties, so chains end."""
    spot, size, nearest, least = tree.points[tip], clusters.sizes[tip], previous, np.inf
    if previous != tip and clusters.sizes[previous] > 0:
        store(squares, leaf_distances(tree, clusters.leaves[previous // LANES], spot))
        least = _cost(squares[previous % LANES], size, clusters.sizes[previous])
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        if clusters.node_sizes[node] == np.inf:
            continue
        reach = least / _cost(1.0, size, clusters.node_sizes[node])
        if gaps[height] > reach:
            continue
        if size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, spot, stack, gaps, height)
            continue
        found = lanes_nearer(tree, node, spot, reach, squares)
        while found:
            lane = lowest_bit(found)
            other, found = tree.spans[node, 0] + lane, found & (found - 1)
            cost = _cost(squares[lane], size, clusters.sizes[other])
            if cost < least and other != tip:
                nearest, least = other, cost
    return nearest, least


@inner
def _merge(tree: KdTree, clusters: _Clusters, kept: int, gone: int) -> None:
    """Put the joint centroid in the larger cluster's place, and widen the boxes above it."""
    sizes, boxes = clusters.sizes, tree.boxes
    if sizes[gone] > sizes[kept]:
        kept, gone = gone, kept
    share = sizes[gone] / (sizes[kept] + sizes[gone])
    for column in range(tree.points.shape[1]):
        value = tree.points[kept, column]
        value += share * (tree.points[gone, column] - value)
        tree.points[kept, column] = tree.packs[kept // LANES, column, kept % LANES] = value
        node = clusters.leaves[kept // LANES]
        while node and not boxes[node, 0, column] <= value <= boxes[node, 1, column]:
            boxes[node, 0, column] = min(boxes[node, 0, column], value)
            boxes[node, 1, column] = max(boxes[node, 1, column], value)
            node //= 2
    tree.packs[gone // LANES, 0, gone % LANES] = np.inf
    sizes[kept] += sizes[gone]
    sizes[gone] = 0.0
    clusters.untouched[kept] = clusters.untouched[gone] = False
    _update_node_sizes(clusters, kept // LANES)
    _update_node_sizes(clusters, gone // LANES)


@inner
def _update_node_sizes(clusters: _Clusters, pack: int) -> None:
    """From a leaf upward. With stale sizes, a large cluster would search all that it emptied."""
    node, least = clusters.leaves[pack], np.inf
    for size in clusters.sizes[pack * LANES : (pack + 1) * LANES]:
        if 0 < size < least:
            least = size
    while node and clusters.node_sizes[node] != least:
        clusters.node_sizes[node] = least
        least = min(least, clusters.node_sizes[node ^ 1])
        node //= 2
