"""The two steps of a Gaussian mixture."""

import numpy as np

from clusterlab.algorithms.mixture.covariances import (
    ROUNDING,
    TILTED,
    has_no_spread,
    variance_caps,
    variance_floors,
)
from clusterlab.algorithms.mixture.expectation_maximization import GHOST
from clusterlab.algorithms.mixture.gaussian_starts import Circles
from clusterlab.algorithms.mixture.mixture import FEW_COLUMNS, Mixture
from clusterlab.algorithms.mixture.mixture_kernels import FIRSTS, PRODUCTS, SIZE, SQUARES, moments
from clusterlab.algorithms.mixture.share_kernels import BLOCK, summed
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.packed_points import gathered, nearest_centers, packed
from clusterlab.jit.lanes import LANES, zero_packs

_NOT_KEPT = np.empty((0, 0, 0))


class GaussianFit:
    def __init__(self, points: Floats, covariance: str, centers: Floats) -> None:
        """Points are packed by the nearest of `centers`, so a pack can skip most components."""
        self.points, self.covariance, self._is_tilted = points, covariance, covariance in TILTED
        self._order, grouped = np.arange(len(points)), points
        if len(points) > BLOCK * LANES * len(centers):
            nearest = nearest_centers(points, centers).astype(np.min_scalar_type(len(centers)))
            self._order = np.argsort(nearest, kind="stable")
            grouped = gathered(points, self._order)
        self._packs = packed(grouped)
        origin = np.median(points[:3], axis=0, keepdims=True)  # sums lose digits about a far row
        whole = Mixture(np.ones(1), origin, np.ones_like(origin))
        _, self._mean, self._scatter = _spreads(whole, self._sums(whole, covariance == "tied")[0])
        self._squares = _variances_in(self._scatter) + np.square(self._mean - origin)
        self._variances = np.minimum(_variances_in(self._scatter)[0], variance_caps(points))
        self._floor = variance_floors(points, self._variances)

    def start_from(self, start: Circles) -> Mixture:
        columns = self.points.shape[1]
        circle = start.variance * (np.eye(columns) if self._is_tilted else np.ones(columns))
        return self._mixture(start.weights, start.centers, circle[None], np.zeros((1, columns)))

    def expect(self, mixture: Mixture) -> tuple[Floats, float]:
        return self._sums(mixture, self.covariance == "full")

    def maximize(self, mixture: Mixture, sums: Floats) -> Mixture:
        sizes, means, scatter = _spreads(mixture, sums)
        weights = sizes / len(self.points)
        if self.covariance == "tied":  # all the scatter that is not between the components
            offsets = (means - self._mean) * np.sqrt(weights[:, None])
            scatter = self._scatter - np.einsum("ki,kj->ij", offsets, offsets)
            squares = self._squares
        else:
            squares = _variances_in(scatter) + np.square(means - mixture.means)
        return self._mixture(weights, means, scatter, squares)

    def has_collapsed(self, mixture: Mixture) -> bool:
        """Whether an ellipse in many columns has too few rows to fill them.

        It is then flat, which adds more to the likelihood than any good fit can.
        """
        if self._is_tilted:
            return self._is_too_small(mixture.weights.min())
        floors = self._floor.mean(keepdims=True) if self.covariance == "spherical" else self._floor
        is_wide = self.points.shape[1] > FEW_COLUMNS
        return is_wide and has_no_spread(mixture.covariances, floors, self._variances)

    def must_collapse(self, k: int) -> bool:
        """Whether even components of equal size would."""
        return self._is_tilted and self._is_too_small(1 / k)

    def _is_too_small(self, weight: float) -> bool:
        """For a tilted ellipse. A tied one is shaped by all the rows."""
        rows, columns = self.points.shape
        members = rows * (weight if self.covariance == "full" else 1)
        return columns > FEW_COLUMNS and bool(members <= columns + 1)

    def _mixture(self, weights: Floats, means: Floats, scatter: Floats, squares: Floats) -> Mixture:
        """`scatter` is each component's, or one for all, and came from these mean `squares`."""
        lost = ROUNDING * squares * means.shape[1]  # along a tilted axis, every column's adds up
        _variances_in(scatter)[:] += np.maximum(self._floor, lost)
        if self.covariance == "spherical":
            scatter[:] = scatter.mean(axis=1, keepdims=True)
        if len(scatter) < len(means):
            scatter = np.broadcast_to(scatter, (len(means), *scatter.shape[1:]))
        return Mixture(weights, means, scatter)

    def _sums(self, mixture: Mixture, with_products: bool) -> tuple[Floats, float]:
        k, columns = mixture.means.shape
        if not with_products or columns <= FEW_COLUMNS:
            return self._moments(mixture, with_products)
        shares = zero_packs(len(self._packs), k)
        sums, likelihood = self._moments(mixture, kept=shares)
        sums = np.concatenate([sums, np.zeros((k, columns, columns))], axis=1)

        def add_products(own: int, _: int) -> None:
            self._add_products(mixture.means[own], shares[:, own].ravel(), sums[own, PRODUCTS:])

        with one_blas_thread():
            work.in_chunks(add_products, k, 1)
        return sums, likelihood

    def _moments(
        self, mixture: Mixture, with_products: bool = False, kept: Floats = _NOT_KEPT
    ) -> tuple[Floats, float]:
        gaussians = mixture.gaussians()
        return summed(
            lambda some, rows: moments(
                self._packs[some], rows, gaussians, with_products, kept[some]
            ),
            len(self.points),
            max(mixture.cost, 8 * self.points.shape[1]),  # fetching a point costs this much
        )

    def _add_products(self, mean: Floats, shares: Floats, products: Floats) -> None:
        """Quicker than the kernel in many columns, where most rows have no share at all."""
        members, step = np.flatnonzero(shares), 4 * work.chunk_size(products.size, most=1_000)
        for start in range(0, len(members), step):
            work.checkpoint()
            rows = members[start : start + step]
            offsets = self.points[self._order[rows]]
            offsets -= mean
            offsets *= np.sqrt(shares[rows, None])
            products += offsets.T @ offsets


def _variances_in(scatter: Floats) -> Floats:
    """A (k, d) view of (k, d) variances or (k, d, d) covariances, which can be written to."""
    return scatter if scatter.ndim == 2 else np.einsum("kii->ki", scatter)


def _spreads(mixture: Mixture, sums: Floats) -> tuple[Floats, Floats, Floats]:
    """Each component's size, mean and covariances; only its variances, if `sums` has no more."""
    sizes = np.maximum(sums[:, SIZE, 0], GHOST)
    shifts = sums[:, FIRSTS] / sizes[:, None]
    if sums.shape[1] == PRODUCTS:
        return sizes, mixture.means + shifts, sums[:, SQUARES] / sizes[:, None] - shifts**2
    scatter = sums[:, PRODUCTS:] / sizes[:, None, None]
    scatter -= shifts[:, :, None] * shifts[:, None, :]
    return sizes, mixture.means + shifts, scatter
