"""The minimum spanning tree in linear memory, by Borůvka's rounds.

In each round, every connected part takes its shortest *exit*: a link to another part. Most exits
are among the points' nearest neighbors, so only points that might have a shorter one search again.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import unpowered
from clusterlab.geometry.links import Links, blank_links, find_root
from clusterlab.geometry.search.kd_tree import ROOT, STACK, KdTree, least_by_node, size_of
from clusterlab.geometry.search.neighbors import own_neighbors
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.queries import (
    Queries,
    has_products,
    lanes_nearer,
    push_nearer_last,
    settled,
)
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit

_NOBODY = -1
_MOST_LISTED = 10
_WAVES = (256, 16, 1)
"""One in so many searches first, and what it finds spares the others."""


class _Neighbors(NamedTuple):
    """Points go by place here, and lengths are powered."""

    cores: Floats
    """(m,) no link of a point is shorter than this."""
    places: Ints
    """(m, listed) nearest first."""
    lengths: Floats
    """(m, listed)"""


class _Forest(NamedTuple):
    parts: Ints
    """(m,) the connected part that each point is in."""
    node_parts: Ints
    """(nodes,) the part that all points under a node are in, or _NOBODY."""
    cores: Floats
    node_cores: Floats


class _Exits(NamedTuple):
    """(m,) each."""

    partners: Ints
    """The other end of the shortest exit that is known of a point, or _NOBODY."""
    lengths: Floats
    bounds: Floats
    """No unknown exit of the point is shorter. Exits only get longer."""
    shortest: Floats
    """By part."""


def spanning_tree(index: PointIndex, counts: Ints, min_samples: int = 1) -> tuple[Links, Floats]:
    """The shortest links that connect m points, shortest first, and the (m,) core distances.

    A point stands for `counts` rows, and has `min_samples` rows within its core distance. A link
    is at least as long as those of its two ends: HDBSCAN's mutual reachability distance.
    """
    index = index.with_all_pairs()
    tree, m = index.tree, len(counts)
    near = _nearest(index, counts[tree.rows], min_samples)
    node_cores, unlisted = (
        least_by_node(tree, near.cores),
        np.maximum(near.cores, near.lengths[:, -1]),
    )
    exits = _Exits(np.full(m, _NOBODY), np.empty(m), unlisted, np.empty(m))
    links, linked, parts = blank_links(m), 0, np.arange(m)
    while linked < m - 1:
        work.report("Linking nearest points", linked / m)
        _list_exits(near, parts, exits)
        exits.shortest[np.bincount(parts).argmax()] = -1  # the others will come to the largest
        _search_exits(
            index, _Forest(parts, _shared_by_node(tree, parts), near.cores, node_cores), exits
        )
        linked = _join_parts(tree, parts, exits, links, linked)
    cores = np.empty(m)
    cores[tree.rows] = near.cores ** (1 / tree.power)
    return links.shortest_first(), cores


def _nearest(index: PointIndex, counts: Ints, min_samples: int) -> _Neighbors:
    m, d = index.tree.points.shape
    listed = min(d + 2, _MOST_LISTED, m)
    near = _Neighbors(np.empty(m), np.empty((m, listed), np.int64), np.empty((m, listed)))

    def keep(some: Ints, lengths: Floats, places: Ints) -> None:
        enough = (counts[places].cumsum(axis=1) >= min_samples).argmax(axis=1)
        near.cores[some] = lengths[np.arange(len(some)), enough]
        near.places[some], near.lengths[some] = places[:, :listed], lengths[:, :listed]

    own_neighbors(index, max(listed, min(min_samples, m)), keep)
    return near


def _search_exits(index: PointIndex, forest: _Forest, exits: _Exits) -> None:
    doubtful = np.arange(len(forest.parts))
    for step in _WAVES:
        doubtful = doubtful[exits.bounds[doubtful] < exits.shortest[forest.parts[doubtful]]]
        if len(wave := doubtful[::step].copy()):
            index.search_from(
                wave, lambda queries, some: _find_exits(index.tree, queries, some, forest, exits)
            )
            np.minimum.at(exits.shortest, forest.parts[wave], exits.lengths[wave])


def _shared_by_node(tree: KdTree, parts: Ints) -> Ints:
    values = parts.astype(np.float64)
    least, most = least_by_node(tree, values), -least_by_node(tree, -values)
    return np.where(least == most, least, _NOBODY).astype(np.int64)


@kernel
def _list_exits(near: _Neighbors, parts: Ints, exits: _Exits) -> None:
    """Replace the exits that no longer lead out by the shortest to a listed neighbor."""
    for part in range(len(parts)):
        exits.shortest[part] = np.inf
    for point in range(len(parts)):
        part, partner = parts[point], exits.partners[point]
        if partner == _NOBODY or parts[partner] == part:
            partner, shortest = _NOBODY, np.inf
            for rank in range(near.places.shape[1]):
                other = near.places[point, rank]
                if parts[other] != part:
                    length = max(near.lengths[point, rank], near.cores[point], near.cores[other])
                    if length < shortest:
                        partner, shortest = other, length
            exits.partners[point], exits.lengths[point] = partner, shortest
        exits.shortest[part] = min(exits.shortest[part], exits.lengths[point])


@kernel
def _find_exits(tree: KdTree, queries: Queries, some: Ints, forest: _Forest, exits: _Exits) -> None:
    stack, gaps, least = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for point in some:
        # Products are paid for already, so the point's own exit comes free, for later rounds.
        bound = np.inf if has_products(queries) else exits.shortest[forest.parts[point]]
        partner, exits.bounds[point] = _nearest_outside(
            tree, queries, point, forest, bound, stack, gaps, least
        )
        if partner != _NOBODY:
            exits.partners[point], exits.lengths[point] = partner, exits.bounds[point]


@inner
def _nearest_outside(
    tree: KdTree,
    queries: Queries,
    point: int,
    forest: _Forest,
    bound: float,
    stack: Ints,
    gaps: Floats,
    least: Floats,
) -> tuple[int, float]:
    """The nearest point of another part and its distance, if that is under `bound`."""
    part, core, nearest = forest.parts[point], forest.cores[point], _NOBODY
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        gap = max(gaps[height], core, forest.node_cores[node])
        if forest.node_parts[node] == part or gap >= bound:
            continue
        if size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, queries, point, stack, gaps, height)
            continue
        found = lanes_nearer(tree, node, queries, point, bound, least)
        while found:
            lane = lowest_bit(found)
            other, found = tree.spans[node, 0] + lane, found & (found - 1)
            floor = max(core, forest.cores[other])
            if forest.parts[other] != part and max(least[lane], floor) < bound:
                length = max(settled(tree, other, queries, point, least[lane]), floor)
                if length < bound:
                    nearest, bound = other, length
    return nearest, bound


@kernel
def _join_parts(tree: KdTree, parts: Ints, exits: _Exits, links: Links, linked: int) -> int:
    """Add every part's shortest exit to `links`, and return how many links there are then."""
    roots = parts.copy()
    for point in range(len(parts)):
        part, partner = parts[point], exits.partners[point]
        if partner == _NOBODY or exits.lengths[point] != exits.shortest[part]:
            continue
        exits.shortest[part] = -1
        a, b = find_root(roots, point), find_root(roots, partner)
        if a != b:  # equal when two parts chose each other, or ties would close a loop
            roots[max(a, b)] = min(a, b)
            links.ends[linked, 0], links.ends[linked, 1] = tree.rows[point], tree.rows[partner]
            links.lengths[linked] = unpowered(exits.lengths[point], tree.power)
            linked += 1
    for point in range(len(parts)):
        parts[point] = find_root(roots, point)
    return linked
