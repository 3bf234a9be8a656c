"""Whatever has a radius: DBSCAN's neighborhoods, mean-shift's windows, and one being set."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from clusterlab.algorithms.density.dbscan import DbscanFrame
from clusterlab.algorithms.meanshift.meanshift import MeanShiftFrame
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import number
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import ellipse, kept_inside, pen, point, polygon, tag, text_box
from clusterlab_gui.style.theme import tint

_MOST_CIRCLES, _MOST_TRAILS, _LONGEST_TRAIL = 120, 300, 60


def draw_frontier(drawing: Drawing) -> None:
    """The neighborhoods of the core points that the last wave reached."""
    moment, layout, frame = drawing.shown.moment, drawing.shown.layout, drawing.frame(DbscanFrame)
    if moment is None or layout is None or frame is None:
        return
    radius = frame.eps * (0.3 + 0.7 * drawing.progress)
    for index in moment.frontier[:: len(moment.frontier) // _MOST_CIRCLES + 1]:
        color = moment.colors[moment.labels[index]]
        drawing.painter.setPen(pen(tint(color, 0.7)))
        drawing.painter.setBrush(tint(color, 0.06))
        _draw_balls(drawing, layout.xy[index : index + 1], radius)


def draw_windows(drawing: Drawing) -> None:
    moment, projection = drawing.shown.moment, drawing.projection
    frame, painter = drawing.frame(MeanShiftFrame), drawing.painter
    if moment is None or projection is None or frame is None:
        return
    ink, some = drawing.theme.ink, slice(None, None, len(frame.windows) // _MOST_TRAILS + 1)
    earlier = moment.result.frames[: moment.index : moment.index // _LONGEST_TRAIL + 1]
    now = drawing.gliding(frame, lambda f: f.windows[some])
    stops = [f.windows[some] for f in earlier if isinstance(f, MeanShiftFrame)]
    painter.setPen(pen(tint(ink, 0.16 if moment.is_last else 0.45), 1.0))
    for trail in drawing.pixels(np.stack([*stops, now], axis=1)):
        painter.drawPolyline(polygon(trail))
    if frame.centers is not None:
        for own, mode in enumerate(projection(frame.centers[:_MOST_CIRCLES])):
            painter.setPen(pen(moment.color_of(own), 1.5))
            painter.setBrush(tint(moment.color_of(own), 0.07))
            _draw_balls(drawing, mode[None], frame.bandwidth)
        return
    painter.setPen(pen(tint(drawing.theme.accent, 0.4)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    _draw_balls(drawing, projection(now[:: len(now) // 60 + 1]), frame.bandwidth)
    painter.setPen(pen(drawing.theme.paper))
    painter.setBrush(QColor(drawing.theme.accent))
    for pixel in drawing.pixels(now):
        painter.drawEllipse(point(pixel), 3.2 * drawing.magnify, 3.2 * drawing.magnify)


def draw_preview(drawing: Drawing) -> None:
    """The radius that the user is changing, around a point near the middle of the view."""
    layout, radius, painter = drawing.shown.layout, drawing.shown.display.radius, drawing.painter
    if radius is None or layout is None or layout.projection is None or drawing.for_file:
        return
    some = layout.xy[:: len(layout.xy) // 5000 + 1]
    offsets = (some - drawing.mapping.box.mean(axis=0)) * drawing.mapping.scale
    center = some[np.hypot(*offsets.T).argmin()][None]
    painter.setPen(pen(drawing.theme.ink, 2))
    painter.setBrush(tint(drawing.theme.accent, 0.15))
    _draw_balls(drawing, center, radius)
    painter.drawEllipse(point(drawing.mapping.pixels(center[0])), 1.5, 1.5)
    text = f"radius {number(radius, 3)} ({layout.features.radius_unit})"
    top = center[0] + [0, np.sqrt(layout.balls(center, radius)[0, 1, 1])]
    box = text_box(painter, text)
    box.moveCenter(point(drawing.mapping.pixels(top) - [0, box.height()]))
    tag(painter, kept_inside(box, drawing.mapping.rect), text, drawing.theme)


def _draw_balls(drawing: Drawing, xy: Floats, radius: float) -> None:
    assert drawing.shown.layout is not None
    painter: QPainter = drawing.painter
    for center, shape in zip(xy, drawing.shown.layout.balls(xy, radius), strict=True):
        painter.drawPolygon(polygon(drawing.mapping.pixels(ellipse(center, shape))))
