"""Coordinates that take a few evenly spaced values, as ratings do."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats

_MOST_STEPS = 12
"""A column that spans more steps than this is a measurement, not a rating."""
_FIRST_ROWS = 20


def rating_steps(points: Floats) -> Floats:
    """(d,) the spacing of each column that repeats a few evenly spaced values, or else 0."""
    changes = np.count_nonzero(np.diff(np.sort(points[:_FIRST_ROWS].T)), axis=1)
    steps, likely = np.zeros(points.shape[1]), np.flatnonzero(changes <= _MOST_STEPS)
    found = work.in_chunks(
        lambda start, stop: _steps(np.sort(points.T[likely[start:stop]])),
        len(likely),
        work.chunk_size(200 * len(points)),
    )
    steps[likely] = np.concatenate(found)
    return steps


def _steps(ordered: Floats) -> Floats:
    """Of (m, n) sorted columns."""
    gaps = np.diff(ordered)
    columns, places = gaps.nonzero()
    steps, misses = np.full(len(ordered), np.inf), np.zeros(len(ordered))
    np.minimum.at(steps, columns, gaps[columns, places])
    heights = (ordered[columns, places + 1] - ordered[columns, 0]) / steps[columns]
    np.maximum.at(misses, columns, np.abs(heights - heights.round().clip(max=_MOST_STEPS)))
    levels = np.bincount(columns, minlength=len(ordered)) + 1
    return np.where((levels >= 2) & (levels <= ordered.shape[1] / 2) & (misses < 1e-3), steps, 0.0)
