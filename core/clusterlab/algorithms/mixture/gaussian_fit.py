"""The two steps of a Gaussian mixture, and its starts."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from clusterlab.algorithms.kmeans.relocation import relocated
from clusterlab.algorithms.kmeans.starts import random_rows
from clusterlab.algorithms.mixture.covariances import TILTED, constrained, variance_floors
from clusterlab.algorithms.mixture.expectation_maximization import (
    GHOST,
    has_distinct,
    partitions,
    start_rows,
)
from clusterlab.algorithms.mixture.mixture import FEW_COLUMNS, Mixture
from clusterlab.algorithms.mixture.mixture_kernels import FIRSTS, PRODUCTS, SIZE, SQUARES, moments
from clusterlab.algorithms.mixture.share_kernels import summed
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.packed_points import packed
from clusterlab.jit.lanes import zero_packs

_NOT_KEPT = np.empty((0, 0, 0))


class GaussianFit:
    def __init__(self, points: Floats, covariance: str) -> None:
        self.points, self.covariance, self._packs = points, covariance, packed(points)
        self._is_tilted = covariance in TILTED
        whole = Mixture(np.ones(1), points[:1], np.ones_like(points[:1]))
        averages = self._moments(whole)[0][0] / len(points)
        self._floors = variance_floors(points, averages[SQUARES] - averages[FIRSTS] ** 2)

    def starts(self, k: int, random: np.random.Generator) -> Iterator[Mixture]:
        """Round components on k-means centers."""
        sample = random_rows(self.points, start_rows(k), random)
        if not has_distinct(sample, k):
            sample = self.points
        supply = partitions(sample, k, random)
        for descent in chain([relocated(next(supply), random)], supply):
            sizes = np.bincount(descent.labels, minlength=k)
            variances = np.full(descent.centers.shape, descent.inertia / sample.size)
            scatter = np.zeros((*variances.shape, sample.shape[1] * self._is_tilted))
            yield self._mixture(sizes / len(sample), descent.centers, variances, scatter)

    def expect(self, mixture: Mixture) -> tuple[Floats, float]:
        if not self._is_tilted or self.points.shape[1] <= FEW_COLUMNS:
            return self._moments(mixture, with_products=self._is_tilted)
        shares = zero_packs(len(self._packs), len(mixture.weights))
        sums, likelihood = self._moments(mixture, kept=shares)
        k, columns = mixture.means.shape
        sums = np.concatenate([sums, np.zeros((k, columns, columns))], axis=1)
        with one_blas_thread():
            work.in_chunks(
                lambda own, _: self._add_products(
                    mixture.means[own], shares[:, own].ravel(), sums[own, PRODUCTS:]
                ),
                k,
                1,
            )
        return sums, likelihood

    def maximize(self, mixture: Mixture, sums: Floats) -> Mixture:
        sizes = np.maximum(sums[:, SIZE, 0], GHOST)
        averages = sums / sizes[:, None, None]
        shifts, scatter = averages[:, FIRSTS], averages[:, PRODUCTS:]
        if self._is_tilted:
            scatter = scatter - shifts[:, :, None] * shifts[:, None, :]
        variances = averages[:, SQUARES] - shifts**2
        return self._mixture(sizes / len(self.points), mixture.means + shifts, variances, scatter)

    def has_collapsed(self, mixture: Mixture) -> bool:
        """Whether an ellipse in many columns has too few rows to fill them.

        It is then flat, which adds more to the likelihood than any good fit can.
        """
        rows, columns = self.points.shape
        fewest = rows * (mixture.weights.min() if self.covariance == "full" else 1)
        return self._is_tilted and columns > FEW_COLUMNS and bool(fewest <= columns + 1)

    def _mixture(
        self, weights: Floats, means: Floats, variances: Floats, scatter: Floats
    ) -> Mixture:
        """`scatter` gives tilted ellipses what is off their diagonals."""
        if self._is_tilted:
            np.einsum("kii->ki", scatter)[:] = variances + self._floors
        else:
            scatter = variances + self._floors
        return Mixture(weights, means, constrained(scatter, weights, self.covariance))

    def _moments(
        self, mixture: Mixture, with_products: bool = False, kept: Floats = _NOT_KEPT
    ) -> tuple[Floats, float]:
        gaussians = mixture.gaussians()
        return summed(
            lambda some, rows: moments(
                self._packs[some], rows, gaussians, with_products, kept[some]
            ),
            len(self.points),
            mixture.cost,
        )

    def _add_products(self, mean: Floats, shares: Floats, products: Floats) -> None:
        """Quicker than the kernel in many columns, where most rows have no share at all."""
        members, step = np.flatnonzero(shares), 4 * work.chunk_size(products.size, most=1_000)
        for start in range(0, len(members), step):
            work.checkpoint()
            rows = members[start : start + step]
            offsets = self.points[rows]
            offsets -= mean
            offsets *= np.sqrt(shares[rows, None])
            products += offsets.T @ offsets
