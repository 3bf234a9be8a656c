"""An XLSX, XLS or ODS workbook: its sheets, and the values and styles in each."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clusterlab.base.arrays import Ints
from clusterlab.base.work import report
from clusterlab.tables.formats.workbooks.far_cells import Occupied
from clusterlab.tables.formats.workbooks.ods_styles import CONTENT, ods_styles
from clusterlab.tables.formats.workbooks.sheet_styles import SheetStyles
from clusterlab.tables.formats.workbooks.workbook_file import (
    checked_archive,
    load,
    refusing_damage,
    repacked,
)
from clusterlab.tables.formats.workbooks.xls_styles import xls_styles
from clusterlab.tables.formats.workbooks.xlsx_styles import XlsxStyles
from clusterlab.tables.formats.workbooks.xml_tags import pieces


@dataclass(frozen=True)
class Sheet:
    values: CalamineSheet
    styles: SheetStyles
    rows: Ints
    """The number in the workbook, from 1, of each row that `values` yields."""
    columns: Ints
    """The same for each cell of a row."""


class Workbook:
    def __init__(self, path: Path, archive: zipfile.ZipFile | None) -> None:
        self._xlsx: XlsxStyles | None = None
        self._styles: dict[str, SheetStyles] = {}
        if archive is None:
            self._styles = xls_styles(path)
        elif CONTENT in archive.namelist():
            self._styles = ods_styles(archive)
        else:
            self._xlsx = XlsxStyles(archive)
        # calamine reads all the sheets of an XLS or an ODS on opening it.
        for name, styles in self._styles.items():
            Occupied(styles.cells).check(name, closed_up=False)
        self._book = load(path, archive)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        self.hidden = [s.name for s in sheets if s.visible != SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> Sheet:
        report(f"Reading the sheet {name}")
        if self._xlsx is None:
            return _sheet(self._book, name, self._styles.get(name, SheetStyles()))
        styles = self._xlsx.of(name)
        occupied = Occupied(styles.cells)
        occupied.check(name, closed_up=occupied.is_mostly_space)
        if not occupied.is_mostly_space:
            return _sheet(self._book, name, styles)
        archive, part = self._xlsx.archive, self._xlsx.parts[name]
        book = repacked(archive, {part: occupied.closed_up(pieces(archive, part))})
        moved = _sheet(book, name, styles)
        rows, columns = occupied.rows[moved.rows - 1], occupied.columns[moved.columns - 1]
        return replace(moved, rows=rows, columns=columns)


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    with refusing_damage(), checked_archive(path) as archive:
        yield Workbook(path, archive)


def worksheets(book: Workbook) -> list[str]:
    """The sheets that hold cells, with the hidden ones last."""
    return book.visible + book.hidden


def _sheet(book: CalamineWorkbook, name: str, styles: SheetStyles) -> Sheet:
    values = book.get_sheet_by_name(name, load_merged_cells=False)
    # calamine yields the empty rows above the first cell, but not the columns to its left.
    (_, left), (bottom, right) = values.start or (0, 0), values.end or (-1, -1)
    return Sheet(values, styles, np.arange(bottom + 1) + 1, np.arange(left, right + 1) + 1)
