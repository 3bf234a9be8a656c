"""Which columns can tell groups apart.

A column that differs between groups either goes with another such column, or has several peaks
of its own. One that does neither is noise, however much it varies.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats
from clusterlab.features.encoder import Measure
from clusterlab.features.matrix import Features

_MOST_CURVED_COLUMNS = 300
"""Among more columns than this, only straight relations are looked for."""
_CHANCE_OF_ANY = 0.001
_NEARLY_A_FLAG = 0.9
"""The share of the rows that have one of a column's two commonest values."""
_BINS = 30
_VALLEY_DEVIATIONS, _VALLEY_DEPTH = 3.5, 0.7
_BLOCK = 256


@dataclass(frozen=True, eq=False)
class ColumnEvidence:
    names: list[str]
    is_scale: Bools
    """(columns,) numbers that are no flag, nor nearly one."""
    chance: Floats
    """(columns,) how likely chance is to relate one to the others as closely as it is."""
    has_peaks: Bools

    @property
    def is_related(self) -> Bools:
        """Those that surely are, allowing for how many columns were tested."""
        return self.chance * len(self.names) < _CHANCE_OF_ANY

    @property
    def has_structure(self) -> bool:
        return bool((self.is_related | self.has_peaks).any())


def column_evidence(features: Features) -> ColumnEvidence:
    work.report("Looking at the columns")
    parts, spans = features.encoder.parts, features.encoder.spans
    is_number = np.array([isinstance(part, Measure) for part in parts])
    # An estimate comes from the other columns, and so would seem to go with them.
    blocks = [features.space.observed[:, spans[part.name]] for part in parts]
    degree = 3 if len(parts) <= _MOST_CURVED_COLUMNS else 1
    bases = [
        _orthonormal(_rank_powers(block[:, 0], degree) if number else block)
        for block, number in zip(blocks, is_number, strict=True)
    ]
    peaks = [
        number and has_peaks(block[:, 0]) for block, number in zip(blocks, is_number, strict=True)
    ]
    names = features.encoder.columns
    is_scale = is_number & [_takes_many_values(block[:, 0]) for block in blocks]
    return ColumnEvidence(names, is_scale, _chance_of_relations(bases), np.array(peaks, bool))


def _takes_many_values(values: Floats) -> bool:
    counts = np.sort(np.unique(values[~np.isnan(values)], return_counts=True)[1])
    return bool(counts[-2:].sum() <= _NEARLY_A_FLAG * counts.sum())


def _rank_powers(values: Floats, degree: int) -> Floats:
    ordered = np.sort(values)
    ranks = (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (
        2 * len(values)
    )
    ranks = np.where(np.isnan(values), np.nan, ranks - 0.5)
    powers: Floats = ranks[:, None] ** np.arange(1, degree + 1)
    return powers


def _orthonormal(block: Floats) -> Floats:
    """(n, rank) centered columns of length 1 that span the block, with 0 for its gaps."""
    centered = np.nan_to_num(block - np.nanmean(block, axis=0))
    variances, axes = np.linalg.eigh(centered.T @ centered)
    kept = variances > 1e-9 * variances[-1] + 1e-300
    basis: Floats = centered @ axes[:, kept] / np.sqrt(variances[kept])
    return basis


def _chance_of_relations(bases: list[Floats]) -> Floats:
    """By chi-square tests of each pair: of a column's closest partner, and of all together."""
    ranks, chances = np.array([basis.shape[1] for basis in bases]), np.ones(len(bases))
    if len(varied := np.flatnonzero(ranks)) < 2:
        return chances
    ranks, every = ranks[varied], np.hstack(bases)
    bounds = np.concatenate([[0], np.cumsum(ranks)])
    for first in range(0, len(varied), _BLOCK):
        work.checkpoint()
        own = np.arange(first, min(first + _BLOCK, len(varied)))
        start, stop = bounds[first], bounds[own[-1] + 1]
        squares = (len(every) - 1) * np.square(every[:, start:stop].T @ every)
        pairs = np.add.reduceat(np.add.reduceat(squares, bounds[own] - start), bounds[:-1], axis=1)
        freedom = np.outer(ranks[own], ranks)
        pairs[own - first, own] = 0
        closest = own - first, ((np.cbrt(pairs / freedom) - 1) * freedom**0.5).argmax(axis=1)
        alone = special.chdtrc(freedom[closest], pairs[closest]) * (len(varied) - 1)
        together = special.chdtrc(freedom.sum(axis=1) - ranks[own] ** 2, pairs.sum(axis=1))
        chances[varied[own]] = 2 * np.minimum(alone, together)
    return chances


def has_peaks(values: Floats) -> bool:
    """Whether a histogram has a valley that is deep, and too well filled around to be chance."""
    values = np.sort(values[~np.isnan(values)])
    low, high = values[len(values) // 100], values[-1 - len(values) // 100]
    levels = np.unique(values)
    if len(levels) < 2 or low == high:
        return False
    # A bin holds a whole number of steps, or every other one would be a valley.
    step = float(np.quantile(np.diff(levels), 0.25, method="lower"))
    width = step * np.ceil((high - low) / min(_BINS, 2 * np.cbrt(len(values))) / step)
    inside = values[(low <= values) & (values <= high)]
    counts = np.bincount(((inside - low + step / 2) / width).astype(int))
    rims = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    surely = rims - counts > _VALLEY_DEVIATIONS * np.sqrt(rims + counts)
    return bool((surely & (counts < _VALLEY_DEPTH * rims)).any())
