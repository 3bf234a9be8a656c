"""Strokes that Explain and Guess first both put on the canvas."""

from PySide6.QtCore import Qt

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import lines, pen, point
from clusterlab_gui.style.theme import tint


def ring(drawing: Drawing, pixel: Floats, radius: float) -> None:
    """Singles something out."""
    drawing.painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in ((drawing.theme.paper, 5.0), (drawing.theme.ink, 2.4)):
        drawing.painter.setPen(pen(color, width * drawing.magnify))
        drawing.painter.drawEllipse(point(pixel), *[radius * drawing.magnify] * 2)


def measuring_line(drawing: Drawing, start: Floats, end: Floats, strong: bool) -> None:
    painter, color = drawing.painter, tint(drawing.theme.ink, 0.9 if strong else 0.45)
    painter.setPen(pen(color, (2 if strong else 1) * drawing.magnify, dashed=not strong))
    lines(painter, start[None], end)
    painter.setBrush(color)
    for pixel in (start, end) if strong else ():
        painter.drawEllipse(point(pixel), 2 * drawing.magnify, 2 * drawing.magnify)
