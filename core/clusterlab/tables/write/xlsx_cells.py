"""A table's cells as a workbook holds them: a number with a format, a truth value, or text."""

from collections.abc import Iterator, Sequence

import polars as pl

from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.durations import MINUTES_A_DAY, parse_durations
from clusterlab.tables.cells.numbers import other_mark
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.formats.workbooks.sheet_styles import GENERAL, TEXT
from clusterlab.tables.table import DurationForm
from clusterlab.tables.write.storable_numbers import sheet_numbers, text_numbers

_DAY, _MOMENT, _TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"
_ELAPSED = "[h]:mm:ss"
_DAYS_TO_1970, _MARCH_1900 = 25_569, 61
_LONGEST_WHOLE = 1e15


def workbook_cells(
    columns: Sequence[pl.Series], formats: Sequence[pl.Series | None], decimal: str
) -> Iterator[pl.DataFrame]:
    """For each column: `value` with its `format`, or else `truth`, or else `text`."""
    pairs = list(zip(columns, formats, strict=True))
    texts = [cells for cells, own in pairs if cells.dtype == pl.String and own is None]
    from_text = text_numbers(texts, decimal)
    for cells, own in pairs:
        if own is not None:
            yield _from_sheet(cells, own)
        elif cells.dtype == pl.String:
            yield _from_text(cells, *next(from_text))
        else:
            yield _from_typed(cells)


def _from_sheet(cells: pl.Series, formats: pl.Series) -> pl.DataFrame:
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


def _from_text(cells: pl.Series, values: pl.Series, mark: str) -> pl.DataFrame:
    if not mark:  # 10:15:30 alone may be a score or a ratio
        dated = cells.set(~cells.str.contains(r"^\d{4}-").fill_null(False), None)
        return _cells(cells, *_days(dated)) if dated.count() else _cells(cells)
    # A number looks as it was written: 1,200.50 keeps its comma and its last zero.
    cell = pl.col("cell")
    decimals = cell.str.extract(rf"[{mark}](\d{{1,15}})$").str.replace_all(r"\d", "0")
    grouped = cell.str.contains(rf"\d[{other_mark(mark)} '’]\d")
    code = pl.concat_str(
        pl.when(grouped).then(pl.lit("#,##0")).otherwise(pl.lit("0")),
        ("." + decimals).fill_null(""),
    )
    dressed = grouped | cell.str.contains(rf"[{mark}]\d{{0,14}}0$")
    formats = cells.to_frame("cell").select(pl.when(dressed).then(code)).to_series()
    # Stored numbers no longer show the mark, which "1.250 €" relied on.
    text = decimal_marks.made_certain(cells, mark) if mark == "," else cells
    return _cells(text, values, formats)


def _from_typed(cells: pl.Series) -> pl.DataFrame:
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
    values = text.cast(pl.Float64)
    kept = values.is_finite() if cells.dtype.is_float() else values.abs() < _LONGEST_WHOLE
    return _cells(text, values.set(~kept.fill_null(False), None))


def _cells(
    text: pl.Series,
    values: pl.Series | None = None,
    formats: pl.Series | None = None,
    truth: pl.Series | None = None,
) -> pl.DataFrame:
    return pl.DataFrame({"value": values, "format": formats, "truth": truth, "text": text})


def _days(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """ISO dates and times as Excel counts them, with a format for each; null for other cells."""
    cell = pl.col("cell")
    clock = r"\d\d:\d\d:\d\d(?:\.\d+)?"
    day = cell.str.extract(rf"^((?:19|[2-9]\d)\d\d-\d\d-\d\d)(?: {clock})?$").str.to_date(
        "%Y-%m-%d", strict=False
    )
    time = cell.str.extract(rf"^(?:[\d-]{{10}} )?({clock})$").str.to_time("%T%.f", strict=False)
    days = day.to_physical() + _DAYS_TO_1970
    days -= (days < _MARCH_1900).cast(pl.Int32)  # Excel has a February 29 in 1900
    fraction = time.to_physical() / 86_400e9
    is_time = cell.str.contains(f"^{clock}$")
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
