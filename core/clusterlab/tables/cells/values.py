"""Cells -> values and gaps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.tables.cells.column_notations import Notation
from clusterlab.tables.cells.extents import Extent, extents
from clusterlab.tables.cells.notations.dates import parse_dates
from clusterlab.tables.cells.notations.durations import parse_durations
from clusterlab.tables.cells.notations.numbers import is_missing, parse_numbers, plain_numbers
from clusterlab.tables.cells.notations.suffixes import without_suffix
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.grid import among

_MICROSECONDS_A_DAY = 86_400e6


class Parsed(NamedTuple):
    """A column."""

    values: Floats
    """NaN where there is none."""
    gaps: Bools
    extent: Extent
    missing: Bools
    """The cell says that it is missing."""
    unparsed: Ints
    """The rows of the other gaps."""
    decorated: bool
    """Some number has more than digits and a decimal mark: 24%, $5, 1,250."""
    bounded: bool
    shortened: bool


@dataclass(frozen=True, eq=False)
class _Cells:
    """An entry for each cell."""

    values: Floats
    missing: Bools
    decorated: Bools
    bounded: Bools
    shortened: Bools

    def split(self, parts: int) -> list[Parsed]:
        values, missing, *marks = (array.reshape(parts, -1) for array in vars(self).values())
        gaps = np.isnan(values)
        failed, none = gaps & ~missing, np.empty(0, np.int64)
        unparsed = [none] * parts
        for at in np.flatnonzero(failed.any(axis=1)):
            unparsed[at] = np.flatnonzero(failed[at])
        marked = (mark.any(axis=1).tolist() for mark in marks)
        return list(map(Parsed, values, gaps, extents(values), missing, unparsed, *marked))


def parse_columns(columns: Sequence[pl.Series], notations: Sequence[Notation]) -> list[Parsed]:
    """Columns that are written alike are parsed as one."""
    alike = defaultdict(list)
    for place, (cells, notation) in enumerate(zip(columns, notations, strict=True)):
        alike[cells.dtype, notation].append(place)
    parsed: dict[int, Parsed] = {}
    for (dtype, notation), places in alike.items():
        chosen = [columns[place] for place in places]
        is_parsable = dtype == pl.String or dtype.is_numeric() or dtype.is_temporal()
        cells = pl.concat(chosen if is_parsable else map(as_text, chosen), rechunk=len(chosen) > 1)
        own = _parse(cells, notation)
        if dtype in (pl.Categorical, pl.Enum):  # a level that is called "None" is an answer
            codes = ["", "?", *(code.strip().lower() for code in notation.missing_codes)]
            is_level = ~cells.str.strip_chars().str.to_lowercase().is_in(codes).fill_null(True)
            own.missing[is_level.to_numpy()] = False
        parsed |= zip(places, own.split(len(places)), strict=True)
    return [parsed[place] for place in range(len(columns))]


def _parse(cells: pl.Series, notation: Notation) -> _Cells:
    codes = notation.missing_codes
    if is_text := cells.dtype == pl.String:
        cells = without_suffix(cells, notation.suffix)
    values = (_usual_values(cells, notation) if is_text else _stored_values(cells)).to_numpy(
        writable=True
    )
    parsed = _Cells(values, *np.zeros((4, len(cells)), np.bool_))
    missing, rest = parsed.missing, ~np.isfinite(values)
    if not is_text:
        missing |= rest
    elif codes or rest.any():
        missing |= among(rest | bool(codes), cells, partial(is_missing, codes=codes))
        if notation.numeric and not (notation.date_format or notation.duration):
            _parse_the_rest(cells, notation, parsed)
    if codes and not notation.duration:  # -99 also stands for -99.0
        written = parse_numbers(pl.Series(codes, dtype=pl.String), notation.decimal)
        missing |= np.isin(values, written.drop_nulls().to_numpy())
    values[missing | np.isinf(values)] = np.nan
    return parsed


def _usual_values(cells: pl.Series, notation: Notation) -> pl.Series:
    if notation.date_format:
        return parse_dates(cells, notation.date_format).cast(pl.Float64)
    if notation.duration:
        return parse_durations(cells, notation.duration)
    if notation.numeric:
        return plain_numbers(cells, notation.decimal)
    return pl.Series(np.full(len(cells), np.nan))


def _parse_the_rest(cells: pl.Series, notation: Notation, parsed: _Cells) -> None:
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
