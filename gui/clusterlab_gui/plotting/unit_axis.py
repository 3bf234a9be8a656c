"""An axis whose ticks are in the user's units: plain numbers, logarithms, dates or names."""

import html
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFont

from clusterlab.analysis.projections import Axis
from clusterlab.base.wording import day
from clusterlab_gui.plotting.paint_guard import guarded_painting
from clusterlab_gui.style.theme import Theme

Ticks = list[tuple[float, list[float]]]


class UnitAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self._axis, self._whole = Axis(""), False
        self._names: Mapping[float, str] | None = None
        self._look: tuple[Theme, QFont] | None = None
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=4, maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False)

    def set_axis(
        self, axis: Axis, *, whole: bool = False, names: Mapping[float, str] | None = None
    ) -> None:
        """Ticks are only at `whole` numbers, or only at the places that have `names`."""
        if (axis, whole, names) != (self._axis, self._whole, self._names):
            self._axis, self._whole, self._names = axis, whole, names
            self._relabel()

    def set_look(self, theme: Theme, font: QFont) -> None:
        self._look = theme, font
        self.setPen(theme.line)
        self.setTextPen(theme.muted)
        self.setTickFont(font)
        self.label.setFont(font)
        self._relabel()

    def texts(self, low: float, high: float, pixels: float) -> list[str]:
        spacing, values = self.tickValues(low, high, pixels)[0]
        return self.tickStrings(values, 1.0, spacing)

    def paint(self, *arguments: Any) -> None:
        with guarded_painting():
            super().paint(*arguments)

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        if self._names is not None:
            return [(1.0, [place for place in self._names if low <= place <= high])]
        line = self._look[1].pointSizeF() * 1.8 if self._look else 16.0
        room = line * (2.6 if self.orientation == "left" else 5.5 if self._axis.date else 4.2)
        if self._whole and self.orientation != "left":
            room = line * (0.7 + 0.5 * len(f"{high:.0f}"))
        most = max(pixels / room, 2.0)
        if self._axis.log is None:
            least = 1.0 if self._whole or self._axis.date else 0.0
            return [_round_ticks(low, high, most, least)]
        first, last = self._axis.values(np.array([low, high])).tolist()
        spacing, values = _round_ticks(first, last, most)
        if high - low > 2.5:
            top = math.ceil(math.log10(max(last, 1e-300)))
            values = [0.0, *(m * 10.0**e for e in range(top - 12, top + 1) for m in (1, 3))]
        places = self._axis.log.apply(np.array([v for v in values if first <= v <= last]))
        kept: list[float] = []
        for place in places.tolist():
            if not kept or place - kept[-1] > 0.7 * (high - low) / most:
                kept.append(place)
        return [(spacing, kept)]

    def tickStrings(self, places: Sequence[float], _scale: Any, spacing: float) -> list[str]:
        if self._names is not None:
            return [self._names[place] for place in places]
        values = self._axis.values(np.array(places)).tolist()
        if self._axis.date:
            return list(map(day, values))
        if self._axis.log is not None:
            shift = abs(self._axis.log.shift)
            return [_shortest(0.0 if abs(value) < 1e-9 * shift else value) for value in values]
        if not 1e-7 < spacing < 1e6:
            return [_shortest(value) for value in values]
        return [f"{value + 0.0:,.{max(-math.floor(math.log10(spacing)), 0)}f}" for value in values]

    def _relabel(self) -> None:
        color = self._look[0].muted if self._look else "gray"
        self.setLabel(html.escape(self._axis.title), color=color)  # pyqtgraph reads it as HTML
        self.showLabel(bool(self._axis.title))
        self.picture = None
        self.update()


def _round_ticks(
    low: float, high: float, most: float, least: float = 0.0
) -> tuple[float, list[float]]:
    rough = max((high - low) / most, least, 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    spacing = next(power * m for m in (1, 2, 5, 10) if power * m >= rough)
    steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
    return spacing, [step * spacing for step in steps]


def _shortest(value: float) -> str:
    for size, letter in ((1e15, ""), (1e12, "T"), (1e9, "B"), (1e6, "M")):
        if abs(value) >= size:
            return f"{value / size:.10g}{letter}" if letter else f"{value:.10g}"
    return f"{value + 0.0:,.10g}"
