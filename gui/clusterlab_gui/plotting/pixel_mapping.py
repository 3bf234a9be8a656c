"""Between the data's coordinates and the plot's pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from clusterlab.base.arrays import Bools, Floats


@dataclass(frozen=True)
class PixelMapping:
    left: float
    bottom: float
    right: float
    top: float
    width: float
    height: float

    @property
    def box(self) -> Floats:
        """(2, 2): the lowest and the highest x and y in view."""
        return np.array([[self.left, self.bottom], [self.right, self.top]])

    @property
    def size(self) -> Floats:
        return np.array([self.width, self.height])

    @property
    def corner(self) -> Floats:
        """What is at pixel (0, 0)."""
        return np.array([self.left, self.top])

    @property
    def scale(self) -> Floats:
        """Pixels a unit; negative for y, since pixels count downward."""
        return self.size / np.array([self.right - self.left, self.bottom - self.top], np.float64)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def pixels(self, xy: Floats) -> Floats:
        return (xy - self.corner) * self.scale

    def spot(self, pixels: Floats) -> Floats:
        return pixels / self.scale + self.corner

    def shows(self, pixels: Floats, reach: Floats | float = 0.0) -> Bools:
        """(m,) which of (m, 2) `pixels` are in view, or within their `reach` of it."""
        middle = self.size / 2
        return np.asarray((np.abs(pixels - middle) <= middle + np.reshape(reach, (-1, 1))).all(1))

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(np.array([x, y])).tolist())

    def area(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        return QRectF(self.point(x0, y0), self.point(x1, y1)).normalized()
