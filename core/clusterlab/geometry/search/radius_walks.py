"""Searches that take the points they find out of a tree, so that each is found once."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.distances.packed_points import powered
from clusterlab.geometry.search.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    box_range,
    leaf_within,
    push_children,
    queries_per_chunk,
    size_of,
)
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, bits, lowest_bit


def hops_from(tree: KdTree, present: Bools, sources: Ints, radius: float) -> Ints:
    """(n,) by place: the fewest hops within `radius` from a source, over present points, or -1."""
    hops = np.full(len(present), -1)
    queue = np.empty(len(present) + len(sources), np.int64)
    _spread(tree, _stock(tree, present), sources, powered(radius, tree.power), hops, queue)
    return hops


def thinned(tree: KdTree, radius: float) -> Bools:
    """(n,) by row: the rows that stay if, from the first on, each clears those within `radius`."""
    stock = _stock(tree, np.ones(len(tree.rows), np.bool_))
    places, kept = np.empty_like(tree.rows), np.zeros(len(tree.rows), np.bool_)
    places[tree.rows] = np.arange(len(places))
    taken, size = np.empty_like(places), queries_per_chunk(tree)
    for start in range(0, len(places), size):
        work.checkpoint()
        rows = slice(start, start + size)
        _thin(tree, stock, places[rows], powered(radius, tree.power), kept[rows], taken)
    return kept


def _stock(tree: KdTree, present: Bools) -> tuple[Ints, Bools]:
    """What is left to find: the lanes of each leaf, and whether each node is known to be empty."""
    lanes = np.zeros(len(tree.packs) * LANES, np.bool_)
    lanes[: len(present)] = present
    leaves = np.packbits(lanes, bitorder="little").view("<u4").astype(np.int64)
    return leaves, np.zeros(len(tree.spans), np.bool_)


@inner
def _take_within(
    tree: KdTree, stock: tuple[Ints, Bools], point: Floats, limit: float, stack: Ints, taken: Ints
) -> int:
    """Move the places near `point` from the stock to `taken`, and count them."""
    lanes, empty = stock
    stack[0], height, count = ROOT, 1, 0
    while height:
        height -= 1
        node = stack[height]
        if empty[node] or box_range(tree, node, point)[0] > limit:
            continue
        if size_of(tree, node) > LANES:
            empty[node] = empty[2 * node] and empty[2 * node + 1]
            height = push_children(stack, height, node)
            continue
        start = tree.spans[node, 0]
        found = bits(leaf_within(tree, node, point, limit)) & lanes[start // LANES]
        lanes[start // LANES] &= ~found
        empty[node] = not lanes[start // LANES]
        while found:
            taken[count] = start + lowest_bit(found)
            count, found = count + 1, found & (found - 1)
    return count


@kernel
def _spread(
    tree: KdTree, stock: tuple[Ints, Bools], sources: Ints, limit: float, hops: Ints, queue: Ints
) -> None:
    stack, head, tail = np.empty(STACK, np.int64), 0, 0
    for source in sources:
        stock[0][source // LANES] &= ~(1 << source % LANES)
        hops[source], queue[tail] = 0, source
        tail += 1
    while head < tail:
        place = queue[head]
        count = _take_within(tree, stock, tree.points[place], limit, stack, queue[tail:])
        for index in range(tail, tail + count):
            hops[queue[index]] = hops[place] + 1
        head, tail = head + 1, tail + count


@kernel
def _thin(
    tree: KdTree, stock: tuple[Ints, Bools], places: Ints, limit: float, kept: Bools, taken: Ints
) -> None:
    stack = np.empty(STACK, np.int64)
    for index in range(len(places)):
        if stock[0][places[index] // LANES] >> places[index] % LANES & 1:
            kept[index] = True
            _take_within(tree, stock, tree.points[places[index]], limit, stack, taken)
