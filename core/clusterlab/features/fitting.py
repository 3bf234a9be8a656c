"""Fit each column's scaling to the rows that are clustered."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from clusterlab.base.arrays import Floats, Ints, standard_deviation
from clusterlab.base.axis import Log
from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint
from clusterlab.features.categories import groups_of, is_categorical
from clusterlab.features.encoder import Category, Measure
from clusterlab.features.preparation import Preparation
from clusterlab.tables.table import Column, Kind, Table

MOST_LEVELS = 50
LARGEST_VALUE = 1e100  # sums of squares must stay finite
_ROWS_FOR_A_CENTER = 50_000


def fit_parts(table: Table, preparation: Preparation, rows: Ints) -> tuple[Measure | Category, ...]:
    columns = [table[name] for name in preparation.columns]
    chosen = slice(None) if len(rows) == table.rows else rows
    measures = {
        column.name: _fit_measure(column, chosen, preparation)
        for column in columns
        if not is_categorical(column)
    }
    if len(measures) == len(columns):
        _require_measurable(measures.values(), table, chosen)
        return tuple(measures.values())
    variances = [m.encode(m.read(table[name], chosen)).var() for name, m in measures.items()]
    typical = float(np.mean(variances)) if any(variances) else 1.0
    return tuple(
        measures.get(column.name) or _fit_category(column, chosen, preparation, typical)
        for column in columns
    )


def fit_log(values: Floats) -> Log:
    """Plain ln for positive values; else shifted by a small step in the column's own units."""
    lowest = float(values.min())
    if lowest > 0:
        return Log(0.0, lowest)
    above = values[values > lowest] - lowest
    step = float(np.quantile(above, 0.1, method="lower")) if len(above) else 1.0
    return Log(step - lowest, lowest)


def _require_measurable(measures: Iterable[Measure], table: Table, rows: Ints | slice) -> None:
    widest = 0.0
    for measure in measures:
        widest = max(widest, float(np.ptp(measure.encode(measure.read(table[measure.name], rows)))))
        if widest >= 1 / LARGEST_VALUE:
            return
    if widest:
        raise Refusal("The rows differ by less than 1e-100, too little to measure. Scale them.")


def _fit_measure(column: Column, rows: Ints | slice, preparation: Preparation) -> Measure:
    checkpoint()
    measure = Measure(column.name)
    if preparation.missing == "median":
        measure = replace(measure, fill=float(np.nanmedian(measure.read(column, rows))))
    values = np.ascontiguousarray(measure.read(column, rows)[:, 0])
    if column.name in preparation.log:
        log = fit_log(values)
        measure, values = replace(measure, log=log), log.apply(values)
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST_VALUE:
        raise Refusal(f'"{column.name}" holds a number beyond 1e100. Correct it or leave it out.')
    if high - low <= 8 * np.spacing(max(-low, high)):  # constant but for rounding
        return replace(measure, center=low)
    center, spread = _center_and_spread(values, low, high, preparation.scale)
    return replace(measure, center=center, spread=spread)


def _center_and_spread(values: Floats, low: float, high: float, scale: str) -> tuple[float, float]:
    """Neither depends on the order of the rows, not even in the last bit."""
    if scale == "none" and len(values) > _ROWS_FOR_A_CENTER:
        return _coarse_mean(values, high - low), 1.0
    ordered = np.sort(values)
    median = float(ordered[len(ordered) // 2])
    if scale == "none":
        return median, 1.0
    if scale == "minmax":
        return median, high - low
    deviations = ordered - median
    if scale == "robust":
        lower, upper = np.quantile(deviations, [0.25, 0.75])
        return median, float(upper - lower or standard_deviation(deviations))
    return median + float(deviations.mean()), standard_deviation(deviations)


def _coarse_mean(values: Floats, extent: float) -> float:
    """Near the mean, which is all that centering needs, and quicker than sorting."""
    grid = 2.0 ** (np.floor(np.log2(extent)) - 12)
    return float(np.round(values.mean() / grid) * grid)


def _fit_category(
    column: Column, rows: Ints | slice, preparation: Preparation, variance: float
) -> Category:
    """Weighted so that its levels together have the `variance` of a typical measurement."""
    groups = groups_of(column)
    codes = groups.codes[rows]
    counts = np.bincount(codes[codes >= 0], minlength=len(groups.levels))
    commonest = int(counts.argmax())
    counts[commonest] += np.count_nonzero(codes < 0)
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    kept = kept[counts[kept] > 0]
    shares = counts[kept] / len(codes)
    return Category(
        column.name,
        levels=tuple(groups.levels[index] for index in kept),
        shares=tuple(shares.tolist()),
        weight=float(np.sqrt(variance / ((shares * (1 - shares)).sum() or variance))),
        by_value=column.values is not None and column.kind is not Kind.DATE,
        fill=groups.levels[commonest] if preparation.missing == "median" else None,
    )
