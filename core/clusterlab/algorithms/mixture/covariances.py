"""The shapes that a mixture's components may take, and how thin they may get."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.geometry.even_samples import evenly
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
ROUNDING = 1e-13
"""A variance that is a smaller share of the squares that it came from is lost in their rounding."""
_ROWS_FOR_A_RANGE = 64


def variance_caps(points: Floats) -> Floats:
    """(d,) the squared range of each column's middle 80%, which far rows do not swell.

    It is infinite where they have no range. The (n, d) points may have NaN.
    """
    ordered = np.sort(points[evenly(np.arange(len(points)), _ROWS_FOR_A_RANGE)].T)
    columns, known = np.arange(len(ordered)), np.count_nonzero(~np.isnan(ordered), axis=1)
    squares = np.square(ordered[columns, known - 1 - known // 10] - ordered[columns, known // 10])
    return np.where(squares > 0, squares, np.inf)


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
