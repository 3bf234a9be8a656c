"""A table's cells as a workbook holds them: a number with a format, a truth value, or text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import polars as pl

from clusterlab.base.arrays import Ints
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.dates import SHEET_DAY_OF_1970, SHEET_MARCH_1900
from clusterlab.tables.cells.notations.durations import MINUTES_A_DAY, parse_durations
from clusterlab.tables.cells.notations.numbers import other_mark
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.formats.workbooks.sheet_styles import GENERAL, TEXT
from clusterlab.tables.table import DurationForm
from clusterlab.tables.write.column_groups import true_at
from clusterlab.tables.write.storable_numbers import is_plain, sheet_numbers, text_numbers

_DAY, _MOMENT, _TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"
_ELAPSED = "[h]:mm:ss"
_LONGEST_WHOLE, _SHOWN_WITH_EXPONENT = 1e15, 1e11
_MOST_DECIMALS = 15
_AS_WRITTEN = [
    f"{whole}.{'0' * decimals}" if decimals else None if whole == "0" else whole
    for whole in ("0", "#,##0")
    for decimals in range(_MOST_DECIMALS + 1)
]


class CellType(Enum):
    NUMBER = auto()
    TRUTH = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Stored:
    """Some cells that a workbook holds in one way. Empty cells are in none."""

    type: CellType
    at: Ints
    """Their places among the cells that were given."""
    text: pl.Series
    """As the table has them."""
    contents: pl.Series
    """As the workbook has them: a number's digits, 0 or 1, or text."""
    formats: pl.Series | None = None


def from_sheet(cells: pl.Series, formats: pl.Series) -> Iterator[Stored]:
    """Each with the type and the format that it had in the source."""
    formats = formats.cast(pl.String)
    stored = cells.set(formats.eq_missing(TEXT), None)
    values = sheet_numbers(cells, formats)
    formats = formats.replace(GENERAL, None)
    if values.null_count() > stored.null_count():
        days, usual = _days(stored)
        values, formats = values.fill_null(days), formats.fill_null(usual)
    if values.null_count() > stored.null_count():
        elapsed = parse_durations(stored, DurationForm.MINUTES) / MINUTES_A_DAY
        unformatted = (values.is_null() & elapsed.is_not_null() & formats.is_null()).arg_true()
        values, formats = values.fill_null(elapsed), formats.scatter(unformatted, _ELAPSED)
    truth = stored.replace_strict({"TRUE": True, "FALSE": False}, default=None)
    return _cells(cells, values, formats, truth)


def from_text(cells: pl.Series, mark: str) -> Iterator[Stored]:
    """Of columns whose numbers have this decimal mark, or that hold none if it is empty."""
    if not mark:  # 10:15:30 alone may be a score or a ratio
        dated = cells.str.contains(r"^\d{4}-").fill_null(False)
        yield from _cells(cells, *_days(cells.set(~dated, None))) if dated.any() else _cells(cells)
        return
    plain = is_plain(cells, mark)
    text = cells.filter(plain)
    digits = text if mark == "." else text.str.replace(mark, ".", literal=True)
    styles = np.zeros(len(text), np.int64)
    zeros = true_at(text.str.ends_with("0"))
    styles[zeros] = _styles(text.gather(zeros), mark)
    yield Stored(CellType.NUMBER, true_at(plain), text, digits, _formats(styles))
    if len(rest := true_at(~plain)):
        cells = cells.gather(rest)
        # Stored numbers no longer show the mark, which "1.250 €" relied on.
        text = decimal_marks.made_certain(cells, mark) if mark == "," else cells
        others = _cells(text, text_numbers(cells, mark), _formats(_styles(cells, mark)))
        yield from (replace(own, at=rest[own.at]) for own in others)


def _styles(cells: pl.Series, mark: str) -> Ints:
    """Places in `_AS_WRITTEN`, so that 1,200.50 keeps its comma and its last zero."""
    found = cells.str.find(rf"[{mark}][0-9]{{1,{_MOST_DECIMALS}}}$")
    decimals = (cells.str.len_bytes() - found - 1).fill_null(0).to_numpy()
    grouped = cells.str.contains(rf"\d[{other_mark(mark)} '’]\d").to_numpy()
    padded = np.where(cells.str.ends_with("0").to_numpy(), decimals, 0)
    return np.where(grouped, _MOST_DECIMALS + 1 + decimals, padded).astype(np.int64)


def _formats(styles: Ints) -> pl.Series | None:
    return pl.Series(_AS_WRITTEN).gather(styles) if styles.any() else None


def from_typed(cells: pl.Series) -> Iterator[Stored]:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    text = as_text(cells)
    if cells.dtype == pl.Duration:
        days = cells.dt.total_days(fractional=True)
        shown = days.set(days < 0, None)  # Excel shows a negative time as #####
        return _cells(text, shown, pl.repeat(_ELAPSED, len(cells), eager=True))
    if cells.dtype.is_temporal():
        return _cells(text, *_days(text))
    if not cells.dtype.is_numeric():
        return _cells(text, truth=cells if cells.dtype == pl.Boolean else None)
    values = cells.cast(pl.Float64)
    kept = values.is_finite() if cells.dtype.is_float() else values.abs() < _LONGEST_WHOLE
    return _cells(text, values.set(~kept.fill_null(False), None), digits=text)


def _cells(
    text: pl.Series,
    values: pl.Series | None = None,
    formats: pl.Series | None = None,
    truth: pl.Series | None = None,
    digits: pl.Series | None = None,
) -> Iterator[Stored]:
    """Each cell is its value if it has one, or else its truth, or else its text."""
    left = text.is_not_null()
    if values is not None:
        has = values.is_not_null()
        digits = values.cast(pl.String) if digits is None else digits
        digits, formats = digits.str.strip_suffix(".0"), _with_every_digit(values, formats)
        own = None if formats is None else formats.filter(has)
        yield Stored(CellType.NUMBER, true_at(has), text.filter(has), digits.filter(has), own)
        left &= ~has
    if truth is not None:
        has = left & truth.is_not_null()
        bits = truth.filter(has).cast(pl.UInt8).cast(pl.String)
        yield Stored(CellType.TRUTH, true_at(has), text.filter(has), bits)
        left &= ~has
    text = text.filter(left)
    yield Stored(CellType.TEXT, true_at(left), text, text)


def _with_every_digit(values: pl.Series, formats: pl.Series | None) -> pl.Series | None:
    """A format for the long whole numbers that have none."""
    sizes = np.abs(values.to_numpy())
    long = (sizes >= _SHOWN_WITH_EXPONENT) & (sizes < _LONGEST_WHOLE) & (sizes == np.floor(sizes))
    if not long.any():
        return formats
    whole = pl.Series([None, "0"]).gather(long.astype(np.uint32))
    return whole if formats is None else formats.fill_null(whole)


def _days(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """ISO dates and times as Excel counts them, with a format for each; null for other cells."""
    cell = pl.col("cell")
    clock = r"\d\d:\d\d:\d\d(?:\.\d+)?"
    is_day = cell.str.contains(rf"^(?:19|[2-9]\d)\d\d-\d\d-\d\d(?: {clock})?$")
    day = pl.when(is_day).then(cell.str.head(10)).str.to_date("%Y-%m-%d", strict=False)
    is_time, is_moment = (cell.str.contains(f"^{date}{clock}$") for date in ("", r"[\d-]{10} "))
    shown = pl.when(is_time).then(cell).when(is_moment).then(cell.str.slice(11))
    time = shown.str.to_time("%T%.f", strict=False)
    days = day.to_physical() + SHEET_DAY_OF_1970
    days -= (days < SHEET_MARCH_1900).cast(pl.Int32)  # Excel has a February 29 in 1900
    fraction = time.to_physical() / 86_400e9
    found = text.to_frame("cell").select(
        value=pl.when(is_time).then(fraction).otherwise(days + fraction.fill_null(0)),
        format=pl.when(is_time)
        .then(pl.lit(_TIME))
        .when(fraction > 0)
        .then(pl.lit(_MOMENT))
        .when(day.is_not_null())
        .then(pl.lit(_DAY)),
    )
    return found["value"], found["format"]
