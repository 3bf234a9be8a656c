"""Strokes that Explain and Guess first both put on the canvas."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.centroids import RADIUS, draw_centers, name_boxes
from clusterlab_gui.canvas.layers.layer_order import draw_layers
from clusterlab_gui.plotting.strokes import kept_inside, lines, pen, point, tag, text_box
from clusterlab_gui.style.theme import tint

_MOST_CENTERS = 40
_NUDGES = ((0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, 1), (0, -2), (0, 2))
"""Where to try a tag, in its own widths and heights from where it belongs."""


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


def centers_on_top(drawing: Drawing) -> None:
    """Once more, so that no line strikes out their numbers."""
    draw_layers(drawing, draw_centers)


class Tags:
    """Short texts that keep off one another, the centers, and what they are about."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._taken = [box for _, box in name_boxes(drawing)]
        self._wanted: list[tuple[Floats, str]] = []
        if (centers := drawing.gliding(lambda frame: frame.centers)) is not None:
            for pixel in drawing.pixels(centers[:_MOST_CENTERS]):
                self.keep_clear(pixel)

    def keep_clear(self, pixel: Floats) -> None:
        side = 2 * RADIUS * self._drawing.magnify
        self._taken.append(box := QRectF(0, 0, side, side))
        box.moveCenter(point(pixel))

    def add(self, pixel: Floats, text: str) -> None:
        if text and np.isfinite(pixel).all():
            self._wanted.append((pixel, text))

    def draw(self) -> None:
        drawing = self._drawing
        for pixel, text in self._wanted:
            box = text_box(drawing.painter, text)
            box.moveCenter(point(pixel))
            tries = [
                kept_inside(box.translated(x * box.width(), y * box.height()), drawing.mapping.rect)
                for x, y in _NUDGES
            ]
            free = (one for one in tries if not any(map(one.intersects, self._taken)))
            self._taken.append(box := next(free, tries[0]))
            tag(drawing.painter, box, text, drawing.theme)
