"""A rim around the pixels whose color is too near the canvas's to be seen on it."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.markers import Marker
from clusterlab_gui.plotting.point_cloud import PointCloud
from clusterlab_gui.shown import Shown
from clusterlab_gui.style.theme import is_faint

_WIDTH = 0.875


class Rims:
    """Drawn under the points: a wider cloud, with the canvas's color back in its middle."""

    def __init__(self) -> None:
        self._key: object = None
        self._clouds: list[PointCloud] = []

    def __call__(self, drawing: Drawing) -> None:
        shown, theme = drawing.shown, drawing.theme
        if (key := (shown.layout, shown.moment, shown.coloring, theme)) != self._key:
            self._key, self._clouds = key, []
            if (xy := _faint_points(shown)) is not None and len(xy):
                codes = np.zeros(len(xy), np.int32)
                self._clouds = [
                    PointCloud(xy, codes, [Marker(theme.unlabeled)], not theme.dark),
                    PointCloud(xy, codes, [Marker(theme.paper)], not theme.dark),
                ]
        for cloud, extra in zip(self._clouds, (_WIDTH, 0.0), strict=False):
            cloud.draw(drawing.painter, drawing.mapping, drawing.sizes.single + extra, 1.0)


def _faint_points(shown: Shown) -> Floats | None:
    if shown.layout is None or not shown.layout.features.table.rows_are_pixels:
        return None
    if shown.coloring is not None:
        codes, colors = shown.coloring.codes, shown.coloring.colors
    elif shown.moment is not None:
        codes, colors = shown.moment.labels, shown.moment.colors
    else:
        return None
    faint = np.flatnonzero([is_faint(color, shown.display.theme) for color in colors])
    return np.compress(np.isin(codes, faint), shown.layout.xy, axis=0)
