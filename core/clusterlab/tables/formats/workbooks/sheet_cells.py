"""A sheet's values -> cells of text, with the number format of each."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from python_calamine import CellError

from clusterlab.base.arrays import Ints
from clusterlab.base.work import report
from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.durations import as_clock
from clusterlab.tables.cells.formula_guards import as_shown
from clusterlab.tables.cells.numbers import is_number
from clusterlab.tables.formats.workbooks.far_cells import without_strays
from clusterlab.tables.formats.workbooks.sheet_styles import GENERAL, TEXT
from clusterlab.tables.formats.workbooks.workbook import Sheet
from clusterlab.tables.grid import LINE, Grid, frame_of, frame_of_many, numbered
from clusterlab.tables.import_options import ImportOptions

_NUMBER, _OTHER_VALUE = "\0", "\uffff"
"""Precede what is not stored as text, until that has been noted. No sheet's text holds them."""
_MOST_EMPTY_ROWS = 100
_PADDED = re.compile(r"0[-0 ()\\]*0(?:;.*)?")
"""Formats of codes, such as 00000 and 000\\-00\\-0000."""


@dataclass(frozen=True)
class SheetCells:
    grid: Grid
    _formats: pl.Series
    _codes: NDArray[np.uint16]
    """(columns, rows) each cell's place in `_formats`."""

    def formats(self, lines: pl.Series, positions: list[str]) -> list[pl.Series]:
        """For these lines, in each of these columns of the grid."""
        rows = np.searchsorted(self.grid.frame[LINE].to_numpy(), lines.to_numpy())
        return [self._formats.gather(self._codes[int(at), rows]) for at in positions]


def sheet_cells(sheet: Sheet, options: ImportOptions) -> SheetCells:
    if not len(sheet.rows):
        return SheetCells(Grid(frame=numbered(frame_of([]))), pl.Series(), np.empty(0, np.uint16))
    lines: list[int] = []
    marked = pl.DataFrame([as_shown(cells) for cells in frame_of_many(_rows(sheet, lines))])
    formats, codes = _format_codes(sheet, np.array(lines))
    digits = np.array([_padded_to(code) for code in formats])
    found = [_evidence(cells) for cells in marked]
    decimal = options.decimal or decimal_marks.vote(found)
    columns = []
    for cells, own, evidence in zip(marked, codes, found, strict=True):
        stored = cells.str.starts_with(_NUMBER) | cells.str.starts_with(_OTHER_VALUE)
        own[~stored.fill_null(True).to_numpy()] = formats.index(TEXT)
        # Stored numbers get the decimal mark of the numbers that were typed as text.
        mark = "," if evidence.mark == "," else decimal or "."
        columns.append(_written(cells, mark, digits[own]))
    grid = Grid(frame=pl.DataFrame([pl.Series(LINE, lines), *columns]), decimal=decimal)
    return SheetCells(without_strays(grid), pl.Series(formats, dtype=pl.Categorical), codes)


def _rows(sheet: Sheet, lines: list[int]) -> Iterator[list[str | None]]:
    """Cuts short a long run of empty rows, and adds the number of each other row to `lines`."""
    empty, activity = 0, f"Reading the sheet {sheet.values.name}"
    rows = sheet.values.iter_rows(preserve_errors=True, empty_as_none=True)
    for done, (line, row) in enumerate(zip(sheet.rows.tolist(), rows, strict=True)):
        report(activity, done / len(sheet.rows))
        empty = empty + 1 if row[0] is None and row.count(None) == len(row) else 0
        if empty <= _MOST_EMPTY_ROWS:
            lines.append(line)
            yield list(map(_text, row))


def _text(cell: object) -> str | None:
    kind = type(cell)  # several times faster than `match`, on millions of cells
    if kind is float or kind is int:
        return _NUMBER + repr(cell).removesuffix(".0")
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.timedelta):
        return _OTHER_VALUE + as_clock(cell)
    return _OTHER_VALUE + str(cell).upper()


def _format_codes(sheet: Sheet, lines: Ints) -> tuple[list[str], NDArray[np.uint16]]:
    """The formats, and (columns, rows) the place of each cell's among them."""
    # A number under the format for text is still a number.
    cells = sheet.styles.cells.filter(
        ~pl.col("format").is_in([GENERAL, TEXT]),
        pl.col("row").is_in(pl.Series(lines).implode()),
        pl.col("column").is_in(pl.Series(sheet.columns).implode()),
    )
    formats = [GENERAL, TEXT, *sorted(cells["format"].unique())]
    codes = np.zeros((len(sheet.columns), len(lines)), np.uint16)
    places = np.searchsorted(sheet.columns, cells["column"]), np.searchsorted(lines, cells["row"])
    codes[places] = cells["format"].cast(pl.Enum(formats)).to_physical().to_numpy()
    return formats, codes


def _padded_to(code: str) -> int:
    """How many digits the format fills a whole number up to with zeros."""
    return code.partition(";")[0].count("0") if _PADDED.fullmatch(code.lstrip("\\(")) else 0


def _written(cells: pl.Series, mark: str, digits: Ints) -> pl.Series:
    """Zeros in front are kept, since they are part of a code. Nothing else of a format is."""
    text = cells.str.strip_chars_start(_NUMBER + _OTHER_VALUE)
    if mark != ".":
        marked = text.str.replace(".", mark, literal=True)
        text = marked.zip_with(cells.str.starts_with(_NUMBER).fill_null(False), text)
    if digits.any():
        padded = text.to_frame().select(pl.first().str.zfill(pl.Series(digits))).to_series()
        text = padded.zip_with(text.str.contains(r"^\d+$").fill_null(False), text)
    return text


def _evidence(cells: pl.Series) -> decimal_marks.Evidence:
    is_stored = cells.str.starts_with(_NUMBER)
    stored, typed = cells.filter(is_stored), cells.filter(~is_stored)
    typed = typed.filter(typed.str.contains(rf"^[^{_OTHER_VALUE}]*\d"))  # far quicker to tell
    typed = typed.filter(is_number(typed))
    are_numbers = 2 * (len(stored) + len(typed)) >= cells.count()
    if are_numbers and (found := decimal_marks.evidence(typed)).mark:
        return found
    return decimal_marks.Evidence(point=int(stored.str.contains(".", literal=True).sum()))
