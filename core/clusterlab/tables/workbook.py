"""XLSX, XLS and ODS sheets -> cells."""

import datetime
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clusterlab.errors import Refusal
from clusterlab.tables import limits, marks
from clusterlab.tables.grid import Grid, frame_of, frame_of_many, numbered
from clusterlab.tables.numbers import is_number
from clusterlab.tables.options import ImportOptions
from clusterlab.work import report

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_STORED = "\0"
"""Precedes a stored number until the sheet's decimal mark is known. No sheet's text holds it."""


@contextmanager
def open_workbook(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        _check_archive(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except PasswordError as error:
        raise Refusal("The workbook has a password. Save a copy without one.") from error
    except BaseException as error:
        # A panic in Rust has no class that could be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise _unreadable(error) from error
        raise


def worksheets(book: CalamineWorkbook) -> list[str]:
    """The sheets that hold cells, with the hidden ones last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def sheet_grid(book: CalamineWorkbook, name: str, options: ImportOptions) -> Grid:
    report(f"Reading the sheet {name}")
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return Grid(frame=numbered(frame_of([])))
    frame, decimal = _with_one_mark(frame_of_many(_rows(sheet, sheet.end[0] + 1)), options.decimal)
    return Grid(frame=numbered(frame), decimal=decimal)


def _rows(sheet: CalamineSheet, height: int) -> Iterator[list[str | None]]:
    for done, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        report(f"Reading the sheet {sheet.name}", done / height)
        yield [_text(cell) for cell in row]


def _text(cell: object) -> str | None:
    match cell:
        case float():
            return _STORED + repr(cell).removesuffix(".0")
        case str() | None:
            return cell
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case datetime.timedelta():
            return _text(cell / datetime.timedelta(days=1))
        case _:
            return str(cell)


def _with_one_mark(frame: pl.DataFrame, decimal: str | None) -> tuple[pl.DataFrame, str | None]:
    """Write the stored numbers with the decimal mark of the numbers that were typed as text."""
    found = {cells.name: _evidence(cells) for cells in frame}
    decimal = decimal or marks.vote(found.values())
    written = []
    for name in frame.columns:
        mark = "," if found[name].mark == "," else decimal or "."
        number = pl.col(name).str.strip_prefix(_STORED).str.replace(".", mark, literal=True)
        written.append(pl.when(pl.col(name).str.starts_with(_STORED)).then(number).otherwise(name))
    return frame.select(written), decimal


def _evidence(cells: pl.Series) -> marks.Evidence:
    is_stored = cells.str.starts_with(_STORED)
    stored, typed = cells.filter(is_stored), cells.filter(~is_stored)
    typed = typed.filter(is_number(typed))
    if 2 * (len(stored) + len(typed)) >= cells.count() and (found := marks.evidence(typed)).mark:
        return found
    return marks.Evidence(point=int(stored.str.contains(".", literal=True).sum()))


def _check_archive(path: Path) -> None:
    """Bound what a zipped workbook unpacks to, without trusting the sizes that it declares."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
        try:
            with zipfile.ZipFile(file) as archive:
                limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
                for member in archive.infolist():
                    # zipfile stops at the declared size; if there is more, the checksum fails.
                    with archive.open(member) as part:
                        while part.read(2**22):
                            report("Opening the workbook")
        except Refusal:
            raise
        except _ZIP_ERRORS as error:
            raise _unreadable(error) from error


def _unreadable(error: BaseException) -> Refusal:
    if "limit exceeded" in str(error):
        return Refusal(
            "The sheet spans too many cells. Delete those far from the table, or save it as CSV."
        )
    return Refusal(
        f"The file is damaged, or is not a workbook ({error}). Save it again as XLSX or CSV."
    )
