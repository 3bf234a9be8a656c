"""Bounds on the distances between many-columned points, from products in single precision.

For rounded points a and b, and their entry in `Rounding.table`, the powered distance is at least
`a.margins[LOW] + b.margins[LOW] + factor * entry`, and at most the same with `HIGH`. The bounds
are certain, so whoever measures in full the pairs that they leave open gets an exact answer.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Singles
from clusterlab.geometry.distances.extent import largest_size
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import LANES, absolute, load, multiply_add, spread, total

LOW, HIGH = 0, 1

_LARGEST = 2.0**40
"""What the points are scaled to reach: far from both ends of single precision's range."""
_CLIPPED = 2.0**70
"""A query is cut off here, and then little is known of its distances."""
_UNDERFLOW = 2.0**-100
_TILE = 512


class Rounded(NamedTuple):
    values: Singles
    """(n, d) centered and scaled."""
    margins: Floats
    """(2, n)"""

    def part(self, rows: slice) -> "Rounded":
        return Rounded(self.values[rows], self.margins[:, rows])


@dataclass(frozen=True, eq=False)
class Rounding:
    center: Floats
    """(d,) products lose digits far from it."""
    scale: float
    power: int

    @staticmethod
    def of(points: Floats, power: int = 2) -> "Rounding":
        """It suits any pair of which one lies within the range of these (n, d) points."""
        center = np.median(points[:: -(-len(points) // 33)], axis=0)
        extent = max(2 * largest_size(points), 1e-140)
        return Rounding(center, _LARGEST / 2.0 ** math.frexp(extent)[1], power)

    @property
    def factor(self) -> float:
        return -2 / self.scale / self.scale if self.power == 2 else 1 / self.scale

    def rounded(self, points: Floats) -> Rounded:
        values, sizes = np.empty(points.shape, np.float32), np.empty(len(points))
        work.in_chunks(
            lambda a, b: _round(
                points[a:b], self.center, self.scale, self.power, values[a:b], sizes[a:b]
            ),
            len(points),
            work.chunk_size(200 * points.shape[1]),
        )
        # Each rounding, of a value or of a running sum, is off by at most 2⁻²⁴ of itself.
        doubt = (points.shape[1] + 8) * 2.0**-24 * 1.1 * sizes + _UNDERFLOW * abs(self.factor)
        doubt = np.where(sizes ** (1 / self.power) < _CLIPPED / self.scale, doubt, sizes)
        base = sizes if self.power == 2 else 0
        return Rounded(values, np.array([base - doubt, base + doubt]))

    def table(self, some: Singles, others: Singles, out: Singles) -> None:
        """Fill (m, n) `out` for (m, d) and (n, d) values. Call it within `one_blas_thread`."""
        step = _TILE * work.chunk_size(_TILE * some.size / 8) if self.power == 2 else _TILE // 4
        for start in range(0, len(others), step):
            work.checkpoint()
            part = slice(start, start + step)
            if self.power == 2:
                np.matmul(some, others[part].T, out=out[:, part])
            else:
                out[:, part] = _city_blocks(some, others[part].T.copy())

    def least_lengths(self, some: Rounded, others: Rounded) -> Floats:
        """(m, n) lower bounds that are not powered."""
        table = np.empty((len(some.values), len(others.values)), np.float32)
        self.table(some.values, others.values, table)
        return _least_lengths(
            table, some.margins[LOW], others.margins[LOW], self.factor, self.power
        )


@inner
def powered_distance(a: Floats, b: Floats, power: int) -> float:
    """Between two points, in full precision."""
    sums, whole = spread(0), len(a) & -LANES
    for first in range(0, whole, LANES):
        gaps = load(a[first:]) - load(b[first:])
        sums = multiply_add(gaps, gaps, sums) if power == 2 else sums + absolute(gaps)
    distance = total(sums)
    for column in range(whole, len(a)):
        gap = a[np.uint64(column)] - b[np.uint64(column)]
        distance += gap * gap if power == 2 else abs(gap)
    return distance


@kernel
def _round(
    points: Floats, center: Floats, scale: float, power: int, values: Singles, sizes: Floats
) -> None:
    for row in range(len(points)):
        for column in range(len(center)):
            value = (points[row, column] - center[column]) * scale
            values[row, column] = min(max(value, -_CLIPPED), _CLIPPED)
        sizes[row] = powered_distance(points[row], center, power)


@kernel
def _least_lengths(
    table: Singles, ours: Floats, theirs: Floats, factor: float, power: int
) -> Floats:
    lengths = np.empty(table.shape)
    for row in range(len(ours)):
        for column in range(len(theirs)):
            least = max(ours[row] + theirs[column] + factor * table[row, column], 0.0)
            lengths[row, column] = math.sqrt(least) if power == 2 else least
    return lengths


@kernel
def _city_blocks(some: Singles, columns: Singles) -> Singles:
    """No product gives these. Four columns at a time, so that the sums are seldom stored."""
    table, fours = np.zeros((len(some), columns.shape[1]), np.float32), len(columns) & -4
    for row in range(len(some)):
        for c in range(0, fours, 4):
            w, x, y, z = some[row, c], some[row, c + 1], some[row, c + 2], some[row, c + 3]
            for j in range(columns.shape[1]):
                table[row, j] += (abs(columns[c, j] - w) + abs(columns[c + 1, j] - x)) + (
                    abs(columns[c + 2, j] - y) + abs(columns[c + 3, j] - z)
                )
        for c in range(fours, len(columns)):
            for j in range(columns.shape[1]):
                table[row, j] += abs(columns[c, j] - some[row, c])
    return table
