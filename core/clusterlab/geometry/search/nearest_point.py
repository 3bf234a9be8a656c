"""The one point that is nearest to a query, with a rule for ties that ignores the row order."""

import numpy as np

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.distances.packed_points import TIE, powered
from clusterlab.geometry.search.kd_tree import EVERYWHERE, ROOT, STACK, KdTree, regions_of, size_of
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.queries import Queries, lanes_nearer, push_nearer_last, settled
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, lowest_bit


def nearest_rows(index: PointIndex, points: Floats, reach: float) -> Ints:
    """(m,) the row of the nearest within `reach` of each of (m, d) points, or -1.

    Of points that are as near, the one with the lowest coordinates wins.
    """
    tree, anywhere = index.tree, np.full(len(points), EVERYWHERE)
    everyone, limit = np.ones(len(tree.rows), np.bool_), powered(reach, tree.power)
    found = index.search(
        points, lambda queries, some: _nearest(tree, queries, some, everyone, anywhere, limit)
    )
    return np.append(tree.rows, -1)[np.concatenate(found)]


def nearest_eligible(
    index: PointIndex, places: Ints, reach: float, eligible: Bools, regions: Ints
) -> Ints:
    """The same among the tree's own points, all by place.

    Equal points must be all `eligible` (n,) or all not. `regions` (n,) says where to look.
    """
    tree, limit = index.tree, powered(reach, index.tree.power)
    found = index.search_from(
        places, lambda queries, some: _nearest(tree, queries, some, eligible, regions, limit)
    )
    return np.concatenate(found)


@kernel
def _nearest(
    tree: KdTree, queries: Queries, some: Ints, eligible: Bools, regions: Ints, limit: float
) -> Ints:
    stack, gaps, least = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    places = np.empty(len(some), np.int64)
    for index, query in enumerate(some):
        places[index] = _nearest_place(
            tree, queries, query, eligible, regions[query], limit, stack, gaps, least
        )
    return places


@inner
def _nearest_place(
    tree: KdTree,
    queries: Queries,
    query: int,
    eligible: Bools,
    regions: int,
    limit: float,
    stack: Ints,
    gaps: Floats,
    least: Floats,
) -> int:
    winner, best = -1, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height and best > 0:
        height -= 1
        node = stack[height]
        if gaps[height] > limit or not regions & regions_of(tree, node):
            continue
        if size_of(tree, node) > LANES and not _is_one_spot(tree, node):
            height = push_nearer_last(tree, node, queries, query, stack, gaps, height)
            continue
        found = lanes_nearer(tree, node, queries, query, limit * (1 + TIE) + 1e-300, least)
        while found:
            lane = lowest_bit(found)
            place, found = tree.spans[node, 0] + lane, found & (found - 1)
            if not eligible[place] or least[lane] > limit:
                continue
            distance = settled(tree, place, queries, query, least[lane])
            if distance > limit:
                continue
            clearly = winner < 0 or distance * (1 + TIE) < best
            if clearly or _comes_before(tree.points[place], tree.points[winner]):
                winner, best, limit = place, distance, min(limit, distance * (1 + TIE))
    return winner


@inner
def _is_one_spot(tree: KdTree, node: int) -> bool:
    return not _comes_before(tree.boxes[node, 0], tree.boxes[node, 1])


@inner
def _comes_before(a: Floats, b: Floats) -> bool:
    for column in range(len(a)):
        if a[column] != b[column]:
            return bool(a[column] < b[column])
    return False
