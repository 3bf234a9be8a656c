"""The minimum spanning tree in linear memory: Borůvka's rounds over a k-d tree."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.box_tree import (
    ROOT,
    STACK_SIZE,
    BoxTree,
    build_box_tree,
    least_by_node,
    push_children,
    scan_leaf,
    searches_per_slice,
)
from clusterlab.geometry.links import Links, blank_links, find_root
from clusterlab.jit.compiler import kernel

_NOBODY = -1


class _Forest(NamedTuple):
    """What a search needs to know in one round. All lengths are squared."""

    parts: Ints
    """(m,) the connected part that each point is in."""
    node_parts: Ints
    """(nodes,) the part that all points under a node are in, or _NOBODY."""
    cores: Floats
    """(m,) no link of a point is shorter than this."""
    node_cores: Floats


class _Exits(NamedTuple):
    """What is known of the shortest link that leaves each point's part, and each part."""

    partners: Ints
    """(m,) the other end of a point's shortest exit when it was last found, or _NOBODY."""
    bounds: Floats
    """(m,) that exit's squared length, or a lower bound. Exits only get longer."""
    part_points: Ints
    """(m,) by part, the point with the shortest exit so far."""
    part_bounds: Floats


def spanning_tree(points: Floats, core_distances: Floats | None = None) -> Links:
    """The shortest links that connect (m, d) points, shortest first.

    With (m,) `core_distances`, a link is at least as long as those of its two ends: this is
    HDBSCAN's mutual reachability distance.
    """
    m = len(points)
    tree = build_box_tree(points)
    cores = np.zeros(m) if core_distances is None else core_distances**2
    node_cores = least_by_node(cores[tree.members])
    exits = _Exits(np.full(m, _NOBODY), cores.copy(), np.empty(m, np.int64), np.empty(m))
    links, linked, parts = blank_links(m), 0, np.arange(m)
    order, stride = tree.members.ravel(), searches_per_slice(*points.shape)
    while linked < m - 1:
        forest = _Forest(parts, _shared_by_node(parts[tree.members]), cores, node_cores)
        exits.part_bounds.fill(np.inf)
        for start in range(0, len(order), stride):
            done = linked + (m - linked) * start / len(order) / 2  # a round halves the parts
            work.report("Linking nearest points", done / m)
            _find_exits(tree, points, order[start : start + stride], forest, exits)
        linked = _join_parts(parts, exits, links, linked)
    return links.shortest_first()


def _shared_by_node(parts: Ints) -> Ints:
    values = parts.astype(np.float64)
    least, most = least_by_node(values), -least_by_node(-values)
    return np.where(least == most, least, _NOBODY).astype(np.int64)


@kernel
def _find_exits(tree: BoxTree, points: Floats, batch: Ints, forest: _Forest, exits: _Exits) -> None:
    stack, gaps = np.empty(STACK_SIZE, np.int64), np.empty(STACK_SIZE)
    squares = np.empty(tree.members.shape[1])
    for point in batch:
        part, partner = forest.parts[point], exits.partners[point]
        if exits.bounds[point] >= exits.part_bounds[part]:
            continue
        if partner == _NOBODY or forest.parts[partner] == part:
            partner, exits.bounds[point] = _nearest_outside(
                tree, forest, point, points[point], exits.part_bounds[part], stack, gaps, squares
            )
            exits.partners[point] = partner
        if partner != _NOBODY:
            exits.part_points[part], exits.part_bounds[part] = point, exits.bounds[point]


@kernel
def _nearest_outside(
    tree: BoxTree,
    forest: _Forest,
    point: int,
    spot: Floats,
    bound: float,
    stack: Ints,
    gaps: Floats,
    squares: Floats,
) -> tuple[int, float]:
    """The nearest point of another part and its squared distance, if that is under `bound`."""
    leaves = len(tree.members)
    part, core, nearest = forest.parts[point], forest.cores[point], _NOBODY
    stack[0], gaps[0], top = ROOT, 0.0, 1
    while top:
        top -= 1
        node = stack[top]
        if (
            forest.node_parts[node] == part
            or max(gaps[top], core, forest.node_cores[node]) >= bound
        ):
            continue
        if node < leaves:
            top = push_children(tree, node, spot, stack, gaps, top)
            continue
        scan_leaf(tree.blocks, node - leaves, spot, squares)
        for slot in range(len(squares)):
            if squares[slot] < bound:
                other = tree.members[node - leaves, slot]
                square = max(squares[slot], core, forest.cores[other])
                if square < bound and forest.parts[other] != part:
                    nearest, bound = other, square
    return nearest, bound


@kernel
def _join_parts(parts: Ints, exits: _Exits, links: Links, linked: int) -> int:
    """Add every part's shortest exit to `links`, and return how many links there are then."""
    for part in range(len(parts)):
        if exits.part_bounds[part] == np.inf:
            continue
        point = exits.part_points[part]
        partner = exits.partners[point]
        a, b = find_root(parts, point), find_root(parts, partner)
        if a != b:  # equal when two parts chose each other, or ties would close a loop
            parts[max(a, b)] = min(a, b)
            links.ends[linked, 0], links.ends[linked, 1] = point, partner
            links.lengths[linked] = np.sqrt(exits.part_bounds[part])
            linked += 1
    for point in range(len(parts)):
        parts[point] = find_root(parts, point)
    return linked
