"""Draws many points on one spot as a disc, with a sector for each of their markers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter

from clusterlab.base.arrays import Floats, Ints
from clusterlab_gui.plotting.markers import REACH, Marker, paint_marker, sprite
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.style.theme import mix

_TURN = 360 * 16
"""In Qt's units."""
_LEAST_RIMMED, _LEAST_MARKED = 5.5, 9.0
"""The radii from which a disc has room for a rim, and for shapes in its sectors."""
_LEAST_SECTOR = 1.0
"""In pixels along the rim. A thinner one would not show, and costs as much as any."""
_MOST_PARTED = 8


@dataclass(eq=False)
class Discs:
    xy: Floats
    """(s, 2) from the bottom up."""
    counts: Ints
    """(s, markers) in the order of the sectors, clockwise from the top."""
    markers: Sequence[Marker]
    paper: str
    _image: tuple[object, QImage] | None = field(default=None, init=False)

    def draw(self, painter: QPainter, mapping: PixelMapping, radii: Floats) -> None:
        if painter.paintEngine().type() is not QPaintEngine.Type.Raster:
            painter.save()
            self._draw_each(painter, mapping, radii, None)
            painter.restore()
            return
        density = abs(painter.deviceTransform().m11())
        key = mapping, radii.tobytes(), density
        if self._image is None or self._image[0] != key:
            width, height = (math.ceil(side * density) for side in mapping.size)
            image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(density)
            image.fill(0)
            with QPainter(image) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_each(own, mapping, radii, density)
            self._image = key, image
        painter.drawImage(QPointF(), self._image[1])

    @cached_property
    def _sectors(self) -> list[list[tuple[int, float]]]:
        """For each disc, its markers with the share of a turn at which each ends."""
        discs, codes = np.nonzero(self.counts)
        ends = self.counts.cumsum(axis=1)[discs, codes] / self.counts.sum(axis=1)[discs]
        sectors: list[list[tuple[int, float]]] = [[] for _ in self.xy]
        for disc, code, end in zip(discs.tolist(), codes.tolist(), ends.tolist(), strict=True):
            sectors[disc].append((code, end))
        return sectors

    @cached_property
    def _fills(self) -> list[QColor]:
        """Solid, so that a sector hides what is under it; pale where the marker is hollow."""
        paleness = (0.55 if one.hollow else (1 - one.strength) / 2 for one in self.markers)
        pairs = zip(self.markers, paleness, strict=True)
        return [QColor(mix(marker.color, self.paper, share)) for marker, share in pairs]

    def _draw_each(
        self, painter: QPainter, mapping: PixelMapping, radii: Floats, density: float | None
    ) -> None:
        pixels = mapping.pixels(self.xy)
        seen = np.flatnonzero(mapping.shows(pixels, radii))
        painter.setPen(Qt.PenStyle.NoPen)
        for disc, (x, y), radius in zip(
            seen.tolist(), pixels[seen].tolist(), radii[seen].tolist(), strict=True
        ):
            sectors = self._sectors[disc]
            marker = self.markers[sectors[0][0]]
            is_plain = marker.shape == "circle" and not marker.hollow
            if len(sectors) > 1 or radius >= (_LEAST_RIMMED if is_plain else _LEAST_MARKED):
                self._draw_disc(painter, QPointF(x, y), radius, sectors)
            elif density is None:  # a small one of one kind is its own marker, enlarged
                paint_marker(painter, marker, QPointF(x, y), radius)
            else:
                radius = round(4 * radius) / 4
                side = math.ceil(2 * radius * REACH * density) + 2
                corner = QPointF(x - side / density / 2, y - side / density / 2)
                painter.drawImage(corner, sprite(marker, radius, side, density))

    def _draw_disc(
        self, painter: QPainter, at: QPointF, radius: float, sectors: list[tuple[int, float]]
    ) -> None:
        box = QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius)
        start, drawn = 0.0, []
        for code, end in sectors:
            if (end - start) * math.tau * radius >= _LEAST_SECTOR:
                painter.setBrush(self._fills[code])
                # On to the top, so that no seam shows between it and the next.
                if start:
                    painter.drawPie(box, round((0.25 - start) * _TURN), round((start - 1) * _TURN))
                else:
                    painter.drawEllipse(box)
                drawn.append((self.markers[code], start, end))
                start = end
        if radius < _LEAST_RIMMED:
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(self.paper))
        painter.drawEllipse(box)
        for marker, start, end in drawn:
            if 1 < len(drawn) <= _MOST_PARTED and radius >= _LEAST_MARKED:
                painter.drawLine(at, at + _toward(start) * radius)
            size = min(0.2 * radius, 4.0)
            if marker.shape != "circle" and (end - start) * math.tau * 0.7 * radius > 3 * size:
                place = at + _toward((start + end) / 2) * (0.7 * radius)
                paint_marker(painter, replace(marker, color=self.paper, strength=1.0), place, size)
        painter.setPen(Qt.PenStyle.NoPen)


def _toward(share: float) -> QPointF:
    return QPointF(math.sin(share * math.tau), -math.cos(share * math.tau))
