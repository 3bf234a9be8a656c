"""The k nearest points of each query. The points and the query alone settle ties."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.products import HIGH, LOW
from clusterlab.geometry.search.kd_tree import ROOT, STACK, KdTree, select, size_of
from clusterlab.geometry.search.point_index import PointIndex, Search
from clusterlab.geometry.search.queries import (
    Queries,
    bounds,
    has_products,
    lanes_nearer,
    push_nearer_last,
    settled,
)
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, bits, first_lanes, lowest_bit, minimum, spread, store, where

T = TypeVar("T")

_SHORT_RUN = 32


def nearest_neighbors(index: PointIndex, points: Floats, k: int) -> tuple[Floats, Ints]:
    """(m, k) each, nearest first: the distances and rows of the k nearest to (m, d) points."""
    found = index.search(points, _finder(index.tree, k, lambda _, *found: found), _at_once(k))
    lengths, places = map(np.concatenate, zip(*found, strict=True))
    return lengths ** (1 / index.tree.power), index.tree.rows[places]


def neighbor_table(points: Floats, k: int, power: int = 2) -> tuple[Floats, Ints]:
    """The same among (n, d) points themselves. Each finds itself too."""
    index = PointIndex.of(points, power).with_all_pairs()
    rows = index.tree.rows
    distances, nearest = np.empty((len(rows), k)), np.empty((len(rows), k), np.int64)

    def keep(some: Ints, lengths: Floats, places: Ints) -> None:
        distances[rows[some]], nearest[rows[some]] = lengths ** (1 / power), rows[places]

    own_neighbors(index, k, keep)
    return distances, nearest


def kth_distances(index: PointIndex, places: Ints, rank: int) -> Floats:
    """(m,) from each of these places to its `rank`-th nearest point, counting itself as 1."""
    last = _finder(index.tree, rank, lambda _, lengths, __: lengths[:, -1].copy())
    found: Floats = np.concatenate(index.search_from(places, last, _at_once(rank)))
    return found ** (1 / index.tree.power)


def own_neighbors(index: PointIndex, k: int, keep: Callable[[Ints, Floats, Ints], None]) -> None:
    """`keep(places, powered distances, their places)` for a few of the tree's points at a time."""
    work.report("Finding nearest neighbors")
    index.search_from(np.arange(len(index.tree.rows)), _finder(index.tree, k, keep), _at_once(k))


def _at_once(k: int) -> int:
    return work.chunk_size(1000 * k, most=1024)


def _finder(tree: KdTree, k: int, digest: Callable[[Ints, Floats, Ints], T]) -> Search[T]:
    if not 1 <= k <= len(tree.rows):
        raise ValueError(f"Cannot find {k} neighbors among {len(tree.rows)} points.")
    return lambda queries, some: digest(some, *_k_nearest(tree, queries, some, k))


@kernel
def _k_nearest(tree: KdTree, queries: Queries, some: Ints, k: int) -> tuple[Floats, Ints]:
    lengths, nearest = np.empty((len(some), k)), np.empty((len(some), k), np.int64)
    stack, gaps, least = np.empty(STACK, np.int64), np.empty(STACK), np.empty(LANES)
    room = len(tree.packs) * LANES if has_products(queries) else 2 * k + LANES
    kept, places = np.empty(room), np.zeros(room, np.int64)
    spare, order = np.empty(room), np.empty(room, np.int64)
    for index, query in enumerate(some):
        if has_products(queries):
            limit = _reach(tree, queries, query, k, spare, order)
            count = _collect_within(tree, queries, query, limit, kept, places)
            _keep_least(k, kept[:count], places, spare[:count], order)
        else:
            _collect_nearest(tree, queries, query, k, stack, gaps, least, kept, places)
        _sort(kept[:k], places[:k])
        for rank in range(k):
            lengths[index, rank], nearest[index, rank] = kept[rank], places[rank]
    return lengths, nearest


@inner
def _collect_nearest(
    tree: KdTree,
    queries: Queries,
    query: int,
    k: int,
    stack: Ints,
    gaps: Floats,
    least: Floats,
    kept: Floats,
    places: Ints,
) -> None:
    """Collect the distances below a limit, and tighten the limit whenever there are plenty.

    The k least end up at the front of `kept` and `places`.
    """
    count, limit = 0, np.inf
    stack[0], gaps[0], height = ROOT, 0.0, 1
    while height:
        height -= 1
        node = stack[height]
        if gaps[height] < limit and size_of(tree, node) > LANES:
            height = push_nearer_last(tree, node, queries, query, stack, gaps, height)
        elif gaps[height] < limit:
            start = tree.spans[node, 0]
            found = lanes_nearer(tree, node, queries, query, limit, least)
            while found:
                lane, end = lowest_bit(found), np.uint64(count)
                kept[end], places[end] = least[np.uint64(lane)], start + lane
                count, found = count + 1, found & (found - 1)
        if count >= 2 * k or (count >= k and not height):
            select(kept[:count], places[:count], k - 1)
            count, limit = k, kept[k - 1]
    for missing in range(count, k):  # distances that overflowed
        kept[missing] = np.inf


@inner
def _reach(tree: KdTree, queries: Queries, query: int, k: int, spare: Floats, order: Ints) -> float:
    """A powered distance that takes in k points, and seldom many more.

    The points are dealt into about 4k groups, and this reaches the nearest of each of k groups.
    """
    groups = min(LANES * (k // 8 + 1), len(spare))
    for group in range(0, groups, LANES):
        least = spread(np.inf)
        for start in range(group, len(tree.rows), groups):
            real = first_lanes(len(tree.rows) - start)
            least = minimum(where(real, bounds(queries, query, start, HIGH), np.inf), least)
        store(spare[group:], least)
    select(spare[:groups], order[:groups], k - 1)
    return float(spare[k - 1])


@inner
def _collect_within(
    tree: KdTree, queries: Queries, query: int, limit: float, kept: Floats, places: Ints
) -> int:
    """Measure the points that may be within `limit`, in order, and count them."""
    count = 0
    for start in range(0, len(tree.rows), LANES):
        beyond = bits(spread(limit) < bounds(queries, query, start, LOW))
        found = bits(first_lanes(len(tree.rows) - start)) & ~beyond
        while found:
            place, found = start + lowest_bit(found), found & (found - 1)
            kept[count], places[count] = settled(tree, place, queries, query, 0.0), place
            count += 1
    return count


@inner
def _keep_least(k: int, keys: Floats, places: Ints, spare: Floats, order: Ints) -> None:
    """Bring the k least to the front, in their order. Of equals, the first."""
    for index in range(len(keys)):
        spare[index] = keys[index]
    select(spare, order[: len(keys)], k - 1)
    greatest, ties, taken = spare[k - 1], 0, 0
    for rank in range(k):
        ties += spare[rank] == greatest
    for index in range(len(keys)):
        ties -= keys[index] == greatest
        if keys[index] < greatest or (keys[index] == greatest and ties >= 0):
            keys[taken], places[taken] = keys[index], places[index]
            taken += 1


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
