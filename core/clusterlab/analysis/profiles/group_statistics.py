"""Statistics of many columns at once, with the rows of each cluster side by side."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clusterlab.analysis.profiles.significance import mean_chances
from clusterlab.base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class RowGroups:
    """The table's rows in k + 1 groups: one for each cluster, and last the noise."""

    rows: Ints
    edges: Ints
    """(k + 2,) where each group begins, and where the last ends."""

    @classmethod
    def of(cls, groups: list[Ints]) -> RowGroups:
        return cls(np.concatenate(groups), np.cumsum([0, *map(len, groups)]))

    def gathered(self, columns: Floats) -> Floats:
        """(c, n) from whole columns. The other methods take values in this order."""
        return columns.take(self.rows, axis=1)

    def sums(self, values: Floats | Bools) -> Floats:
        """(c, k + 1)"""
        sums, filled = np.zeros((len(values), len(self.edges) - 1)), np.diff(self.edges) > 0
        sums[:, filled] = np.add.reduceat(values, self.edges[:-1][filled], axis=1, dtype=float)
        return sums

    def quantiles(self, values: Floats, shares: Floats) -> Floats:
        """(c, k + 1, shares) for each cluster, and last for all the rows. Gaps are skipped."""
        ordered, counts = values.copy(), self.sums(~np.isnan(values))
        for start, stop in pairwise(self.edges[:-1].tolist()):
            ordered[:, start:stop].sort()  # gaps sort last
        own = _interpolated(ordered, self.edges[:-2], counts[:, :-1], shares)
        ordered.sort()
        whole = _interpolated(ordered, self.edges[:1], counts.sum(axis=1, keepdims=True), shares)
        return np.concatenate([own, whole], axis=1)


@dataclass(frozen=True, eq=False)
class Moments:
    """Each has a row for each column. Gaps are skipped."""

    varies: Bools
    """False for nothing but gaps, and for values that differ only by rounding."""
    mean: Floats
    means: Floats
    """(c, k)"""
    contrasts: Floats
    """(c, k) in standard deviations from `mean`."""
    share_between: Floats
    """The correlation ratio, squared. Noise is no cluster, so it has no part in it."""
    chances: Floats
    """(c, k) the p-value of each mean against that of the other rows."""

    @classmethod
    def of(cls, values: Floats, groups: RowGroups) -> Moments:
        gaps = np.isnan(values)
        filled, counts = np.where(gaps, 0, values), groups.sums(~gaps)
        with np.errstate(divide="ignore", invalid="ignore"):
            sums = groups.sums(filled)
            mean, means = sums.sum(axis=1) / counts.sum(axis=1), sums / counts
            deviations = filled - mean[:, None]
            deviations[gaps] = 0
            deviations /= np.abs(deviations).max(axis=1, keepdims=True)  # no square overflows
            offsets = np.nan_to_num(groups.sums(deviations) / counts)
            deviations -= np.repeat(offsets, np.diff(groups.edges), axis=1)
            deviations[gaps] = 0
            within = groups.sums(deviations * deviations)
            squares = within.sum(axis=1) + _between_squares(offsets, counts)
            contrasts = offsets / np.sqrt(squares / counts.sum(axis=1))[:, None]
            between = _between_squares(offsets[:, :-1], counts[:, :-1])
            share = between / (between + within[:, :-1].sum(axis=1))
        varies = inside_varies = _vary(values)
        if groups.edges[-2] < groups.edges[-1]:
            inside_varies = _vary(values[:, : groups.edges[-2]])
        share = np.where(inside_varies & (counts.shape[1] > 2), np.nan_to_num(share), 0)
        chances = mean_chances(counts, offsets, within)[:, :-1]
        return cls(varies, mean, means[:, :-1], np.nan_to_num(contrasts[:, :-1]), share, chances)


def _vary(values: Floats) -> Bools:
    low, high = (end.reduce(values, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
    return np.asarray(high / 2 - low / 2 > 4 * np.spacing(np.maximum(-low, high)))


def _between_squares(means: Floats, counts: Floats) -> Floats:
    center = (means * counts).sum(axis=1) / counts.sum(axis=1)
    return np.asarray((counts * (means - center[:, None]) ** 2).sum(axis=1))


def _interpolated(ordered: Floats, starts: Ints, counts: Floats, shares: Floats) -> Floats:
    """Quantiles of sorted groups, as `np.nanquantile` gives them one slow group at a time."""
    places, columns = (counts - 1)[..., None] * shares, np.arange(len(ordered))[:, None, None]
    below, above = (
        ordered[columns, (starts[:, None] + to(places).astype(int)).clip(0, ordered.shape[1] - 1)]
        for to in (np.floor, np.ceil)
    )
    return np.where(counts[..., None] > 0, below + (above - below) * (places % 1), np.nan)
