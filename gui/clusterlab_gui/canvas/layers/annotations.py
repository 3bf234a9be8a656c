"""Words on the canvas: the names of rows, and where the columns point in a PCA view."""

from itertools import islice

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.mark_sizes import MarkSizes
from clusterlab_gui.plotting.strokes import arrow, point
from clusterlab_gui.plotting.tags import UPPER_RIGHT, Rank, Tag
from clusterlab_gui.style.theme import tint

_MOST_NAMES, _MOST_DIRECTIONS = 300, 12
_ARROW_MARGIN = 8


def draw_row_names(drawing: Drawing) -> None:
    """As many as have room; only the selected rows', if there are any."""
    shown, layout = drawing.shown, drawing.shown.layout
    if not shown.display.row_names or layout is None:
        return
    low, high = drawing.mapping.box
    wanted = ((layout.xy >= low) & (layout.xy <= high)).all(axis=1)
    if shown.selection:
        wanted &= shown.selection.among(layout.features)
    points, others, gaps = _one_for_each_mark(np.flatnonzero(wanted), drawing.sizes)
    for at in range(0, len(points), len(points) // _MOST_NAMES + 1):
        name = layout.features.point_title(points[at]) + f" +{others[at]:,}" * bool(others[at])
        pixel = drawing.mapping.pixels(layout.xy[points[at]])
        drawing.tags.want(Tag(name, pixel, Rank.ROW, UPPER_RIGHT, (gaps[at],), patch=False))


def _one_for_each_mark(points: Ints, sizes: MarkSizes) -> tuple[Ints, Ints, Floats]:
    """The first of `points` on each, how many others are with it, and the mark's radius."""
    if sizes.stacks is None:
        return points, np.zeros_like(points), np.full(len(points), sizes.single)
    own = sizes.stacks.of_point[points]
    marks = np.where(own < 0, len(sizes.discs) + points, own)
    _, first, counts = np.unique(marks, return_index=True, return_counts=True)
    return points[first], counts - 1, np.append(sizes.discs, sizes.single)[own[first]]


def draw_directions(drawing: Drawing) -> None:
    layout, painter, mapping = drawing.shown.layout, drawing.painter, drawing.mapping
    if layout is None or not layout.directions or not drawing.shown.display.directions:
        return
    origin = mapping.pixels(np.zeros(2))
    if not mapping.rect.contains(point(origin)):
        return
    longest = dict(islice(layout.directions.items(), _MOST_DIRECTIONS))
    ways = np.array(list(longest.values())) * [1, -1]
    ways *= 0.36 * mapping.size.min() / (np.hypot(*ways[0]) or 1.0)
    # All shrink alike until each ends in view, so that their lengths can still be compared.
    room = (np.where(ways > 0, mapping.size - origin, origin) - _ARROW_MARGIN).clip(min=1)
    ways /= max((np.abs(ways) / room).max(), 1.0)
    muted = drawing.theme.muted
    for name, way in zip(longest, ways, strict=True):
        arrow(painter, origin, origin + way, tint(muted, 0.8), 1.0)
        text, side = layout.features.title_of(name), (way[0], way[1])
        drawing.tags.want(
            Tag(text, origin + way, Rank.DIRECTION, side, (3.0, 14.0), color=muted, tip=name)
        )
