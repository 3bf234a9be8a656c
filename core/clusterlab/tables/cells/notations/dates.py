"""Dates and times written as text, as days since 1970."""

from collections.abc import Sequence

import polars as pl

from clusterlab.tables.cells.notations.numbers import is_missing, sample

SHEET_DAY_OF_1970, SHEET_MARCH_1900 = 25_569, 61
"""As a spreadsheet counts days. Before March 1900 its count is off by one."""
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}-\d\d"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ](?:\d{{4}}|\d\d)|{_MONTH} \d\d?,? \d{{4}}"
)
_ZONE = r" ?(?:Z|[A-Z]{2,3}T|UTC|(?:GMT|UTC)[-+][\d:]+|[-+]\d\d:?\d\d)"
_DATE = rf"(?i)^\s*(?:(?P<day>{_DAY})(?:[ T]|, )?)?(?:(?P<time>{_TIME})(?:{_ZONE})?)?\s*$"

_DAY_FORMATS = (
    "%m/%d/%y", "%d/%m/%y", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%y", "%d.%m.%Y", "%d-%m-%y",
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%m-%Y", "%m-%d-%Y", "%Y-%m",
    "%d %B %Y", "%d-%B-%y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y", "%B-%y", "%B %Y", "%B-%Y",
)  # fmt: skip
_TIME_FORMATS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
_NANOSECONDS_A_DAY = 86_400e9


def is_date(cells: pl.Series) -> pl.Series:
    """Which cells have the shape of a date, a time of day, or both."""
    return (cells.str.contains(_DATE) & cells.str.contains(r"\d")).fill_null(False)


def date_format(cells: pl.Series, codes: Sequence[str] = ()) -> str | None:
    """The format that reads the most days in a column of dates; None for any other column.

    Where both orders fit every cell, slashes mean month first and points or dashes day first.
    """
    some = sample(cells)
    some = some.filter(~is_missing(some, codes))
    if 2 * is_date(some).sum() <= len(some):
        return None
    days = _parts(some)["day"].drop_nulls()
    if days.str.contains(r"^\d\d?[-/]\d").any():  # any one cell may settle the order
        days = _parts(cells.unique())["day"].drop_nulls().unique()
    return min(_DAY_FORMATS, key=lambda form: _parse_days(days, form).null_count())


def parse_dates(cells: pl.Series, form: str) -> pl.Series:
    """Days since 1970, by the clock that the cell was written in; null where there is no date."""
    days = _parse_days(cells, form)
    if days.null_count() == cells.null_count():
        return days.to_physical().cast(pl.Float64)
    day, time = _parts(cells)
    time = time.str.replace(" ", "", literal=True)
    clock = pl.coalesce(pl.lit(time).str.to_time(f, strict=False) for f in _TIME_FORMATS)
    fraction = pl.select(clock.to_physical() / _NANOSECONDS_A_DAY).to_series()
    if day.null_count() == len(day):
        return fraction
    return _parse_days(day, form).to_physical() + fraction.fill_null(0)


def _parts(cells: pl.Series) -> pl.DataFrame:
    return cells.str.extract_groups(_DATE).struct.unnest()


def _parse_days(days: pl.Series, form: str) -> pl.Series:
    return days.str.to_date(form, strict=False)
