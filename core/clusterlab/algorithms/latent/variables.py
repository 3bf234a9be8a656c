"""How latent classes read a row: each column is one of a few levels, or else a number."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from clusterlab.algorithms.latent.term_kernels import Terms
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.saved_fields import Shape
from clusterlab.geometry.column_layout import OneHot
from clusterlab.geometry.space import Space

MOST_LEVELS = 11
"""A column of numbers with more different values than a rating from 0 to 10 is a measurement."""
_ROWS_A_LEVEL = 5
"""With fewer rows than this for each value, the values are few only because the rows are."""
_FIRST_ROWS = 50


@dataclass(frozen=True, eq=False)
class Variables:
    """A row has a level if low < its coordinate <= high. With none of a column's, it has a gap."""

    columns: Annotated[Ints, Shape("levels", below="width")]
    """Of each level, by the column's first coordinate. A column's levels stand together."""
    coordinates: Annotated[Ints, Shape("levels", below="width")]
    lows: Annotated[Floats, Shape("levels")]
    highs: Annotated[Floats, Shape("levels")]
    values: Annotated[Floats, Shape("levels")]
    """The coordinate of a row that has the level."""
    numbers: Annotated[Ints, Shape("numbers", below="width")]
    """The coordinates that are measurements."""
    origin: Annotated[Floats, Shape("width")]
    """What `values` and numbers are measured from. For a category, a row of another level."""

    @cached_property
    def terms(self) -> Terms:
        """Each level; then for the numbers, whether each is there, its value and its square."""
        origins, endless = self.origin[self.numbers], np.full(len(self.numbers), np.inf)
        return Terms(
            np.concatenate([self.coordinates, *[self.numbers] * 3]),
            np.repeat([0, 1, 2], [len(self.lows) + len(origins), len(origins), len(origins)]),
            np.concatenate([self.lows, -endless, origins, origins]),
            np.concatenate([self.highs, *[endless] * 3]),
        )

    @cached_property
    def runs(self) -> tuple[Ints, Ints]:
        """Each column's first level, and each level's column, counted from 0."""
        is_first = np.diff(self.columns, prepend=-1) != 0
        return np.flatnonzero(is_first), is_first.cumsum() - 1

    def shares(self, counts: Floats) -> Floats:
        """(k, levels) `counts`, each over the total of its column."""
        firsts, columns = self.runs
        shares: Floats = counts / np.add.reduceat(counts, firsts, axis=1).take(columns, axis=1)
        return shares

    def free_parameters(self, k: int) -> int:
        return k - 1 + k * (len(self.columns) - len(self.runs[0]) + 2 * len(self.numbers))


def variables_of(space: Space) -> Variables:
    points, layout = space.observed, space.layout
    origin, is_number = np.zeros(points.shape[1]), np.ones(points.shape[1], bool)
    levels = []
    for category in layout.categories if layout else ():
        origin[category.span], is_number[category.span] = category.off, False
        levels.append(_levels_of_category(category))
    most = min(MOST_LEVELS, max(2, len(points) // _ROWS_A_LEVEL)) if layout else 1
    head = np.sort(points[:_FIRST_ROWS], axis=0)
    likely = np.flatnonzero(is_number & ((head[1:] > head[:-1]).sum(axis=0) < most))
    levels += work.in_chunks(
        lambda start, stop: _levels_of_ratings(points, likely[start:stop], most),
        len(likely),
        work.chunk_size(200 * len(points)),
    )
    columns, coordinates, lows, highs, values = np.hstack(levels)
    places = columns.astype(np.int64), coordinates.astype(np.int64)
    is_number[places[1]] = False
    # Squares about a far origin would lose digits, and one far row does not move a median.
    middles = head[np.count_nonzero(~np.isnan(head), axis=0) // 2, np.arange(head.shape[1])]
    origin[is_number] = np.nan_to_num(middles[is_number])
    return Variables(*places, lows, highs, values, np.flatnonzero(is_number), origin)


def _levels_of_category(category: OneHot) -> Floats:
    """The first five fields of `Variables`. A probed spot has a level that it is over half of."""
    span, off, on = category
    columns, coordinates = np.full(len(on), span.start), np.arange(span.start, span.stop)
    return np.array([columns, coordinates, (off + on) / 2, np.full(len(on), np.inf), on])


def _levels_of_ratings(points: Floats, coordinates: Ints, most: int) -> Floats:
    """Of those with few values. One that no clustered row had counts as the nearest level."""
    ordered = np.ascontiguousarray(points.T[coordinates])
    ordered.sort()
    is_new = ~np.isnan(ordered)
    is_new[:, 1:] &= ordered[:, 1:] > ordered[:, :-1]
    is_new &= np.count_nonzero(is_new, axis=1, keepdims=True) <= most
    own, values = coordinates[is_new.nonzero()[0]], ordered[is_new]
    lows, highs = np.full(len(own), -np.inf), np.full(len(own), np.inf)
    after = np.flatnonzero(own[1:] == own[:-1])
    lows[after + 1] = highs[after] = (values[after] + values[after + 1]) / 2
    return np.array([own, own, lows, highs, values])
