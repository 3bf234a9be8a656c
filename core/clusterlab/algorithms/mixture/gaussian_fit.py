"""The two steps of a Gaussian mixture, and its starts."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np

from clusterlab.algorithms.kmeans.relocation import relocated
from clusterlab.algorithms.kmeans.starts import random_rows
from clusterlab.algorithms.mixture.covariances import constrained, variance_floors
from clusterlab.algorithms.mixture.expectation_maximization import (
    GHOST,
    has_distinct,
    partitions,
    start_rows,
)
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.mixture.mixture_kernels import moments
from clusterlab.algorithms.mixture.share_kernels import summed
from clusterlab.base.arrays import Floats
from clusterlab.geometry.packed_points import packed


class GaussianFit:
    def __init__(self, points: Floats, covariance: str) -> None:
        self.points, self.covariance = points, covariance
        self.packs, self.floor = packed(points), np.diag(variance_floors(points))

    def starts(self, k: int, random: np.random.Generator) -> Iterator[Mixture]:
        """Round components on k-means centers."""
        sample = random_rows(self.points, start_rows(k), random)
        if not has_distinct(sample, k):
            sample = self.points
        supply = partitions(sample, k, random)
        for descent in chain([relocated(next(supply), random)], supply):
            sizes = np.bincount(descent.labels, minlength=k)
            circles = np.tile(np.eye(sample.shape[1]) * descent.inertia / sample.size, (k, 1, 1))
            yield self._mixture(sizes / len(sample), descent.centers, circles)

    def expect(self, mixture: Mixture) -> tuple[Floats, float]:
        full = self.covariance in ("full", "tied")
        tally = partial(moments, mixture=mixture.gaussians(), full=full)
        return summed(tally, self.packs, len(self.points), mixture.cost)

    def maximize(self, mixture: Mixture, sums: Floats) -> Mixture:
        sizes = np.maximum(sums[:, -1, -1], GHOST)
        averages = sums / sizes[:, None, None]
        shifts = averages[:, -1, :-1]
        scatter = averages[:, :-1, :-1] - shifts[:, :, None] * shifts[:, None, :]
        return self._mixture(sizes / len(self.points), mixture.means + shifts, scatter)

    def _mixture(self, weights: Floats, means: Floats, scatter: Floats) -> Mixture:
        return Mixture(weights, means, constrained(scatter + self.floor, weights, self.covariance))
