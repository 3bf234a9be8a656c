"""An axis of a plot, in the window or in a report: its units, and ticks at round values."""

import math
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.wording import day, number

_WIDE_LOG_SPAN = 2.5
"""Past this many powers of e, ticks stand at 1 and 3 times the powers of ten."""


@dataclass(frozen=True)
class Log:
    """ln(value + shift). A new value too low to have a logarithm counts as `lowest`."""

    shift: float
    lowest: float

    def apply(self, values: Floats) -> Floats:
        shifted = values + self.shift
        return np.asarray(np.log(np.where(shifted <= 0, self.lowest + self.shift, shifted)))

    def undo(self, values: Floats) -> Floats:
        return np.asarray(np.exp(values.clip(max=700)) - self.shift)


@dataclass(frozen=True)
class Axis:
    title: str
    column: str = ""
    """Empty if the axis is not a column of the table."""
    log: Log | None = None
    """If set, positions along the axis are logarithms."""
    date: bool = False
    words: tuple[tuple[float, str], ...] = ()
    """The answers of a scale or a category, each with its position."""
    nominal: bool = False
    """Its positions only tell the `words` apart."""

    def text(self, value: float, digits: int) -> str:
        if self.nominal and self.words:
            return min(self.words, key=lambda word: abs(word[0] - value))[1]
        return day(value) if self.date else number(value, digits)

    def values(self, positions: Floats) -> Floats:
        """In the user's units."""
        return self.log.undo(positions) if self.log else positions

    def ticks(self, low: float, high: float, most: float, whole: bool = False) -> dict[float, str]:
        """Position -> label, for about `most` round values or fewer between two positions."""
        if self.nominal and not self.words:
            return {}
        first, last = self.values(np.array([low, high])).tolist()
        step, values = _round_values(first, last, most, float(whole or self.date))
        if self.log is None:
            return {value: day(value) if self.date else _label(value, step) for value in values}
        if high - low > _WIDE_LOG_SPAN:
            top = math.ceil(math.log10(max(last, 1e-300)))
            values = [0.0, *(m * 10.0**e for e in range(top - 12, top + 1) for m in (1, 3))]
        values = [value for value in values if first <= value <= last]
        ticks, previous = {}, -math.inf
        for position, value in zip(self.log.apply(np.array(values)).tolist(), values, strict=True):
            if position - previous > 0.7 * (high - low) / most:
                ticks[position], previous = _short_label(value), position
        return ticks


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no less."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * m for m in (1, 2, 5, 10) if power * m >= least)


def _round_values(low: float, high: float, most: float, least: float) -> tuple[float, list[float]]:
    """A round step, and its multiples."""
    step = round_step(max((high - low) / most, least, 1e-300))
    return step, [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _label(value: float, step: float) -> str:
    """With as many decimals as its neighbors."""
    if not 1e-7 < step < 1e6:
        return _short_label(value)
    return f"{value:,.{max(-math.floor(math.log10(step)), 0)}f}"


def _short_label(value: float) -> str:
    for size, letter in ((1e15, ""), (1e12, "T"), (1e9, "B"), (1e6, "M")):
        if abs(value) >= size:
            return f"{value / size:.14g}{letter}" if letter else f"{value:.14g}"
    return f"{value:,.14g}"
