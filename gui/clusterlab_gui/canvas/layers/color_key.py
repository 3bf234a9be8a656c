"""A key in the corner, for whatever the legend beside the canvas does not explain."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.points import cluster_marker
from clusterlab_gui.plotting.markers import CROSS, Marker, paint_marker
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Display
from clusterlab_gui.style.theme import mix, tint

_MOST_ENTRIES = 14

Entry = tuple[Marker | None, str]


def draw_key(drawing: Drawing) -> None:
    entries = _entries(drawing)
    if not entries:
        return
    if len(entries) > _MOST_ENTRIES:
        entries[_MOST_ENTRIES - 1 :] = [(None, f"and {len(entries) - _MOST_ENTRIES + 1:,} more")]
    painter, metrics = drawing.painter, QFontMetricsF(drawing.painter.font())
    line = 1.1 * metrics.height()
    texts = [
        metrics.elidedText(text, Qt.TextElideMode.ElideRight, 13 * line) for _, text in entries
    ]
    width = max(map(metrics.horizontalAdvance, texts)) + 1.8 * line
    box = QRectF(drawing.mapping.width - width - 1, 1, width, line * len(entries) + 6)
    painter.setPen(pen(drawing.theme.line))
    painter.setBrush(tint(drawing.theme.paper, 0.85))
    painter.drawRoundedRect(box, 4, 4)
    for row, ((marker, _), text) in enumerate(zip(entries, texts, strict=True)):
        left, top = box.left() + 0.4 * line, box.top() + 3 + row * line
        if marker is not None:
            paint_marker(painter, marker, QPointF(left + 0.3 * line, top + line / 2), 0.24 * line)
            left += line
        painter.setPen(QColor(drawing.theme.ink))
        painter.drawText(QRectF(left, top, width, line), Qt.AlignmentFlag.AlignVCenter, text)


def _named(colors: list[str], names: list[str], display: Display) -> list[Entry]:
    return [(cluster_marker(i, color, display), names[i]) for i, color in enumerate(colors)]


def _entries(drawing: Drawing) -> list[Entry]:
    shown, theme = drawing.shown, drawing.theme
    if (coloring := shown.coloring) is not None:
        if coloring.is_scale:
            low, halfway, high = coloring.names
            ramp = [Marker(color) for color in coloring.colors]
            middle = ramp[len(ramp) // 2]
            return [(None, coloring.title), (ramp[-1], high), (middle, halfway), (ramp[0], low)]
        return [(None, coloring.title), *_named(coloring.colors, coloring.names, shown.display)]
    if (moment := shown.moment) is None:
        return []
    entries: list[Entry] = []
    if drawing.for_file and moment.sizes.any():
        entries += _named(moment.colors, moment.titles, shown.display)
    if moment.core is not None:
        entries += [(Marker(theme.ink), "core"), (Marker(theme.ink, hollow=True), "border")]
    if moment.core is not None or (drawing.for_file and moment.noise):
        entries.append((Marker(NOISE_COLOR, CROSS), "noise"))
    if moment.doubt is not None and moment.doubt.any():
        entries.append((Marker(mix(theme.unlabeled, theme.paper, 0.55)), "pale: unsure"))
    if len(moment.changed):
        entries.append((Marker(theme.ink, size=1.3, hollow=True), "changed cluster"))
    return entries
