"""A line through values, with a marked place on it or a level across it."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen, point, polygon
from clusterlab_gui.style.theme import tint
from clusterlab_gui.widgets.figures import Lines

_MOST_DOTS, _MOST_CORNERS = 60, 600


class Curve(Chart):
    def __init__(self, name: str, x_title: str, y_title: str, *, whole: bool = False) -> None:
        super().__init__(name, x_title, y_title, whole=whole)
        self.xy: Floats = np.empty((0, 2))
        self.reached: int | None = None
        """How many values are drawn in full; the rest are pale."""
        self.upright: float | None = None
        self.level: tuple[float, str] | None = None
        self._x, self._y = Axis(x_title), Axis(y_title)

    def set_x(self, axis: Axis) -> None:
        self._x = axis
        self.x_axis.set_axis(axis)

    def set_y(self, axis: Axis, *, whole: bool = False) -> None:
        self._y = axis
        self.y_axis.set_axis(axis, whole=whole)

    def lines(self) -> Lines:
        across, up = self._x.values(self.xy[:, 0]), self._y.values(self.xy[:, 1])
        return [(self._x.title, self._y.title), *zip(across.tolist(), up.tolist(), strict=True)]

    def show_curve(
        self, xy: Floats, *, from_zero: bool = False, ceiling: float | None = None
    ) -> None:
        self.xy = xy
        (left, low), (right, high) = xy.min(axis=0), xy.max(axis=0)
        low, high = 0.0 if from_zero else low, ceiling or high
        across, up = 0.03 * (right - left) or 1.0, 0.06 * (high - low)
        self.span(left - across, right + across, low - up * (not from_zero), high + up)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        pixels = mapping.pixels(self.xy)
        accent = self.theme.ink if self.level else self.theme.accent
        for part, color in ((pixels, tint(accent, 0.25)), (pixels[: self.reached], QColor(accent))):
            some = np.linspace(0, len(part) - 1, min(len(part), _MOST_CORNERS)).round().astype(int)
            painter.setPen(pen(color, 1.8))
            painter.setBrush(color)
            painter.drawPolyline(polygon(part[some]))
            for pixel in part if len(pixels) <= _MOST_DOTS else ():
                painter.drawEllipse(point(pixel), 1.8, 1.8)
        if self.reached:
            painter.setBrush(QColor(self.theme.paper))
            painter.drawEllipse(point(pixels[self.reached - 1]), 4.5, 4.5)
        if self.upright is not None:
            self.draw_upright(painter, self.upright)
        if self.level is not None:
            self.draw_level(painter, *self.level, handle=True)
