"""The shapes that a mixture's components may take, and how thin they may get."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.geometry.ratings import rating_step

COVARIANCES = {
    "full": "Any ellipse (full)",
    "tied": "One shared ellipse (tied)",
    "diagonal": "Upright ellipses (diagonal)",
    "spherical": "Circles (spherical)",
}
_FLOOR = 1e-6
"""The least variance of a component, as a share of the column's."""


def variance_floors(points: Floats) -> Floats:
    """(d,) the variance that every component gets along each column, on top of its own."""
    floors = np.empty(points.shape[1])
    for index, column in enumerate(points.T):
        work.checkpoint()
        # A rating stands for any value within half a step, and that spread is step² / 12.
        floors[index] = max(_FLOOR * (column - column[0]).var(), rating_step(column) ** 2 / 12)
    varying = floors > 0
    return np.where(varying, floors, floors[varying].min() if varying.any() else _FLOOR)


def constrained(scatter: Floats, weights: Floats, covariance: str) -> Floats:
    """The likeliest (k, d, d) covariances of the given type, from each component's own."""
    if covariance == "full":
        return scatter
    if covariance == "tied":
        pooled: Floats = (weights[:, None, None] * scatter).sum(axis=0, keepdims=True)
        return pooled.repeat(len(weights), axis=0)
    variances = scatter.diagonal(axis1=1, axis2=2)
    if covariance == "spherical":
        variances = variances.mean(axis=1, keepdims=True)
    return variances[:, :, None] * np.eye(scatter.shape[1])


def free_parameters(k: int, columns: int, covariance: str) -> int:
    ellipse = columns * (columns + 1) // 2
    shapes = {"full": k * ellipse, "tied": ellipse, "diagonal": k * columns, "spherical": k}
    return (k - 1) + k * columns + shapes[covariance]
