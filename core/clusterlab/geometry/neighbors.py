"""Searches of a tree for the points nearest to a query."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.distances import TIE, squared_distances
from clusterlab.geometry.kd_tree import ROOT, STACK, Tree, box_range, regions_of, select, size_of
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, bits, first_lanes, lowest_bit, store


def nearest_places(
    tree: Tree, queries: Floats, reach: float, eligible: Bools, regions: Ints
) -> Ints:
    """(m,) the place of the nearest eligible point within `reach` of each query, or -1.

    Of points that are as near, the one with the lowest coordinates wins, whatever the row order.
    Equal points must be all `eligible` (n,) or all not. `regions` (m,) says where to look.
    """
    places = np.empty(len(queries), np.int64)
    work.in_chunks(
        lambda a, b: _nearest_places(
            tree, eligible, queries[a:b], regions[a:b], reach * reach, places[a:b]
        ),
        len(queries),
        queries_per_chunk(tree),
    )
    return places


def kth_distances(tree: Tree, queries: Floats, rank: int) -> Floats:
    """(m,) the distance from each query to its `rank`-th nearest point, counting from 1."""
    squares = np.empty(len(queries))
    work.in_chunks(
        lambda start, stop: _kth_distances(tree, queries[start:stop], rank, squares[start:stop]),
        len(queries),
        min(queries_per_chunk(tree), work.chunk_size(300 * rank)),
    )
    return np.sqrt(squares)


def queries_per_chunk(tree: Tree) -> int:
    """A search visits the points near a surface, which in many columns is all of them."""
    rows, columns = tree.points.shape
    return work.chunk_size(30 * columns * rows ** (1 - 1 / max(columns, 2)), most=1024)


@inner
def _push_nearer_last(
    tree: Tree, node: int, query: Floats, stack: Ints, gaps: Floats, height: int
) -> int:
    """Put a node's children on the stack, with their squared gaps. Returns the new height."""
    left, right = box_range(tree, 2 * node, query)[0], box_range(tree, 2 * node + 1, query)[0]
    nearer = 2 * node + (right < left)
    stack[height], gaps[height] = nearer ^ 1, max(left, right)
    stack[height + 1], gaps[height + 1] = nearer, min(left, right)
    return height + 2


@kernel
def _nearest_places(
    tree: Tree, eligible: Bools, queries: Floats, regions: Ints, limit: float, places: Ints
) -> None:
    stack, gaps, scratch = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for index in range(len(queries)):
        places[index] = _nearest_place(
            tree, eligible, queries[index], regions[index], limit, stack, gaps, scratch
        )


@inner
def _nearest_place(
    tree: Tree,
    eligible: Bools,
    query: Floats,
    regions: int,
    limit: float,
    stack: Ints,
    gaps: Floats,
    scratch: Floats,
) -> int:
    winner, best = -1, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height and best > 0:
        height -= 1
        node = stack[height]
        if gaps[height] > limit or not regions & regions_of(tree, node):
            continue
        if size_of(tree, node) > LANES and not _is_one_spot(tree, node):
            height = _push_nearer_last(tree, node, query, stack, gaps, height)
            continue
        start = tree.spans[node, 0]
        distances = squared_distances(tree.packs[start // LANES], query)
        store(scratch, distances)
        found = bits((distances <= limit) & first_lanes(size_of(tree, node)))
        while found:
            lane = lowest_bit(found)
            found &= found - 1
            place, distance = start + lane, scratch[lane]
            if not eligible[place] or distance > limit:
                continue
            clearly = winner < 0 or distance * (1 + TIE) < best
            if clearly or _comes_before(tree.points[place], tree.points[winner]):
                winner, best, limit = place, distance, min(limit, distance * (1 + TIE))
    return winner


@inner
def _is_one_spot(tree: Tree, node: int) -> bool:
    return not _comes_before(tree.boxes[node, 0], tree.boxes[node, 1])


@inner
def _comes_before(a: Floats, b: Floats) -> bool:
    for column in range(len(a)):
        if a[column] != b[column]:
            return bool(a[column] < b[column])
    return False


@kernel
def _kth_distances(tree: Tree, queries: Floats, rank: int, squares: Floats) -> None:
    stack, gaps, scratch = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    kept, unused = np.empty(2 * rank + LANES), np.empty(2 * rank + LANES, np.int64)
    for index in range(len(queries)):
        query = queries[index]
        squares[index] = _kth_distance(tree, query, rank, stack, gaps, scratch, kept, unused)


@inner
def _kth_distance(
    tree: Tree,
    query: Floats,
    rank: int,
    stack: Ints,
    gaps: Floats,
    scratch: Floats,
    kept: Floats,
    unused: Ints,
) -> float:
    """Collect the distances below a limit, and tighten the limit whenever there are plenty."""
    count, limit = 0, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        if gaps[height] < limit and size_of(tree, node) > LANES:
            height = _push_nearer_last(tree, node, query, stack, gaps, height)
        elif gaps[height] < limit:
            distances = squared_distances(tree.packs[tree.spans[node, 0] // LANES], query)
            store(scratch, distances)
            found = bits((distances < limit) & first_lanes(size_of(tree, node)))
            while found:
                kept[count] = scratch[lowest_bit(found)]
                count, found = count + 1, found & (found - 1)
        if count >= 2 * rank or (count >= rank and not height):
            select(kept[:count], unused[:count], rank - 1)
            count, limit = rank, kept[rank - 1]
    return limit
