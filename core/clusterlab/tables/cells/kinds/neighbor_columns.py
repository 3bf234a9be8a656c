"""A column that looks like the measurements beside it is one, whatever its name suggests."""

from collections.abc import Sequence

import numpy as np

from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.table import Column, Kind

_REACH = 3
"""How many columns to either side are neighbors."""
_LONGEST_SCALE = 11


def looks_like_its_neighbors(columns: Sequence[Column], at: int) -> bool:
    """Whether it shares its range with two measurements nearby, one of them right beside it."""
    column = columns[at]
    near = range(max(0, at - _REACH), min(len(columns), at + _REACH + 1))
    ranges = {place: _range(columns[place]) for place in near if not columns[place].reason}
    if len(ranges) < 2 or column.values is None:
        return False
    low, high = _range(column)
    if high - low < 2 or (column.kind is Kind.ID and high > _LONGEST_SCALE):
        return False
    overlaps = {
        place: (min(high, top) - max(low, bottom)) / (max(high, top) - min(low, bottom))
        for place, (bottom, top) in ranges.items()
        if high <= top + (top - bottom) / 5  # 12 months are not on a scale of 10
    }
    sides = sorted(overlaps.get(place, 0) for place in (at - 1, at + 1))
    # At either end of a block of questions stands what is known of the respondent.
    if hints(column.name) & {"background", "outcome"}:
        return sides[0] == 1
    return sides[0] >= 0.6 or (sides[1] >= 0.8 and sum(o >= 0.8 for o in overlaps.values()) >= 2)


def _range(column: Column) -> tuple[float, float]:
    assert column.values is not None
    return float(np.nanmin(column.values)), float(np.nanmax(column.values))
