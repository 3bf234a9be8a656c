"""Fit each column's scaling to the rows that are clustered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.axis import Log
from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint
from clusterlab.features.categories import code_together, coded, is_categorical
from clusterlab.features.encoder import Category, Encoder, Measure
from clusterlab.features.gaps import gap_counts
from clusterlab.features.pca import principal_axes
from clusterlab.features.preparation import Preparation
from clusterlab.features.scaling import centers_and_spreads
from clusterlab.features.typical_rows import fit_typical_rows
from clusterlab.features.weights import require_clustered, stretches, weights_of
from clusterlab.geometry.metrics import Coordinates, Metric
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.table import Column, Kind, Table

MOST_LEVELS = 50
MOST_COMPARED_LEVELS = 200
"""Where a mismatch must be exact, no level can be dropped."""
LARGEST_VALUE = 1e100  # sums of squares must stay finite

Part = Measure | Category


def fit_encoder(
    table: Table, preparation: Preparation, rows: Ints, metric: Metric
) -> tuple[Encoder, Floats]:
    """The encoder, and the (n, d) points that it makes of these `rows`."""
    require_clustered(preparation.weights, preparation.columns)
    wanted = metric.coordinates
    parts = _parts_for(table, preparation, rows, wanted)
    if preparation.weights:
        weights = weights_of(table, preparation, (part.name for part in parts))
        parts = tuple(map(_stretched, parts, stretches(weights, preparation, metric).tolist()))
    encoder = Encoder(parts)
    if preparation.components > (width := sum(encoder.widths)):
        raise Refusal(f"{width} columns cannot give {preparation.components} components.")
    scaled = encoder.scaled_rows(table, rows)
    if preparation.missing == "estimate" and gap_counts(table, encoder.columns)[rows].any():
        encoder = with_typical_rows(encoder, scaled, wanted)
        encoder.estimate_gaps(scaled)
    if preparation.components:
        origin = np.zeros(width) if wanted is Coordinates.FROM_ZERO else scaled.mean(axis=0)
        axes = principal_axes(scaled, origin, preparation.components)[0]
        encoder = replace(encoder, axes=axes, origin=origin)
    return encoder, encoder.reduce(scaled)


def with_typical_rows(encoder: Encoder, scaled: Floats, wanted: Coordinates) -> Encoder:
    widths, are_directions = np.array(encoder.widths), wanted is Coordinates.FROM_ZERO
    return replace(encoder, typical=fit_typical_rows(scaled, widths, are_directions))


def _parts_for(
    table: Table, preparation: Preparation, rows: Ints, wanted: Coordinates
) -> tuple[Part, ...]:
    if wanted is Coordinates.DEGREES:
        return _latitude_and_longitude(table, preparation.columns)
    clustered = set(preparation.columns)
    for name in preparation.log:
        if name not in clustered or is_categorical(table[name]):
            raise Refusal(f'"{name}" is not a clustered column of numbers, so it has no logarithm.')
    parts = _fit_parts(table, preparation, rows, wanted)
    if wanted is Coordinates.FROM_ZERO:
        return tuple(map(_from_zero, parts))
    if wanted is Coordinates.SHARES_OF_RANGE:
        columns = float(weights_of(table, preparation, (part.name for part in parts)).sum())
        return tuple(_one_of(part, columns) for part in parts)
    return parts


def _latitude_and_longitude(table: Table, names: Sequence[str]) -> tuple[Measure, ...]:
    if len(names) != 2 or any(table[name].values is None for name in names):
        raise Refusal("Distance on the globe needs exactly two columns: latitude, then longitude.")
    first, second = (name.lower() for name in names)
    return tuple(map(Measure, names[::-1] if "lat" in second and "lat" not in first else names))


def _from_zero(part: Part) -> Part:
    if isinstance(part, Measure):
        return replace(part, center=float(part.log.apply(np.zeros(1))[0]) if part.log else 0.0)
    return replace(part, shares=(0.0,) * len(part.levels))


def _stretched(part: Part, factor: float) -> Part:
    if isinstance(part, Measure):
        return replace(part, spread=part.spread / factor)
    return replace(part, weight=part.weight * factor)


def _one_of(part: Part, columns: float) -> Part:
    """Scaled so that its whole range, or a mismatch, is its share of a distance of 1."""
    if isinstance(part, Measure):
        return replace(part, spread=part.spread * columns)
    return replace(part, weight=1 / (2 * columns), strict=True)  # two levels differ in two places


def _fit_parts(
    table: Table, preparation: Preparation, rows: Ints, wanted: Coordinates
) -> tuple[Part, ...]:
    columns = table.parts_of(preparation.columns)
    chosen = slice(None) if len(rows) == table.rows else rows
    numbers = [column for column in columns if not is_categorical(column)]
    fitted = _fit_measures(table, numbers, chosen, preparation, wanted)
    if len(fitted) == len(columns):
        _require_measurable(fitted, table, chosen)
        return tuple(fitted)
    measures = {measure.name: measure for measure in fitted}
    variances = [m.encode(_known(m, table[name], chosen)).var() for name, m in measures.items()]
    copies = partial(weights_of, table, preparation)
    typical = float(np.average(variances, weights=copies(measures))) if any(variances) else 1.0
    every_level = wanted is Coordinates.SHARES_OF_RANGE
    code_together(columns)
    categories = [
        _fit_category(column, chosen, preparation, every_level)
        for column in columns
        if column.name not in measures
    ]
    categories = _weighted(
        categories, copies(c.name for c in categories), typical, preparation.weigh
    )
    parts = measures | {own.name: own for own in categories}
    return tuple(parts[column.name] for column in columns)


def _weighted(
    categories: list[Category], copies: Floats, variance: float, weigh: str
) -> list[Category]:
    """So that the levels of each, or of the average one, together have this `variance`."""
    own = np.array([sum(share * (1 - share) for share in part.shares) for part in categories])
    if weigh == "mismatches" and own.any():
        own[:] = np.average(own[own > 0], weights=copies[own > 0])
    weights = np.sqrt(variance / np.where(own > 0, own, variance)).tolist()
    return [replace(part, weight=weight) for part, weight in zip(categories, weights, strict=True)]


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
        widest = max(
            widest, float(np.ptp(measure.encode(_known(measure, table[measure.name], rows))))
        )
        if widest >= 1 / LARGEST_VALUE:
            return
    if widest:
        raise Refusal("The rows differ by less than 1e-100, too little to measure. Scale them.")


def _fit_measures(
    table: Table,
    columns: Sequence[Column],
    rows: Ints | slice,
    preparation: Preparation,
    wanted: Coordinates,
) -> list[Measure]:
    names, logged = [column.name for column in columns], set(preparation.log)
    known = [column.values for column in columns if column.values is not None]
    known = known if isinstance(rows, slice) else [values[rows] for values in known]
    with_gaps = {column.name for column in table.with_gaps(names)}
    known = [v[~np.isnan(v)] if n in with_gaps else v for n, v in zip(names, known, strict=True)]
    fills: list[float | None] = [None] * len(names)
    if preparation.missing == "median":
        fills = for_each_column(lambda block: np.median(block, axis=1).tolist(), known)
    logs: dict[str, Log] = {}
    for at, (name, fill) in enumerate(zip(names, fills, strict=True)):
        if fill is not None and name in with_gaps:
            known[at] = Measure(name, fill=fill).values(columns[at], rows)
        if name in logged:
            checkpoint()
            from_zero = wanted is Coordinates.FROM_ZERO
            logs[name] = fit_log(np.append(known[at], 0) if from_zero else known[at])
            known[at] = logs[name].apply(known[at])
    measures = []
    scalings = for_each_column(partial(centers_and_spreads, scale=preparation.scale), known)
    for name, fill, (center, spread, size) in zip(names, fills, scalings, strict=True):
        if size > LARGEST_VALUE:
            raise Refusal(f'"{name}" holds a number beyond 1e100. Correct it or leave it out.')
        measures.append(Measure(name, center, spread, logs.get(name), fill))
    return measures


def _known(measure: Measure, column: Column, rows: Ints | slice) -> Floats:
    """Without the gaps that are yet to be estimated."""
    values, gaps = measure.values(column, rows), column.gaps[rows]
    return values[~gaps] if measure.fill is None and gaps.any() else np.ascontiguousarray(values)


def _fit_category(
    column: Column, rows: Ints | slice, preparation: Preparation, every_level: bool
) -> Category:
    known, codes = coded(column)
    gaps, *others = np.bincount(codes[rows] + 1, minlength=len(known) + 1)
    counts = np.array(others)
    commonest = int(counts.argmax())
    if is_filled := preparation.missing == "median":
        counts[commonest] += gaps
    if every_level and (levels := np.count_nonzero(counts)) > MOST_COMPARED_LEVELS:
        raise Refusal(
            f'"{column.name}" has {levels:,} different values, and this distance compares up to '
            f"{MOST_COMPARED_LEVELS}. Cluster without it."
        )
    kept = np.sort(np.argsort(-counts, kind="stable")[: None if every_level else MOST_LEVELS])
    kept = kept[counts[kept] > 0]
    shares = counts[kept] / counts.sum()
    return Category(
        column.name,
        levels=tuple(known[index] for index in kept),
        shares=tuple(shares.tolist()),
        weight=1.0,
        by_value=column.values is not None and column.kind is not Kind.DATE,
        fill=known[commonest] if is_filled else None,
    )
