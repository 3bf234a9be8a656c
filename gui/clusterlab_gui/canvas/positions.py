"""What lies at a place on the canvas, and what a place means in the table."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from clusterlab.analysis.projections import Axis, Layout, ViewKind
from clusterlab.base.arrays import Floats, Ints
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import polygon
from clusterlab_gui.shown import Shown

GRIP = 8.0
"""How many pixels away a point can be picked up."""


@dataclass(frozen=True, eq=False)
class Position:
    """Where the pointer is, or where a typed position is."""

    xy: Floats
    mapping: PixelMapping
    extend: bool = False
    """Shift is down."""
    typed: bool = False

    @property
    def pixel(self) -> Floats:
        return self.mapping.pixels(self.xy)


def axes_of(shown: Shown) -> tuple[Axis, Axis]:
    """Also of a canvas with no points."""
    if shown.layout is not None:
        return shown.layout.axes
    source = shown.document.dataset.source
    names = source.names if shown.document.dataset.drawn else ["", ""]
    return Axis(names[0], names[0]), Axis(names[1], names[1])


def values_at(xy: Floats, axes: tuple[Axis, Axis], mapping: PixelMapping | None) -> Floats:
    """(m, 2) in the user's units, with no more digits than a pixel of `mapping` can tell."""
    columns = []
    for along, axis in enumerate(axes):
        values = axis.values(xy[:, along])
        if mapping is not None and len(values):
            beside = axis.values(xy[:, along] + 1 / abs(mapping.scale[along]))
            fineness = max(float(np.abs(beside - values).min()), 1e-200)
            values = values.round(-math.floor(math.log10(fineness)))
        columns.append(values)
    return np.column_stack(columns)


def why_not_movable(shown: Shown) -> str:
    if shown.layout is not None and shown.layout.kind is not ViewKind.COLUMNS:
        return "A spot in this view is not a pair of values. Switch the view to Columns."
    if not all(axis.column and not axis.date for axis in axes_of(shown)):
        return "Both axes must be columns of numbers."
    if shown.layout is not None and shown.layout.axes[0] == shown.layout.axes[1]:
        return "Both axes show the same column."
    return ""


def why_not_addable(shown: Shown) -> str:
    clustered, on_axes = shown.document.preparation.columns, {a.column for a in axes_of(shown)}
    if len(clustered) > 2:
        return f"A click gives 2 values, and {len(clustered)} columns are clustered."
    if reason := why_not_movable(shown):
        return reason
    return "" if on_axes >= set(clustered) else "The axes are not the clustered columns."


def points_near(
    layout: Layout, mapping: PixelMapping, start: Floats, end: Floats, radius: float
) -> Ints:
    """The points within `radius` pixels of the stroke between two pixels, nearest first."""
    corners = mapping.spot(
        np.array([np.minimum(start, end) - radius, np.maximum(start, end) + radius])
    )
    near = _inside(layout.xy, np.sort(corners, axis=0))
    offsets, stroke = mapping.pixels(layout.xy[near]) - start, end - start
    along = (offsets @ stroke / (stroke @ stroke or 1.0)).clip(0, 1)
    distances = np.hypot(*(offsets - along[:, None] * stroke).T)
    close = distances <= radius
    nearest_first: Ints = near[close][np.argsort(distances[close], kind="stable")]
    return nearest_first


def point_at(layout: Layout | None, position: Position) -> int | None:
    if layout is None:
        return None
    near = points_near(layout, position.mapping, position.pixel, position.pixel, GRIP)
    return int(near[0]) if len(near) else None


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
    box = np.array([outline.min(axis=0), outline.max(axis=0)]).clip(
        0, [mapping.width, mapping.height]
    )
    near = _inside(layout.xy, np.sort(mapping.spot(box), axis=0))
    across, down = (
        ((layout.xy[near, along] - mapping.corner[along]) * mapping.scale[along]).astype(np.int64)
        for along in (0, 1)
    )
    return np.compress(filled[down * width + across], near)


def center_positions(shown: Shown) -> Floats:
    """(k, width) k-means' centroids as they stand, in the user's units and by number."""
    moment, placed = shown.moment, shown.document.settings.get("centroids", ())
    if shown.document.algorithm != "kmeans":
        return np.empty((0, 2))
    if moment is None or (placed and moment.index == 0):
        return np.array(placed) if placed else np.empty((0, 2))
    centers = moment.centers_by_number()
    return np.empty((0, 2)) if centers is None else moment.result.features.encoder.decode(centers)


def center_spots(shown: Shown) -> Floats:
    """(k, 2) where `center_positions` are on the canvas."""
    positions, layout = center_positions(shown), shown.layout
    if layout is None:
        return positions if positions.shape[1] == 2 else np.empty((0, 2))
    encoder = layout.features.encoder
    if layout.projection is None or positions.shape[1] != len(encoder.titles):
        return np.empty((0, 2))
    return layout.projection(encoder.encode(positions))


def _inside(xy: Floats, box: Floats) -> Ints:
    """One axis at a time: the first usually leaves few points for the second."""
    across = xy[:, 0]
    near = np.flatnonzero((across >= box[0, 0]) & (across <= box[1, 0]))
    up = xy[near, 1]
    return np.compress((up >= box[0, 1]) & (up <= box[1, 1]), near)
