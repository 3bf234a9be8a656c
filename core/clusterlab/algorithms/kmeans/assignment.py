"""Keeping each point with its nearest centroid, while the centroids move."""

from functools import partial

import numpy as np

from clusterlab.algorithms.kmeans.lloyd_kernels import (
    Changes,
    doubtful_rows,
    reassign,
    reassign_by_products,
)
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.products import Rounded, Rounding

_LEAST_COLUMNS, _LEAST_ROW_COST, _LEAST_COST = 10, 200, 5e6
"""Products beat direct distances from these values of d, k * d and n * k * d."""
_BLOCK_VALUES = 2**17
"""A block of rounded rows, and its table of products, each stay in the processor's cache."""
_MOST_CHUNK_ROWS = 40_000


class Assigner:
    """For (n, d) points and k centroids. Runs on the same points share one."""

    def __init__(self, points: Floats, k: int) -> None:
        self.points = points
        rows, columns = points.shape
        self._products: tuple[Rounding, Rounded] | None = None
        wide = columns >= _LEAST_COLUMNS and k * columns >= _LEAST_ROW_COST
        if wide and k * points.size >= _LEAST_COST:
            rounding = Rounding.of(points)
            self._products = rounding, rounding.rounded(points)
        self.runs_per_chunk = work.chunk_size(100 * k * (columns + 4) * rows)
        """How many whole runs are worth waking a thread for."""
        most = max(work.chunk_size(3 * k * (columns + 4), _MOST_CHUNK_ROWS), 4 * k)
        self._chunk = -(-rows // 2 ** ((rows - 1) // most).bit_length())  # an even share a core

    def reassign(self, before: Floats, centers: Floats, labels: Labels, margins: Floats) -> Changes:
        """Bring `labels` and `margins` up to date, now that the centers have left `before`."""

        def directly(start: int, stop: int) -> Changes:
            part = slice(start, stop)
            return reassign(self.points[part], before, centers, labels[part], margins[part])

        def by_products(rounding: Rounding, rounded: Rounded, start: int, stop: int) -> Changes:
            rows = start + doubtful_rows(before, centers, labels[start:stop], margins[start:stop])
            tallies, changed, inertia = np.zeros((len(centers), centers.shape[1] + 1)), 0, 0.0
            size = max(_BLOCK_VALUES // max(centers.shape), 128)
            for first in range(0, len(rows), size):
                block = rows[first : first + size]
                table = np.empty((len(centers), len(block)), np.float32)
                rounding.table(targets.values, rounded.values.take(block, 0, mode="clip"), table)
                bounds = table, rounding.factor, targets.margins, rounded.margins
                count, gain = reassign_by_products(
                    self.points, block, centers, bounds, labels, margins, tallies
                )
                changed, inertia = changed + count, inertia + gain
            return tallies, changed, inertia

        if self._products is None:
            parts = work.in_chunks(directly, len(labels), self._chunk)
        else:
            targets = self._products[0].rounded(centers)
            with one_blas_thread():
                chunk = partial(by_products, *self._products)
                parts = work.in_chunks(chunk, len(labels), self._chunk)
        tallies, counts, gains = zip(*parts, strict=True)
        return sum(tallies[1:], tallies[0]), sum(counts), sum(gains)
