"""Shows on the canvas the things that the arithmetic talks about."""

import numpy as np

from clusterlab.algorithms.worked_arithmetic import Ball, Group, Link, Mark, Spot
from clusterlab.analysis.layouts.projections import Layout
from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import RADIUS, Drawing
from clusterlab_gui.canvas.layers.layer_order import centers_on_top
from clusterlab_gui.canvas.layers.points import cluster_marker
from clusterlab_gui.classroom.callouts import measuring_line, ring
from clusterlab_gui.plotting.markers import Marker
from clusterlab_gui.plotting.point_cloud import PointCloud
from clusterlab_gui.plotting.strokes import arrow, lines, pen
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import tint

_MOST_RAYS = 150


class Marks:
    """A layer for one explanation. It draws nothing once the canvas has moved on."""

    def __init__(self, moment: Moment, point: int | None, marks: tuple[Mark, ...]) -> None:
        self._moment, self._point, self._marks = moment, point, marks
        self._clouds: dict[Group, tuple[object, PointCloud]] = {}

    def __call__(self, drawing: Drawing) -> None:
        layout = drawing.shown.layout
        if layout is None or drawing.shown.moment is not self._moment:
            return
        for place, mark in enumerate(self._marks):
            if isinstance(mark, Group):
                self._draw_group(drawing, layout, mark, first=not place)
            elif isinstance(mark, Ball):
                _draw_ball(drawing, layout, mark)
            else:
                _draw_link(drawing, layout, mark)
        centers_on_top(drawing)
        if self._point is not None and (xy := _xy(layout, self._point)) is not None:
            ring(drawing, drawing.mapping.pixels(xy), 8)
            drawing.keep_clear(drawing.mapping.pixels(xy))

    def _draw_group(self, drawing: Drawing, layout: Layout, group: Group, first: bool) -> None:
        display, theme = drawing.shown.display, drawing.theme
        if group.cluster is not None and group.cluster < len(self._moment.colors):
            marker = cluster_marker(group.cluster, self._moment.colors[group.cluster], display)
        elif first:  # an outline, which leaves the points their own colors
            marker = Marker(theme.ink, size=1.2, hollow=True, strength=0.6)
        else:
            marker = Marker(theme.muted, "square")
        rays = group.points[:: len(group.points) // _MOST_RAYS + 1]
        some = drawing.mapping.pixels(layout.xy[rays])
        some = some[np.isfinite(some).all(axis=1)]
        if group.hub is not None and (hub := _xy(layout, group.hub)) is not None:
            drawing.painter.setPen(pen(tint(marker.color, 0.5 if len(some) < 40 else 0.22)))
            lines(drawing.painter, some, drawing.mapping.pixels(hub))
        if self._clouds.get(group, (None,))[0] != (layout, marker):
            codes = np.zeros(len(group.points), np.int32)
            cloud = PointCloud(layout.xy[group.points], codes, [marker], theme.dark)
            self._clouds[group] = (layout, marker), cloud
        radius = drawing.sizes.single
        self._clouds[group][1].draw(drawing.painter, drawing.mapping, radius, 0.85)
        if len(some):
            drawing.tags.add(some[some[:, 1].argmin()] - [0, 4 * radius], group.text)


def _draw_ball(drawing: Drawing, layout: Layout, ball: Ball) -> None:
    if layout.projection is None:
        return
    center = layout.features.points[ball.center] if isinstance(ball.center, int) else ball.center
    drawing.painter.setPen(pen(drawing.theme.ink, 2 * drawing.magnify))
    drawing.painter.setBrush(tint(drawing.theme.accent, 0.1))
    drawing.tags.add(drawing.draw_ring(center, ball.radius) - [0, 12 * drawing.magnify], ball.text)


def _draw_link(drawing: Drawing, layout: Layout, link: Link) -> None:
    start, end = _xy(layout, link.start), _xy(layout, link.end)
    if start is None or end is None:
        return
    start, end = drawing.mapping.pixels(start), drawing.mapping.pixels(end)
    if link.arrow:
        # A long one stops at the rim of the center, which would hide its head.
        rim, length = 1.2 * RADIUS * drawing.magnify, float(np.hypot(*(end - start)))
        tip = end - (end - start) * rim / length if length > 2 * rim else end
        arrow(drawing.painter, start, tip, drawing.theme.accent, 2.5 * drawing.magnify)
    else:
        measuring_line(drawing, start, end, link.strong)
    drawing.keep_clear(end)
    drawing.tags.add((start + end) / 2, link.text)


def _xy(layout: Layout, spot: Spot) -> Floats | None:
    """None if the view has no place for it."""
    if not isinstance(spot, int):
        return None if layout.projection is None else layout.projection(spot)
    xy: Floats = layout.xy[spot]
    return xy if np.isfinite(xy).all() else None
