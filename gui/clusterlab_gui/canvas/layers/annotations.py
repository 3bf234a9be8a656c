"""Words on the canvas: the names of rows, and where the columns point in a PCA view."""

from itertools import islice

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import arrow, kept_inside, point, tag, text_box
from clusterlab_gui.style.theme import tint

_MOST_NAMES, _MOST_DIRECTIONS = 300, 8


def draw_row_names(drawing: Drawing) -> None:
    """As many as fit without covering one another; only the selected rows', if there are any."""
    shown, layout, painter = drawing.shown, drawing.shown.layout, drawing.painter
    if not shown.display.row_names or layout is None:
        return
    low, high = drawing.mapping.box
    wanted = ((layout.xy >= low) & (layout.xy <= high)).all(axis=1)
    if shown.selection:
        wanted &= shown.selection.among(layout.features)
    points = np.flatnonzero(wanted)
    painter.setPen(QColor(drawing.theme.ink))
    taken: list[QRectF] = []
    for index in points[:: len(points) // _MOST_NAMES + 1]:
        text = layout.features.point_title(index)[:30]
        box = text_box(painter, text, pad=1)
        box.moveBottomLeft(point(drawing.mapping.pixels(layout.xy[index]) + np.array([4, 0])))
        if not any(map(box.intersects, taken)):
            taken.append(box)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_directions(drawing: Drawing) -> None:
    layout, painter, mapping = drawing.shown.layout, drawing.painter, drawing.mapping
    if layout is None or not layout.directions or not drawing.shown.display.directions:
        return
    longest = list(islice(layout.directions.items(), _MOST_DIRECTIONS))
    reach = 0.36 * min(mapping.width, mapping.height) / (np.hypot(*longest[0][1]) or 1.0)
    origin = mapping.pixels(np.zeros(2))
    if not mapping.rect.contains(point(origin)):
        return
    tips = {name: origin + way * reach * [1, -1] for name, way in longest}
    for tip in tips.values():
        arrow(painter, origin, tip, tint(drawing.theme.muted, 0.8), 1.0)
    taken: list[QRectF] = []
    for name, tip in tips.items():
        box = text_box(painter, name[:28], pad=2)
        outward = (tip - origin) / (np.hypot(*(tip - origin)) or 1.0)
        box.moveCenter(point(tip + outward * [box.width() / 2 + 3, box.height() / 2 + 3]))
        box = kept_inside(box, mapping.rect)
        while any(map(box.intersects, taken)):
            box.translate(0, 3 if outward[1] >= 0 else -3)
        taken.append(box)
        tag(painter, box, name[:28], drawing.theme, drawing.theme.muted)
