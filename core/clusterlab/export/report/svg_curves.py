"""The clusters' curves, in pixels."""

from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.curves import Curves
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.export.report.svg_scale import Scale, padded

WIDTH, HEIGHT = 720, 280
_LETTER_WIDTH, _MOST_LETTERS = 8, 16


@dataclass(frozen=True, eq=False)
class CurvePlot:
    y: Scale
    width: float
    ticks: list[tuple[float, str]]
    letters: int
    """How many a tick has room for."""
    paths: list[Floats]
    """(m, 2) for each cluster, and last for the whole; without the gaps."""


def curve_plot(curves: Curves) -> CurvePlot:
    values, places = curves.values, len(curves.titles)
    y = Scale(Axis(curves.unit), *padded(np.nanmin(values), np.nanmax(values)), HEIGHT, 0, 50)
    x = (np.arange(places) + 0.5) * WIDTH / places
    letters = min(max(map(len, curves.titles)), _MOST_LETTERS)
    step = -(-places * (letters + 1) * _LETTER_WIDTH // WIDTH)
    ticks = list(zip(x.tolist(), curves.titles, strict=True))[::step]
    paths = [np.column_stack([x, y(own)])[~np.isnan(own)] for own in values]
    return CurvePlot(y, WIDTH, ticks, letters, paths)
