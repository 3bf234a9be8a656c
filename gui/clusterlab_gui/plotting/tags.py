"""Short texts on a plot, placed all at once so that none covers another or leaves the view."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from clusterlab.base.arrays import Floats
from clusterlab_gui.plotting.strokes import kept_inside, point, tag, text_box
from clusterlab_gui.style.theme import Theme

Way = tuple[float, float]
ABOVE, BELOW, RIGHT, UPPER_RIGHT = (0.0, -1.0), (0.0, 1.0), (1.0, 0.0), (1.0, -1.0)

_TURNS = [math.radians(degrees) for degrees in (0, 45, -45, 90, -90, 135, -135, 180)]
_SQUARE_TURNS = [math.radians(degrees) for degrees in (0, -90, 90, 180)]
"""For a shy tag: off a corner, it could be the next mark's."""
_WIDTHS = 14, 7
"""In lines of text: the most that a tag takes, and what it makes do with."""
_CUT = Qt.TextElideMode.ElideMiddle
"""Either end may tell a name from the next, as a category's answer does."""
_INKED, _TAKEN = 1, 2
_SHYNESS = 4.0
"""So many pixels farther from other data than from its own, a tag is plainly its own."""


class Rank(IntEnum):
    """Who chooses a place first."""

    CALLOUT = auto()
    CENTER = auto()
    DIRECTION = auto()
    ROW = auto()
    COUNT = auto()


@dataclass(frozen=True, eq=False)
class Tag:
    text: str
    pixel: Floats
    """What it is about."""
    rank: Rank = Rank.CALLOUT
    way: Way = ABOVE
    """The side to try first."""
    gaps: tuple[float, ...] = (6.0, 16.0, 28.0)
    """How far from `pixel` it may stand."""
    within: float = 0.0
    """It lies right on `pixel` if it fits a circle of this radius."""
    shy: bool = False
    """It would rather stand beside `pixel` than on it, and there keeps well off other data."""
    color: str = ""
    patch: bool = True
    tip: str = ""
    """What resting the pointer on it says."""


@dataclass(frozen=True)
class Placed:
    tag: Tag
    text: str
    box: QRectF


class Tags:
    """Layers say what they have drawn and what they want written; `draw` comes last."""

    def __init__(self, view: QRectF) -> None:
        self._view = view
        self._wanted: list[Tag] = []
        self._inked: list[tuple[Floats, Floats | float]] = []
        self.kept_clear: list[QRectF] = []
        self.placed: list[Placed] = []

    def keep_clear(self, pixel: Floats, radius: float) -> None:
        if np.isfinite(pixel).all():
            self.kept_clear.append(box := QRectF(0, 0, 2 * radius, 2 * radius))
            box.moveCenter(point(pixel))

    def note_data(self, pixels: Floats, radii: Floats | float) -> None:
        """(m, 2) marks that only a shy tag keeps off."""
        self._inked.append((pixels, radii))

    def add(self, pixel: Floats, text: str) -> None:
        """A callout: on its spot, or as near as there is room."""
        self.want(Tag(text, pixel, within=math.inf))

    def want(self, wanted: Tag) -> None:
        if wanted.text and np.isfinite(wanted.pixel).all():
            self._wanted.append(wanted)

    def tip_at(self, pixel: Floats) -> str:
        return next((one.tag.tip for one in self.placed if one.box.contains(point(pixel))), "")

    def draw(self, painter: QPainter, theme: Theme) -> None:
        """A tag that has no room is left out."""
        if not self._wanted:
            return
        sheet = self._sheet()
        for wanted in sorted(self._wanted, key=lambda one: one.rank):
            if (placed := self._place(painter, wanted, sheet)) is None:
                continue
            self.placed.append(placed)
            _under(sheet, placed.box)[:] = _TAKEN
            if wanted.patch:
                tag(painter, placed.box, placed.text, theme, wanted.color)
            else:
                painter.setPen(QColor(wanted.color or theme.ink))
                painter.drawText(placed.box, Qt.AlignmentFlag.AlignCenter, placed.text)

    def _sheet(self) -> NDArray[np.uint8]:
        """What is on each pixel, so that trying a place costs the same however much is drawn."""
        sheet = np.zeros((math.ceil(self._view.height()), math.ceil(self._view.width())), np.uint8)
        for pixels, radii in self._inked if any(one.shy for one in self._wanted) else ():
            reach = 0.8 * np.reshape(radii, (-1, 1))  # the corners of a round mark are empty
            corners = np.hstack([pixels - reach, pixels + reach + 1]).clip(0, 1e6).astype(int)
            for left, top, right, bottom in corners.tolist():
                sheet[top:bottom, left:right] = _INKED
        for box in self.kept_clear:
            _under(sheet, box)[:] = _TAKEN
        return sheet

    def _place(self, painter: QPainter, wanted: Tag, sheet: NDArray[np.uint8]) -> Placed | None:
        metrics = QFontMetricsF(painter.font())
        line, words = metrics.height(), " ".join(wanted.text.split())
        if not self._view.adjusted(-line, -line, line, line).contains(point(wanted.pixel)):
            return None
        # A callout's words are ClusterLab's own, and mean little in part.
        widths = [math.inf] if wanted.rank is Rank.CALLOUT else [line * own for own in _WIDTHS]
        rooms = (min(width, self._view.width() - 6) for width in widths)
        texts = (metrics.elidedText(words, _CUT, room) for room in rooms)
        for text in dict.fromkeys(texts):
            for box, outward in _tries(wanted, text_box(painter, text, pad=2)):
                box = kept_inside(box, self._view)
                if _under(sheet, box).max(initial=0) == _TAKEN:
                    continue
                if not (wanted.shy and outward and _is_near_data(sheet, box, outward)):
                    return Placed(wanted, text, box)
        return None


def _tries(wanted: Tag, box: QRectF) -> Iterator[tuple[QRectF, Way | None]]:
    """The places for `box`, the best first, each with its side of the spot; None is on it."""
    across, down = box.width() / 2, box.height() / 2
    box.moveCenter(point(wanted.pixel))
    fits, first = math.hypot(across, down) <= wanted.within, math.atan2(*wanted.way[::-1])
    if fits and not wanted.shy:
        yield box, None
    for gap in wanted.gaps:
        for turn in _SQUARE_TURNS if wanted.shy else _TURNS:
            x, y = math.cos(first + turn), math.sin(first + turn)
            longer = max(abs(x), abs(y))  # so that a side or a corner is what faces the spot
            way = x / longer, y / longer
            yield box.translated(x * gap + way[0] * across, y * gap + way[1] * down), way
    if fits and wanted.shy:
        yield box, None


def _is_near_data(sheet: NDArray[np.uint8], box: QRectF, outward: Way) -> bool:
    around = box.adjusted(-_SHYNESS, -_SHYNESS, _SHYNESS, _SHYNESS)
    around.translate(_SHYNESS * outward[0], _SHYNESS * outward[1])
    return bool((_under(sheet, around) == _INKED).any())


def _under(sheet: NDArray[np.uint8], box: QRectF) -> NDArray[np.uint8]:
    top, left = max(math.floor(box.top()), 0), max(math.floor(box.left()), 0)
    return sheet[top : max(math.ceil(box.bottom()), 0), left : max(math.ceil(box.right()), 0)]
