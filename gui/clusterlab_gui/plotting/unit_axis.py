"""An axis whose ticks are in the user's units: plain numbers, logarithms, dates or names."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from clusterlab.base.axis import Axis
from clusterlab_gui.plotting.paint_guard import guarded_painting
from clusterlab_gui.style.theme import Theme

_TITLE_MARGINS = 16


class UnitAxis(pg.AxisItem):
    _axis = Axis("")  # pyqtgraph resizes it before the constructor has finished
    title = ""
    """As much of it as the axis has room for."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self._whole = False
        self._names: Mapping[float, str] | None = None
        self._labels: dict[float, str] = {}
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

    def ticks(self, low: float, high: float, pixels: float) -> dict[float, str]:
        """Position -> label, for as many as `pixels` has room for."""
        line = self._look[1].pointSizeF() * 1.8 if self._look else 16.0
        if self._names is not None:
            return _apart(self._names.items(), low, high, line * (high - low) / max(pixels, 1))
        if self._axis.words:
            return self._words(low, high, max(pixels, 1) / (high - low), line)
        room = line * (2.6 if self.orientation == "left" else 5.5 if self._axis.date else 4.2)
        if self._whole and self.orientation != "left":
            room = line * (0.7 + 0.5 * len(f"{high:.0f}"))
        return self._axis.ticks(low, high, max(pixels / room, 2.0), self._whole)

    def tip_at(self, at: QPointF) -> str:
        """The whole name of what it shows, if its title is at this place in the scene."""
        is_on_title = self.label.isVisible() and self.label.sceneBoundingRect().contains(at)
        return (self._axis.column or self._axis.title) if is_on_title else ""

    def resizeEvent(self, event: Any = None) -> None:
        if self._axis.title and self._fitting_title() != self.title:
            self._relabel()
        super().resizeEvent(event)

    def paint(self, *arguments: Any) -> None:
        with guarded_painting():
            super().paint(*arguments)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        self._labels = self.ticks(low, high, pixels)
        return [(1.0, list(self._labels))]

    def tickStrings(self, places: Sequence[float], *_: Any) -> list[str]:
        return [self._labels[place] for place in places]

    def _words(self, low: float, high: float, scale: float, line: float) -> dict[float, str]:
        """As many as have room, each cut to that room. A unit is `scale` pixels long."""
        is_upright = self.orientation == "left"
        words = _apart(self._axis.words, low, high, line * (1 if is_upright else 2.5) / scale)
        room = min(np.diff(sorted(words)), default=high - low) * scale - line / 2
        metrics, room = QFontMetricsF(self.label.font()), 7 * line if is_upright else room
        cut = Qt.TextElideMode.ElideMiddle
        return {at: metrics.elidedText(" ".join(w.split()), cut, room) for at, w in words.items()}

    def _fitting_title(self) -> str:
        length = self.size().height() if self.orientation == "left" else self.size().width()
        metrics, title = QFontMetricsF(self.label.font()), " ".join(self._axis.title.split())
        return metrics.elidedText(title, Qt.TextElideMode.ElideRight, length - _TITLE_MARGINS)

    def _relabel(self) -> None:
        self.title = self._fitting_title()
        color = self._look[0].muted if self._look else "gray"
        # pyqtgraph reads it as HTML, and would hide an empty one, which changes the layout.
        self.setLabel(html.escape(self.title or (self._axis.title and "…")), color=color)
        self.showLabel(bool(self._axis.title))
        self.picture = None
        self.update()


def _apart(
    names: Iterable[tuple[float, str]], low: float, high: float, least: float
) -> dict[float, str]:
    """Those in view, without any that is nearer than `least` to an earlier one."""
    kept = dict[float, str]()
    for place, name in names:
        if low <= place <= high and all(abs(place - other) >= least for other in kept):
            kept[float(place)] = name
    return kept
