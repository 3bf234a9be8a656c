"""A sheet's values -> cells of text, with the number format of each."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from python_calamine import CellError

from clusterlab.base.arrays import Bools, Ints
from clusterlab.base.work import report
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.durations import as_clock
from clusterlab.tables.cells.notations.formula_guards import as_shown
from clusterlab.tables.cells.notations.numbers import is_number
from clusterlab.tables.formats.workbooks.far_cells import without_strays
from clusterlab.tables.formats.workbooks.sheet_styles import GENERAL, TEXT
from clusterlab.tables.formats.workbooks.workbook import Sheet
from clusterlab.tables.grid import (
    LINE,
    Grid,
    among,
    as_mask,
    flattened,
    frame_of,
    frame_of_many,
    in_groups,
    numbered,
)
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
        every = self._formats[self._codes[list(map(int, positions))][:, rows].ravel()]
        return [every.slice(at * len(rows), len(rows)) for at in range(len(positions))]


@dataclass(frozen=True, eq=False)
class _Block:
    """Some columns, one after the other. The masks are (columns, rows)."""

    names: list[str]
    cells: pl.Series
    numbers: Bools
    typed: Bools
    """Stored as text."""
    filled: Bools

    @classmethod
    def of(cls, marked: pl.DataFrame) -> "_Block":
        cells = as_shown(flattened(marked))
        numbers, others = (cells.str.starts_with(mark) for mark in (_NUMBER, _OTHER_VALUE))
        masks = (numbers, ~(numbers | others), cells.is_not_null())
        bare = cells.str.strip_chars_start(_NUMBER + _OTHER_VALUE)
        return cls(marked.columns, bare, *(as_mask(mask, marked).T for mask in masks))

    def evidence(self) -> Iterator[decimal_marks.Evidence]:
        """For each column: what the numbers that were typed as text say, or else the others."""
        marked = self._among(self.numbers, lambda own: own.str.contains(".", literal=True))
        digits = self._among(self.typed, lambda own: own.str.contains(r"\d"))  # quick to tell
        typed = self._among(digits, is_number)
        are_numbers = 2 * (self.numbers | typed).sum(axis=1) >= self.filled.sum(axis=1)
        may_tell = are_numbers & typed.any(axis=1)
        for at, points in enumerate(marked.sum(axis=1).tolist()):
            found = may_tell[at] and decimal_marks.evidence(
                self._column(self.cells, at).filter(typed[at])
            )
            yield found if found and found.mark else decimal_marks.Evidence(point=points)

    def written(self, commas: Bools, digits: Ints) -> list[pl.Series]:
        """Zeros in front are kept, since they are part of a code. Nothing else of a format is."""
        text = self.cells
        if commas.any():
            changed = pl.Series((self.numbers & commas[:, None]).ravel())
            text = text.str.replace(".", ",", literal=True).zip_with(changed, text)
        if digits.any():
            widths = pl.Series(digits.ravel())
            padded = text.to_frame().select(pl.first().str.zfill(widths)).to_series()
            text = padded.zip_with(text.str.contains(r"^\d+$").fill_null(False), text)
        return [self._column(text, at).alias(name) for at, name in enumerate(self.names)]

    def _among(self, wanted: Bools, test: Callable[[pl.Series], pl.Series]) -> Bools:
        return among(wanted.ravel(), self.cells, test).reshape(wanted.shape)

    def _column(self, cells: pl.Series, at: int) -> pl.Series:
        rows = self.filled.shape[1]
        return cells.slice(at * rows, rows)


def sheet_cells(sheet: Sheet, options: ImportOptions) -> SheetCells:
    if not len(sheet.rows):
        return SheetCells(Grid(frame=numbered(frame_of([]))), pl.Series(), np.empty(0, np.uint16))
    lines: list[int] = []
    marked = frame_of_many(_rows(sheet, lines))
    formats, codes = _format_codes(sheet, np.array(lines))
    digits = np.array([_padded_to(code) for code in formats])
    blocks = [_Block.of(group) for group in in_groups(marked, marked.columns)]
    found = [evidence for block in blocks for evidence in block.evidence()]
    decimal = options.decimal or decimal_marks.vote(found)
    # Stored numbers get the decimal mark of the numbers that were typed as text.
    commas = np.array(["," in (evidence.mark, decimal) for evidence in found])
    columns = [pl.Series(LINE, lines)]
    for block in blocks:
        own = slice(len(columns) - 1, len(columns) - 1 + len(block.typed))
        codes[own][block.typed] = formats.index(TEXT)
        columns += block.written(commas[own], digits[codes[own]])
    grid = Grid(frame=pl.DataFrame(columns), decimal=decimal)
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
