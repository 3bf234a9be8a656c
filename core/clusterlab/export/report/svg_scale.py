"""From positions along an axis to pixels, with ticks at round values."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from clusterlab.analysis.projections import Axis
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import day

Positions = TypeVar("Positions", float, Floats)

_LETTER_WIDTH = 7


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
        return self.start + (positions - self.low) / (self.high - self.low) * (
            self.end - self.start
        )

    def ticks(self) -> list[tuple[float, str]]:
        """Each one's pixel, and its value in the user's units."""
        wanted = max(abs(self.end - self.start) / self.tick_spacing, 2)
        low, high = self.axis.values(np.array([self.low, self.high]))
        values = _round_values(low, high, wanted, least_step=1 if self.axis.date else 0)
        if log := self.axis.log:
            powers = _round_powers(max(low, log.shift / 2, 1e-300), high, wanted)
            values = powers if len(powers) > 2 else values
        pixels = self(log.apply(values) if log else values).tolist()
        ticks = list(zip(pixels, map(self._text, values), strict=True))
        while any(0 < b - a < _LETTER_WIDTH * len(text) for (a, _), (b, text) in pairwise(ticks)):
            ticks = ticks[::2]  # only side by side can they collide: upward, pixels descend
        return ticks

    def _text(self, value: float) -> str:
        return day(value) if self.axis.date else f"{value + 0.0:,.14g}"


def padded(low: float, high: float, margin: float = 0.04) -> tuple[float, float]:
    """A range with some room around it, even if it was a single value."""
    room = max((high - low) * margin, 1e-12 * abs(high)) if high > low else abs(high) / 10 or 1.0
    return low - room, high + room


def _round_values(low: float, high: float, wanted: float, least_step: float) -> Floats:
    rough = max((high - low) / wanted, least_step)
    decimals = -math.floor(math.log10(rough))
    step = min((m * 10.0**-decimals for m in (1, 2, 5, 10)), key=lambda s: abs(math.log(s / rough)))
    multiples = np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    return np.asarray(multiples * step)


def _round_powers(low: float, high: float, wanted: float) -> Floats:
    decades = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(max(high, low)) + 1)
    for leading in (1, 2, 5), (1, 3), (1,):
        values = np.outer(decades, leading).ravel()
        values = values[(low <= values) & (values <= high)]
        if len(values) <= wanted + 1:
            break
    return values[:: int(len(values) / (wanted + 2)) + 1].astype(float)
