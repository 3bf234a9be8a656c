"""Lines, arrows, ellipses and text, from arrays of pixels."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from clusterlab.base.arrays import Floats
from clusterlab_gui.style.theme import Theme, tint

_TURN = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_FAR = 1e6  # Qt's rasterizer overflows beyond


def pen(color: str | QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(color), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def point(pixel: Floats) -> QPointF:
    return QPointF(*pixel.clip(-_FAR, _FAR).tolist())


def polygon(pixels: Floats) -> QPolygonF:
    if not len(pixels):
        return QPolygonF()
    made: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(made)[:] = pixels.clip(-_FAR, _FAR)
    return made


def lines(painter: QPainter, starts: Floats, ends: Floats) -> None:
    both = np.hstack(np.broadcast_arrays(starts, ends)).clip(-_FAR, _FAR)
    if len(both):
        painter.drawLines([QLineF(*line) for line in both.tolist()])


def arrow(painter: QPainter, start: Floats, end: Floats, color: str | QColor, width: float) -> None:
    length = float(np.hypot(*(end - start)))
    if length < 3:
        return
    along = (end - start) / length
    head, across = min(4 + 2.5 * width, length), np.array([-along[1], along[0]])
    neck = end - along * head
    painter.setPen(pen(color, width))
    painter.drawLine(point(start), point(neck))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    wing = across * head / 2
    painter.drawPolygon(polygon(np.array([end, neck + wing, neck - wing])))


def ellipse(center: Floats, covariance: Floats) -> Floats:
    """(64, 2) the outline at one standard deviation."""
    deviations = np.sqrt(np.diag(covariance).clip(min=1e-300))
    # By hand, since a library's factorization loses the small axis when units differ widely.
    lean = np.clip(covariance[0, 1] / deviations[0] / deviations[1], -1, 1)
    outline: Floats = _CIRCLE @ np.array([[1, lean], [0, np.sqrt(1 - lean**2)]]) * deviations
    return center + outline


def text_box(painter: QPainter, text: str, pad: float = 3.0) -> QRectF:
    size = QFontMetricsF(painter.font()).size(0, text)
    return QRectF(0, 0, size.width() + 2 * pad, size.height() + pad)


def tag(painter: QPainter, box: QRectF, text: str, theme: Theme, color: str = "") -> None:
    """Text on a patch of paper, so that it can be read over points."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.paper, 0.8))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(color or theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def kept_inside(box: QRectF, room: QRectF) -> QRectF:
    left = max(min(box.left(), room.right() - box.width()), room.left())
    top = max(min(box.top(), room.bottom() - box.height()), room.top())
    return QRectF(left, top, box.width(), box.height())
