"""A column as a step reads it: as days, as text, or as numbered groups."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.object_cache import cached_per_object
from clusterlab.tables.answer_forms import LONGEST_CODE
from clusterlab.tables.cells.kinds.kinds import CONSTANT, DATE, MEASUREMENT, judge_text
from clusterlab.tables.cells.notations.dates import SHEET_DAY_OF_1970
from clusterlab.tables.table import Column, Extremes, Kind

_CASED_CODE = r"^[A-Za-z\d_-]*[a-z][\d_-]*[A-Z][A-Za-z\d_-]*$"
"""Such as 003aB7xQ, where the case is part of the ID."""
_FEW_VALUES = 30


def days_of(column: Column) -> Floats | None:
    """(rows,) whole days since 1970; None unless it holds dates. Years are plain numbers."""
    values = column.values
    if column.kind is not Kind.DATE or column.reason != DATE.reason or values is None:
        return None
    first = column.cells[int(column.gaps.argmin()) :].head(1)
    if first.dtype.is_temporal() or first.cast(pl.Float64, strict=False)[0] is None:
        return np.floor(values)
    typical = values[column.gaps.argmin()]
    if typical < 1e5:
        return np.floor(values) - SHEET_DAY_OF_1970
    if typical < 1e8:  # 202402 or 20240213
        digits = pl.Series(values if typical > 1e7 else 100 * values + 1, nan_to_null=True)
        dates = digits.cast(pl.Int64, strict=False).cast(str).str.to_date("%Y%m%d", strict=False)
        return dates.to_physical().cast(pl.Float64).to_numpy()
    ticks = 1000 ** int(np.log10(typical / 1e8) // 3)  # Unix time, in seconds or finer
    return np.asarray(np.floor(values / ticks / 86_400))


def as_written(column: Column) -> Column:
    """An A12 among numbers is no number, but it is a value; and so is an ID that lies far out."""
    if not len(column.unparsed) and not column.extremes:
        return column
    gaps = column.gaps.copy()
    gaps[column.unparsed] = gaps[column.extremes.rows] = False
    none = column.unparsed[:0]
    return replace(column, values=None, gaps=gaps, unparsed=none, extremes=Extremes())


def texts_of(column: Column) -> pl.Series:
    """Trimmed, with 12 for a workbook's 12.0, and null for a gap."""
    return _tidied(column.cells).scatter(np.flatnonzero(as_written(column).gaps), None)


@cached_per_object
def distinct_texts(column: Column) -> tuple[pl.Series, Ints]:
    """As `texts_of`, but each once with null last, and (rows,) their places: text work is slow."""
    cells = column.cells.cast(pl.String)
    distinct = cells.drop_nulls().unique()
    places = cells.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    texts = _tidied(distinct, column.cells.dtype).extend_constant(None, 1)
    return texts, np.where(as_written(column).gaps | (places < 0), len(distinct), places)


def _tidied(cells: pl.Series, stored_as: pl.DataType | None = None) -> pl.Series:
    texts = cells.cast(pl.String).str.strip_chars()
    return texts.str.strip_suffix(".0") if (stored_as or cells.dtype).is_float() else texts


def category_keys(text: pl.Expr) -> pl.Expr:
    """Equal for two spellings of one category."""
    plain = text.str.normalize("NFKC")
    return (
        pl.when(plain.str.len_chars() > LONGEST_CODE)
        .then(plain.str.to_lowercase())
        .otherwise(plain)
    )


class Numbered(NamedTuple):
    codes: Ints
    """(rows,) from 0 in the order of the values, or -1 for a gap."""
    first_rows: Ints
    """(values,)"""


def numbered(column: Column) -> Numbered:
    """Quick for millions of different values, where `features.categories` suits a few."""
    if _are_plain_numbers(column := as_written(column)):
        ranks = pl.Series(column.values).scatter(np.flatnonzero(column.gaps), None).rank("dense")
    else:
        texts, places = distinct_texts(column)
        is_used = np.bincount(places, minlength=len(texts)) > 0
        is_cased = 4 * texts.str.contains(_CASED_CODE).sum() > len(texts) > _FEW_VALUES
        spelled = pl.lit(texts) if is_cased else category_keys(pl.lit(texts))
        keys = pl.select(pl.when(pl.Series(is_used)).then(spelled)).to_series()
        ranks = (keys.str.to_lowercase() + " " + keys).rank("dense").gather(places)
    codes = ranks.cast(pl.Int64).fill_null(0).to_numpy() - 1
    first_rows = np.full(codes.max() + 2, len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    return Numbered(codes, first_rows[:-1])


def _are_plain_numbers(column: Column) -> bool:
    """Not 007 beside 7, and no more digits than a number keeps."""
    if column.values is None or np.nanmax(np.abs(column.values), initial=0) > 1e15:
        return False
    cells = column.cells
    is_text = cells.dtype == pl.String
    return cells.dtype.is_numeric() or (
        is_text and not cells.filter(~column.gaps).str.contains(r"^\s*0\d|[^\d\s.-]").any()
    )


def number_column(name: str, values: Floats) -> Column:
    column = Column.of_numbers(name, values)
    assert column.values is not None
    known = column.values[~column.gaps]
    kind, reason, _ = CONSTANT if len(known) > 1 and known.min() == known.max() else MEASUREMENT
    return replace(column, kind=kind, reason=reason)


def date_column(name: str, days: Floats) -> Column:
    dates = pl.Series(days, nan_to_null=True).clip(-7e5, 2.9e6).cast(pl.Int32).cast(pl.Date)
    column = Column.of_numbers(name, days)
    return replace(column, kind=DATE.kind, reason=DATE.reason, source_cells=dates)


def text_column(name: str, texts: pl.Series) -> Column:
    kind, reason, _ = judge_text(name, texts.drop_nulls())
    return Column(
        name=name,
        kind=kind,
        reason=reason,
        values=None,
        gaps=texts.is_null().to_numpy(),
        source_cells=texts,
    )


def commonest(codes: Ints, most: int) -> tuple[Ints, Ints]:
    """Up to `most` of the codes from 0 that occur most often, ascending, and how often they do."""
    times = np.bincount(codes + 1)[1:]
    chosen = np.sort(np.argsort(-times, kind="stable")[: min(most, np.count_nonzero(times))])
    return chosen, times[chosen]
