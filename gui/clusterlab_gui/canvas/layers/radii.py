"""Whatever has a radius: neighborhoods, traveling windows, and one being set."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from clusterlab.base.wording import number
from clusterlab.geometry.even_samples import evenly
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import pen, point, polygon
from clusterlab_gui.plotting.tags import Tag
from clusterlab_gui.style.theme import tint

_MOST_CIRCLES, _MOST_TRAILS, _LONGEST_TRAIL = 120, 300, 60


def draw_frontier(drawing: Drawing) -> None:
    """The neighborhoods of the core points that the last wave reached."""
    moment, layout, frame = drawing.shown.moment, drawing.shown.layout, drawing.frame
    if moment is None or layout is None or frame is None or frame.radius is None:
        return
    radius = frame.radius * (0.3 + 0.7 * drawing.progress)
    for index in moment.frontier[:: len(moment.frontier) // _MOST_CIRCLES + 1]:
        color = moment.colors[moment.labels[index]]
        drawing.painter.setPen(pen(tint(color, 0.7)))
        drawing.painter.setBrush(tint(color, 0.06))
        drawing.draw_ring(layout.features.points[index], radius)


def draw_core_distances(drawing: Drawing) -> None:
    """Around some of the points: from the densest to the sparsest, evenly."""
    layout, radii = drawing.shown.layout, drawing.frame.core_distances() if drawing.frame else None
    if layout is None or radii is None:
        return
    some = evenly(np.arange(len(radii)), 50 * _MOST_CIRCLES)
    drawing.painter.setPen(pen(tint(drawing.theme.accent, 0.45)))
    drawing.painter.setBrush(tint(drawing.theme.accent, 0.03))
    for index in evenly(some[np.argsort(radii[some], kind="stable")], _MOST_CIRCLES):
        drawing.draw_ring(layout.features.points[index], float(radii[index]))


def draw_windows(drawing: Drawing) -> None:
    moment, frame, painter = drawing.shown.moment, drawing.frame, drawing.painter
    windows = drawing.gliding(lambda frame: frame.windows)
    if moment is None or frame is None or windows is None or frame.radius is None:
        return
    ink, some = drawing.theme.ink, slice(None, None, len(windows) // _MOST_TRAILS + 1)
    earlier = moment.result.frames[: moment.index : moment.index // _LONGEST_TRAIL + 1]
    now, stops = windows[some], [f.windows[some] for f in earlier if f.windows is not None]
    painter.setPen(pen(tint(ink, 0.16 if moment.is_last else 0.45), 1.0))
    for trail in drawing.pixels(np.stack([*stops, now], axis=1)):
        painter.drawPolyline(polygon(trail))
    if frame.centers is not None:
        for own, mode in enumerate(frame.centers[:_MOST_CIRCLES]):
            painter.setPen(pen(moment.color_of(own), 1.5))
            painter.setBrush(tint(moment.color_of(own), 0.07))
            drawing.draw_ring(mode, frame.radius)
        return
    painter.setPen(pen(tint(drawing.theme.accent, 0.4)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for window in now[:: len(now) // 60 + 1]:
        drawing.draw_ring(window, frame.radius)
    painter.setPen(pen(drawing.theme.paper))
    painter.setBrush(QColor(drawing.theme.accent))
    for pixel in drawing.pixels(now):
        painter.drawEllipse(point(pixel), 3.2 * drawing.magnify, 3.2 * drawing.magnify)


def draw_preview(drawing: Drawing) -> None:
    """The radius that the user is changing, around a point near the middle of the view."""
    layout, radius, painter = drawing.shown.layout, drawing.shown.display.radius, drawing.painter
    if radius is None or layout is None or layout.projection is None or drawing.for_file:
        return
    some = slice(None, None, len(layout.xy) // 5000 + 1)
    offsets = (layout.xy[some] - drawing.mapping.box.mean(axis=0)) * drawing.mapping.scale
    center = layout.features.points[some][np.hypot(*offsets.T).argmin()]
    painter.setPen(pen(drawing.theme.ink, 2))
    painter.setBrush(tint(drawing.theme.accent, 0.15))
    top = drawing.draw_ring(center, radius)
    painter.drawEllipse(point(drawing.pixels(center)), 1.5, 1.5)
    text = f"radius {number(radius)} ({layout.features.radius_unit})"
    drawing.tags.want(Tag(text, top))
