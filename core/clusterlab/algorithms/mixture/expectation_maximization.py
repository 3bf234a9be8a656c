"""The search behind a Gaussian mixture: expectation-maximization from several starts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.kmeans.lloyd import Descent, best_of, relocated
from clusterlab.algorithms.kmeans.starts import random_rows, starts
from clusterlab.algorithms.mixture.covariances import constrained, variance_floors
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.mixture.mixture_kernels import moments
from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.geometry.packed_points import packed
from clusterlab.geometry.space import Space

_START_ROWS = 5_000
"""Starts come from a sample of a larger table: this many rows, and 50 more for each component."""
_GHOST = 1e-12
"""The least membership that a component holds, so that one with no points stays defined."""
_MOST_KEPT = 10_000_000
"""How many numbers of covariances a climb keeps for rewinding."""


class Problem:
    """What all the climbs of one run share."""

    def __init__(self, points: Floats, covariance: str) -> None:
        self.points, self.covariance = points, covariance
        self.packs, self.floor = packed(points), np.diag(variance_floors(points))

    def starts(self, k: int, random: np.random.Generator) -> Iterator[Mixture]:
        """Round components: first on a good k-means solution, then, for variety, on rough ones."""
        sample = random_rows(self.points, _START_ROWS + 50 * k, random)
        try:
            Space(sample).require_distinct(k)
        except Refusal:
            sample = self.points
        supply = starts(sample, k, "k-means++", random)
        descent = relocated(best_of([Descent(sample, next(supply), 100, 0.0)]), random)
        while True:
            sizes = np.bincount(descent.labels, minlength=k)
            circles = np.tile(np.eye(sample.shape[1]) * descent.inertia / sample.size, (k, 1, 1))
            yield self._mixture(sizes / len(sample), descent.centers, circles)
            descent = Descent(sample, next(supply), 1, 0.0).finish()

    def expect(self, mixture: Mixture) -> tuple[Floats, float]:
        """The sums that `maximize` needs, and the log-likelihood."""
        full = self.covariance in ("full", "tied")
        return moments(self.packs, len(self.points), mixture.gaussians(), full)

    def maximize(self, mixture: Mixture, sums: Floats) -> Mixture:
        sizes = np.maximum(sums[:, -1, -1], _GHOST)
        averages = sums / sizes[:, None, None]
        shifts = averages[:, -1, :-1]
        scatter = averages[:, :-1, :-1] - shifts[:, :, None] * shifts[:, None, :]
        return self._mixture(sizes / len(self.points), mixture.means + shifts, scatter)

    def _mixture(self, weights: Floats, means: Floats, scatter: Floats) -> Mixture:
        return Mixture(weights, means, constrained(scatter + self.floor, weights, self.covariance))


class Climb:
    """One run of EM that can pause: the log-likelihood and the mixture after each iteration."""

    def __init__(self, problem: Problem, start: Mixture, max_iter: int) -> None:
        self._problem, self._max_iter = problem, max_iter
        self._sums, likelihood = problem.expect(start)
        self._most_kept = max(1, _MOST_KEPT // start.covariances.size)
        self.likelihoods = [likelihood]
        self.mixtures = {0: start}
        """By iteration. Of very large ones, only the first few and the last two."""

    def until(self, tol: float) -> Stop:
        """Iterate until the log-likelihood changes by less than `tol` a point."""
        least, likelihoods = tol * len(self._problem.points), self.likelihoods
        while (done := len(likelihoods)) < 2 or abs(likelihoods[-1] - likelihoods[-2]) >= least:
            if done > self._max_iter:
                return Stop.LIMIT
            if done - 2 >= self._most_kept:
                del self.mixtures[done - 2]
            self.mixtures[done] = self._problem.maximize(self.mixtures[done - 1], self._sums)
            self._sums, likelihood = self._problem.expect(self.mixtures[done])
            likelihoods.append(likelihood)
        return Stop.CONVERGED
