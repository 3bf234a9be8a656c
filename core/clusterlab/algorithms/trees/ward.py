"""Ward's linkage in linear memory: many chains of nearest neighbors at once, among centroids.

A merge brings no cluster nearer to a third. So a cluster's nearest stays that until one of the two
merges, and any two that are nearest to each other can merge at once.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.products import powered_distance
from clusterlab.geometry.links import Links, blank_links
from clusterlab.geometry.search import merged_products
from clusterlab.geometry.search.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    least_by_node,
    leaves_of,
    size_of,
)
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.queries import Queries, lanes_nearer, push_nearer_last, settled
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit

_REBUILD_AFTER = 0.3
"""Merges thin the tree out and blur its boxes, so it is rebuilt when this share of it is gone."""
_NOBODY = -1


class _Clusters(NamedTuple):
    """(m,) each, by place. An empty place has size 0."""

    names: Ints
    """One of the points in each cluster."""
    sizes: Floats
    nearest: Ints
    """The cluster that was cheapest to merge with when this one last searched, or _NOBODY."""
    nearest_sizes: Floats
    """Its size then, which tells whether it has merged since."""
    costs: Floats
    followers: Ints
    """The cluster before this one in a chain, or _NOBODY."""

    def at(self, places: Ints) -> "_Clusters":
        """Those at `places`, in that order."""
        moved = np.full(len(self.sizes) + 1, _NOBODY)
        moved[places] = np.arange(len(places))
        kept = _Clusters._make(values[places] for values in self)
        return kept._replace(nearest=moved[kept.nearest], followers=moved[kept.followers])


class _Nodes(NamedTuple):
    sizes: Floats
    """(nodes,) the size of the smallest cluster under a node; infinite if there is none."""
    leaves: Ints
    """The node of each pack."""


def ward_links(points: Floats, counts: Ints) -> Links:
    """The merges of (m, d) points that stand for (m,) `counts` rows each, with scipy's heights."""
    m, nobody = len(points), np.full(len(points), _NOBODY)
    sizes = counts.astype(np.float64)
    clusters = _Clusters(np.arange(m), sizes, nobody, np.zeros(m), np.zeros(m), nobody)
    links = blank_links(m)
    while len(points) > 1:
        index = PointIndex.of(points).with_all_pairs()
        clusters = clusters.at(index.tree.rows)
        _merge_some(index, clusters, links, m - len(points))
        left = np.flatnonzero(clusters.sizes)
        points, clusters = index.tree.points[left], clusters.at(left)
    return links.shortest_first()


def _merge_some(index: PointIndex, clusters: _Clusters, links: Links, merged: int) -> None:
    tree, products, all_merges = index.tree, index.products, len(links.lengths)
    nodes = _Nodes(least_by_node(tree, clusters.sizes), leaves_of(tree))
    goal = merged + int(_REBUILD_AFTER * len(tree.rows))
    if len(tree.rows) <= LANES or (products and products.all_pairs is not None):
        goal = all_merges
    tips = np.empty(0, np.int64)
    while merged < goal:
        work.report("Merging clusters", merged / all_merges)
        if products:  # they are dear for a few, so the likeliest to merge soon come along
            unsure = _unsure(clusters)
            by_cost = unsure[np.argsort(clusters.costs[unsure], kind="stable")]
            tips = np.union1d(tips, by_cost[: len(tree.rows) // 8 + 1])
        elif not len(tips):
            tips = _unsure(clusters)
        index.search_from(tips, lambda queries, some: _search(tree, queries, some, clusters, nodes))
        tips, (kept, gone), shares = _advance(tips, clusters, links, merged)
        squares = _move_centroids(tree, nodes, clusters.sizes, kept, gone, shares, not products)
        if products:
            merged_products.merge(products, kept, gone, shares, squares)
        tips, merged = np.unique(tips), merged + len(kept)


def _unsure(clusters: _Clusters) -> Ints:
    """Those that do not know their nearest; all, should rounding have left no pair to merge."""
    is_known = (clusters.nearest != _NOBODY) & (
        clusters.sizes[clusters.nearest] == clusters.nearest_sizes
    )
    unsure = np.flatnonzero((clusters.sizes > 0) & ~is_known)
    return unsure if len(unsure) else np.flatnonzero(clusters.sizes)


@inner
def _knows_nearest(clusters: _Clusters, place: int) -> bool:
    nearest = clusters.nearest[place]
    return bool(nearest != _NOBODY and clusters.sizes[nearest] == clusters.nearest_sizes[place])


@kernel
def _advance(
    tips: Ints, clusters: _Clusters, links: Links, merged: int
) -> tuple[Ints, Ints, Floats]:
    """Merge each tip that ends its chain.

    Returns who searches next, (2, merges) places that are kept and gone, and the latter's shares.
    """
    waiting, pairs = np.empty(2 * len(tips), np.int64), np.empty((2, len(tips)), np.int64)
    sizes, shares, waits, merges = clusters.sizes, np.empty(len(tips)), 0, 0
    for tip in tips:
        other = clusters.nearest[tip]
        if not _knows_nearest(clusters, tip):  # an earlier tip has just taken it, or its nearest
            continue
        if not _knows_nearest(clusters, other):
            clusters.followers[other], waiting[waits] = tip, other
            waits += 1
        elif clusters.costs[other] < clusters.costs[tip]:
            clusters.followers[other] = tip
        else:
            links.ends[merged + merges, 0] = clusters.names[tip]
            links.ends[merged + merges, 1] = clusters.names[other]
            links.lengths[merged + merges] = np.sqrt(clusters.costs[tip])
            waiting[waits], waiting[waits + 1] = clusters.followers[tip], clusters.followers[other]
            kept, gone = (other, tip) if sizes[other] > sizes[tip] else (tip, other)
            pairs[0, merges], pairs[1, merges] = kept, gone
            sizes[kept] += sizes[gone]
            shares[merges], sizes[gone] = sizes[gone] / sizes[kept], 0.0
            clusters.nearest[kept] = clusters.nearest[gone] = clusters.followers[kept] = _NOBODY
            waits, merges = waits + 2, merges + 1
    unsure = 0
    for place in waiting[:waits]:
        if place != _NOBODY and sizes[place] and not _knows_nearest(clusters, place):
            waiting[unsure] = place
            unsure += 1
    return waiting[:unsure], pairs[:, :merges], shares[:merges]


@kernel
def _search(tree: KdTree, queries: Queries, some: Ints, clusters: _Clusters, nodes: _Nodes) -> None:
    stack, gaps, squares = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for tip in some:
        nearest, clusters.costs[tip] = _nearest(
            tree, queries, tip, clusters.sizes, nodes, stack, gaps, squares
        )
        clusters.nearest[tip], clusters.nearest_sizes[tip] = nearest, clusters.sizes[nearest]


@inner
def _cost(square: float, size: float, other_size: float) -> float:
    """Twice the inertia that a merge adds, which is the square of its height."""
    return 2 * square * (size * other_size) / (size + other_size)


@inner
def _nearest(
    tree: KdTree,
    queries: Queries,
    tip: int,
    sizes: Floats,
    nodes: _Nodes,
    stack: Ints,
    gaps: Floats,
    squares: Floats,
) -> tuple[int, float]:
    """The place that is cheapest to merge with `tip`, and the cost."""
    size, nearest, least = sizes[tip], _NOBODY, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        if nodes.sizes[node] == np.inf:
            continue
        reach = least / _cost(1.0, size, nodes.sizes[node])
        if gaps[height] > reach:
            continue
        if size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, queries, tip, stack, gaps, height)
            continue
        found = lanes_nearer(tree, node, queries, tip, reach, squares)
        while found:
            lane = lowest_bit(found)
            other, found = tree.spans[node, 0] + lane, found & (found - 1)
            if sizes[other] and other != tip and _cost(squares[lane], size, sizes[other]) < least:
                cost = _cost(settled(tree, other, queries, tip, squares[lane]), size, sizes[other])
                if cost < least:
                    nearest, least = other, cost
    return nearest, least


@kernel
def _move_centroids(
    tree: KdTree,
    nodes: _Nodes,
    sizes: Floats,
    kept: Ints,
    gone: Ints,
    shares: Floats,
    has_boxes: bool,
) -> Floats:
    """Put each joint centroid in its place, and return the squared distances that were closed."""
    squares = np.empty(len(kept))
    for index, place in enumerate(kept):
        ours, theirs = tree.points[place], tree.points[gone[index]]
        squares[index] = powered_distance(ours, theirs, 2)
        for column in range(len(ours)):
            ours[column] += shares[index] * (theirs[column] - ours[column])
        if has_boxes:
            _widen_boxes(tree, nodes.leaves[place // LANES], place)
        _update_node_sizes(sizes, nodes, place // LANES)
        _update_node_sizes(sizes, nodes, gone[index] // LANES)
    return squares


@inner
def _widen_boxes(tree: KdTree, leaf: int, place: int) -> None:
    for column in range(tree.points.shape[1]):
        value = tree.packs[place // LANES, column, place % LANES] = tree.points[place, column]
        node, boxes = leaf, tree.boxes
        while node and not boxes[node, 0, column] <= value <= boxes[node, 1, column]:
            boxes[node, 0, column] = min(boxes[node, 0, column], value)
            boxes[node, 1, column] = max(boxes[node, 1, column], value)
            node //= 2


@inner
def _update_node_sizes(sizes: Floats, nodes: _Nodes, pack: int) -> None:
    """From a leaf upward. With stale sizes, a large cluster would search all that it emptied."""
    node, least = nodes.leaves[pack], np.inf
    for size in sizes[pack * LANES : (pack + 1) * LANES]:
        if 0 < size < least:
            least = size
    while node and nodes.sizes[node] != least:
        nodes.sizes[node] = least
        least = min(least, nodes.sizes[node ^ 1])
        node //= 2
