"""Keeping each point with its nearest centroid, while the centroids move."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from clusterlab.algorithms.kmeans.lloyd_kernels import (
    Bounds,
    Changes,
    doubtful_rows,
    reassign,
    reassign_by_products,
)
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.products import Rounded, Rounding

_LEAST_COLUMNS, _LEAST_ROW_COST, _LEAST_COST = 10, 200, 5e6
"""Products beat direct distances from these values of d, k * d and n * k * d."""
_BLOCK_VALUES = 2**18
"""A block of rounded rows, and its table of products, each stay in the processor's cache."""
_CHUNK_ROWS = 40_000, 130_000
"""Within this range, a chunk is a quarter of the rows."""


@dataclass(frozen=True, eq=False)
class RoundedRows:
    """The points in single precision, which rules out most centers at a fraction of the cost."""

    rounding: Rounding
    points: Rounded

    @staticmethod
    def if_quicker(points: Floats, k: int) -> "RoundedRows | None":
        rows, columns = points.shape
        if columns < _LEAST_COLUMNS or k * columns < max(_LEAST_ROW_COST, _LEAST_COST / rows):
            return None
        rounding = Rounding.of(points)
        return RoundedRows(rounding, rounding.rounded(points))

    def bounds(self, centers: Rounded, rows: Ints | None = None) -> Bounds:
        values = self.points.values
        values = values if rows is None else values.take(rows, axis=0, mode="clip")
        table = np.empty((len(centers.values), len(values)), np.float32)
        self.rounding.table(centers.values, values, table)
        return table, self.rounding.factor, centers.margins, self.points.margins


class Assigner:
    """For (n, d) points and k centroids. Runs on the same points share one."""

    def __init__(self, points: Floats, k: int) -> None:
        self.points = points
        rows, columns = points.shape
        self._products = RoundedRows.if_quicker(points, k)
        self.runs_per_chunk = work.chunk_size(100 * k * (columns + 4) * rows)
        """How many whole runs are worth waking a thread for."""
        quarter = int(np.clip(-(-rows // 4), *_CHUNK_ROWS))
        most = max(work.chunk_size(3 * k * (columns + 4), quarter), 4 * k)
        self._chunk = work.even_share(rows, most)

    def reassign(self, before: Floats, centers: Floats, labels: Labels, margins: Floats) -> Changes:
        """Bring `labels` and `margins` up to date, now that the centers have left `before`."""

        def directly(start: int, stop: int) -> Changes:
            part = slice(start, stop)
            return reassign(self.points[part], before, centers, labels[part], margins[part])

        def by_products(products: RoundedRows, start: int, stop: int) -> Changes:
            rows = start + doubtful_rows(before, centers, labels[start:stop], margins[start:stop])
            tallies, changed, inertia = np.zeros((len(centers), centers.shape[1] + 1)), 0, 0.0
            size = max(_BLOCK_VALUES // max(centers.shape), 128)
            for first in range(0, len(rows), size):
                block = rows[first : first + size]
                bounds = products.bounds(targets, block)
                count, gain = reassign_by_products(
                    self.points, block, centers, bounds, labels, margins, tallies
                )
                changed, inertia = changed + count, inertia + gain
            return tallies, changed, inertia

        if self._products is None:
            parts = work.in_chunks(directly, len(labels), self._chunk)
        else:
            targets = self._products.rounding.rounded(centers)
            with one_blas_thread():
                chunk = partial(by_products, self._products)
                parts = work.in_chunks(chunk, len(labels), self._chunk)
        tallies, counts, gains = zip(*parts, strict=True)
        return sum(tallies[1:], tallies[0]), sum(counts), sum(gains)
