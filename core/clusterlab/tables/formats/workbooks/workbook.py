"""An XLSX, XLS or ODS workbook: its sheets, and the values and styles in each."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.formats.workbooks.far_cells import Occupied
from clusterlab.tables.formats.workbooks.ods_styles import CONTENT, ods_styles
from clusterlab.tables.formats.workbooks.sheet_styles import SheetStyles
from clusterlab.tables.formats.workbooks.xls_styles import xls_styles
from clusterlab.tables.formats.workbooks.xlsx_styles import XlsxStyles
from clusterlab.tables.formats.workbooks.xml_tags import pieces

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_ENCRYPTED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))  # the stream that holds an XLSX or XLSB
    + rb"|\x09\x08(?:\x10\0.{16}|\x08\0.{8})(?:\x86\0\0\0)?\x2f\0",  # XLS: BOF, then FILEPASS
    re.DOTALL,
)
_ODS_MANIFEST = "META-INF/manifest.xml"
_LOCKED = "The workbook has a password. Save a copy without one."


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
        self._book = _load(path, archive)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.hidden = [s.name for s in sheets if s.visible != SheetVisibleEnum.Visible]
        self.names = [s.name for s in sheets if s.name not in self.hidden] + self.hidden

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
        book = _repacked(archive, {part: occupied.closed_up(pieces(archive, part))})
        moved = _sheet(book, name, styles)
        rows, columns = occupied.rows[moved.rows - 1], occupied.columns[moved.columns - 1]
        return replace(moved, rows=rows, columns=columns)


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    try:
        with _checked_archive(path) as archive:
            yield Workbook(path, archive)
    except BaseException as error:
        # A panic in Rust has no class that could be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise _unreadable(error) from error
        raise


def _sheet(book: CalamineWorkbook, name: str, styles: SheetStyles) -> Sheet:
    values = book.get_sheet_by_name(name, load_merged_cells=False)
    # calamine yields the empty rows above the first cell, but not the columns to its left.
    (_, left), (bottom, right) = values.start or (0, 0), values.end or (-1, -1)
    return Sheet(values, styles, np.arange(bottom + 1) + 1, np.arange(left, right + 1) + 1)


@contextmanager
def _checked_archive(path: Path) -> Iterator[zipfile.ZipFile | None]:
    """None if it is not zipped. What it unpacks to is bounded, whatever sizes it declares."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            yield None
            return
        try:
            archive = zipfile.ZipFile(file)
            _read_through(archive)
        except Refusal:
            raise
        except _ZIP_ERRORS as error:
            raise _unreadable(error) from error
        yield archive


def _load(path: Path, archive: zipfile.ZipFile | None) -> CalamineWorkbook:
    try:
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        # Without a suffix to go by, calamine gives no cause.
        if archive is not None:
            return _repacked(archive, {})  # it also minds headers that differ in a time stamp
        if _ENCRYPTED.search(path.read_bytes()):
            raise Refusal(_LOCKED) from error
        raise


def _repacked(archive: zipfile.ZipFile, changed: Mapping[str, Iterable[bytes]]) -> CalamineWorkbook:
    """The workbook in a new archive, with other contents for the `changed` parts."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(archive.namelist()):
            with target.open(name, "w") as part:
                part.writelines(changed.get(name) or pieces(archive, name))
    copy.seek(0)
    return CalamineWorkbook.from_filelike(copy)


def _read_through(archive: zipfile.ZipFile) -> None:
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise Refusal(_LOCKED)
        # zipfile stops at the declared size; if there is more, the checksum fails.
        with archive.open(member) as part:
            while piece := part.read(2**22):
                report("Opening the workbook")
                if member.filename == _ODS_MANIFEST and b":encryption-data" in piece:
                    raise Refusal(_LOCKED)


def _unreadable(error: BaseException) -> Refusal:
    if "limit exceeded" in str(error):
        return Refusal(
            "The sheet spans too many cells. Delete those far from the table, or save it as CSV."
        )
    return Refusal(
        f"The file is damaged, or is not a workbook ({error}). Save it again as XLSX or CSV."
    )
