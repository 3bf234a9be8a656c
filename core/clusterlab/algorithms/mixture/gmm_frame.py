"""A step of a Gaussian mixture."""

from dataclasses import dataclass, field, replace

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.mixture.mixture_kernels import memberships
from clusterlab.base.arrays import UNLABELED, Floats, Labels


@dataclass(frozen=True, eq=False, kw_only=True)
class GmmFrame(Frame):
    """A "start", "expect" or "maximize" step.

    A component that ends up as no point's likeliest is numbered last. It stays in `mixture` and
    `probabilities`, but the last frame has neither a label nor a row of `centers` for it.
    """

    centers: Floats
    free_parameters: int
    mixture: Mixture
    """The parameters as of this step."""
    shared_by: Mixture | None
    """The parameters that the latest E step used, if there has been one."""
    points: Floats = field(repr=False)
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        if self.final_labels is not None:
            return self.final_labels
        if self.shared_by is None:
            return np.full(len(self.points), UNLABELED, np.int32)
        return self.shared_by.predict(self.points)

    def probabilities(self, points: Floats) -> Floats:
        """As of the latest E step; before the first, all equal."""
        if self.shared_by is None:
            return np.full((len(points), len(self.centers)), 1 / len(self.centers))
        return self.shared_by.probabilities(points)

    def certainty(self) -> Floats:
        if self.shared_by is None:
            return np.full(len(self.points), 1 / len(self.centers))
        return memberships(self.points, self.shared_by.gaussians())[1]

    def model(self) -> Mixture:
        if len(self.centers) == len(self.mixture.means):
            return self.mixture
        labeled = self.mixture.components(np.arange(len(self.centers)))
        return replace(labeled, weights=labeled.weights / labeled.weights.sum())
