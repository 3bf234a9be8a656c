"""The points, in the colors of their clusters."""

from dataclasses import replace

import numpy as np

from clusterlab.analysis.projections import Layout
from clusterlab.base.arrays import Ints, Labels
from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.markers import CROSS, SHAPES, Marker
from clusterlab_gui.plotting.point_cloud import PointCloud, crowd, opacity_for, radius_for
from clusterlab_gui.shown import DOUBT_LEVELS, Display, Moment, Shown
from clusterlab_gui.style.theme import mix

_MOST_RINGED = 60
"""A larger selection stands out by the fading of the rest alone."""
_MOST_MARKERS = 240
"""Beyond this many clusters, markers repeat."""


class Points:
    def __init__(self) -> None:
        self._key: object = None
        self._clouds: list[PointCloud] = []

    def __call__(self, drawing: Drawing) -> None:
        shown, layout = drawing.shown, drawing.shown.layout
        if layout is None:
            self._key, self._clouds = None, []
            return
        display = shown.display
        key = layout, shown.moment, shown.coloring, shown.selection, display.theme, display.shapes
        if key != self._key:
            self._key, self._clouds = key, _clouds(shown, layout)
        crowding = crowd(layout.xy, drawing.mapping)
        radius = radius_for(crowding) * drawing.magnify
        for cloud in self._clouds:
            cloud.draw(drawing.painter, drawing.mapping, radius, opacity_for(crowding))


def cluster_marker(cluster: int, color: str, display: Display) -> Marker:
    return Marker(color, SHAPES[cluster % len(SHAPES)] if display.shapes else "circle")


def _clouds(shown: Shown, layout: Layout) -> list[PointCloud]:
    theme, moment = shown.display.theme, shown.moment
    codes, markers = _marks(shown, len(layout.xy))
    if (estimated := shown.hollow_estimates) is not None:
        hollow = [replace(marker, hollow=True, size=0.85) for marker in markers]
        codes, markers = codes + estimated * np.int32(len(markers)), markers + hollow
    ringed: list[tuple[Ints, Marker]] = []
    if moment is not None and shown.coloring is None:
        ringed.append((moment.changed, Marker(theme.ink, size=1.5, hollow=True, strength=0.8)))
    if shown.selection:
        chosen = shown.selection.among(layout.features)
        if np.count_nonzero(chosen) <= _MOST_RINGED:
            ringed = [(np.flatnonzero(chosen), Marker(theme.ink, size=1.35, hollow=True))]
        if len(shown.selection) > 1:
            faded = [_faded(marker, theme.paper) for marker in markers]
            codes, markers = codes + ~chosen * np.int32(len(markers)), markers + faded
    rings = [
        PointCloud(layout.xy[points], np.zeros(len(points), np.int32), [marker], theme.dark)
        for points, marker in ringed
        if len(points)
    ]
    return [PointCloud(layout.xy, codes, markers, theme.dark), *rings]


def _faded(marker: Marker, paper: str) -> Marker:
    return replace(marker, color=mix(marker.color, paper, 0.6), strength=0.6)


def _marks(shown: Shown, points: int) -> tuple[Labels, list[Marker]]:
    """A code for each point, and the marker for each code."""
    theme = shown.display.theme
    if (coloring := shown.coloring) is not None:
        display = replace(shown.display, shapes=shown.display.shapes and not coloring.is_scale)
        own = [cluster_marker(index, color, display) for index, color in enumerate(coloring.colors)]
        return coloring.codes + 1, [Marker(theme.unlabeled, hollow=True), *own]
    if shown.moment is None:
        return np.zeros(points, np.int32), [Marker(theme.unlabeled)]
    return _cluster_marks(shown.moment, shown.display)


def _cluster_marks(moment: Moment, display: Display) -> tuple[Labels, list[Marker]]:
    labels, colors, theme = moment.labels, moment.colors, display.theme
    if len(colors) > _MOST_MARKERS:
        labels = np.where(labels < 0, labels, labels % _MOST_MARKERS)
        colors = colors[:_MOST_MARKERS]
    own = [cluster_marker(cluster, color, display) for cluster, color in enumerate(colors)]
    others = [Marker(theme.unlabeled), Marker(NOISE_COLOR, CROSS)]
    codes, stride = labels + len(others), np.int32(len(others) + len(own))
    if moment.doubt is not None:
        pale = mix(theme.unlabeled, theme.paper, 0.55)
        shares = np.linspace(0, 0.9, DOUBT_LEVELS)
        tones = [[replace(m, color=mix(m.color, pale, share)) for m in own] for share in shares]
        return codes + moment.doubt * stride, [m for tone in tones for m in others + tone]
    if moment.core is not None:
        rim = [replace(marker, hollow=True, size=0.85) for marker in (others[0], *own)]
        return codes + ~moment.core * stride, [*others, *own, rim[0], others[1], *rim[1:]]
    return codes, others + own
