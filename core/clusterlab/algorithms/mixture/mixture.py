"""A fitted mixture of Gaussians."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import Ellipses
from clusterlab.algorithms.mixture.components import Components, Sharing
from clusterlab.algorithms.mixture.mixture_kernels import Gaussians, gaussians, memberships
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape


@dataclass(frozen=True, eq=False)
class Mixture(Components):
    kind = "mixture"

    means: Annotated[Floats, Shape("clusters", "width")]
    covariances: Annotated[Floats, Shape("clusters", "width", "width")]
    """In full, whatever the covariance type."""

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
        means, whiteners, peaks, _ = self.gaussians()
        deviations = np.einsum("kij,kj->ki", whiteners, point - means)
        logs: Floats = peaks - np.square(deviations).sum(axis=1) / 2
        return logs

    def sharing(self) -> Sharing:
        mixture = self.gaussians()
        return lambda points, *found: memberships(points, mixture, *found)

    def gaussians(self) -> Gaussians:
        k, columns = self.means.shape
        if self.weights.shape != (k,) or self.covariances.shape != (k, columns, columns):
            raise Refusal("The model is damaged: its weights, means and covariances do not match.")
        parts = self.weights, self.means, self.covariances
        return gaussians(*(np.ascontiguousarray(part, np.float64) for part in parts))

    def components(self, chosen: Ints) -> "Mixture":
        return Mixture(self.weights[chosen], self.means[chosen], self.covariances[chosen])
