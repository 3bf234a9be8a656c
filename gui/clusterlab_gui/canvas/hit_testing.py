"""Which points lie under the pointer, along a stroke or inside an outline."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from clusterlab.analysis.layouts.projections import Layout
from clusterlab.base.arrays import Floats, Ints
from clusterlab_gui.canvas.mark_sizes import mark_sizes
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import polygon
from clusterlab_gui.shown import Shown, no_rows

GRIP = 8.0
"""How many pixels away a point can be picked up."""


def points_near(
    layout: Layout, mapping: PixelMapping, start: Floats, end: Floats, radius: float
) -> Ints:
    """The points within `radius` pixels of the stroke between two pixels, nearest first."""
    corners = np.array([np.minimum(start, end) - radius, np.maximum(start, end) + radius])
    near = _inside(layout.xy, mapping.spot(corners))
    offsets, stroke = mapping.pixels(layout.xy[near]) - start, end - start
    along = (offsets @ stroke / (stroke @ stroke or 1.0)).clip(0, 1)
    distances = np.hypot(*(offsets - along[:, None] * stroke).T)
    close = distances <= radius
    nearest_first: Ints = near[close][np.argsort(distances[close], kind="stable")]
    return nearest_first


def points_at(shown: Shown, position: Position) -> Ints:
    """All that the mark under the pointer stands for: one point, or those of a disc."""
    layout, mapping, pixel = shown.standing, position.mapping, position.pixel
    if layout is None:
        return no_rows()
    sizes = mark_sizes(layout, mapping, shown.display.magnify)
    if (stacks := sizes.stacks) is None:
        return points_near(layout, mapping, pixel, pixel, GRIP)[:1]
    radii = np.pad(sizes.discs, (0, len(stacks.singles)))
    distances = np.hypot(*(mapping.pixels(stacks.spots) - pixel).T)
    covering = np.flatnonzero(distances <= np.maximum(radii, GRIP))
    if not len(covering):
        return no_rows()
    spot = int(covering[distances[covering].argmin()])
    single = spot - len(stacks.xy)
    return stacks.points(spot) if single < 0 else stacks.singles[single : single + 1]


def points_within(layout: Layout, mapping: PixelMapping, outline: Floats) -> Ints:
    """The points in view that are inside a polygon of pixels."""
    width, height = math.ceil(mapping.width) + 1, math.ceil(mapping.height) + 1
    mask = QImage(width, height, QImage.Format.Format_RGB32)
    mask.fill(Qt.GlobalColor.black)
    with QPainter(mask) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(polygon(outline), Qt.FillRule.WindingFill)
    filled = np.frombuffer(mask.constBits(), np.uint32) == 0xFFFFFFFF
    box = np.array([outline.min(axis=0), outline.max(axis=0)]).clip(0, mapping.size)
    near = _inside(layout.xy, mapping.spot(box))
    across, down = (
        ((layout.xy[near, along] - mapping.corner[along]) * mapping.scale[along]).astype(np.int64)
        for along in (0, 1)
    )
    return np.compress(filled[down * width + across], near)


def _inside(xy: Floats, corners: Floats) -> Ints:
    """One axis at a time: the first usually leaves few points for the second."""
    across, box = xy[:, 0], np.sort(corners, axis=0)
    near = np.flatnonzero((across >= box[0, 0]) & (across <= box[1, 0]))
    up = xy[near, 1]
    return np.compress((up >= box[0, 1]) & (up <= box[1, 1]), near)
