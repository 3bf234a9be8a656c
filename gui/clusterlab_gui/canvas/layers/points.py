"""The points, in the colors of their clusters."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt

from clusterlab.analysis.layouts.projections import Layout
from clusterlab.analysis.layouts.stacks import Stacks
from clusterlab.base.arrays import Ints, Labels
from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.discs import Discs
from clusterlab_gui.plotting.markers import CROSS, SHAPES, Marker
from clusterlab_gui.plotting.point_cloud import PointCloud
from clusterlab_gui.plotting.strokes import pen, point
from clusterlab_gui.shown import DOUBT_LEVELS, Display, Moment, Shown, no_rows
from clusterlab_gui.style.theme import Theme, mix, tint

_MOST_RINGED = 60
"""A larger selection stands out by the fading of the rest alone."""
_CHANCE_LEVELS = 12
_MOST_MARKERS = 240
"""Beyond this many clusters, markers repeat."""


@dataclass(frozen=True, eq=False)
class _Marked:
    """What each point looks like."""

    codes: Labels
    markers: list[Marker]
    groups: int
    """Markers whose codes are equal modulo this are shades of one cluster."""
    ringed: Ints
    ring: Marker


class Points:
    """A row that is alone on its spot is a marker, and rows that share one are a disc."""

    def __init__(self) -> None:
        self._key: object = None
        self._clouds: list[PointCloud] = []
        self._discs: _StackDiscs | None = None

    def __call__(self, drawing: Drawing) -> None:
        shown, layout = drawing.shown, drawing.shown.layout
        if layout is None:
            self._key, self._clouds, self._discs = None, [], None
            return
        display, sizes, stacks = shown.display, drawing.sizes, drawing.sizes.stacks
        look = shown.moment, shown.coloring, shown.selection, display.theme, display.shapes
        if (key := (layout, stacks, look)) != self._key:
            marked = _marked(shown, layout)
            self._key, self._clouds = key, _clouds(layout, stacks, marked, display.theme.dark)
            self._discs = _StackDiscs(stacks, marked, display.theme.paper) if stacks else None
        if self._discs is not None:
            self._discs.draw(drawing)
        for cloud in self._clouds:
            cloud.draw(drawing.painter, drawing.mapping, sizes.single, sizes.opacity)


class _StackDiscs:
    def __init__(self, stacks: Stacks, marked: _Marked, paper: str) -> None:
        self._stacks, self._ring = stacks, marked.ring
        counts = stacks.tally(marked.codes, len(marked.markers))
        used = np.flatnonzero(counts.any(axis=0))
        used = used[np.argsort(used % marked.groups, kind="stable")]
        markers = [marked.markers[code] for code in used]
        self._discs = Discs(stacks.xy, counts[:, used], markers, paper)
        self._ringed = np.flatnonzero(np.bincount(stacks.of_point[marked.ringed] + 1)[1:])

    def draw(self, drawing: Drawing) -> None:
        painter, mapping, radii = drawing.painter, drawing.mapping, drawing.sizes.discs
        self._discs.draw(painter, mapping, radii)
        painter.setPen(pen(tint(self._ring.color, self._ring.strength), 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        pixels = mapping.pixels(self._stacks.xy[self._ringed])
        for pixel, radius in zip(pixels, radii[self._ringed] + 1.5, strict=True):
            painter.drawEllipse(point(pixel), radius, radius)


def cluster_marker(cluster: int, color: str, display: Display) -> Marker:
    return Marker(color, SHAPES[cluster % len(SHAPES)] if display.shapes else "circle")


def chance_marker(share: float, theme: Theme) -> Marker:
    """For a point with this share of the highest chance. Its area grows with it."""
    color = mix(mix(theme.unlabeled, theme.paper, 0.3), theme.ink, share**0.5)
    return Marker(color, size=(0.25 + 3.75 * share) ** 0.5)


def _clouds(layout: Layout, stacks: Stacks | None, marked: _Marked, dark: bool) -> list[PointCloud]:
    """The points that are alone, and their rings."""
    alone, ringed = slice(None) if stacks is None else stacks.singles, marked.ringed
    if stacks is not None:
        ringed = ringed[stacks.of_point[ringed] < 0]
    clouds = (
        PointCloud(layout.xy[alone], marked.codes[alone], marked.markers, dark),
        PointCloud(layout.xy[ringed], np.zeros(len(ringed), np.int32), [marked.ring], dark),
    )
    return [cloud for cloud in clouds if len(cloud.xy)]


def _marked(shown: Shown, layout: Layout) -> _Marked:
    theme, moment = shown.display.theme, shown.moment
    codes, markers, groups = _marks(shown, len(layout.xy))
    if (estimated := shown.hollow_estimates) is not None:
        hollow = [replace(marker, hollow=True, size=0.85) for marker in markers]
        codes, markers = codes + estimated * np.int32(len(markers)), markers + hollow
    ringed = moment.changed if moment is not None and shown.coloring is None else no_rows()
    ring = Marker(theme.ink, size=1.5, hollow=True, strength=0.8)
    if shown.selection:
        chosen = shown.selection.among(layout.features)
        if np.count_nonzero(chosen) <= _MOST_RINGED:
            ringed, ring = np.flatnonzero(chosen), Marker(theme.ink, size=1.35, hollow=True)
        if len(shown.selection) > 1:
            faded = [_faded(marker, theme.paper) for marker in markers]
            codes, markers = codes + ~chosen * np.int32(len(markers)), markers + faded
    return _Marked(codes, markers, groups, ringed, ring)


def _faded(marker: Marker, paper: str) -> Marker:
    return replace(marker, color=mix(marker.color, paper, 0.6), strength=0.6)


def _marks(shown: Shown, points: int) -> tuple[Labels, list[Marker], int]:
    """A code for each point, the marker for each code, and after how many the groups repeat."""
    theme = shown.display.theme
    if (coloring := shown.coloring) is not None:
        display = replace(shown.display, shapes=shown.display.shapes and not coloring.is_scale)
        own = [cluster_marker(index, color, display) for index, color in enumerate(coloring.colors)]
        return coloring.codes + 1, [Marker(theme.unlabeled, hollow=True), *own], len(own) + 1
    if shown.moment is None:
        return np.zeros(points, np.int32), [Marker(theme.unlabeled)], 1
    return _cluster_marks(shown.moment, shown.display)


def _cluster_marks(moment: Moment, display: Display) -> tuple[Labels, list[Marker], int]:
    labels, colors, theme = moment.labels, moment.colors, display.theme
    if (chances := moment.chances) is not None:
        levels = np.rint(chances / (chances.max() or 1.0) * _CHANCE_LEVELS).astype(np.int32)
        shares = np.linspace(0, 1, _CHANCE_LEVELS + 1)
        return levels, [chance_marker(share, theme) for share in shares.tolist()], 1
    if len(colors) > _MOST_MARKERS:
        labels = np.where(labels < 0, labels, labels % _MOST_MARKERS)
        colors = colors[:_MOST_MARKERS]
    own = [cluster_marker(cluster, color, display) for cluster, color in enumerate(colors)]
    others = [Marker(theme.unlabeled), Marker(NOISE_COLOR, CROSS)]
    codes, stride = labels + len(others), len(others) + len(own)
    if moment.doubt is not None:
        pale = mix(theme.unlabeled, theme.paper, 0.55)
        shares = np.linspace(0, 0.9, DOUBT_LEVELS)
        tones = [[replace(m, color=mix(m.color, pale, share)) for m in own] for share in shares]
        markers = [marker for tone in tones for marker in others + tone]
        return codes + moment.doubt * np.int32(stride), markers, stride
    if moment.core is not None:
        rim = [replace(marker, hollow=True, size=0.85) for marker in (others[0], *own)]
        markers = [*others, *own, rim[0], others[1], *rim[1:]]
        return codes + ~moment.core * np.int32(stride), markers, stride
    return codes, others + own, stride
