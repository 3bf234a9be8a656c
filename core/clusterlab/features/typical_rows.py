"""A few dozen typical rows, from which a gap is estimated.

They are the means of a mixture with one variance a column. An estimate is the mean of the typical
rows, each weighted by how well it matches the cells that are present. That is a sum, so SQL can
follow it, and it has no ties for rounding to decide.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.saved_fields import Shape
from clusterlab.base.work import checkpoint, chunk_size, in_chunks
from clusterlab.geometry.even_samples import evenly, in_slanted_order

LEAST_LOG_WEIGHT = -100
"""Some databases refuse a number that rounds to 0."""
LEAST_SQUARED_LENGTH = 1e-3
"""Keeps a direction that is zero in every present column from being stretched without end."""
_SAMPLE, _MOST, _ROWS_FOR_ONE, _ROUNDS = 2_000, 32, 5, 4
_LEAST_VARIANCE = 0.05
"""As a share of the column's own, so that no column decides alone."""
_FEWEST_WHEN_WIDE, _MOST_VALUES = 12, 20_000
_EVIDENCE = 0.5
"""What a cell's match counts for. Columns repeat one another, so in full they would be too sure."""
_GAP_IN_ORDER = np.pi / 10
"""Any number that no cell is likely to hold."""


@dataclass(frozen=True, eq=False)
class TypicalRows:
    """All in scaled coordinates, where a gap is NaN."""

    rows: Annotated[Floats, Shape("typical", "titles")]
    rarities: Annotated[Floats, Shape("typical")]
    """Minus the logarithm of the share of the table that each stands for."""
    precisions: Annotated[Floats, Shape("titles")]
    """What a squared difference counts for."""
    are_directions: bool = False
    """Only proportions matter: each is stretched to the length of the row that it is matched to."""

    def fill(self, scaled: Floats) -> None:
        """Put estimates in the gaps of (n, titles) rows."""

        def fill_some(start: int, stop: int) -> None:
            own = start + np.flatnonzero(np.isnan(scaled[start:stop]).any(axis=1))
            scaled[own] = self.matched(scaled[own])[1]

        in_chunks(fill_some, len(scaled), chunk_size(40 * self.rows.size))

    def matched(self, scaled: Floats) -> tuple[Floats, Floats]:
        """Each row's (n, typical) weights, which add up to 1, and the (n, titles) filled rows."""
        gaps = np.isnan(scaled)
        known, present = np.where(gaps, 0.0, scaled), (~gaps).astype(np.float64)
        weighted = self.rows * self.precisions
        # The squared distance, less the row's own square, which is the same for every typical row.
        squares = _product(present, (weighted * self.rows).T)
        products = _product(known, weighted.T)
        stretches: Floats | float = 1.0
        if self.are_directions:
            lengths = np.sqrt(_product(present, self.rows.T**2) + LEAST_SQUARED_LENGTH)
            own = np.linalg.norm(known, axis=1, keepdims=True)
            squares, products = squares / lengths**2, products / (lengths * np.where(own, own, 1))
            stretches = own / lengths
        misfits = squares - 2 * products + self.rarities
        weights = np.exp((misfits.min(axis=1, keepdims=True) - misfits).clip(min=LEAST_LOG_WEIGHT))
        weights /= weights.sum(axis=1, keepdims=True)
        return weights, np.where(gaps, _product(weights * stretches, self.rows), scaled)


def fit_typical_rows(scaled: Floats, widths: Ints, are_directions: bool) -> TypicalRows:
    """For (n, titles) rows with gaps. `widths` are how many of the titles each column has."""
    order = in_slanted_order(np.where(np.isnan(scaled), _GAP_IN_ORDER, scaled))
    sample = np.ascontiguousarray(scaled[evenly(order, _SAMPLE)])
    present = (~np.isnan(sample)).astype(np.float64)
    filled = _sized(np.where(present, sample, _means(sample, present)), are_directions)
    middle = _means(filled, present)
    whole = _variances((filled - middle) ** 2, present, widths)
    most = np.clip(_MOST_VALUES // len(middle), _FEWEST_WHEN_WIDE, _MOST)
    seeds = _seeds(filled / np.sqrt(whole), present, min(most, len(sample) // _ROWS_FOR_ONE + 1))
    typical = TypicalRows(filled[seeds], np.zeros(len(seeds)), 2 / whole, are_directions)
    for _ in range(_ROUNDS):
        checkpoint()
        weights, filled = typical.matched(sample)
        known = _sized(filled, are_directions) * present
        counts, sums = _product(weights.T, present), _product(weights.T, known)
        rows = (sums + 0.01 * middle) / (counts + 0.01)  # the middle, where none has a value
        squares = (known**2).sum(axis=0) - (rows * (2 * sums - counts * rows)).sum(axis=0)
        free = (present.sum(axis=0) - len(rows)).clip(min=1)
        within = _pooled(squares / free, widths).clip(_LEAST_VARIANCE * whole, whole)
        rarities = -np.log(weights.mean(axis=0))
        typical = TypicalRows(rows, rarities, _EVIDENCE / (2 * within), are_directions)
    return replace(typical, rows=_short(typical.rows), precisions=_short(typical.precisions))


def _seeds(standard: Floats, present: Floats, count: int) -> list[int]:
    """k-means++, by the cells that are present. Fewer than `count` if the rows are all matched."""
    random, nearest = np.random.default_rng(0), np.full(len(standard), np.inf)
    seeds = [int(present.sum(axis=1).argmax())]
    fullness = present.mean(axis=1) ** 4
    while len(seeds) < count:
        distances = ((standard - standard[seeds[-1]]) ** 2 * present).sum(axis=1)
        nearest = np.minimum(nearest, distances)
        if not (chances := nearest * fullness).any():
            break
        seeds.append(int(random.choice(len(chances), p=chances / chances.sum())))
    return seeds


def _sized(rows: Floats, are_directions: bool) -> Floats:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True) if are_directions else 1.0
    return rows / np.where(lengths, lengths, 1)


def _means(values: Floats, present: Floats) -> Floats:
    return np.asarray(np.where(present, values, 0).sum(axis=0) / present.sum(axis=0).clip(min=1))


def _variances(squares: Floats, present: Floats, widths: Ints) -> Floats:
    variances = _pooled(_means(squares, present), widths)
    return np.where(variances > 1e-200, variances, 1.0)


def _pooled(variances: Floats, widths: Ints) -> Floats:
    """A category's levels share the sum of theirs, so that it counts as one column."""
    return np.add.reduceat(variances, np.cumsum(widths) - widths).repeat(widths)


def _short(values: Floats) -> Floats:
    """Six digits are plenty, and keep a query small."""
    return np.asarray(np.vectorize(lambda value: float(f"{value:.6g}"), [float])(values))


def _product(rows: Floats, matrix: Floats) -> Floats:
    """Not BLAS, whose rounding depends on a row's place and on the number of threads."""
    return np.asarray(np.einsum("nw,wt->nt", rows, np.ascontiguousarray(matrix)))
