"""The shapes that a mixture's components may take, and how thin they may get."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.geometry.ratings import rating_steps

COVARIANCES = {
    "full": "Any ellipse (full)",
    "tied": "One shared ellipse (tied)",
    "diagonal": "Upright ellipses (diagonal)",
    "spherical": "Circles (spherical)",
}
TILTED = "full", "tied"
"""The others have only a variance for each column."""
_FLOOR = 1e-6
"""The least variance of a component, as a share of the column's."""


def variance_floors(points: Floats, variances: Floats) -> Floats:
    """(d,) the variance that every component gets along each column, on top of its own."""
    # A rating stands for any value within half a step, and that spread is step² / 12.
    floors = np.maximum(_FLOOR * variances, rating_steps(points) ** 2 / 12)
    varying = floors > 0
    return np.where(varying, floors, floors[varying].min() if varying.any() else _FLOOR)


def has_no_spread(own: Floats, floors: Floats, variances: Floats) -> bool:
    """Whether one of the upright components with (k, d) variances `own` rests on a single point.

    Ratings alone never do: their floor is a true spread, far above the least.
    """
    at_floor = (own <= floors * (1 + _FLOOR)).all(axis=1)
    return bool((own[at_floor] < 2 * _FLOOR * variances).any())


def free_parameters(k: int, columns: int, covariance: str) -> int:
    ellipse = columns * (columns + 1) // 2
    shapes = {"full": k * ellipse, "tied": ellipse, "diagonal": k * columns, "spherical": k}
    return (k - 1) + k * columns + shapes[covariance]
