"""Writing a workbook in which numbers are numbers, and no text is ever a formula."""

import datetime
import io
import tempfile
from collections.abc import Iterable
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, FileSizeError

from clusterlab.errors import Refusal
from clusterlab.tables import marks
from clusterlab.tables.frames import as_text, unnamed
from clusterlab.tables.numbers import bare_numbers, share_of_numbers
from clusterlab.work import checkpoint

_ROWS, _COLUMNS, _CHARACTERS = 1_048_575, 16_384, 32_767
_ROWS_AT_ONCE = 1000
_INSTEAD = "Export as CSV or Parquet instead."


def check_fits(rows: int, columns: int) -> None:
    if rows > _ROWS or columns > _COLUMNS:
        raise Refusal(f"Excel holds at most {_ROWS:,} rows of {_COLUMNS:,} columns. {_INSTEAD}")


def write_xlsx(frames: Iterable[pl.DataFrame], file: BinaryIO, decimal: str) -> None:
    # The archive is built in memory: XlsxWriter leaves it open if the disk fills up under it.
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": scratch})
        sheet = _Sheet(book)
        try:
            for frame in frames:
                sheet.append(frame, decimal)
            book.close()
        except FileSizeError as error:
            raise Refusal(f"The table is too large for a workbook. {_INSTEAD}") from error
        except FileCreateError as error:
            raise OSError(str(error)) from error
        finally:
            sheet.release()
    file.write(archive.getvalue())


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._sheet = book.add_worksheet("Clusters")
        self._bold = book.add_format({"bold": True})
        self._all_digits = book.add_format({"num_format": "0"})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._row = 0

    def append(self, frame: pl.DataFrame, decimal: str) -> None:
        check_fits(max(self._row - 1, 0) + frame.height, frame.width)
        if not self._row:
            self._write_header(frame.columns)
        columns = [_stored(cells, decimal) for cells in unnamed(frame)]
        for start in range(0, frame.height, _ROWS_AT_ONCE):
            pieces = [column.slice(start, _ROWS_AT_ONCE).rows() for column in columns]
            for row in zip(*pieces, strict=True):
                checkpoint()
                for place, (value, text) in enumerate(row):
                    self._write(place, text if value is None else value)
                self._row += 1

    def release(self) -> None:
        """Close the scratch file that XlsxWriter leaves open when a workbook is abandoned."""
        self._sheet.row_data_fh.close()

    def _write_header(self, names: list[str]) -> None:
        for place, name in enumerate(names):
            self._sheet.set_column(place, place, min(max(len(name) + 2, 12), 40))
            self._write_text(place, name, self._bold)
        self._sheet.freeze_panes(1, 0)
        self._row = 1

    def _write(self, place: int, cell: object) -> None:
        match cell:
            case str():
                self._write_text(place, cell)
            case bool():
                self._sheet.write_boolean(self._row, place, cell)
            case float():  # Excel shows twelve digits or more with an exponent, unless told not to
                long = 1e11 <= abs(cell) < 1e15 and cell.is_integer()
                self._sheet.write_number(self._row, place, cell, self._all_digits if long else None)
            case datetime.datetime():
                form = self._day if cell.time() == datetime.time() else self._moment
                self._sheet.write_datetime(self._row, place, cell, form)

    def _write_text(self, place: int, text: str, form: object = None) -> None:
        if len(text) > _CHARACTERS:
            raise Refusal(
                f"A cell in row {self._row:,} has more than the {_CHARACTERS:,} characters "
                f"that Excel holds. {_INSTEAD}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and write it unescaped.
            self._sheet.write_rich_string(self._row, place, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(self._row, place, text, form)


def _stored(cells: pl.Series, decimal: str) -> pl.DataFrame:
    """Each cell as a number, date or truth value where Excel can hold it so, and as text."""
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    text = as_text(cells)
    if cells.dtype == pl.Boolean:
        values = cells
    elif cells.dtype.is_numeric():
        values = bare_numbers(text, ".")
    elif share_of_numbers(text) > 0.5 and not text.str.contains(r"^0\d+$|^\d{16,}$").any():
        mark = marks.evidence(text).mark_in(decimal)
        values = bare_numbers(text, mark)
        if mark == ",":  # stored numbers no longer show the mark, which "1.250 €" relied on
            text = marks.made_certain(text, mark)
    else:
        values = _moments(text)
    return pl.DataFrame({"value": values, "text": text})


def _moments(text: pl.Series) -> pl.Series:
    """ISO dates, within the years that Excel's calendar has right."""
    iso = text.str.extract(
        r"^((?:19(?:0[1-9]|[1-9]\d)|2\d\d\d)-\d\d-\d\d(?: \d\d:\d\d:\d\d)?)(?:\.0+)?$"
    )
    whole = (iso + " 00:00:00").str.head(19)
    return whole.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
