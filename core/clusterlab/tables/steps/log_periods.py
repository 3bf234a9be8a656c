"""The days that a log covers."""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.wording import day
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.table import Column

_STRAYS, _YEAR = 0.01, 365


class Period(NamedTuple):
    first: float
    last: float

    @property
    def days(self) -> float:
        return self.last - self.first + 1

    def __str__(self) -> str:
        return f"{day(self.first)} to {day(self.last)}"


def purchase_days(column: Column) -> Floats:
    """(lines,) with a gap for the few dates that lie years from the rest: a 2062 for 2026."""
    days = days_of(column)
    assert days is not None
    if not len(known := days[~np.isnan(days)]):
        return days
    low, high = np.quantile(known, [_STRAYS, 1 - _STRAYS], method="nearest")
    room = max(high - low, _YEAR)
    return np.where((days < low - 10 * room) | (days > high + room), np.nan, days)


def period_of(days: Floats) -> Period:
    return Period(float(np.fmin.reduce(days)), float(np.fmax.reduce(days)))
