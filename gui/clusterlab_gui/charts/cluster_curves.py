"""Each cluster's mean curve, for rows that are clustered by their shape or their shares."""

import numpy as np
from PySide6.QtGui import QPainter

from clusterlab.analysis.profiles.cluster_profiles import Profiles
from clusterlab.analysis.profiles.curves import Curves
from clusterlab.analysis.profiles.members import largest
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen, polygon
from clusterlab_gui.shown import Moment
from clusterlab_gui.widgets.figures import Lines

_MOST_CURVES = 24


class ClusterCurves(Chart):
    _curves: Curves | None = None
    _titles: list[str]
    _colors: dict[int, str]
    """Of the clusters that are drawn."""

    def __init__(self) -> None:
        super().__init__("Curves by cluster")

    def show_profiles(self, profiles: Profiles, moment: Moment) -> None:
        self._curves = curves = profiles.curves
        assert curves is not None
        self._titles = [*moment.titles[: len(profiles.clusters)], "All rows"]
        self._colors = {at: moment.colors[at] for at in largest(moment.result.sizes, _MOST_CURVES)}
        some = f" of the {_MOST_CURVES} largest clusters" * (len(profiles.clusters) > _MOST_CURVES)
        words = tuple(enumerate(curves.titles))
        self.x_axis.set_axis(Axis(f"Mean curves{some}. Dashed: all rows.", words=words))
        self.y_axis.set_axis(Axis(curves.unit))
        low, high = np.nanmin(curves.values), np.nanmax(curves.values)
        self.span(-0.5, len(words) - 0.5, low - (high - low) / 20, high + (high - low) / 20)

    def show_instead(self, message: str) -> None:
        self._curves = None
        self.set_message(message)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        if self._curves is None:
            return
        for cluster, color in {-1: self.theme.muted, **self._colors}.items():
            values = self._curves.values[cluster]
            xy = np.column_stack([np.arange(len(values)), values])[~np.isnan(values)]
            painter.setPen(pen(color, 1.2 if cluster < 0 else 2.4, dashed=cluster < 0))
            painter.drawPolyline(polygon(mapping.pixels(xy)))

    def tip_at(self, xy: Floats) -> str:
        if (curves := self._curves) is None:
            return ""
        place, drawn = int(np.clip(round(xy[0]), 0, len(curves.titles) - 1)), list(self._colors)
        cluster = drawn[
            np.nan_to_num(abs(curves.values[drawn, place] - xy[1]), nan=np.inf).argmin()
        ]
        line = curves.lines[place]
        return f"{self._titles[cluster]}\n{curves.titles[place]}: {line.text(line.means[cluster])}"

    def lines(self) -> Lines:
        if (curves := self._curves) is None:
            return []
        pairs = zip(curves.titles, curves.lines, strict=True)
        return [["Column", *self._titles], *([title, *own.means, own.mean] for title, own in pairs)]
