"""Cells -> values and gaps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.tables.cells.column_notations import Notation
from clusterlab.tables.cells.dates import parse_dates
from clusterlab.tables.cells.durations import parse_durations
from clusterlab.tables.cells.numbers import is_missing, parse_numbers, plain_numbers
from clusterlab.tables.cells.suffixes import without_suffix
from clusterlab.tables.cells.typed_columns import as_text

_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True, eq=False)
class Parsed:
    """An entry for each cell."""

    values: Floats
    """NaN where there is none."""
    missing: Bools
    """The cell says that it is missing."""
    decorated: Bools
    """It is a number with more than digits and a decimal mark: 24%, $5, 1,250."""
    bounded: Bools
    shortened: Bools

    def split(self, parts: int) -> list["Parsed"]:
        arrays = (array.reshape(parts, -1) for array in vars(self).values())
        return [Parsed(*part) for part in zip(*arrays, strict=True)]


def parse_columns(columns: Sequence[pl.Series], notations: Sequence[Notation]) -> list[Parsed]:
    """Columns that are written alike are parsed as one."""
    alike = defaultdict(list)
    for place, (cells, notation) in enumerate(zip(columns, notations, strict=True)):
        alike[cells.dtype, notation].append(place)
    parsed: dict[int, Parsed] = {}
    for (dtype, notation), places in alike.items():
        cells = pl.concat([_parsable(columns[place]) for place in places])
        own = _parse(cells, notation)
        if dtype in (pl.Categorical, pl.Enum):  # a level that is called "None" is an answer
            codes = ["", "?", *(code.strip().lower() for code in notation.missing_codes)]
            is_level = ~cells.str.strip_chars().str.to_lowercase().is_in(codes).fill_null(True)
            own.missing[is_level.to_numpy()] = False
        parsed |= zip(places, own.split(len(places)), strict=True)
    return [parsed[place] for place in range(len(columns))]


def _parsable(cells: pl.Series) -> pl.Series:
    return cells if cells.dtype.is_numeric() or cells.dtype.is_temporal() else as_text(cells)


def _parse(cells: pl.Series, notation: Notation) -> Parsed:
    codes = notation.missing_codes
    parsed = Parsed(np.full(len(cells), np.nan), *np.zeros((4, len(cells)), np.bool_))
    values, missing = parsed.values, parsed.missing
    if cells.dtype != pl.String:
        values[:] = _stored_values(cells).to_numpy()
        missing[:] = ~np.isfinite(values)
    else:
        cells = without_suffix(cells, notation.suffix)
        if notation.date_format:
            values[:] = parse_dates(cells, notation.date_format).to_numpy()
        elif notation.duration:
            values[:] = parse_durations(cells, notation.duration).to_numpy()
        elif notation.numeric:
            values[:] = plain_numbers(cells, notation.decimal).to_numpy()
        rest = np.flatnonzero(~np.isfinite(values) | bool(codes))
        missing[rest] = is_missing(_at(cells, rest), codes).to_numpy()
        if notation.numeric and not (notation.date_format or notation.duration):
            _parse_the_rest(cells, notation, parsed)
    if codes and not notation.duration:  # -99 also stands for -99.0
        written = parse_numbers(pl.Series(codes, dtype=pl.String), notation.decimal)
        missing |= np.isin(values, written.drop_nulls().to_numpy())
    values[missing | np.isinf(values)] = np.nan
    return parsed


def _parse_the_rest(cells: pl.Series, notation: Notation, parsed: Parsed) -> None:
    rest = np.flatnonzero(~np.isfinite(parsed.values) & ~parsed.missing)
    if not len(rest):
        return
    parsed.values[rest] = parse_numbers(_at(cells, rest), notation.decimal).to_numpy()
    if len(short := rest[np.isnan(parsed.values[rest])]):
        values, bounded, shortened = notation.shorthand.parse(cells.gather(short), notation.decimal)
        parsed.values[short] = values.to_numpy()
        read = np.isfinite(parsed.values[short])
        parsed.bounded[short] = bounded.to_numpy() & read
        parsed.shortened[short] = shortened.to_numpy() & read
    parsed.decorated[rest] = np.isfinite(parsed.values[rest])


def _at(cells: pl.Series, rows: Ints) -> pl.Series:
    return cells if len(rows) == len(cells) else cells.gather(rows)


def _stored_values(cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.Time:
        return cells.to_physical() / (1000 * _MICROSECONDS_A_DAY)
    if cells.dtype == pl.Duration:
        return cells.dt.total_minutes(fractional=True)
    if cells.dtype.is_temporal():
        return cells.dt.epoch("us") / _MICROSECONDS_A_DAY
    return cells.cast(pl.Float64)
