"""A sheet with a few cells far from the rest, read without the empty space between them."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from xlsxwriter.utility import xl_col_to_name

from clusterlab.base.arrays import Ints
from clusterlab.base.wording import count
from clusterlab.tables.formats.workbooks.sheet_styles import check_range
from clusterlab.tables.grid import LINE, Grid

_SMALL_RANGE = 1_000_000
_FAR_ROWS = 1000
_CELL = re.compile(rb"""(<(?:\w+:)?c\s(?:[^>]*?\s)?r *= *["'])([A-Za-z]{1,3})(\d{1,9})""")


class Occupied:
    """The rows and the columns that hold a cell, each with an empty neighbor to set it apart."""

    def __init__(self, cells: pl.DataFrame) -> None:
        self.rows, self.columns = (_with_neighbors(cells[name]) for name in ("row", "column"))
        self._filled = cells.height
        self._extent = _length(self.rows), _length(self.columns)
        needed = len(self.rows) * len(self.columns)
        self.is_mostly_space = math.prod(self._extent) > max(_SMALL_RANGE, 2 * needed)

    def check(self, sheet: str, *, closed_up: bool) -> None:
        """Refuse a range that would take memory out of all proportion to its cells."""
        if closed_up:
            check_range(sheet, len(self.rows), len(self.columns), self._filled)
        else:
            check_range(sheet, *self._extent, 0 if self.is_mostly_space else self._filled)

    def closed_up(self, xml: Iterable[bytes]) -> Iterator[bytes]:
        """An XLSX sheet's XML, with each cell moved to its place among `rows` and `columns`."""
        rows = {row: place for place, row in enumerate(self.rows.tolist(), 1)}
        columns = {
            xl_col_to_name(column - 1).encode(): xl_col_to_name(place).encode()
            for place, column in enumerate(self.columns.tolist())
        }

        def moved(cell: re.Match[bytes]) -> bytes:
            # An empty cell that has only a style may go anywhere.
            column, row = columns.get(cell[2].upper(), b"A"), rows.get(int(cell[3]), 1)
            return b"%b%b%d" % (cell[1], column, row)

        return (_CELL.sub(moved, piece) for piece in xml)


def _with_neighbors(places: pl.Series) -> Ints:
    filled = places.unique().to_numpy().astype(np.int64)
    return np.union1d(filled, filled[filled < filled.max(initial=0)] + 1)


def _length(places: Ints) -> int:
    return int(places[-1] - places[0]) + 1 if len(places) else 0


def without_strays(grid: Grid) -> Grid:
    """Without what lies far below the table, if that is too little to be a row of it."""
    gaps = (grid.frame[LINE].diff() > _FAR_ROWS).arg_true()
    if gaps.is_empty():
        return grid
    above, below = grid.frame.head(gaps[-1]), grid.frame.slice(gaps[-1])
    strays = sum(below.drop(LINE).count().row(0))
    if not 0 < 2 * strays <= sum(cells.count() > 1 for cells in above.drop(LINE)):
        return grid
    line = below.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))[LINE][0]
    note = f"Skipped {count(strays, 'cell')} far below the table (row {line:,})."
    return replace(grid, frame=above, notes=(*grid.notes, note))
