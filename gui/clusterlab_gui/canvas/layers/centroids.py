"""Cluster centers: where they are, where they have been and where they go next."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont

from clusterlab.document.palette import cluster_colors
from clusterlab_gui.canvas.drawing import RADIUS, Drawing
from clusterlab_gui.canvas.layers.center_images import draw_center_images
from clusterlab_gui.canvas.positions import center_spots
from clusterlab_gui.plotting.strokes import arrow, lines, pen, point, polygon
from clusterlab_gui.plotting.tags import ABOVE, Rank, Tag
from clusterlab_gui.style.theme import mix, tint

MOST_SPOKES = 5000
_MOST_NUMBERED, _MOST_PATHS, _LONGEST_PATH = 40, 100, 120
_SHORTEST_STRETCH = 5
_BADGE = 7.5


def draw_centers(drawing: Drawing) -> None:
    moment, pixels = drawing.shown.moment, drawing.center_pixels
    if moment is None:  # placed by hand, and no run to show yet
        spots = center_spots(drawing.shown)
        numbers, colors = list(range(len(spots))), cluster_colors(len(spots))
        pixels = drawing.mapping.pixels(spots)
    elif pixels is not None:
        numbers = [moment.result.number_of(own) for own in range(len(pixels))]
        colors = moment.colors
    else:
        return
    painter, numbered = drawing.painter, len(numbers) <= _MOST_NUMBERED
    images = moment.images if moment is not None and numbered else None
    radius = (4.0 if not numbered else RADIUS if images is None else _BADGE) * drawing.magnify
    if images is not None and numbers:  # the numbers go to their corners
        pixels = draw_center_images(drawing, pixels, images[numbers], [colors[n] for n in numbers])
    font = QFont(painter.font())
    font.setBold(True)
    font.setPointSizeF(1.15 * radius * 72 / painter.device().logicalDpiY())
    painter.setFont(font)
    for number, pixel in list(zip(numbers, pixels, strict=True))[:2000]:
        at, fill = point(pixel), QColor(colors[number])
        drawing.tags.keep_clear(pixel, 1.1 * radius)
        painter.setBrush(fill)
        for color, width in ((drawing.theme.paper, 0.5), (drawing.theme.ink, 0.19)):
            painter.setPen(pen(color, width * radius))
            painter.drawEllipse(at, radius, radius)
        if numbered:
            bright = 0.3 * fill.red() + 0.59 * fill.green() + 0.11 * fill.blue() > 140
            painter.setPen(QColor("black" if bright else "white"))
            box = QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))


def draw_center_names(drawing: Drawing) -> None:
    """Beside each center its row's name, if it is one, or its number, if another covers that."""
    moment, centers = drawing.shown.moment, drawing.gliding(lambda frame: frame.centers)
    if moment is None or centers is None or moment.images is not None:
        return
    pixels, gap = drawing.pixels(centers), 1.1 * RADIUS * drawing.magnify + 2
    are_rows = len(moment.center_names) == len(centers)
    if not are_rows and len(centers) > _MOST_NUMBERED:
        return
    for own in np.flatnonzero(drawing.mapping.shows(pixels)).tolist():
        number, at = moment.result.number_of(own), pixels[own]
        if are_rows:
            name = moment.center_names[number]
            drawing.tags.want(Tag(name, at, Rank.CENTER, ABOVE, (gap, 1.5 * gap), tip=name))
        elif (np.hypot(*(pixels[own + 1 :] - at).T) < 1.2 * gap).any():
            drawing.tags.want(Tag(str(number), at, Rank.CENTER, ABOVE, (gap, 2 * gap)))


def draw_paths(drawing: Drawing) -> None:
    """A trail behind each centroid, and an arrow to where the next step takes it."""
    moment, centers = drawing.shown.moment, drawing.nearest_centers
    if moment is None or centers is None or len(centers) > _MOST_PATHS:
        return
    frames, painter, theme = moment.result.frames, drawing.painter, drawing.theme
    earlier = [f.centers for f in frames[max(moment.index - _LONGEST_PATH, 0) : moment.index]]
    now = drawing.pixels(centers)
    past = drawing.pixels(
        np.array([c for c in earlier if c is not None and len(c) == len(centers)] or [centers])
    )
    upcoming = None if moment.is_last else frames[moment.index + 1].centers
    for own, trail in enumerate(np.vstack([past, now[None]]).swapaxes(0, 1)):
        # One corner for each stretch that can be seen: long runs end in many tiny moves.
        stretch = np.hypot(*np.diff(trail, axis=0).T).cumsum() // _SHORTEST_STRETCH
        stops = trail[:-1][np.diff(stretch, prepend=0) > 0]
        color = mix(moment.color_of(own), theme.ink, 0.35)
        painter.setPen(pen(tint(color, 0.5 if moment.is_last else 0.8), 1.6 * drawing.magnify))
        painter.drawPolyline(polygon(np.vstack([stops, trail[-1]])))
        painter.setBrush(QColor(theme.paper))
        for stop in stops[: 1 if moment.is_last else None]:
            painter.drawEllipse(point(stop), 2.2, 2.2)
        if upcoming is not None and drawing.progress >= 1 and drawing.shown.display.arrows:
            arrow(painter, now[own], drawing.pixels(upcoming[own]), theme.ink, 2 * drawing.magnify)


def draw_spokes(drawing: Drawing) -> None:
    """A line from each point to its centroid."""
    shown, centers = drawing.shown, drawing.nearest_centers
    if not shown.display.spokes or centers is None or shown.moment is None or shown.layout is None:
        return
    if len(shown.layout.xy) > MOST_SPOKES:
        return
    for own, number in enumerate(shown.moment.result.numbers.tolist()):
        drawing.painter.setPen(pen(tint(shown.moment.colors[number], 0.35)))
        members = shown.layout.xy[shown.moment.labels == number]
        lines(drawing.painter, drawing.mapping.pixels(members), drawing.pixels(centers[own]))
