"""Percentages, which come as "24%", as a plain 24, and as the 0.24 that a spreadsheet stores."""

from dataclasses import replace

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.tables.table import Column, Kind

NOTE = "In {}, took percentages and fractions alike: 24% is 0.24."
_BEYOND_THE_RANGE = np.log(3)
_NEAR_THE_MEDIAN = np.log(4)
"""Both ratios are well under the 10 that lies halfway between the two readings."""
_NO_OVERFLOW = 1e290


def factor_to(reference: Floats, values: Floats, *, signed: bool) -> float | None:
    """What brings `values` to the unit of `reference`, or None if their size does not tell.

    `signed` says that `values` have the percent sign; otherwise `reference` has it.
    """
    known, sizes = _log_sizes(reference), _log_sizes(values)
    if not len(known) or not len(sizes):
        return 1
    typical = np.median(sizes)
    readings = {factor: typical + np.log(factor) for factor in (1, 0.01 if signed else 100)}
    low, high = known.min() - _BEYOND_THE_RANGE, known.max() + _BEYOND_THE_RANGE
    fitting = [factor for factor, size in readings.items() if low <= size <= high]
    if len(fitting) == 1:
        return fitting[0]
    off = {factor: abs(size - np.median(known)) for factor, size in readings.items()}
    nearest = min(off, key=off.__getitem__)
    return None if fitting and off[nearest] > _NEAR_THE_MEDIAN else nearest


def times(values: Floats, factor: float) -> Floats:
    """Rounded, so that 0.07 gives 7 and not 7.000000000000001."""
    return np.asarray(np.round(np.clip(values, -_NO_OVERFLOW, _NO_OVERFLOW) * factor, 13))


def in_one_unit(column: Column) -> Column:
    """Where only some cells have the sign, the fewer follow the others, or count as unparsed."""
    if column.values is None or column.kind is Kind.DATE:
        return column
    if not (signed := column.percent_signs()).any():
        return column
    odd = ~column.gaps & (signed != column.in_percent)
    factor = factor_to(column.values[~odd], column.values[odd], signed=not column.in_percent)
    if factor == 1:
        return column
    values = column.values.copy()
    values[odd] = np.nan if factor is None else times(values[odd], factor)
    gaps = np.isnan(values)
    unparsed = np.union1d(column.unparsed, np.flatnonzero(gaps & odd))
    return replace(column, values=values, gaps=gaps, unparsed=unparsed)


def _log_sizes(values: Floats) -> Floats:
    """Without gaps, and without zeros, which are the same in either unit."""
    sizes = np.abs(values)
    return np.log(sizes[sizes > 0])
