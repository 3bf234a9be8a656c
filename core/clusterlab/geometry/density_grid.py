"""How crowded each spot of a plane is."""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.geometry.space import Space, remembered

_CELLS_IN_RADIUS, _FEWEST_IN_RADIUS = 20, 3
_MOST_CELLS = 500
"""Along a side."""


class DensityGrid(NamedTuple):
    heights: Floats
    """(a, b) along the first and the second coordinate."""
    corner: Floats
    """(2,) the middle of cell (0, 0)."""
    cell: float
    """The side of one."""


@remembered
def density_grid(space: Space, radius: float) -> DensityGrid | None:
    """The sum of 1 − (distance / radius)² over the points within `radius` of each cell.

    Its slope points to the mean of those points, so this is the very hill that mean-shift climbs.
    None unless there are two coordinates, and the radius is more than a speck among them.
    """
    points = space.points
    if points.shape[1] != 2:
        return None
    low, high = points.min(axis=0), points.max(axis=0)
    cell = max(radius / _CELLS_IN_RADIUS, float((high - low).max()) / _MOST_CELLS)
    if radius < _FEWEST_IN_RADIUS * cell:
        return None
    reach = int(radius / cell) + 1
    cells = np.rint((points - low) / cell).astype(np.int64)
    across, up = cells.max(axis=0) + 1
    counts = np.bincount(cells[:, 0] * up + cells[:, 1], minlength=across * up).reshape(across, up)
    squares = np.square(np.arange(-reach, reach + 1) * cell / radius)
    bump, shape = (1 - squares[:, None] - squares).clip(min=0), (across + 2 * reach, up + 2 * reach)
    heights = np.fft.irfft2(np.fft.rfft2(counts, shape) * np.fft.rfft2(bump, shape), shape)
    return DensityGrid(heights.clip(min=0), low - reach * cell, cell)
