"""The two steps of latent classes, with the prior that keeps them from collapsing."""

import math
from dataclasses import replace

import numpy as np

from clusterlab.algorithms.latent.latent_classes import LatentClasses
from clusterlab.algorithms.latent.term_kernels import Terms, term_sums
from clusterlab.algorithms.latent.variables import Variables
from clusterlab.algorithms.mixture.expectation_maximization import GHOST
from clusterlab.algorithms.mixture.share_kernels import summed
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.packed_points import packed

PRIOR_ROWS = 0.01
"""Each class holds this much of a row that is spread as the whole table is."""
_START_DOUBT = 0.1
"""A start takes this share of its chances from the whole table, so that rows can still move."""
_NOT_GIVEN = np.empty((0, 0, 0))


class ClassFit:
    def __init__(self, points: Floats, variables: Variables, sample: Floats) -> None:
        """`sample` is some of the points, in which to look for ties."""
        self.points, self.variables, self._packs = points, variables, packed(points)
        levels, numbers = len(variables.columns), len(variables.numbers)
        self._kinds = [slice(levels)] + [
            slice(levels + power * numbers, levels + (power + 1) * numbers) for power in range(3)
        ]
        factors = np.zeros((1, levels + 3 * numbers + 1))
        counts, present, firsts, seconds = self._split(self._tally(variables.terms, factors)[0])
        self._chances = variables.shares(counts + 0.5)
        self._means = firsts / present.clip(min=1)
        self._variances = (seconds / present.clip(min=1) - self._means**2).clip(min=1e-300)
        self._floors = _tie_floors(sample[:, variables.numbers], self._variances[0])

    def expect(self, mixture: LatentClasses) -> tuple[Floats, float]:
        return self._tally(self.variables.terms, mixture.factors())

    def maximize(self, mixture: LatentClasses | None, sums: Floats) -> LatentClasses:
        counts, present, firsts, seconds = self._split(sums)
        means = (firsts + GHOST * self._means) / (present + GHOST)
        scatter = seconds - means * firsts + PRIOR_ROWS * self._variances
        return LatentClasses(
            np.maximum(sums[:, -1], GHOST) / len(self.points),
            self.variables,
            self.variables.shares(counts + PRIOR_ROWS * self._chances),
            means,
            np.maximum(scatter / (present + PRIOR_ROWS), self._floors),
        )

    def start_from(self, labels: Labels, k: int) -> LatentClasses:
        """The classes of a partition, all as wide as one another and sure of nothing."""
        given = packed(np.where(labels[:, None] == np.arange(k), 0.0, -np.inf))
        terms = self.variables.terms
        factors = np.zeros((k, len(terms.powers) + 1))
        own = self.maximize(None, term_sums(self._packs, len(labels), terms, factors, given)[0])
        pooled = (own.weights[:, None] * own.variances).sum(axis=0)
        chances = own.chances + _START_DOUBT * (self._chances - own.chances)
        return replace(own, chances=chances, variances=np.tile(pooled, (k, 1)))

    def _tally(self, terms: Terms, factors: Floats) -> tuple[Floats, float]:
        factors = np.ascontiguousarray(factors)
        return summed(
            lambda packs, rows: term_sums(packs, rows, terms, factors, _NOT_GIVEN),
            self._packs,
            len(self.points),
            2 * factors.size,
        )

    def _split(self, sums: Floats) -> list[Floats]:
        return [sums[:, kind] for kind in self._kinds]


def _tie_floors(values: Floats, variances: Floats) -> Floats:
    """(m,) the least variance along each column of (n, m) `values`, which may have NaN.

    Rows that share a value, such as 0, stand for a range, or a class would shrink onto them. It
    is as wide as the range that as many rows take up: around that value, or at a bell's peak.
    """
    ordered, places = np.sort(values.T), np.arange(len(values))
    is_new = np.diff(ordered, prepend=np.nan) != 0
    repeats = places - np.maximum.accumulate(np.where(is_new, places, 0), axis=1)
    columns, last, ties = np.arange(len(ordered)), repeats.argmax(axis=1), repeats.max(axis=1)
    known = np.count_nonzero(~np.isnan(ordered), axis=1).clip(min=1)
    reach = (ties + 1) // 2
    above = ordered[columns, np.minimum(last + reach, known - 1)]
    below = ordered[columns, np.maximum(last - ties - reach, 0)]
    widths = np.fmin((above - below) / 2, ties / known * np.sqrt(2 * math.pi * variances))
    floors: Floats = np.maximum(widths**2 / 12, 1e-9 * variances)
    return floors
