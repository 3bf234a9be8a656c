"""Behind the points, what the method sees: probabilities, a hill of density, the cores' reach."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from clusterlab.analysis.layouts.projections import Layout
from clusterlab.base.arrays import Bools, Floats
from clusterlab.geometry.density_grid import DensityGrid
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.images import image_from
from clusterlab_gui.plotting.strokes import point
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import tint

MOST_POINTS = 200_000
HILL_COLOR = "#a8916b"
"""Like no cluster's."""
_MOST_COMPONENTS = 100
_CELL = 5
"""Pixels between the spots at which probabilities are worked out."""
_BANDS = 8
_MOST_DISCS = 4000
_STRENGTH, _OF_HILL = 0.2, 0.6


class Backdrop:
    """It is painted once for a step and a view, and kept while centers glide over it."""

    def __init__(self) -> None:
        self._key: object = None
        self._image: QImage | None = None

    def __call__(self, drawing: Drawing) -> None:
        shown, display = drawing.shown, drawing.shown.display
        moment, layout = shown.moment, shown.layout
        is_wanted = display.backdrop and display.arrows and shown.coloring is None
        if moment is None or layout is None or not is_wanted:
            self._key = self._image = None
            return
        if (key := (moment, layout, drawing.mapping, drawing.theme)) != self._key:
            fits = layout.shows_true_lines and len(layout.xy) <= MOST_POINTS
            self._key, self._image = key, _painted(drawing, moment, layout) if fits else None
        if self._image is not None:
            drawing.painter.setOpacity(_STRENGTH if moment.frame.windows is None else _OF_HILL)
            drawing.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            drawing.painter.drawImage(drawing.mapping.rect, self._image)


def _painted(drawing: Drawing, moment: Moment, layout: Layout) -> QImage | None:
    frame = moment.frame
    if moment.doubt is not None and len(moment.colors) <= _MOST_COMPONENTS:
        return _probabilities(drawing, moment)
    if moment.core is not None and frame.radius is not None:
        return _reach(drawing, moment, layout, moment.core, frame.radius)
    grid = frame.density()
    return None if grid is None else _hill(drawing, grid)


def _probabilities(drawing: Drawing, moment: Moment) -> QImage | None:
    """Each spot has its likeliest cluster's color, and fades as the next one catches up."""
    assert drawing.projection is not None
    size = np.ceil(drawing.mapping.size / _CELL).astype(int)
    across, down = ((np.arange(cells) + 0.5) / cells for cells in size)
    pixels = np.stack(np.meshgrid(across, down), axis=2).reshape(-1, 2) * drawing.mapping.size
    spots = drawing.projection.slide(np.zeros(2), drawing.mapping.spot(pixels))
    if (shares := moment.frame.probabilities(spots)) is None:
        return None
    own = np.minimum(np.arange(shares.shape[1]), len(moment.colors) - 1)
    colors = np.array([QColor(moment.color_of(each)).getRgb() for each in own.tolist()])
    rgba = colors[shares.argmax(axis=1)]
    runner_up, best = np.sort(np.pad(shares, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    rgba[:, 3] = 255 * np.nan_to_num(best - runner_up)
    return image_from(rgba.astype(np.uint8).reshape(size[1], size[0], 4))


def _hill(drawing: Drawing, grid: DensityGrid) -> QImage:
    """In bands, as on a map. They go by the root of the height, so that low hills show too."""
    levels = np.rint(255 * np.sqrt(grid.heights.T / grid.heights.max())).astype(np.uint8)
    origin, *ends = drawing.pixels(grid.corner + grid.cell * np.array([[0, 0], [1, 0], [0, 1]]))
    heights = _sheet(drawing, QImage.Format.Format_Grayscale8)
    with QPainter(heights) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(QTransform(*(ends - origin).ravel(), *origin))
        painter.drawImage(QPointF(-0.5, -0.5), image_from(levels))
    heights.reinterpretAsFormat(QImage.Format.Format_Indexed8)  # after scaling, for smooth edges
    bands = np.arange(256) * (_BANDS + 1) // 256 / _BANDS
    heights.setColorTable([tint(HILL_COLOR, band**0.75).rgba() for band in bands.tolist()])
    return heights.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _reach(
    drawing: Drawing, moment: Moment, layout: Layout, core: Bools, radius: float
) -> QImage | None:
    """All that lies within `radius` of a core point, in the color of the cluster that has it."""
    origin, rim = drawing.pixels(np.array([[0, 0], [radius, 0]]))
    reach = min(float(np.hypot(*(rim - origin))), 1e5)
    pixels, labels = drawing.mapping.pixels(layout.xy[core]), moment.labels[core]
    seen = np.flatnonzero(drawing.mapping.shows(pixels, reach))
    if (some := _spread_out(pixels[seen], reach)) is None:
        return None
    image = _sheet(drawing, QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        for own in seen[some][np.argsort(labels[seen[some]], kind="stable")].tolist():
            color = moment.colors[labels[own]] if labels[own] >= 0 else drawing.theme.unlabeled
            painter.setBrush(QColor(color))
            painter.drawEllipse(point(pixels[own]), reach, reach)
    return image


def _spread_out(pixels: Floats, reach: float) -> NDArray[np.intp] | None:
    """One of the points in each small square. None if their discs would still be too many."""
    if len(pixels) <= _MOST_DISCS // 4:
        return np.arange(len(pixels))
    for side in (reach / 6, reach / 2):
        cells = np.floor(pixels / max(side, 1.0)) @ [1, 2.0**20]
        if len(some := np.unique(cells, return_index=True)[1]) <= _MOST_DISCS:
            return some
    return None


def _sheet(drawing: Drawing, kind: QImage.Format) -> QImage:
    image = QImage(math.ceil(drawing.mapping.width), math.ceil(drawing.mapping.height), kind)
    image.fill(0)
    return image
