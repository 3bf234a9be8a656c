"""Signs that the preparation, not the data, is deciding the result; each with its mend."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count, listing
from clusterlab.features.categories import is_categorical
from clusterlab.features.fitting import fit_log
from clusterlab.features.gaps import usable_rows
from clusterlab.features.matrix import Features
from clusterlab.features.usual_preparation import are_colors
from clusterlab.geometry.metrics import HAVERSINE, METRIC, Coordinates
from clusterlab.results.result import Result
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.cells.cell_notes import Examples, counted_as_gaps, describe_extremes
from clusterlab.tables.table import Column, Kind

MANY_ROWS = 0.05
NEARLY_ALL = 0.9
BAD_SKEW = 2.0
_ALL = slice(None)


@dataclass(frozen=True)
class Mend:
    label: str
    changes: Mapping[str, Any] = field(hash=False)
    """To the preparation."""
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    keep: tuple[str, ...] = ()
    """The columns whose extremes are to be values after all."""


@dataclass(frozen=True)
class Caution:
    message: str
    mends: tuple[Mend, ...] = ()


_NO_WEIGHTS = Mend("Remove the weights", {"weights": {}})


def cautions(features: Features, result: Result | None = None) -> list[Caution]:
    """The most pressing first."""
    if are_colors(features.table, features.preparation.columns):  # no unit or tail is at fault
        return [*_unheeded_weights(features, result), *_unmeasurable(features)]
    return [
        *_extremes(features),
        *_places(features, result),
        *_order_of_degrees(features),
        *([*_unheeded_weights(features, result)] or _dominance(features, result)),
        *_gaps(features),
        *_unmeasurable(features),
        *_unused_categories(features),
        *_long_tails(features),
        *_unparsed(features),
    ]


def estimates_note(features: Features, algorithm: Algorithm) -> Caution | None:
    """No fault, but a decision that was made for the user."""
    if not (rows := int(features.estimated.sum())):
        return None
    skipped = "the fit skips and the plot estimates"
    fate = skipped if features.gaps_skipped_by(algorithm) else "are estimated from similar rows"
    return Caution(
        f"{count(rows, 'row has', 'rows have')} gaps, which {fate}.",
        (Mend("Leave out rows with gaps", {"missing": "skip"}),),
    )


def is_skewed(column: Column) -> bool:
    """True if a long tail of high values would pass for clusters, and a logarithm would help."""
    return bool(skewed_among([column]))


def skewed_among(
    columns: Iterable[Column], least: float = BAD_SKEW, rows: Ints | slice = _ALL
) -> list[str]:
    """The names of those that `is_skewed` in these rows."""

    def judge(block: Floats) -> list[bool]:
        if block.shape[1] < 20 or not (positive := block.min(axis=1) >= 0).any():
            return [False] * len(block)
        skews = np.zeros(len(block))
        skews[positive] = _skewnesses(block[positive])
        tailed = [at for at in np.flatnonzero(skews > least) if len(np.unique(block[at])) >= 10]
        for at in tailed:
            block[at] = fit_log(block[at]).apply(block[at])
        helped = np.zeros(len(block), np.bool_)
        helped[tailed] = np.abs(_skewnesses(block[tailed])) < 0.7 * skews[tailed]
        return list(helped.tolist())

    known = {}
    for column in columns:
        if column.values is not None and not is_categorical(column):
            values, gaps = column.values[rows], column.gaps[rows]
            values = values[~gaps] if np.count_nonzero(gaps) else values
            known[column.name] = values[:: len(values) // 100_000 + 1]
    return list(compress(known, for_each_column(judge, list(known.values()))))


def long_tailed(features: Features) -> list[str]:
    """The clustered columns that are skewed in the clustered rows, and have no logarithm."""
    table, logged = features.table, set(features.preparation.log)
    columns = (table[name] for name in features.preparation.columns if name not in logged)
    return skewed_among(columns, rows=features.rows if len(features.rows) < table.rows else _ALL)


def _extremes(features: Features) -> Iterator[Caution]:
    """Also in a column that is not used, if they may be the reason."""
    table = features.table
    used = {*features.preparation.columns, *(table.as_read.names if table.steps else ())}
    columns = [c for c in table.read_columns if c.extremes and (c.reason or c.name in used)]
    if columns:
        names = tuple(column.name for column in columns)
        yield Caution(describe_extremes(columns), (Mend("Keep as values", {}, keep=names),))


def _places(features: Features, result: Result | None) -> Iterator[Caution]:
    names = sorted(name.lower() for name in features.preparation.columns)
    are_places = (
        len(names) == 2
        and re.search(r"lat(itude)?\b", names[0])
        and re.search(r"(lon|lng|long(itude)?)\b", names[1])
    )
    if not are_places or result is None or features.metric is HAVERSINE:
        return
    if result.algorithm.accepts({**result.given, METRIC.name: HAVERSINE.name}):
        yield Caution(
            "These look like places. Degrees are not distances: the haversine metric measures km.",
            (Mend("Measure in km", {}, {METRIC.name: HAVERSINE.name}),),
        )


def _order_of_degrees(features: Features) -> Iterator[Caution]:
    names = features.encoder.columns
    if features.metric is HAVERSINE and "lat" not in names[0].lower():
        yield Caution(
            f'"{names[0]}" is read as the latitude, and "{names[1]}" as the longitude.',
            (Mend("Swap them", {"columns": tuple(names[::-1])}),),
        )


def _unheeded_weights(features: Features, result: Result | None) -> Iterator[Caution]:
    if not features.preparation.weights or result is None:
        return
    if not result.algorithm.heeds_weights(result.parameters):
        but = ", but for the choice of components" * (features.encoder.axes is not None)
        yield Caution(
            f"{result.algorithm.title} fits each column's own spread, so it does not heed the "
            f"weights{but}. A method that goes by distances, such as k-means, does.",
            (_NO_WEIGHTS,),
        )


def _dominance(features: Features, result: Result | None) -> Iterator[Caution]:
    preparation, encoder = features.preparation, features.encoder
    if len(encoder.parts) < 2 or "scale" in features.metric.fixed or encoder.axes is not None:
        return
    if caution := _most_of_the_spread(features):
        yield caution
    elif result is not None and result.clusters > 1 and len(encoder.parts) > 2:
        means = result.means(features.points)
        between = result.sizes @ (means - np.average(means, axis=0, weights=result.sizes)) ** 2
        name, share = _largest_share(features, between)
        if share > NEARLY_ALL:
            mends = [_without(features, name)]
            if name not in preparation.log and is_skewed(features.table[name]):
                mends.insert(0, Mend("Use its logarithm", {"log": (*preparation.log, name)}))
            if features.weights[encoder.columns.index(name)] > features.weights.min():
                mends.insert(0, _NO_WEIGHTS)
            yield Caution(
                f'"{name}" decides nearly the whole result: it makes {share:.0%} of the '
                "difference between the clusters.",
                tuple(mends),
            )


def _most_of_the_spread(features: Features) -> Caution | None:
    """The units are to blame only if the column would have it without the weights too."""
    is_standard = features.preparation.scale == "standard"
    if is_standard and not features.preparation.weights:
        return None
    variances = features.points.var(axis=0)
    name, share = _largest_share(features, variances)
    if share <= NEARLY_ALL:
        return None
    decides = f'"{name}" decides nearly the whole result:'
    unweighted = variances / features.stretches.repeat(features.encoder.widths) ** 2
    if unweighted[features.encoder.spans[name]].sum() <= NEARLY_ALL * unweighted.sum():
        return Caution(f"{decides} the weights give it {share:.0%} of the spread.", (_NO_WEIGHTS,))
    mend = Mend("Standardize", {"scale": "standard"})
    return None if is_standard else Caution(f"{decides} it has {share:.0%} of the spread.", (mend,))


def _gaps(features: Features) -> Iterator[Caution]:
    total = len(features.rows) + features.gap_rows
    if features.gap_rows <= MANY_ROWS * total:
        return
    gaps = {name: int(features.table[name].gaps.sum()) for name in features.encoder.columns}
    worst = max(gaps, key=gaps.__getitem__)
    mends = [] if "missing" in features.metric.fixed else [_fill(features)]
    if len(gaps) > 2 and gaps[worst] > 0.7 * sum(gaps.values()):
        mends.append(_without(features, worst))
    yield Caution(
        f"Gaps leave {features.gap_rows:,} of {total:,} rows ({features.gap_rows / total:.0%}) "
        f'without a cluster. "{worst}" has the most.',
        tuple(mends),
    )


def _fill(features: Features) -> Mend:
    """The median only where estimates would keep no more rows."""
    estimating = replace(features.preparation, missing="estimate")
    more = usable_rows(features.table, estimating) & ~usable_rows(
        features.table, features.preparation
    )
    if more.any():
        return Mend("Estimate the gaps", {"missing": "estimate"})
    return Mend("Fill the gaps", {"missing": "median"})


def _unmeasurable(features: Features) -> Iterator[Caution]:
    if rows := features.unmeasurable_rows:
        left_out = count(rows, "row is left out: it is", "rows are left out: each is")
        yield Caution(f"{left_out} {features.metric.unmeasurable}.")


def _unused_categories(features: Features) -> Iterator[Caution]:
    """Where the distance was chosen for them, and none is ticked."""
    used = features.preparation.columns
    names = [column.name for column in features.table.columns if column.kind is Kind.CATEGORY]
    weighs_them = features.metric.coordinates is Coordinates.SHARES_OF_RANGE
    if weighs_them and names and not {*names} & {*used}:
        yield Caution(
            f"This distance can weigh categories too, but none is clustered: {listing(names)}.",
            (Mend("Use them", {"columns": (*used, *names)}),),
        )


def _long_tails(features: Features) -> Iterator[Caution]:
    """For a column or two, the tick beside it in the list of columns is enough."""
    preparation, skewed = features.preparation, long_tailed(features)
    many = len(skewed) > 1 and 2 * len(skewed) >= len(preparation.columns)
    # Within a range of 1, or as a direction, no row can lie far out.
    bounded = preparation.scale == "minmax" or features.metric.coordinates is Coordinates.FROM_ZERO
    if many and not bounded and "log" not in features.metric.fixed:
        yield Caution(
            f"{len(skewed):,} columns have a few very large values, which will take clusters "
            "for themselves.",
            (Mend("Use logarithms", {"log": (*preparation.log, *skewed)}),),
        )


def _unparsed(features: Features) -> Iterator[Caution]:
    table = features.table
    columns = [table[name] for name in features.encoder.measures]
    columns += map(table.as_read.__getitem__, table.as_read.measurements if table.steps else ())
    for column in {column.name: column for column in columns if len(column.unparsed)}.values():
        yield Caution(counted_as_gaps(column.name, Examples.of(column, column.unparsed)))


def _without(features: Features, name: str) -> Mend:
    others = tuple(c for c in features.preparation.columns if name not in features.table.split([c]))
    return Mend("Drop that column", {"columns": others})


def _largest_share(features: Features, amounts: Floats) -> tuple[str, float]:
    shares = {name: amounts[span].sum() for name, span in features.encoder.spans.items()}
    name = max(shares, key=shares.__getitem__)
    return name, float(shares[name] / (amounts.sum() or 1.0))


def _skewnesses(block: Floats) -> Floats:
    """Of (c, n) columns; NaN for a constant one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        deviations = (block - block.mean(axis=1)[:, None]) / np.ptp(block, axis=1)[:, None]
        squares = deviations * deviations
        return np.asarray((squares * deviations).mean(axis=1) / squares.mean(axis=1) ** 1.5)
