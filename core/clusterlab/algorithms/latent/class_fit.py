"""The two steps of latent classes, with the prior that keeps them from collapsing."""

import math
from dataclasses import replace

import numpy as np

from clusterlab.algorithms.latent.latent_classes import LatentClasses
from clusterlab.algorithms.latent.term_tally import TermTally
from clusterlab.algorithms.latent.variables import Variables
from clusterlab.algorithms.mixture.covariances import ROUNDING, variance_caps
from clusterlab.algorithms.mixture.expectation_maximization import GHOST
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels

PRIOR_ROWS = 0.01
"""Each class holds this much of a row that is spread as the whole table is."""
_START_DOUBT = 0.1
"""A start takes this share of its chances from the whole table, so that rows can still move."""


class ClassFit:
    def __init__(self, points: Floats, variables: Variables, sample: Floats) -> None:
        """`sample` is some of the points, in which to look for ties."""
        self.points, self.variables, self._tally = points, variables, TermTally(points, variables)
        levels, numbers = len(variables.columns), len(variables.numbers)
        self._kinds = [slice(levels)] + [
            slice(levels + power * numbers, levels + (power + 1) * numbers) for power in range(3)
        ]
        counts, present, firsts, seconds = self._split(self._tally.overall)
        self._chances = variables.shares(counts + 0.5)
        self._means = firsts / present.clip(min=1)
        variances = (seconds / present.clip(min=1) - self._means**2).clip(min=1e-300)
        self._variances = np.minimum(variances, variance_caps(sample)[variables.numbers])
        self._floors = _floors(sample, variables.numbers, self._variances[0])

    def expect(self, mixture: LatentClasses) -> tuple[Floats, float]:
        return self._tally.expected(mixture.factors())

    def maximize(self, mixture: LatentClasses | None, sums: Floats) -> LatentClasses:
        counts, present, firsts, seconds = self._split(sums)
        means = (firsts + GHOST * self._means) / (present + GHOST)
        scatter = seconds - means * firsts + PRIOR_ROWS * self._variances
        floors = np.maximum(self._floors, ROUNDING * np.square(means))
        return LatentClasses(
            np.maximum(sums[:, -1], GHOST) / len(self.points),
            self.variables,
            self.variables.shares(counts + PRIOR_ROWS * self._chances),
            means,
            np.maximum(scatter / (present + PRIOR_ROWS), floors),
        )

    def start_from(self, labels: Labels, k: int) -> LatentClasses:
        """The classes of a partition, all as wide as one another and sure of nothing."""
        own = self.maximize(None, self._tally.of_partition(labels, k))
        pooled = (own.weights[:, None] * own.variances).sum(axis=0)
        chances = own.chances + _START_DOUBT * (self._chances - own.chances)
        return replace(own, chances=chances, variances=np.tile(pooled, (k, 1)))

    def _split(self, sums: Floats) -> list[Floats]:
        return [sums[:, kind] for kind in self._kinds]


def _floors(sample: Floats, numbers: Ints, variances: Floats) -> Floats:
    """(m,) the least variance along each of these columns."""
    floors = 1e-9 * variances

    def raise_for_ties(start: int, stop: int) -> None:
        ordered = sample.T[numbers[start:stop]]
        ordered.sort()
        tied = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(axis=1))
        own = start + tied
        floors[own] = np.maximum(floors[own], _tie_floors(ordered[tied], variances[own]))

    work.in_chunks(raise_for_ties, len(numbers), work.chunk_size(500 * len(sample)))
    return floors


def _tie_floors(ordered: Floats, variances: Floats) -> Floats:
    """(m,) for (m, n) sorted columns, which may end in NaN.

    Rows that share a value, such as 0, stand for a range, or a class would shrink onto them. It
    is as wide as the range that as many rows take up: around that value, or at a bell's peak.
    """
    places = np.arange(ordered.shape[1])
    is_new = np.diff(ordered, prepend=np.nan) != 0
    repeats = places - np.maximum.accumulate(np.where(is_new, places, 0), axis=1)
    columns, last, ties = np.arange(len(ordered)), repeats.argmax(axis=1), repeats.max(axis=1)
    known = np.count_nonzero(~np.isnan(ordered), axis=1).clip(min=1)
    reach = (ties + 1) // 2
    above = ordered[columns, np.minimum(last + reach, known - 1)]
    below = ordered[columns, np.maximum(last - ties - reach, 0)]
    widths = np.fmin((above - below) / 2, ties / known * np.sqrt(2 * math.pi * variances))
    floors: Floats = widths**2 / 12
    return floors
