"""The loops of DBSCAN: which points are core points, and which of those are connected.

Both work a leaf at a time, outward from the leaf, and hold sets of its points as bits.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import NOISE, Ints, Labels
from clusterlab.geometry.distances.packed_points import powered
from clusterlab.geometry.links import find_root
from clusterlab.geometry.search.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    box_ranges,
    leaves_of,
    push_children,
    regions_of,
    size_of,
)
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.queries import Queries, has_products, lanes_within
from clusterlab.jit.atomic import replace_if
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, bits, count_bits, first_lanes, lowest_bit

_MIXED, _NO_CORES = -1, -2
_AT_ONCE = 128 * LANES
_BOXES_HELP = 16
"""In more columns than this, the box of a small node rules out too little to be worth a look."""


class Forest(NamedTuple):
    """Core points in disjoint sets, by place. Threads share it: sets only ever grow."""

    parents: Ints
    """(n,) an earlier point of the same set, the point itself at a root, or -1 if not core."""
    groups: Ints
    """(n,) the lanes of the point's leaf that it is connected to within that leaf."""
    cores: Ints
    """(leaves,) the lanes that hold core points."""
    delegates: Ints
    """(nodes,) a point in the one set that has all the node's cores; or _MIXED, or _NO_CORES."""


def connect_cores(index: PointIndex, radius: float, min_samples: int) -> tuple[Labels, Ints]:
    """(n,) each, by place: the clusters of the core points, and where the others have neighbors.

    Clusters are numbered by their first row, and other points are noise. For each of those, the
    second array holds the tree's regions with a neighbor in them: 0 for a point that is alone.
    """
    tree = index.tree
    rows, leaves, limit = len(tree.rows), leaves_of(tree), powered(radius, tree.power)
    regions = np.zeros(rows, np.int64)
    forest = Forest(
        parents=np.full(rows, -1),
        groups=np.empty(rows, np.int64),
        cores=np.empty(len(leaves), np.int64),
        delegates=np.full(len(tree.spans), _MIXED),
    )

    def find(queries: Queries, places: Ints) -> None:
        own = leaves[places[::LANES] // LANES]
        _find_cores(tree, queries, own, limit, min_samples, regions, forest)

    def connect(queries: Queries, places: Ints) -> None:
        _connect(tree, queries, leaves[places[::LANES] // LANES], limit, forest)

    work.report("Finding core points")
    index.search_from(np.arange(rows), find, _AT_ONCE)
    work.report("Connecting core points")
    index.search_from(np.arange(rows), connect, _AT_ONCE, earlier_only=True)
    labels, first_rows = np.empty(rows, np.int32), np.empty(rows, np.int64)
    clusters = _number_sets(forest.parents, tree.rows, labels, first_rows)
    numbers = np.append(first_rows[:clusters].argsort().argsort(), NOISE).astype(np.int32)
    return numbers.take(labels), regions


@inner
def _push_surroundings(stack: Ints, leaf: int, earlier_only: bool) -> int:
    """Stack the siblings of a leaf and of its ancestors, nearest on top. Returns the height."""
    depth = height = 0
    while leaf >> depth > ROOT:
        depth += 1
    for level in range(depth - 1, -1, -1):
        if (leaf >> level) & 1 or not earlier_only:
            stack[height] = (leaf >> level) ^ 1
            height += 1
    return height


@kernel
def _find_cores(
    tree: KdTree,
    queries: Queries,
    leaves: Ints,
    limit: float,
    min_samples: int,
    regions: Ints,
    forest: Forest,
) -> None:
    stack, counts = np.empty(STACK, np.int64), np.empty(LANES, np.int64)
    for leaf in leaves:
        cores = _count_neighbors(tree, queries, leaf, limit, min_samples, regions, counts, stack)
        _group_cores(tree, queries, leaf, cores, limit, forest)


@inner
def _count_neighbors(
    tree: KdTree,
    queries: Queries,
    leaf: int,
    limit: float,
    min_samples: int,
    regions: Ints,
    counts: Ints,
    stack: Ints,
) -> int:
    """Count until each point of the leaf has enough. Returns the lanes that do."""
    start = tree.spans[leaf, 0]
    everyone = short = bits(first_lanes(size_of(tree, leaf)))
    for lane in range(LANES):
        counts[lane] = 0
    height = _push_surroundings(stack, leaf, False)
    stack[height] = leaf
    while height >= 0 and short:
        node = stack[height]
        touching, covering = short, 0
        is_worth_a_look = size_of(tree, node) > 2 * LANES or tree.packs.shape[1] <= _BOXES_HELP
        if is_worth_a_look and not has_products(queries):
            least, greatest = box_ranges(tree, node, tree.packs[start // LANES])
            touching, covering = bits(least <= limit) & short, bits(greatest <= limit)
        if touching & ~covering and size_of(tree, node) > LANES:
            height, touching = push_children(stack, height, node), 0
        here = regions_of(tree, node)
        while touching:
            lane = lowest_bit(touching)
            touching &= touching - 1
            found = size_of(tree, node)
            if not covering >> lane & 1:
                found = count_bits(lanes_within(tree, node, queries, start + lane, limit))
            counts[lane] += found
            regions[start + lane] |= here if found > (node == leaf) else 0
            short &= ~((counts[lane] >= min_samples) << lane)
        height -= 1
    return everyone & ~short


@inner
def _group_cores(
    tree: KdTree, queries: Queries, leaf: int, cores: int, limit: float, forest: Forest
) -> None:
    """Connect the core points of one leaf with each other."""
    start = tree.spans[leaf, 0]
    forest.cores[start // LANES] = left = cores
    forest.delegates[leaf] = _NO_CORES
    while left:
        root = start + lowest_bit(left)
        group = waiting = left & -left
        while waiting and group != left:
            place = start + lowest_bit(waiting)
            reached = lanes_within(tree, leaf, queries, place, limit) & left & ~group
            group, waiting = group | reached, waiting & (waiting - 1) | reached
        forest.delegates[leaf] = root if group == cores else _MIXED
        left, members = left & ~group, group
        while members:
            place = start + lowest_bit(members)
            forest.parents[place], forest.groups[place] = root, group
            members &= members - 1


@kernel
def _connect(tree: KdTree, queries: Queries, leaves: Ints, limit: float, forest: Forest) -> None:
    stack = np.empty(STACK, np.int64)
    for leaf in leaves:
        _connect_to_earlier(tree, queries, leaf, limit, forest, stack)


@inner
def _connect_to_earlier(
    tree: KdTree, queries: Queries, leaf: int, limit: float, forest: Forest, stack: Ints
) -> None:
    start = tree.spans[leaf, 0]
    cores = forest.cores[start // LANES]
    height = _push_surroundings(stack, leaf, True) if cores else 0
    while height:
        height -= 1
        node = stack[height]
        lanes = cores
        if not has_products(queries):
            lanes &= bits(box_ranges(tree, node, tree.packs[start // LANES])[0] <= limit)
        delegate = _delegate(tree, node, forest) if lanes else _NO_CORES
        if delegate >= 0:
            lanes = _not_in_set(forest, start, lanes, delegate)
        if delegate == _NO_CORES or not lanes:
            continue
        if size_of(tree, node) > LANES:
            height = push_children(stack, height, node)
        else:
            _connect_leaves(tree, queries, start, lanes, node, limit, forest)


@inner
def _connect_leaves(
    tree: KdTree, queries: Queries, start: int, lanes: int, other: int, limit: float, forest: Forest
) -> None:
    """Unite `lanes` of the leaf at `start` with their core neighbors in the leaf `other`."""
    other_start = tree.spans[other, 0]
    cores, is_one_set = forest.cores[other_start // LANES], forest.delegates[other] >= 0
    while lanes:
        place = start + lowest_bit(lanes)
        lanes &= lanes - 1
        found = lanes_within(tree, other, queries, place, limit) & cores
        if found and is_one_set:
            found, lanes = found & -found, lanes & ~forest.groups[place]
        while found:
            neighbor = other_start + lowest_bit(found)
            _unite(forest.parents, place, neighbor)
            found &= ~forest.groups[neighbor]


@inner
def _delegate(tree: KdTree, node: int, forest: Forest) -> int:
    """The node's delegate, after a look at whether it has come to have one."""
    if forest.delegates[node] != _MIXED:
        return int(forest.delegates[node])
    if size_of(tree, node) <= LANES:
        start = tree.spans[node, 0]
        cores = forest.cores[start // LANES]
        if not _not_in_set(forest, start, cores, start + lowest_bit(cores)):
            forest.delegates[node] = start + lowest_bit(cores)
        return int(forest.delegates[node])
    left, right = forest.delegates[2 * node], forest.delegates[2 * node + 1]
    if left == _MIXED or right == _MIXED:
        return _MIXED
    if min(left, right) == _NO_CORES or find_root(forest.parents, left) == find_root(
        forest.parents, right
    ):
        forest.delegates[node] = max(left, right)
    return int(forest.delegates[node])


@inner
def _not_in_set(forest: Forest, start: int, lanes: int, member: int) -> int:
    """Those of `lanes`, in the leaf at `start`, that are not known to be in `member`'s set."""
    root, unchecked = find_root(forest.parents, member), lanes
    while unchecked:
        place = start + lowest_bit(unchecked)
        unchecked &= ~forest.groups[place]
        if find_root(forest.parents, place) == root:
            lanes &= ~forest.groups[place]
    return lanes


@inner
def _unite(parents: Ints, a: int, b: int) -> None:
    while True:
        a, b = find_root(parents, a), find_root(parents, b)
        if a == b or replace_if(parents, max(a, b), max(a, b), min(a, b)):
            return


@kernel
def _number_sets(parents: Ints, rows: Ints, labels: Labels, first_rows: Ints) -> int:
    """Label each place by its set, note each set's first row, and count the sets."""
    count = 0
    for place in range(len(parents)):
        if parents[place] == place:
            labels[place], first_rows[count] = count, rows[place]
            count += 1
        elif parents[place] >= 0:
            label = labels[place] = labels[parents[place]]  # a parent comes before its children
            first_rows[label] = min(first_rows[label], rows[place])
        else:
            labels[place] = NOISE
    return count
