"""From positions along an axis to pixels."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis

Positions = TypeVar("Positions", float, Floats)

_LETTER_WIDTH = 7
_ROUNDING = 1.5
"""A round step is on average this much longer than the least that is allowed."""


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float
    high: float
    start: float
    """The pixel of `low`."""
    end: float
    tick_spacing: float = 80
    """In pixels, roughly."""

    def __call__(self, positions: Positions) -> Positions:
        share = (positions - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """Each one's pixel, and its value in the user's units."""
        most = max(abs(self.end - self.start) / self.tick_spacing, 2) * _ROUNDING
        labels = self.axis.ticks(self.low, self.high, most)
        ticks = [(float(self(position)), label) for position, label in labels.items()]
        while any(0 < b - a < _LETTER_WIDTH * len(text) for (a, _), (b, text) in pairwise(ticks)):
            ticks = ticks[::2]  # only side by side can they collide: upward, pixels descend
        return ticks


def padded(low: float, high: float, margin: float = 0.04) -> tuple[float, float]:
    """A range with some room around it, even if it was a single value."""
    room = max((high - low) * margin, 1e-12 * abs(high)) if high > low else abs(high) / 10 or 1.0
    return low - room, high + room
