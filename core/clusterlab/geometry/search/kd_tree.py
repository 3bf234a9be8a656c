"""A k-d tree whose leaves are packs, for searches in any number of columns."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import gathered, packed, powered, powered_distances
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    Mask,
    first_lanes,
    load,
    maximum,
    minimum,
    spread,
    total,
)

ROOT = 1
EVERYWHERE = -1
"""All regions; see `regions_of`."""
STACK = 64
"""Room for the nodes that a depth-first walk has yet to visit."""
_PROBES = 16
"""Points that are looked at to choose the column to split on."""
_SUBTREE = 32_768
"""Points in a subtree that one thread builds in one go."""


class KdTree(NamedTuple):
    """Node i has children 2i and 2i + 1, unless it holds 32 points or fewer: then it is a leaf.

    A point's place is its position in the tree's order. Leaves start at multiples of 32.
    """

    rows: Ints
    """(n,) the row of the point at each place."""
    points: Floats
    """(n, d) by place."""
    packs: Floats
    """(leaves, d, 32) the same points."""
    spans: Ints
    """(nodes, 2) each node's first place and the one after its last; (0, 0) if it is unused."""
    boxes: Floats
    """(nodes, 2, d) each node's lowest and highest corner."""
    power: int
    """2 for straight lines, 1 for city blocks. Kernels raise all distances to this power."""


def build_tree(points: Floats, power: int = 2) -> KdTree:
    """The tree of (n, d) points; n is at least 1."""
    depth = (-(-len(points) // LANES) - 1).bit_length()
    rows, keys = np.arange(len(points)), np.empty(len(points))
    spans = np.zeros((2 << depth, 2), np.int64)
    spans[ROOT, 1] = len(points)

    def split(level: int, levels: int) -> None:
        first = 1 << level
        work.in_chunks(lambda i, _: _split(points, rows, keys, spans, first + i, levels), first, 1)

    top = (len(points) // _SUBTREE).bit_length()
    for level in range(top):
        split(level, 1)
    split(top, depth - top)

    ordered = gathered(points, rows)
    boxes = np.empty((len(spans), 2, points.shape[1]))
    packs = packed(ordered)
    work.checkpoint()
    _fit_boxes(packs, spans, boxes)
    return KdTree(rows, ordered, packs, spans, boxes, power)


def leaves_of(tree: KdTree) -> Ints:
    """The node of each pack."""
    sizes = tree.spans[:, 1] - tree.spans[:, 0]
    nodes, leaves = np.flatnonzero((sizes > 0) & (sizes <= LANES)), np.empty(len(tree.packs), int)
    leaves[tree.spans[nodes, 0] // LANES] = nodes
    return leaves


def queries_per_chunk(tree: KdTree, most: int = 1024) -> int:
    """A search visits the points near a surface, which in many columns is all of them."""
    rows, columns = tree.points.shape
    return work.chunk_size(columns * min(30 * rows ** (1 - 1 / max(columns, 2)), 2 * rows), most)


def least_by_node(tree: KdTree, values: Floats) -> Floats:
    """(nodes,) the least under each node of (n,) values by place; infinite if it is unused."""
    least = np.full(len(tree.spans), np.inf)
    least[leaves_of(tree)] = np.minimum.reduceat(values, np.arange(0, len(values), LANES))
    level = len(least) // 2
    while level := level // 2:
        below = np.minimum(least[2 * level : 4 * level : 2], least[2 * level + 1 : 4 * level : 2])
        np.minimum(least[level : 2 * level], below, out=least[level : 2 * level])
    return least


@inner
def size_of(tree: KdTree, node: int) -> int:
    return int(tree.spans[node, 1] - tree.spans[node, 0])


@inner
def regions_of(tree: KdTree, node: int) -> int:
    """A bit for each region that a node reaches into, with the places cut into 63 regions."""
    share = 63 / len(tree.rows)
    first, last = int(tree.spans[node, 0] * share), int((tree.spans[node, 1] - 1) * share)
    return ((1 << last) - (1 << first)) | (1 << last)


@inner
def box_range(tree: KdTree, node: int, point: Floats) -> tuple[float, float]:
    """The least and the greatest powered distance from `point` to a node's box."""
    box = tree.boxes[np.uint64(node)]
    if tree.power == 2 and len(point) < LANES:  # the usual case, compiled with no choices left
        return _box_range(box, point, 2)
    return _box_range(box, point, tree.power)


@inner
def _box_range(box: Floats, point: Floats, power: int) -> tuple[float, float]:
    least = greatest = 0.0
    whole = len(point) & -LANES
    for first in range(0, whole, LANES):
        values = load(point[first:])
        near, far = _gaps(load(box[0][first:]) - values, values - load(box[1][first:]), power)
        least, greatest = least + total(near), greatest + total(far)
    for index in range(whole, len(point)):
        column = np.uint64(index)
        below, above = box[0, column] - point[column], point[column] - box[1, column]
        least += powered(max(below, above, 0.0), power)
        greatest += powered(-min(below, above), power)
    return least, greatest


@inner
def box_ranges(tree: KdTree, node: int, pack: Floats) -> tuple[Lanes, Lanes]:
    """`box_range` for each point of a pack."""
    if tree.power == 2:
        return _box_ranges(tree.boxes[node], pack, 2)
    return _box_ranges(tree.boxes[node], pack, 1)


@inner
def _box_ranges(box: Floats, pack: Floats, power: int) -> tuple[Lanes, Lanes]:
    least, greatest = spread(0), spread(0)
    for column in range(len(pack)):
        values = load(pack[column])
        near, far = _gaps(box[0, column] - values, values - box[1, column], power)
        least, greatest = least + near, greatest + far
    return least, greatest


@inner
def _gaps(below: Lanes, above: Lanes, power: int) -> tuple[Lanes, Lanes]:
    """Powered, to the near and the far end of a range, from how far outside each end a value is."""
    near, far = maximum(maximum(below, above), 0.0), minimum(below, above)
    return (near * near, far * far) if power == 2 else (near, 0 - far)


@inner
def leaf_distances(tree: KdTree, leaf: int, point: Floats) -> Lanes:
    """Powered, from `point`. The lanes past the leaf's size are spare."""
    return powered_distances(tree.packs[tree.spans[leaf, 0] // LANES], point, tree.power)


@inner
def leaf_within(tree: KdTree, leaf: int, point: Floats, limit: float) -> Mask:
    """The points of a leaf whose powered distance from `point` is at most `limit`."""
    return (leaf_distances(tree, leaf, point) <= limit) & first_lanes(size_of(tree, leaf))


@inner
def push_children(stack: Ints, height: int, node: int) -> int:
    """The left one goes on top, so that memory is read forward. Returns the new height."""
    stack[height], stack[height + 1] = 2 * node + 1, 2 * node
    return height + 2


@inner
def select(keys: Floats, rows: Ints, rank: int) -> None:
    """Reorder both so that `keys[rank]` is in its sorted place, with no larger key before it."""
    low, high, state = 0, len(keys), 1
    while high - low > 1:
        # Pivots are drawn at random, so that no order of the rows is slow.
        state = state * 48271 % 2147483647
        third = (high - low) // 3
        at = low + (state * (high - low - 2 * third) >> 31)
        a, b, c = keys[at], keys[at + third], keys[at + 2 * third]
        pivot = max(min(a, b), min(max(a, b), c))
        cut = low + _partition(keys[low:high], rows[low:high], pivot, False)
        if cut == low:  # the pivot is the least: set aside all that equal it
            cut += _partition(keys[low:high], rows[low:high], pivot, True)
            if rank < cut or cut == low:
                return
        low, high = (low, cut) if rank < cut else (cut, high)


@inner
def _partition(keys: Floats, rows: Ints, pivot: float, equal: bool) -> int:
    """Bring the keys below the pivot (or those equal to it) to the front, and count them."""
    front = np.uint64(0)
    for index in range(len(keys)):  # swaps always: a branch would be mispredicted half the time
        key, row = keys[index], rows[index]
        keys[index], rows[index] = keys[front], rows[front]
        keys[front], rows[front] = key, row
        front += np.uint64(key == pivot if equal else key < pivot)
    return np.int64(front)  # type: ignore[return-value]


@kernel
def _split(points: Floats, rows: Ints, keys: Floats, spans: Ints, top: int, levels: int) -> None:
    """Halve node `top` and its descendants, `levels` deep, each along its widest column."""
    for level in range(levels):
        for node in range(top << level, (top + 1) << level):
            start, stop = spans[node, 0], spans[node, 1]
            if stop - start > LANES:
                half = LANES * ((stop - start + 2 * LANES - 1) // (2 * LANES))
                _halve(points, rows[start:stop], keys[start:stop], half)
                spans[2 * node, 0], spans[2 * node, 1] = start, start + half
                spans[2 * node + 1, 0], spans[2 * node + 1, 1] = start + half, stop


@inner
def _halve(points: Floats, rows: Ints, keys: Floats, half: int) -> None:
    widest, width, stride = 0, 0.0, len(rows) // _PROBES
    for column in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for probe in range(_PROBES):
            value = points[rows[probe * stride], column]
            low, high = min(low, value), max(high, value)
        if high - low > width:
            widest, width = column, high - low
    for index in range(len(rows)):
        keys[index] = points[np.uint64(rows[index]), widest]
    select(keys, rows, half)


@kernel
def _fit_boxes(packs: Floats, spans: Ints, boxes: Floats) -> None:
    for node in range(len(spans) - 1, 0, -1):
        start, size = spans[node, 0], spans[node, 1] - spans[node, 0]
        for column in range(packs.shape[1] if size else 0):
            if size > LANES:
                low = min(boxes[2 * node, 0, column], boxes[2 * node + 1, 0, column])
                high = max(boxes[2 * node, 1, column], boxes[2 * node + 1, 1, column])
            else:
                low, high = np.inf, -np.inf
                for lane in range(LANES):
                    value = packs[start // LANES, column, lane]
                    low, high = min(low, value), max(high, value)
            boxes[node, 0, column], boxes[node, 1, column] = low, high
