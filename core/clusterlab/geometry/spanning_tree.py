"""The minimum spanning tree in linear memory: Borůvka's rounds over a k-d tree."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    build_tree,
    lanes_nearer,
    least_by_node,
    push_nearer_last,
    size_of,
)
from clusterlab.geometry.links import Links, blank_links, find_root
from clusterlab.geometry.neighbors import searches_per_slice
from clusterlab.geometry.packed_points import unpowered
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit

_NOBODY = -1


class _Forest(NamedTuple):
    """What a search needs to know in one round. Points go by place, and lengths are powered."""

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
    """(m,) that exit's length, or a lower bound. Exits only get longer."""
    part_points: Ints
    """(m,) by part, the point with the shortest exit so far."""
    part_bounds: Floats


def spanning_tree(points: Floats, core_distances: Floats | None = None, power: int = 2) -> Links:
    """The shortest links that connect (m, d) points, shortest first.

    With (m,) `core_distances`, a link is at least as long as those of its two ends: this is
    HDBSCAN's mutual reachability distance.
    """
    m, tree = len(points), build_tree(points, power)
    cores = np.zeros(m) if core_distances is None else core_distances[tree.rows] ** power
    node_cores = least_by_node(tree, cores)
    exits = _Exits(np.full(m, _NOBODY), cores.copy(), np.empty(m, np.int64), np.empty(m))
    links, linked, parts = blank_links(m), 0, np.arange(m)
    stride = searches_per_slice(*points.shape)
    while linked < m - 1:
        forest = _Forest(parts, _shared_by_node(tree, parts), cores, node_cores)
        exits.part_bounds.fill(np.inf)
        for start in range(0, m, stride):
            done = linked + (m - linked) * start / m / 2  # a round halves the parts
            work.report("Linking nearest points", done / m)
            _find_exits(tree, start, min(start + stride, m), forest, exits)
        linked = _join_parts(tree, parts, exits, links, linked)
    return links.shortest_first()


def _shared_by_node(tree: KdTree, parts: Ints) -> Ints:
    values = parts.astype(np.float64)
    least, most = least_by_node(tree, values), -least_by_node(tree, -values)
    return np.where(least == most, least, _NOBODY).astype(np.int64)


@kernel
def _find_exits(tree: KdTree, start: int, stop: int, forest: _Forest, exits: _Exits) -> None:
    stack, gaps, scratch = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for point in range(start, stop):
        part, partner = forest.parts[point], exits.partners[point]
        if exits.bounds[point] >= exits.part_bounds[part]:
            continue
        if partner == _NOBODY or forest.parts[partner] == part:
            partner, exits.bounds[point] = _nearest_outside(
                tree, forest, point, exits.part_bounds[part], stack, gaps, scratch
            )
            exits.partners[point] = partner
        if partner != _NOBODY:
            exits.part_points[part], exits.part_bounds[part] = point, exits.bounds[point]


@inner
def _nearest_outside(
    tree: KdTree,
    forest: _Forest,
    point: int,
    bound: float,
    stack: Ints,
    gaps: Floats,
    scratch: Floats,
) -> tuple[int, float]:
    """The nearest point of another part and its distance, if that is under `bound`."""
    spot, part, core, nearest = (
        tree.points[point],
        forest.parts[point],
        forest.cores[point],
        _NOBODY,
    )
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        least = max(gaps[height], core, forest.node_cores[node])
        if forest.node_parts[node] == part or least >= bound:
            continue
        if size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, spot, stack, gaps, height)
            continue
        found = lanes_nearer(tree, node, spot, bound, scratch)
        while found:
            lane = lowest_bit(found)
            other, found = tree.spans[node, 0] + lane, found & (found - 1)
            length = max(scratch[lane], core, forest.cores[other])
            if length < bound and forest.parts[other] != part:
                nearest, bound = other, length
    return nearest, bound


@kernel
def _join_parts(tree: KdTree, parts: Ints, exits: _Exits, links: Links, linked: int) -> int:
    """Add every part's shortest exit to `links`, and return how many links there are then."""
    for part in range(len(parts)):
        if exits.part_bounds[part] == np.inf:
            continue
        point = exits.part_points[part]
        partner = exits.partners[point]
        a, b = find_root(parts, point), find_root(parts, partner)
        if a != b:  # equal when two parts chose each other, or ties would close a loop
            parts[max(a, b)] = min(a, b)
            links.ends[linked, 0], links.ends[linked, 1] = tree.rows[point], tree.rows[partner]
            links.lengths[linked] = unpowered(exits.part_bounds[part], tree.power)
            linked += 1
    for point in range(len(parts)):
        parts[point] = find_root(parts, point)
    return linked
