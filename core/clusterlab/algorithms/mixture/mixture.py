"""A fitted mixture of Gaussians."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab.algorithms.mixture.mixture_kernels import Gaussians, gaussians, memberships
from clusterlab.algorithms.models import Model, matching
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape


@dataclass(frozen=True, eq=False)
class Mixture(Model):
    kind = "mixture"

    weights: Annotated[Floats, Shape("clusters")]
    means: Annotated[Floats, Shape("clusters", "width")]
    covariances: Annotated[Floats, Shape("clusters", "width", "width")]
    """In full, whatever the covariance type."""

    def predict(self, points: Floats) -> Labels:
        return memberships(matching(points, self.means)[0], self.gaussians())[0]

    def probabilities(self, points: Floats) -> Floats:
        table = np.empty((len(points), len(self.weights)))
        memberships(matching(points, self.means)[0], self.gaussians(), table)
        return table

    def gaussians(self) -> Gaussians:
        k, columns = self.means.shape
        if self.weights.shape != (k,) or self.covariances.shape != (k, columns, columns):
            raise Refusal("The model is damaged: its weights, means and covariances do not match.")
        parts = self.weights, self.means, self.covariances
        return gaussians(*(np.ascontiguousarray(part, np.float64) for part in parts))

    def components(self, chosen: Ints) -> "Mixture":
        return Mixture(self.weights[chosen], self.means[chosen], self.covariances[chosen])
