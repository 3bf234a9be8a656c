"""Which columns can tell groups apart.

A column that differs between groups either goes with another such column, or has several peaks
of its own. One that does neither is noise, however much it varies.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from clusterlab.analysis.auto.shapes.point_sample import usual_steps
from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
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
    observed, numbers = features.space.observed, np.flatnonzero(is_number)
    degree = 3 if len(parts) <= _MOST_CURVED_COLUMNS else 1
    is_scale, peaks, bases = is_number.copy(), is_number.copy(), dict[int, Floats]()

    def examine(start: int, stop: int) -> None:
        some = numbers[start:stop]
        values = observed.T[[spans[parts[place].name].start for place in some]]
        is_scale[some], peaks[some] = _take_many_values(values), have_peaks(values)
        bases.update(zip(some, _orthonormal(_rank_powers(values, degree)), strict=True))

    if len(numbers):
        work.in_chunks(examine, len(numbers), _BLOCK)
    for place in np.flatnonzero(~is_number).tolist():
        (bases[place],) = _orthonormal(observed[None, :, spans[parts[place].name]])
    chances = _chance_of_relations([bases[place] for place in sorted(bases)])
    return ColumnEvidence(features.encoder.columns, is_scale, chances, peaks)


def _take_many_values(columns: Floats) -> Bools:
    ordered = np.sort(columns)
    levels = np.cumsum(np.diff(ordered, prepend=ordered[:, :1]) > 0, axis=1, dtype=np.int64)
    counts = np.sort(_histograms(levels, ~np.isnan(ordered)))
    are_many: Bools = counts[:, -2:].sum(axis=1) <= _NEARLY_A_FLAG * counts.sum(axis=1)
    return are_many


def _histograms(bins: Ints, counted: Bools) -> Ints:
    """(m, bins) for each row of (m, n) `bins`."""
    width = bins.max() + 1
    places = (bins + width * np.arange(len(bins))[:, None])[counted]
    return np.bincount(places, minlength=width * len(bins)).reshape(-1, width)


def _rank_powers(columns: Floats, degree: int) -> Floats:
    """(m, n, degree) of (m, n) columns."""
    gaps = np.isnan(columns)
    ranks = (stats.rankdata(np.where(gaps, np.inf, columns), axis=1) - 0.5) / columns.shape[1]
    return np.where(gaps, np.nan, ranks - 0.5)[:, :, None].repeat(degree, axis=2).cumprod(axis=2)


def _orthonormal(blocks: Floats) -> list[Floats]:
    """For each (n, w) block, (rank, n) centered rows of length 1 that span it, with 0 for gaps."""
    centered = np.nan_to_num(blocks - np.nanmean(blocks, axis=1, keepdims=True))
    variances, axes = np.linalg.eigh(centered.mT @ centered)
    kept = variances > 1e-9 * variances[:, -1:] + 1e-300
    bases = axes.mT @ centered.mT / np.sqrt(np.where(kept, variances, 1))[:, :, None]
    return [basis[own] for basis, own in zip(bases, kept, strict=True)]


def _chance_of_relations(bases: list[Floats]) -> Floats:
    """By chi-square tests of each pair: of a column's closest partner, and of all together."""
    ranks, chances = np.array([len(basis) for basis in bases]), np.ones(len(bases))
    if len(varied := np.flatnonzero(ranks)) < 2:
        return chances
    ranks, every = ranks[varied], np.vstack(bases)
    bounds = np.concatenate([[0], np.cumsum(ranks)])

    def test(first: int, last: int) -> None:
        own, start = np.arange(first, last), bounds[first]
        pairs = (every.shape[1] - 1) * np.square(every[start : bounds[last]] @ every.T)
        if len(every) > len(ranks):
            pairs = np.add.reduceat(
                np.add.reduceat(pairs, bounds[own] - start), bounds[:-1], axis=1
            )
        pairs[own - first, own] = 0
        closest = own - first, _closest(pairs, ranks[own], ranks)
        freedom = ranks[own] * ranks[closest[1]]
        alone = special.chdtrc(freedom, pairs[closest]) * (len(varied) - 1)
        together = special.chdtrc(ranks[own] * (ranks.sum() - ranks[own]), pairs.sum(axis=1))
        chances[varied[own]] = 2 * np.minimum(alone, together)

    work.in_chunks(test, len(varied), _BLOCK)
    return chances


def _closest(pairs: Floats, own_ranks: Ints, ranks: Ints) -> Ints:
    """For each row of chi-squares, the least likely one, by Wilson and Hilferty's cube root."""
    if np.ptp(ranks):
        freedom = np.outer(own_ranks, ranks)
        pairs = (np.cbrt(pairs / freedom) - 1) * freedom**0.5
    closest: Ints = pairs.argmax(axis=1)
    return closest


def have_peaks(columns: Floats) -> Bools:
    """(m,) whether the histogram of each of (m, n) columns has a deep valley that is no chance."""
    ordered, each = np.sort(columns), np.arange(len(columns))[:, None]
    known = np.count_nonzero(~np.isnan(ordered), axis=1, keepdims=True)
    low, high = ordered[each, known // 100], ordered[each, known - 1 - known // 100]
    # A bin holds a whole number of steps, or every other one would be a valley.
    step = usual_steps(ordered)[0][:, None]
    width = step * np.ceil((high - low) / np.minimum(_BINS, 2 * np.cbrt(known)) / step)
    inside = (low <= ordered) & (ordered <= high) & (low < high)
    bins = np.divide(ordered - low + step / 2, width, out=np.zeros(ordered.shape), where=inside)
    counts = _histograms(bins.astype(int), inside)
    from_right = np.maximum.accumulate(counts[:, ::-1], axis=1)[:, ::-1]
    rims = np.minimum(np.maximum.accumulate(counts, axis=1), from_right)
    surely = rims - counts > _VALLEY_DEVIATIONS * np.sqrt(rims + counts)
    return np.asarray((surely & (counts < _VALLEY_DEPTH * rims)).any(axis=1))
