"""Searches of a tree for the points nearest to a query."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    lanes_nearer,
    leaf_distances,
    push_nearer_last,
    regions_of,
    select,
    size_of,
)
from clusterlab.geometry.packed_points import TIE, powered, unpowered
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, bits, first_lanes, lowest_bit, store

_SHORT_RUN = 32


def nearest_places(
    tree: KdTree, queries: Floats, reach: float, eligible: Bools, regions: Ints
) -> Ints:
    """(m,) the place of the nearest eligible point within `reach` of each query, or -1.

    Of points that are as near, the one with the lowest coordinates wins, whatever the row order.
    Equal points must be all `eligible` (n,) or all not. `regions` (m,) says where to look.
    """
    places, limit = np.empty(len(queries), np.int64), powered(reach, tree.power)
    work.in_chunks(
        lambda a, b: _nearest_places(
            tree, eligible, queries[a:b], regions[a:b], limit, places[a:b]
        ),
        len(queries),
        queries_per_chunk(tree),
    )
    return places


def nearest_neighbors(tree: KdTree, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """(m, k) each, nearest first: the distances and rows of each query's k nearest points.

    The tree and the query alone settle ties. A query that is in the tree finds itself too.
    """
    return _last_of_nearest(tree, queries, k, k)


def kth_distances(tree: KdTree, queries: Floats, rank: int) -> Floats:
    """(m,) the distance from each query to its `rank`-th nearest point, counting from 1."""
    return _last_of_nearest(tree, queries, rank, 1)[0][:, 0]


def _last_of_nearest(tree: KdTree, queries: Floats, k: int, last: int) -> tuple[Floats, Ints]:
    if not 1 <= k <= len(tree.rows):
        raise ValueError(f"Cannot find {k} neighbors among {len(tree.rows)} points.")
    queries = np.ascontiguousarray(queries, np.float64)
    distances, rows = np.empty((len(queries), last)), np.empty((len(queries), last), np.int64)
    work.in_chunks(
        lambda a, b: _k_nearest(tree, queries[a:b], k, distances[a:b], rows[a:b]),
        len(queries),
        min(queries_per_chunk(tree), work.chunk_size(300 * k)),
    )
    return distances, rows


def search_terms(m: int, d: int) -> int:
    """About how many differences one search among m points of d columns adds up."""
    return d * min(m, 40 << min(d, 40))


def searches_per_slice(m: int, d: int) -> int:
    """How many searches to run between two checkpoints."""
    return max(1, 10_000_000 // (search_terms(m, d) + 2000))


def queries_per_chunk(tree: KdTree) -> int:
    """A search visits the points near a surface, which in many columns is all of them."""
    rows, columns = tree.points.shape
    return work.chunk_size(30 * columns * rows ** (1 - 1 / max(columns, 2)), most=1024)


@kernel
def _nearest_places(
    tree: KdTree, eligible: Bools, queries: Floats, regions: Ints, limit: float, places: Ints
) -> None:
    stack, gaps, scratch = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    for index in range(len(queries)):
        places[index] = _nearest_place(
            tree, eligible, queries[index], regions[index], limit, stack, gaps, scratch
        )


@inner
def _nearest_place(
    tree: KdTree,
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
            height = push_nearer_last(tree, node, query, stack, gaps, height)
            continue
        start = tree.spans[node, 0]
        distances = leaf_distances(tree, node, query)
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
def _is_one_spot(tree: KdTree, node: int) -> bool:
    return not _comes_before(tree.boxes[node, 0], tree.boxes[node, 1])


@inner
def _comes_before(a: Floats, b: Floats) -> bool:
    for column in range(len(a)):
        if a[column] != b[column]:
            return bool(a[column] < b[column])
    return False


@kernel
def _k_nearest(tree: KdTree, queries: Floats, k: int, distances: Floats, rows: Ints) -> None:
    stack, gaps, scratch = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    kept, places = np.empty(2 * k + LANES), np.zeros(2 * k + LANES, np.int64)
    for index in range(len(queries)):
        _collect_nearest(tree, queries[index], k, stack, gaps, scratch, kept, places)
        _list_nearest(tree, k, kept, places, distances[index], rows[index])


@inner
def _list_nearest(
    tree: KdTree, k: int, kept: Floats, places: Ints, distances: Floats, rows: Ints
) -> None:
    """All of the k nearest in order if there is room for them, else the last."""
    if len(rows) > 1:
        _sort(kept[:k], places[:k])
    for rank in range(len(rows)):
        distances[rank] = unpowered(kept[k - len(rows) + rank], tree.power)
        rows[rank] = tree.rows[places[k - len(rows) + rank]]


@inner
def _collect_nearest(
    tree: KdTree,
    query: Floats,
    k: int,
    stack: Ints,
    gaps: Floats,
    scratch: Floats,
    kept: Floats,
    places: Ints,
) -> None:
    """Collect the distances below a limit, and tighten the limit whenever there are plenty.

    The k nearest end up at the front of `kept` and `places`, the farthest of them last.
    """
    count, limit = 0, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        if gaps[height] < limit and size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, query, stack, gaps, height)
        elif gaps[height] < limit:
            start, found = tree.spans[node, 0], lanes_nearer(tree, node, query, limit, scratch)
            while found:
                lane, end = lowest_bit(found), np.uint64(count)
                kept[end], places[end] = scratch[np.uint64(lane)], start + lane
                count, found = count + 1, found & (found - 1)
        if count >= 2 * k or (count >= k and not height):
            select(kept[:count], places[:count], k - 1)
            count, limit = k, kept[k - 1]
    for missing in range(count, k):  # distances that overflowed
        kept[missing] = np.inf


@inner
def _sort(keys: Floats, places: Ints) -> None:
    """Halve until the runs are short, and finish by insertion."""
    run = _SHORT_RUN
    while run < len(keys):
        run *= 2
    while run > _SHORT_RUN:
        for start in range(0, len(keys) - run // 2, run):
            select(keys[start : start + run], places[start : start + run], run // 2)
        run //= 2
    for index in range(1, len(keys)):
        key, place, slot = keys[index], places[index], index
        while slot and keys[slot - 1] > key:
            keys[slot], places[slot] = keys[slot - 1], places[slot - 1]
            slot -= 1
        keys[slot], places[slot] = key, place
