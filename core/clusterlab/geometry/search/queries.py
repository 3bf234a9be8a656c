"""A search's steps through a tree, which are the same with products and without.

Without products, boxes rule nodes out and a leaf's distances are exact. With them, every leaf is
visited in order, its distances are lower bounds, and a search has `settled` those that matter.
Products thus only spare work: their last digits, which differ between machines, decide nothing.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Singles
from clusterlab.geometry.distances.products import HIGH, LOW, powered_distance
from clusterlab.geometry.search.kd_tree import (
    KdTree,
    box_range,
    leaf_distances,
    leaf_within,
    size_of,
)
from clusterlab.jit.compiler import inner
from clusterlab.jit.lanes import (
    Lanes,
    bits,
    first_lanes,
    load,
    lowest_bit,
    multiply_add,
    store,
    widened,
)


class Queries(NamedTuple):
    """Points to search for. A query is its position among them. See `products` for the rest."""

    points: Floats
    """(m, d)"""
    table: Singles
    """(some queries, 32 * leaves), or empty if there are no products."""
    lines: Ints
    """(m,) where in the table each query is, if it is."""
    margins: Floats
    """(2, m)"""
    tree_margins: Floats
    """(2, 32 * leaves)"""
    factor: float


@inner
def has_products(queries: Queries) -> bool:
    return len(queries.table) > 0


@inner
def push_nearer_last(
    tree: KdTree, node: int, queries: Queries, query: int, stack: Ints, gaps: Floats, height: int
) -> int:
    """Put a node's children on the stack, with their powered gaps. Returns the new height."""
    left = right = 0.0
    if not has_products(queries):
        point = queries.points[np.uint64(query)]
        left, right = box_range(tree, 2 * node, point)[0], box_range(tree, 2 * node + 1, point)[0]
    nearer = 2 * node + (right < left)
    stack[height], gaps[height] = nearer ^ 1, max(left, right)
    stack[height + 1], gaps[height + 1] = nearer, min(left, right)
    return height + 2


@inner
def lanes_nearer(
    tree: KdTree, leaf: int, queries: Queries, query: int, limit: float, least: Floats
) -> int:
    """A bit for each point of a leaf that may be nearer than `limit`.

    It fills (32,) `least` with the powered distances that they have at least.
    """
    if has_products(queries):
        distances = bounds(queries, query, tree.spans[leaf, 0], LOW)
    else:
        distances = leaf_distances(tree, leaf, queries.points[np.uint64(query)])
    store(least, distances)
    return bits((distances < limit) & first_lanes(size_of(tree, leaf)))


@inner
def settled(tree: KdTree, place: int, queries: Queries, query: int, least: float) -> float:
    """The powered distance itself, for what `lanes_nearer` gave."""
    if has_products(queries):
        return powered_distance(tree.points[place], queries.points[query], tree.power)
    return least


@inner
def lanes_within(tree: KdTree, leaf: int, queries: Queries, query: int, limit: float) -> int:
    """A bit for each point of a leaf whose powered distance is at most `limit`."""
    if not has_products(queries):
        return bits(leaf_within(tree, leaf, queries.points[np.uint64(query)], limit))
    start, real = tree.spans[leaf, 0], first_lanes(size_of(tree, leaf))
    found = bits((bounds(queries, query, start, LOW) <= limit) & real)
    doubtful = found & ~bits(bounds(queries, query, start, HIGH) <= limit) if found else 0
    while doubtful:
        lane = lowest_bit(doubtful)
        doubtful &= doubtful - 1
        found ^= (settled(tree, start + lane, queries, query, 0.0) > limit) << lane
    return found


@inner
def bounds(queries: Queries, query: int, start: int, end: int) -> Lanes:
    """The `LOW` or `HIGH` ends of the powered distances to the 32 places from `start`."""
    at = np.uint64(query)
    margins = load(queries.tree_margins[end][start:]) + queries.margins[end, at]
    line = queries.table[np.uint64(queries.lines[at])]
    return multiply_add(widened(line[start:]), queries.factor, margins)
