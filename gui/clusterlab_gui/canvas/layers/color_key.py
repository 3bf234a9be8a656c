"""A key in the lower right corner, for whatever the legend beside the canvas does not explain."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from clusterlab.base.wording import number
from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.points import chance_marker, cluster_marker
from clusterlab_gui.plotting.markers import CROSS, Marker, paint_marker
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Display
from clusterlab_gui.style.theme import mix, tint

_MOST_ENTRIES = 14

Entry = tuple[Marker | None, str]


def draw_key(drawing: Drawing) -> None:
    entries, marks = _entries(drawing), _mark_entries(drawing)
    if not entries and not marks:
        return
    painter, metrics = drawing.painter, QFontMetricsF(drawing.painter.font())
    view, line = drawing.mapping.rect, 1.1 * metrics.height()
    longest = min(18 * line, view.width() - 2 * line)

    def shortened(text: str) -> str:
        return metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, longest)

    def width_of(entry: Entry) -> float:
        return metrics.horizontalAdvance(shortened(entry[1])) + line * (1.7 if entry[0] else 0.8)

    # In one line, it lies in the margin under the points.
    in_line = len(entries) <= _MOST_ENTRIES and sum(map(width_of, entries + marks)) < view.width()
    most = min(_MOST_ENTRIES, max(int((view.height() - 8) / line) - len(marks), 2))
    if len(entries) > most and not in_line:
        entries[most - 1 :] = [(None, f"and {len(entries) - most + 1:,} more")]
    entries += marks
    widths = list(map(width_of, entries))
    size = (sum(widths), line + 4) if in_line else (max(widths), line * len(entries) + 4)
    box = QRectF(0, 0, *size)
    box.moveBottomRight(view.bottomRight() - QPointF(1, 1))
    drawing.tags.kept_clear.append(box)
    painter.setPen(pen(drawing.theme.line))
    painter.setBrush(tint(drawing.theme.paper, 0.85))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(drawing.theme.ink))
    at = box.topLeft() + QPointF(0.4 * line, 2)
    for (marker, text), width in zip(entries, widths, strict=True):
        if marker is not None:
            paint_marker(painter, marker, at + QPointF(0.3 * line, line / 2), 0.24 * line)
        words = QRectF(at.x() + (0.9 * line if marker else 0), at.y(), width, line)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, shortened(text))
        at += QPointF(width, 0) if in_line else QPointF(0, line)


def _named(colors: list[str], names: list[str], display: Display) -> list[Entry]:
    return [(cluster_marker(i, color, display), names[i]) for i, color in enumerate(colors)]


def _mark_entries(drawing: Drawing) -> list[Entry]:
    """What the shapes mean, whatever their colors do."""
    entries, gray = list[Entry](), drawing.theme.unlabeled
    if drawing.shown.hollow_estimates is not None:
        entries.append((Marker(gray, hollow=True), "gaps estimated"))
    if (stacks := drawing.sizes.stacks) is not None:
        where = "close together" if stacks.bands.any() else "on one spot"
        entries.append((Marker(gray, size=1.5), f"disc: up to {stacks.sizes[0]:,} rows {where}"))
    return entries


def _entries(drawing: Drawing) -> list[Entry]:
    shown, theme = drawing.shown, drawing.theme
    if (coloring := shown.coloring) is not None:
        if not coloring.title:
            return []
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
    if moment.chances is not None:
        entries.append((None, "Chance to be drawn next:"))
        for share in (0.0, 0.25, 1.0):
            chance = number(100 * share * moment.chances.max(), 2)
            entries.append((chance_marker(share, theme), f"{chance}%"))
    if moment.core is not None:
        entries += [(Marker(theme.ink), "core"), (Marker(theme.ink, hollow=True), "border")]
    if moment.core is not None or (drawing.for_file and moment.noise):
        entries.append((Marker(NOISE_COLOR, CROSS), "noise"))
    if moment.doubt is not None and moment.doubt.any():
        entries.append((Marker(mix(theme.unlabeled, theme.paper, 0.55)), "pale: unsure"))
    if len(moment.changed):
        entries.append((Marker(theme.ink, size=1.3, hollow=True), "changed cluster"))
    return entries
