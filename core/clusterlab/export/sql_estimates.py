"""`TypicalRows.matched` in SQL. `scaled` is a row's coordinates, each NULL for a gap."""

from collections.abc import Sequence

from clusterlab.export.sql_sums import total
from clusterlab.features.typical_rows import LEAST_LOG_WEIGHT, LEAST_SQUARED_LENGTH, TypicalRows

_TYPICAL = """,
-- A gap is estimated from these typical rows, each weighted by how well it matches the row.
clusterlab_typical (rarity, {coordinates}) AS (
  VALUES
    {rows}
)"""
_ESTIMATES = """ CROSS JOIN (
        SELECT {means}
        FROM (
          SELECT t.*, EXP(CASE WHEN fit < {least} THEN {least} ELSE fit END) AS weight
          FROM (SELECT t.*, MIN(misfit) OVER () - misfit AS fit FROM (
            SELECT t.*, t.rarity
        + {misfit} AS misfit
            FROM {row} CROSS JOIN {typical} AS t
          ) AS t) AS t
        ) AS t
      ) AS e"""
_ROW = """(
              SELECT {coordinates}
              WHERE {is_estimated}
            ) AS own"""
# Without DISTINCT, SQLite works the lengths out again for each column.
_WITH_LENGTHS = """(
              SELECT DISTINCT t.*, SQRT({least!r}
        + {typical}) AS typical_length, SQRT({own}) AS own_length
              FROM {row} CROSS JOIN clusterlab_typical AS t
            )"""


def gap_count(columns: Sequence[str]) -> str:
    return f"({total([f'CASE WHEN {own} IS NULL THEN 1 ELSE 0 END' for own in columns])})"


def typical_rows(typical: TypicalRows) -> str:
    """A further table for a WITH."""
    rows = zip(typical.rarities.tolist(), typical.rows.tolist(), strict=True)
    return _TYPICAL.format(
        coordinates=", ".join(f"x{place}" for place in range(len(typical.precisions))),
        rows=",\n    ".join(f"({', '.join(map(repr, [rarity, *row]))})" for rarity, row in rows),
    )


def estimated_row(typical: TypicalRows, scaled: Sequence[str], is_estimated: str) -> str:
    """A join with the one row `e` of estimates, which are all NULL unless `is_estimated`."""
    coordinates = ",\n                ".join(f"{own} AS x{at}" for at, own in enumerate(scaled))
    row = _ROW.format(coordinates=coordinates, is_estimated=is_estimated)
    pairs = [(f"own.x{place}", f"t.x{place}") for place in range(len(scaled))]
    source, stretch = "clusterlab_typical", ""
    if typical.are_directions:
        source, stretch = _with_lengths(row, pairs), " * own_length"
        pairs = [(f"{own} / NULLIF(own_length, 0)", f"{x} / typical_length") for own, x in pairs]
    misfits = [
        f"COALESCE({precision!r} * POWER({own} - {x}, 2), 0)"
        for precision, (own, x) in zip(typical.precisions.tolist(), pairs, strict=True)
    ]
    return _ESTIMATES.format(
        means=",\n          ".join(
            f"SUM(weight * {x}{stretch}) / SUM(weight) AS x{place}"
            for place, (_, x) in enumerate(pairs)
        ),
        least=LEAST_LOG_WEIGHT,
        misfit=total(misfits),
        typical=source,
        row=row,
    )


def _with_lengths(row: str, pairs: Sequence[tuple[str, str]]) -> str:
    """The typical rows, with their length and the row's over the columns that are present."""
    return _WITH_LENGTHS.format(
        least=LEAST_SQUARED_LENGTH,
        row=row,
        typical=total([f"CASE WHEN {own} IS NULL THEN 0 ELSE {x} * {x} END" for own, x in pairs]),
        own=total([f"COALESCE(POWER({own}, 2), 0)" for own, _ in pairs]),
    )
