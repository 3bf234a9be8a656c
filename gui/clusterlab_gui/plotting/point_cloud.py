"""Draws every point: one by one when they are few, as a raster when they are many.

Size and opacity follow one curve through both, so that the appearance does not jump. The screen
never waits for the raster's kernels: until they are compiled, it too gets the points one by one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPaintEngine, QPainter
from PySide6.QtWidgets import QWidget

from clusterlab.base.arrays import Floats, Labels
from clusterlab_gui.plotting.markers import REACH, Marker, paint_marker, sprite
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.raster import rasterize
from clusterlab_gui.plotting.raster_kernels import are_compiled

FEW_POINTS = 2000
_MOST_ONE_BY_ONE = 10_000
_USUAL_AREA = 700 * 500
_VECTOR_FILE_DENSITY = 3.0


def crowd(xy: Floats, mapping: PixelMapping) -> float:
    """About how many points there would be in a view of the usual size, at this density."""
    stride = len(xy) // 20_000 + 1
    x, y = xy[::stride].T
    inside = (x >= mapping.left) & (x <= mapping.right) & (y >= mapping.bottom) & (y <= mapping.top)
    seen = len(xy) if len(xy) <= FEW_POINTS else max(int(inside.sum()) * stride, 500)
    return seen * max(_USUAL_AREA / (mapping.width * mapping.height), 1.0)


def radius_for(crowding: float) -> float:
    """In eighths of a pixel, so that markers can be drawn once and reused."""
    return round(8 * min(max(4.6 * math.pow(max(crowding, 1) / 150, -0.19), 0.9), 5.5)) / 8


def opacity_for(crowding: float) -> float:
    return min(max(0.86 - 0.11 * math.log10(max(crowding, 1) / FEW_POINTS), 0.55), 0.86)


@dataclass(eq=False)
class PointCloud:
    xy: Floats
    """(n, 2), C-contiguous."""
    codes: Labels
    """(n,) an index into `markers`."""
    markers: Sequence[Marker]
    dark: bool = False
    _image: tuple[object, QImage] | None = field(default=None, init=False)

    def draw(self, painter: QPainter, mapping: PixelMapping, radius: float, opacity: float) -> None:
        on_pixels = painter.paintEngine().type() is QPaintEngine.Type.Raster
        density = abs(painter.deviceTransform().m11()) if on_pixels else _VECTOR_FILE_DENSITY
        on_screen = isinstance(painter.device(), QWidget)
        if len(self.xy) <= FEW_POINTS or (on_screen and not are_compiled()):
            painter.save()
            painter.setOpacity(opacity)
            self._draw_each(painter, mapping, radius, density if on_pixels else None)
            painter.restore()
            return
        key = mapping, radius, opacity, density
        if self._image is None or self._image[0] != key:
            style = {"radius": radius, "opacity": opacity, "density": density}
            image = rasterize(self.xy, self.codes, self.markers, mapping, dark=self.dark, **style)
            self._image = key, image
        painter.drawImage(QPointF(), self._image[1])

    def _draw_each(
        self, painter: QPainter, mapping: PixelMapping, radius: float, density: float | None
    ) -> None:
        """In a mixed order, so that no cluster lies on top of another as a whole."""
        stride = len(self.xy) // _MOST_ONE_BY_ONE + 1
        pixels = mapping.pixels(self.xy[::stride])
        seen = np.flatnonzero(mapping.shows(pixels, 4 * radius))
        seen = seen[np.argsort(seen * 0.6180339887 % 1)]
        codes = self.codes[seen * stride].tolist()
        if density is None:
            for code, (x, y) in zip(codes, pixels[seen].tolist(), strict=True):
                paint_marker(painter, self.markers[code], QPointF(x, y), radius)
            return
        largest = max((self.markers[code].size for code in set(codes)), default=1.0)
        side = math.ceil(2 * radius * largest * REACH * density) + 2
        sprites = {code: sprite(self.markers[code], radius, side, density) for code in set(codes)}
        for code, (x, y) in zip(codes, (pixels[seen] - side / density / 2).tolist(), strict=True):
            painter.drawImage(QPointF(x, y), sprites[code])
