"""`TypicalRows.matched` in SQL, as stages that follow one with a row's coordinates."""

from collections.abc import Sequence

from clusterlab.export.sql.dialects import Dialect
from clusterlab.export.sql.stages import Stage
from clusterlab.export.sql.sums import total
from clusterlab.features.typical_rows import LEAST_LOG_WEIGHT, LEAST_SQUARED_LENGTH, TypicalRows

_TYPICAL = "clusterlab_typical"
_EACH_TYPICAL = f"LEFT JOIN {_TYPICAL} AS t ON t.is_estimated = p.is_estimated"
_ITS_TYPICAL = f"LEFT JOIN {_TYPICAL} AS t ON t.typical = p.typical"


def gap_count(values: Sequence[str]) -> str:
    terms = [f"CASE WHEN {own} IS NULL THEN 1 ELSE 0 END" for own in values]
    return f"({total(terms or ['0'])})"


def is_estimated(values: Sequence[str], ticks: list[str], most_gaps: int) -> str:
    """A column beside the coordinates: whether the row has gaps, and is of the `usable_rows`."""
    most = str(most_gaps)
    if 0 < len(values) <= most_gaps:  # all may be gaps, but not if nothing is ticked either
        most = f"CASE WHEN {total(ticks)} > 0 THEN {most} ELSE {len(values) - 1} END"
    return f"CASE WHEN {gap_count(values)} BETWEEN 1 AND {most} THEN 1 ELSE 0 END AS is_estimated"


def typical_rows(typical: TypicalRows, axes: Sequence[str], dialect: Dialect) -> str:
    """An entry for the query's WITH."""
    rows = [
        [str(at), "1", *map(dialect.literal, (rarity, *row))]
        for at, (rarity, row) in enumerate(zip(typical.rarities, typical.rows, strict=True))
    ]
    return (
        "-- A gap is estimated from these typical rows, each weighted by how well it matches.\n"
        + dialect.table(_TYPICAL, ["typical", "is_estimated", "rarity", *axes], rows)
    )


def estimating(typical: TypicalRows, axes: Sequence[str], dialect: Dialect) -> list[Stage]:
    """A row that is not estimated matches no typical row, and comes out as it went in."""
    pairs = [(f"p.{x}", f"t.{x}") for x in axes]
    stages, join, stretch = [], _EACH_TYPICAL, ""
    if typical.are_directions:
        # Without DISTINCT, a database may work the lengths out again for each column.
        stages = [Stage("lengths", ["p.*", "t.typical", *_lengths(pairs)], join, distinct=True)]
        join, stretch = _ITS_TYPICAL, " / typical_length * own_length"
        pairs = [(f"{own} / NULLIF(own_length, 0)", f"{x} / typical_length") for own, x in pairs]
    misfits = [
        f"COALESCE({dialect.literal(precision)} * POWER({own} - {x}, 2), 0)"
        for precision, (own, x) in zip(typical.precisions, pairs, strict=True)
    ]
    misfit = f"COALESCE({total(['t.rarity', *misfits])}, 0) AS misfit"
    filled = [f"COALESCE(p.{x}, t.{x}{stretch}) AS {x}" for x in axes]
    fit, least = "MIN(misfit) OVER (PARTITION BY row_key) - misfit AS fit", LEAST_LOG_WEIGHT
    weight = f"EXP(CASE WHEN fit < {least} THEN {least} ELSE fit END) AS weight"
    means = [f"SUM(weight * p.{x}) / SUM(weight) AS {x}" for x in axes]
    return [
        *stages,
        Stage("misfits", ["row_key", misfit, *filled], join),
        Stage("fits", ["p.*", fit]),
        Stage("weights", ["p.*", weight]),
        Stage("estimates", ["row_key", *means], "GROUP BY row_key"),
    ]


def _lengths(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """The typical row's and the row's own, over the columns that are present."""
    typical = [f"CASE WHEN {own} IS NULL THEN 0 ELSE {x} * {x} END" for own, x in pairs]
    squares = [f"COALESCE(POWER({own}, 2), 0)" for own, _ in pairs]
    return [
        f"SQRT({total([repr(LEAST_SQUARED_LENGTH), *typical])}) AS typical_length",
        f"SQRT({total(squares)}) AS own_length",
    ]
