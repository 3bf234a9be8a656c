"""Coordinates that take a few evenly spaced values, as ratings do."""

import numpy as np

from clusterlab.base.arrays import Floats

_MOST_STEPS = 12
"""A column that spans more steps than this is a measurement, not a rating."""


def rating_step(column: Floats) -> float:
    """The spacing of a column that repeats a few evenly spaced values, or else 0."""
    if len(np.unique(column[:200])) > _MOST_STEPS + 1:
        return 0.0
    levels = np.unique(column)
    if not 2 <= len(levels) <= len(column) / 2:
        return 0.0
    step = float(np.diff(levels).min())
    if levels[-1] - levels[0] > (_MOST_STEPS + 0.5) * step:
        return 0.0
    steps = (levels - levels[0]) / step
    return step if np.abs(steps - steps.round()).max() < 1e-3 else 0.0
