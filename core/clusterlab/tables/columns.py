"""Cells -> columns with values, gaps and a kind."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

import numpy as np
import polars as pl

from clusterlab.arrays import Bools, Floats
from clusterlab.tables import kinds
from clusterlab.tables.dates import date_format, parse_dates
from clusterlab.tables.formulas import unguarded
from clusterlab.tables.frames import as_text
from clusterlab.tables.kinds import Verdict
from clusterlab.tables.numbers import is_missing, parse_numbers, share_of_numbers
from clusterlab.tables.suffixes import suffix_of, without_suffix
from clusterlab.tables.table import Column, Kind
from clusterlab.work import in_chunks, report

T = TypeVar("T")

_MICROSECONDS_A_DAY = 86_400e6
_CELLS_A_THREAD = 100_000


@dataclass(frozen=True, kw_only=True)
class Field:
    """How one column is to be read, as settled for the whole file."""

    name: str
    given_name: str
    """The name as far as it hints at a meaning: blank if we made `name` up."""
    decimal: str = "."
    date_format: str | None = None
    suffix: str | None = None
    """A pattern for the unit or the flags that follow its numbers."""
    numeric: bool = False
    """Enough of its cells look like numbers that all are worth parsing."""
    missing_codes: tuple[str, ...] = ()
    declared: Verdict | None = None

    def fitted_to(self, cells: pl.Series) -> "Field":
        """With the notation that these cells use."""
        if cells.dtype != pl.String:
            return self
        if share_of_numbers(cells, self.missing_codes) == 1:
            return replace(self, numeric=True)
        suffix = suffix_of(cells)
        if share_of_numbers(without_suffix(cells, suffix), self.missing_codes) >= 0.4:
            return replace(self, numeric=True, suffix=suffix)
        return replace(self, date_format=date_format(cells, self.missing_codes))


def each_column(work: Callable[[int, pl.Series], T], frame: pl.DataFrame) -> list[T]:
    """`work(place, cells)` for each column in order, on several threads."""
    columns = frame.get_columns()

    def some(start: int, stop: int) -> list[T]:
        return [work(at, columns[at]) for at in range(start, stop)]

    chunks = in_chunks(some, frame.width, max(1, _CELLS_A_THREAD // frame.height))
    return list(chain.from_iterable(chunks))


def read_columns(
    frame: pl.DataFrame, fields: Sequence[Field], wanted: Collection[str] = ()
) -> tuple[Column, ...]:
    """Judge each column. Those in `wanted` get values however few of their cells parse."""

    def read(at: int, cells: pl.Series) -> tuple[Column, Verdict]:
        return _read(cells, fields[at], first=at == 0, wanted=fields[at].name in wanted)

    report("Reading the columns")
    judged = each_column(read, frame)
    columns = [column for column, _ in judged]
    # A row counter is a last resort only where there is nothing else at all.
    tentative = [v.tentative and (v.kind != Kind.ID or len(judged) == 1) for _, v in judged]
    if all(column.reason for column in columns):
        return tuple(map(_as_last_resort, columns, tentative))
    if not any(field.given_name for field in fields):
        _mark_id_column(columns)
        _mark_class_column(columns)
    return tuple(columns)


def _as_last_resort(column: Column, tentative: bool) -> Column:
    return replace(column, kind=Kind.NUMBER, reason="") if tentative else column


def _mark_id_column(columns: list[Column]) -> None:
    """By custom, a file with no header has any ID in the first column."""
    first = columns[0]
    if first.reason or first.values is None:
        return
    if kinds.is_id_column(first.values, _values_beside(first, columns)):
        columns[0] = replace(first, kind=kinds.CODE.kind, reason=kinds.CODE.reason)


def _mark_class_column(columns: list[Column]) -> None:
    """By custom, a file with no header has its class in the last column, or else in the first."""
    for at in (-1, 0):
        column = columns[at]
        if column.reason or column.values is None:
            return
        if kinds.is_class_column(column.values, _values_beside(column, columns)):
            columns[at] = replace(column, kind=kinds.CLASS.kind, reason=kinds.CLASS.reason)
            return


def _values_beside(column: Column, columns: list[Column]) -> list[Floats]:
    return [other.values for other in columns if other is not column and other.values is not None]


def _read(cells: pl.Series, field: Field, *, first: bool, wanted: bool) -> tuple[Column, Verdict]:
    values, missing = _parse(cells, field, wanted=wanted)
    gaps = np.isnan(values)
    unparsed = np.flatnonzero(gaps & ~missing)
    present = len(cells) - int(missing.sum())
    has_values = 2 * len(unparsed) < present
    if not present:
        verdict = kinds.EMPTY
    elif not has_values:
        verdict = kinds.judge_text(field.given_name, as_text(cells).filter(~missing))
    elif field.date_format or (cells.dtype.is_temporal() and cells.dtype != pl.Duration):
        verdict = kinds.DATE
    elif len(unparsed) > max(1, present / 4):
        verdict = Verdict(Kind.TEXT, f"{len(unparsed) / present:.0%} of its cells are not numbers")
    else:
        known = values[~gaps] if gaps.any() else values
        verdict = kinds.judge_numbers(field.given_name, known, cells, first=first)
    if field.declared and verdict.kind not in (Kind.EMPTY, Kind.CONSTANT):
        verdict = field.declared
    if (not verdict.reason or verdict.tentative) and gaps.mean() > 0.5:
        verdict = Verdict(verdict.kind, f"mostly empty ({gaps.mean():.0%})")
    if not has_values and cells.dtype == pl.String:
        cells = unguarded(cells)
    keeps_values = has_values or (wanted and (field.numeric or len(unparsed) < max(present, 1)))
    column = Column(
        name=field.name,
        kind=verdict.kind,
        reason=verdict.reason,
        values=values if keeps_values else None,
        gaps=gaps if keeps_values else missing,
        source_cells=as_text(cells) if cells.dtype == pl.Object else cells,
        unparsed=unparsed if keeps_values else unparsed[:0],
    )
    return column, verdict


def _parse(cells: pl.Series, field: Field, *, wanted: bool) -> tuple[Floats, Bools]:
    """The values, NaN where there is none, and which cells say that they are missing."""
    codes = field.missing_codes
    if cells.dtype.is_numeric() or cells.dtype.is_temporal():
        values = _stored_values(cells).to_numpy(writable=True)
        missing = ~np.isfinite(values)
    else:
        cells = without_suffix(as_text(cells), field.suffix)
        values = np.full(len(cells), np.nan)
        if field.date_format:
            values[:] = parse_dates(cells, field.date_format).to_numpy()
        elif field.numeric or wanted:
            values[:] = parse_numbers(cells, field.decimal).to_numpy()
        missing = np.zeros(len(cells), np.bool_)
        rest = np.flatnonzero(np.isnan(values) | bool(codes))
        missing[rest] = is_missing(cells.gather(rest), codes).to_numpy()
    if codes:  # -99 also stands for -99.0
        written = pl.Series(codes, dtype=pl.String)
        missing |= np.isin(values, parse_numbers(written, field.decimal).drop_nulls().to_numpy())
    values[missing] = np.nan
    return values, missing


def _stored_values(cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.Time:
        return cells.to_physical() / (1000 * _MICROSECONDS_A_DAY)
    if cells.dtype == pl.Duration:
        return cells.dt.total_microseconds() / _MICROSECONDS_A_DAY
    if cells.dtype.is_temporal():
        return cells.dt.epoch("us") / _MICROSECONDS_A_DAY
    return cells.cast(pl.Float64)
