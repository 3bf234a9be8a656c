"""What every search runs on: a tree where its boxes rule out enough, and else matrix products."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Singles
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.products import Rounded, Rounding
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.search.kd_tree import (
    KdTree,
    box_range,
    build_tree,
    leaf_distances,
    leaves_of,
    queries_per_chunk,
)
from clusterlab.geometry.search.queries import Queries
from clusterlab.jit.compiler import kernel
from clusterlab.jit.lanes import LANES, store

T = TypeVar("T")
Search = Callable[[Queries, Ints], T]
"""It gets all the queries, and the next of them to search for: a multiple of 32, if `most` is."""

_FEW_COLUMNS, _FEW_VALUES = 8, 50_000
"""With no more of either, the tree is quick enough whatever the points."""
_PROBES, _PROBED_LEAVES = 12, 4
_PRODUCTS_COST, _PRODUCTS_OVERHEAD = 0.15, 4
"""A pair by products costs as much as the tree takes for this share of the columns, plus these."""
_MOST_PAIRS = 2**26
"""Their products take 256 MB."""
_WORTH_KEEPING = 64
"""In fewer columns, a product is worked out again sooner than it is fetched."""
_PAIRS_PER_BLOCK = 2**22
_FEWEST_LINES, _MOST_LINES = 32, 256
_TILE = 640

_NO_TABLE, _NO_MARGINS = np.empty((0, 0), np.float32), np.empty((2, 0))


@dataclass(frozen=True, eq=False)
class Products:
    rounding: Rounding
    points: Rounded
    """By place. The margins are filled up to whole leaves."""
    all_pairs: Singles | None = None


@dataclass(frozen=True, eq=False)
class PointIndex:
    tree: KdTree
    products: Products | None

    @staticmethod
    def of(points: Floats, power: int = 2) -> "PointIndex":
        """Of (n, d) points; n is at least 1."""
        return PointIndex.on(build_tree(points, power))

    @staticmethod
    def on(tree: KdTree) -> "PointIndex":
        if not products_pay(tree):
            return PointIndex(tree, None)
        rounding = Rounding.of(tree.points, tree.power)
        values, margins = rounding.rounded(tree.points)
        margins = np.pad(margins, ((0, 0), (0, -len(values) % LANES)))
        return PointIndex(tree, Products(rounding, Rounded(values, margins)))

    def with_all_pairs(self) -> "PointIndex":
        """For searches from all of its own points: each product is worked out once, if all fit."""
        n, d = self.tree.points.shape
        if self.products is None or n * n > _MOST_PAIRS or d < _WORTH_KEEPING:
            return self
        rounding, (values, _) = self.products.rounding, self.products.points
        table = self._blank_table(n)
        tiles = [(a, b) for a in range(0, n, _TILE) for b in range(a, n, _TILE)]

        def fill(tile: int, _: int) -> None:
            some, others = (slice(start, min(start + _TILE, n)) for start in tiles[tile])
            rounding.table(values[some], values[others], table[some, others])
            if some != others:
                _mirror(table, some.start, some.stop, others.start, others.stop)

        with one_blas_thread():
            work.in_chunks(fill, len(tiles), 1)
        return replace(self, products=replace(self.products, all_pairs=table))

    def search(self, points: Floats, search: Search[T], most: int = 1024) -> list[T]:
        """For (m, d) points, at `most` so many at a time, on every core."""
        points = np.ascontiguousarray(points, np.float64)
        rounded = self.products.rounding.rounded(points) if self.products else None
        return self._search(points, rounded, np.arange(len(points)), search, most)

    def search_from(
        self, places: Ints, search: Search[T], most: int = 1024, *, earlier_only: bool = False
    ) -> list[T]:
        """For the tree's own points. A search of the `earlier_only` looks at no later leaf."""
        rounded = self.products.points if self.products else None
        return self._search(self.tree.points, rounded, places, search, most, earlier_only)

    def _search(
        self,
        points: Floats,
        rounded: Rounded | None,
        wanted: Ints,
        search: Search[T],
        most: int,
        earlier_only: bool = False,
    ) -> list[T]:
        if self.products is None or rounded is None:
            plain = Queries(points, _NO_TABLE, wanted, _NO_MARGINS, _NO_MARGINS, 0.0)
            size = min(most, max(queries_per_chunk(self.tree, most) & -LANES, LANES))
            return work.in_chunks(lambda a, b: search(plain, wanted[a:b]), len(wanted), size)

        rounding, ours, known = (
            self.products.rounding,
            self.products.points,
            self.products.all_pairs,
        )
        lines = np.arange(len(points))
        queries = Queries(points, _NO_TABLE, lines, rounded.margins, ours.margins, rounding.factor)

        def block(start: int, stop: int) -> T:
            some = wanted[start:stop]
            if known is not None and rounded is ours:
                return search(queries._replace(table=known), some)
            table, lines[some] = self._blank_table(len(some)), np.arange(len(some))
            others = ours.values[: (some.max() | LANES - 1) + 1] if earlier_only else ours.values
            rounding.table(rounded.values[some], others, table[:, : len(others)])
            return search(queries._replace(table=table), some)

        affordable = min(_PAIRS_PER_BLOCK // len(ours.values), len(wanted) // 2, _MOST_LINES)
        size = min(most, max(affordable & -LANES, _FEWEST_LINES))
        with one_blas_thread():
            return work.in_chunks(block, len(wanted), size)

    def _blank_table(self, lines: int) -> Singles:
        table = np.empty((lines, len(self.tree.packs) * LANES), np.float32)
        table[:, len(self.tree.rows) :] = 0
        return table


def products_pay(tree: KdTree) -> bool:
    """By the share of the leaves that a search cannot rule out, which is counted and not timed."""
    n, d = tree.points.shape
    if d <= _FEW_COLUMNS or n * d <= _FEW_VALUES or len(tree.packs) <= _PROBED_LEAVES:
        return False
    probes, leaves = tree.points[evenly(np.arange(n), _PROBES)], leaves_of(tree)
    size = work.chunk_size(10 * _PROBES * LANES * d)
    gaps, nearest = np.hstack(
        work.in_chunks(lambda a, b: _probe(tree, leaves[a:b], probes), len(leaves), size)
    )
    reaches = np.partition(nearest, _PROBED_LEAVES, axis=0)[_PROBED_LEAVES]
    is_in_range = 1e-200 < nearest.max() < 1e200
    return bool(is_in_range and (gaps < reaches).mean() > _PRODUCTS_COST + _PRODUCTS_OVERHEAD / d)


@kernel
def _probe(tree: KdTree, leaves: Ints, probes: Floats) -> Floats:
    """(2, leaves, probes) the powered distance to each leaf's box, and to its nearest point."""
    found, distances = np.empty((2, len(leaves), len(probes))), np.empty(LANES)
    for leaf in range(len(leaves)):
        for probe in range(len(probes)):
            store(distances, leaf_distances(tree, leaves[leaf], probes[probe]))
            least = np.inf
            for distance in distances:
                least = min(least, distance)
            found[0, leaf, probe] = box_range(tree, leaves[leaf], probes[probe])[0]
            found[1, leaf, probe] = least
    return found


@kernel
def _mirror(table: Singles, top: int, bottom: int, left: int, right: int) -> None:
    """Copy a tile across the diagonal, in strips that stay in the cache."""
    for first in range(top, bottom, LANES):
        for column in range(left, right):
            for row in range(first, min(first + LANES, bottom)):
                table[np.uint64(column), np.uint64(row)] = table[np.uint64(row), np.uint64(column)]
