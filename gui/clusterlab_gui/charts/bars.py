"""Upright bars at whole numbers, with one of them marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from clusterlab.base.arrays import Floats
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import kept_inside, pen, tag, text_box
from clusterlab_gui.widgets.figures import Lines


@dataclass(frozen=True)
class Bar:
    place: int
    value: float
    color: str
    note: str = ""
    """Written above it."""
    tip: str = ""
    outlined: bool = False
    error: float = 0.0
    name: str = ""
    """What a copy calls it, if not by its place."""


class BarChart(Chart):
    clicked = Signal(object)

    def __init__(self, name: str, x_title: str) -> None:
        super().__init__(name, x_title, whole=True)
        self.bars: Sequence[Bar] = ()
        self.measure = ""
        """What the heights are, for a copy."""
        self._x_title, self._base = x_title, 0.0

    def lines(self) -> Lines:
        bars = ((bar.name or bar.place, bar.value, bar.error) for bar in self.bars)
        lines: Lines = [(self._x_title, self.measure, "Standard error"), *bars]
        width = 2 + any(bar.error for bar in self.bars)
        return [line[:width] for line in lines]

    def show_bars(
        self, bars: Sequence[Bar], first: int, last: int, *, from_zero: bool = True
    ) -> None:
        """A scale with no natural zero starts a little below its lowest bar."""
        self.bars = bars
        low = min((bar.value - bar.error for bar in bars), default=0.0)
        high = max((bar.value + bar.error for bar in bars), default=1.0)
        self._base = 0.0 if from_zero else low - 0.15 * (high - low or 1.0)
        low, high = min(low, self._base), max(high, self._base)
        self.span(first - 0.6, last + 0.6, low, high + 0.14 * (high - low))

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        notes, tops = [], []
        for bar in self.bars:
            painter.setBrush(QColor(bar.color))
            painter.setPen(pen(self.theme.ink, 1.6) if bar.outlined else Qt.PenStyle.NoPen)
            area = mapping.area(bar.place - 0.4, self._base, bar.place + 0.4, bar.value)
            painter.drawRect(area)
            painter.setPen(pen(self.theme.ink))
            top = min(area.top(), mapping.point(0, bar.value + bar.error).y())
            if bar.error:
                low = mapping.point(bar.place, bar.value - bar.error)
                painter.drawLine(QPointF(area.center().x(), top), low)
            if bar.note:
                box = text_box(painter, bar.note)
                box.moveCenter(area.center())
                notes.append((kept_inside(box, mapping.rect), bar.note))
            tops.append((area.left(), area.right(), top))
        for box, note in notes:  # above every bar that it spans
            under = (top for left, right, top in tops if left < box.right() and right > box.left())
            box.moveBottom(min(under, default=box.bottom()) - 1)
            tag(painter, kept_inside(box, mapping.rect), note, self.theme)

    def pressed(self, xy: Floats) -> None:
        if (bar := self._bar_at(xy)) is not None:
            self.clicked.emit(bar.place)

    def tip_at(self, xy: Floats) -> str:
        return bar.tip if (bar := self._bar_at(xy)) else ""

    def _bar_at(self, xy: Floats) -> Bar | None:
        return next((bar for bar in self.bars if bar.place == round(xy[0])), None)
