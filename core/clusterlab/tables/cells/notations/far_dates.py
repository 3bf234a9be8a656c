"""Dates and durations that polars can hold and Python cannot, such as a database's "infinity"."""

import polars as pl
from polars.datatypes import DataTypeClass

_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896
"""January 1 of the year 1 and December 31, 9999, in days since 1970."""
_LONGEST_DAYS = 999_999_999
_TICKS_A_DAY = {"ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}
_WRITABLE_DAYS = 90_000_000
"""polars cannot write a date that is farther from 1970."""


def showable(cells: pl.Series) -> pl.Series:
    return with_dates_as_text(cells) if has_far_dates(cells) else cells


def has_far_dates(cells: pl.Series) -> bool:
    """At any depth."""
    dtype = cells.dtype
    if isinstance(dtype, pl.Struct):
        return any(map(has_far_dates, cells.struct.unnest()))
    if isinstance(dtype, pl.List | pl.Array):
        return has_far_dates(cells.explode())
    if isinstance(dtype, pl.Map):
        return has_far_dates(cells.cast(_entries(dtype)))
    if not dtype.is_temporal():
        return False
    days = cells.to_physical() // _ticks_a_day(dtype)
    return not days.is_between(*_range_of_days(dtype)).all()


def with_dates_as_text(cells: pl.Series) -> pl.Series:
    text = cells.alias("cells").to_frame().select(_as_text(pl.col("cells"), cells.dtype))
    return text.to_series().alias(cells.name)


def _as_text(cells: pl.Expr, dtype: pl.DataType | DataTypeClass) -> pl.Expr:
    if isinstance(dtype, pl.Struct):
        fields = (
            _as_text(cells.struct[at], field.dtype).alias(field.name)
            for at, field in enumerate(dtype.fields)
        )
        return pl.when(cells.is_not_null()).then(pl.struct(fields))
    if isinstance(dtype, pl.List | pl.Array):
        return cells.cast(pl.List(dtype.inner)).list.eval(_as_text(pl.element(), dtype.inner))
    if isinstance(dtype, pl.Map):
        return _as_text(cells.cast(_entries(dtype)), _entries(dtype))
    if not dtype.is_temporal():
        return cells
    days = cells.to_physical() // _ticks_a_day(dtype)
    if dtype in (pl.Duration, pl.Time):
        return (cells.to_physical() / _ticks_a_day(dtype)).cast(pl.String) + " days"
    date = pl.when(days.is_between(-_WRITABLE_DAYS, _WRITABLE_DAYS)).then(cells).cast(pl.String)
    return date.str.strip_prefix("+").fill_null(days.cast(pl.String) + " days from 1970")


def _entries(dtype: pl.Map) -> pl.List:
    return pl.List(pl.Struct({"key": dtype.key, "value": dtype.value}))


def _ticks_a_day(dtype: pl.DataType | DataTypeClass) -> int:
    return 1 if dtype == pl.Date else _TICKS_A_DAY[getattr(dtype, "time_unit", "ns")]


def _range_of_days(dtype: pl.DataType) -> tuple[int, int]:
    if dtype == pl.Time:
        return 0, 0
    if dtype == pl.Duration:
        return -_LONGEST_DAYS, _LONGEST_DAYS
    margin = 1 if getattr(dtype, "time_zone", None) else 0  # the local time may be past the end
    return _FIRST_DAY + margin, _LAST_DAY - margin
