"""What one point looks like."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPolygonF, QTransform

from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.style.theme import tint

SHAPES = ("circle", "square", "triangle", "diamond", "star", "wedge", "plus", "pentagon")
CROSS = "cross"

# Shape -> corners, the turn of the first in degrees, and the outer and inner reach.
_OUTLINES = {
    "square": (4, 45, 1.25, 0.0),
    "triangle": (3, -90, 1.4, 0.0),
    "diamond": (4, 0, 1.3, 0.0),
    "star": (5, -90, 1.45, 0.65),
    "wedge": (3, 90, 1.4, 0.0),
    "pentagon": (5, -90, 1.15, 0.0),
}
REACH = 1.45
"""No marker of size 1 extends farther than this many radii."""


@dataclass(frozen=True)
class Marker:
    color: str
    shape: str = "circle"
    size: float = 1.0
    hollow: bool = False
    strength: float = 1.0
    """Under 1 for a point that is faded."""


def paint_marker(painter: QPainter, marker: Marker, at: QPointF, radius: float) -> None:
    radius *= marker.size
    path = QTransform(radius, 0, 0, radius, at.x(), at.y()).map(_outline(marker.shape))
    color = tint(marker.color, marker.strength)
    if marker.hollow or marker.shape == CROSS:
        width = min(max(0.38 * radius, 0.8), 1.3 * math.sqrt(radius / 4))
        painter.strokePath(path, pen(color, width))
    else:
        painter.fillPath(path, color)


@lru_cache(maxsize=2048)
def sprite(marker: Marker, radius: float, side: int, density: float) -> QImage:
    """The marker in the middle of `side` by `side` device pixels."""
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_marker(painter, marker, QPointF(side, side) / (2 * density), radius)
    return image


@cache
def _outline(shape: str) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 1, 1)
    elif shape == CROSS:
        for lean in (0.8, -0.8):
            path.moveTo(-0.8, -lean)
            path.lineTo(0.8, lean)
    elif shape == "plus":
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(-1.25, -0.42, 2.5, 0.84)
        path.addRect(-0.42, -1.25, 0.84, 2.5)
        path = path.simplified()
    else:
        corners, turn, outer, inner = _OUTLINES[shape]
        reaches = [outer, inner] * corners if inner else [outer] * corners
        angles = (math.radians(turn + 360 * i / len(reaches)) for i in range(len(reaches)))
        tips = [QPointF(math.cos(a), math.sin(a)) * r for a, r in zip(angles, reaches, strict=True)]
        path.addPolygon(QPolygonF(tips))
        path.closeSubpath()
    return path
