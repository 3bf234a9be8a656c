"""A fitted mixture of Gaussians."""

import math
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import Ellipses
from clusterlab.algorithms.mixture.components import Components, Sharing
from clusterlab.algorithms.mixture.mixture_kernels import Gaussians, memberships
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.blas import one_blas_thread
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape

FEW_COLUMNS = 24
"""In more than these, tilted ellipses are a matter of large matrices."""


@dataclass(frozen=True, eq=False)
class Mixture(Components):
    kind = "mixture"

    means: Annotated[Floats, Shape("clusters", "width")]
    covariances: (
        Annotated[Floats, Shape("clusters", "width", "width")]
        | Annotated[Floats, Shape("clusters", "width")]
    )
    """Of upright ellipses and circles, only the variances."""

    @property
    def centers(self) -> Floats:
        return self.means

    @property
    def ellipses(self) -> Ellipses:
        return Ellipses(self.means, self.covariances)

    @property
    def size(self) -> int:
        return self.covariances.size

    def log_densities(self, point: Floats) -> Floats:
        means, scales, factors, _, peaks = self.gaussians()
        offsets = point - means
        deviations = (
            np.linalg.solve(factors, offsets[..., None])[..., 0]
            if len(factors)
            else offsets * scales
        )
        logs: Floats = peaks - np.square(deviations).sum(axis=1) / 2
        return logs

    def sharing(self) -> Sharing:
        mixture = self.gaussians()
        return lambda points, *found: memberships(points, mixture, *found)

    def gaussians(self) -> Gaussians:
        k, columns = self.means.shape
        shapes = (k, columns), (k, columns, columns)
        if self.weights.shape != (k,) or self.covariances.shape not in shapes:
            raise Refusal("The model is damaged: its weights, means and covariances do not match.")
        means, spreads = np.ascontiguousarray(self.means, np.float64), self.covariances
        if not spreads.strides[0] or (spreads == spreads[0]).all():  # one serves all
            spreads = spreads[:1]
        variances = spreads if spreads.ndim == 2 else spreads.diagonal(axis1=1, axis2=2)
        deviations, factors, shifts = np.empty((k, columns)), np.empty((0, 0, 0)), np.empty((0, 0))
        if np.count_nonzero(spreads) == np.count_nonzero(variances):
            deviations[:] = np.sqrt(variances)
        else:
            factors, shifts = _factored(means, spreads)
            deviations[:] = factors.diagonal(axis1=1, axis2=2)
        peaks = np.log(self.weights) - np.log(deviations * math.sqrt(math.tau)).sum(axis=1)
        return Gaussians(means, 1 / deviations, factors, shifts, peaks)

    def components(self, chosen: Ints) -> "Mixture":
        return Mixture(self.weights[chosen], self.means[chosen], self.covariances[chosen])


def _factored(means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """The `factors` and `shifts` of tilted `Gaussians`."""
    shifts = np.zeros(means.shape)
    with one_blas_thread() if means.shape[1] > FEW_COLUMNS else nullcontext():
        try:
            factors = np.linalg.cholesky(covariances)
        except np.linalg.LinAlgError:
            raise Refusal("The model is damaged: an ellipse has no width.") from None
        if len(factors) == 1:
            shifts[:] = np.linalg.solve(factors[0], (means - means[0]).T).T
    return np.ascontiguousarray(factors, np.float64), shifts
