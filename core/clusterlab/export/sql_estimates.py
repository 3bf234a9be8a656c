"""`TypicalRows.matched` in SQL. The table `own` has a row's coordinates, each NULL for a gap."""

from collections.abc import Sequence

from clusterlab.export.sql_sums import total
from clusterlab.features.typical_rows import LEAST_LOG_WEIGHT, LEAST_SQUARED_LENGTH, TypicalRows

_TYPICAL = """,
-- A gap is estimated from these typical rows, each weighted by how well it matches the row.
clusterlab_typical (rarity, {coordinates}) AS (
  VALUES
    {rows}
)"""
_ESTIMATES = """, misfits AS (
      SELECT t.*, t.rarity
        + {misfit} AS misfit
      FROM own CROSS JOIN {typical} AS t WHERE own.is_estimated = 1
    ), fits AS (
      SELECT t.*, MIN(misfit) OVER () - misfit AS fit FROM misfits AS t
    ), weights AS (
      SELECT t.*, EXP(CASE WHEN fit < {least} THEN {least} ELSE fit END) AS weight FROM fits AS t
    ), estimates AS (
      SELECT {means}
      FROM weights AS t
    )"""
# Without DISTINCT, SQLite works the lengths out again for each column.
_LENGTHS = """, lengths AS (
      SELECT DISTINCT t.*, SQRT({least!r}
        + {typical}) AS typical_length, SQRT({own}) AS own_length
      FROM own CROSS JOIN clusterlab_typical AS t WHERE own.is_estimated = 1
    )"""


def gap_count(values: Sequence[str]) -> str:
    terms = [f"CASE WHEN {own} IS NULL THEN 1 ELSE 0 END" for own in values]
    return f"({total(terms or ['0'])})"


def is_estimated(values: Sequence[str], ticks: list[str], most_gaps: int) -> str:
    """A column for `own`: whether the row has gaps, and is one of the `usable_rows`."""
    most = str(most_gaps)
    if 0 < len(values) <= most_gaps:  # all may be gaps, but not if nothing is ticked either
        most = f"CASE WHEN {total(ticks)} > 0 THEN {most} ELSE {len(values) - 1} END"
    return f"CASE WHEN {gap_count(values)} BETWEEN 1 AND {most} THEN 1 ELSE 0 END AS is_estimated"


def typical_rows(typical: TypicalRows) -> str:
    """A further table for the query's WITH."""
    rows = zip(typical.rarities.tolist(), typical.rows.tolist(), strict=True)
    return _TYPICAL.format(
        coordinates=", ".join(f"x{place}" for place in range(len(typical.precisions))),
        rows=",\n    ".join(f"({', '.join(map(repr, [rarity, *row]))})" for rarity, row in rows),
    )


def estimated_row(typical: TypicalRows) -> str:
    """Further tables for a row's WITH, up to `estimates`: all NULL unless `own.is_estimated`."""
    pairs = [(f"own.x{place}", f"t.x{place}") for place in range(len(typical.precisions))]
    lengths, source, stretch = "", "clusterlab_typical", ""
    if typical.are_directions:
        lengths, source, stretch = _lengths(pairs), "lengths", " * own_length"
        pairs = [(f"{own} / NULLIF(own_length, 0)", f"{x} / typical_length") for own, x in pairs]
    misfits = [
        f"COALESCE({precision!r} * POWER({own} - {x}, 2), 0)"
        for precision, (own, x) in zip(typical.precisions.tolist(), pairs, strict=True)
    ]
    return lengths + _ESTIMATES.format(
        means=",\n        ".join(
            f"SUM(weight * {x}{stretch}) / SUM(weight) AS x{place}"
            for place, (_, x) in enumerate(pairs)
        ),
        least=LEAST_LOG_WEIGHT,
        misfit=total(misfits),
        typical=source,
    )


def _lengths(pairs: Sequence[tuple[str, str]]) -> str:
    """The typical rows, with their length and the row's over the columns that are present."""
    return _LENGTHS.format(
        least=LEAST_SQUARED_LENGTH,
        typical=total([f"CASE WHEN {own} IS NULL THEN 0 ELSE {x} * {x} END" for own, x in pairs]),
        own=total([f"COALESCE(POWER({own}, 2), 0)" for own, _ in pairs]),
    )
