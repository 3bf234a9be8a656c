"""Writing a workbook in which numbers are numbers, and no text is ever a formula."""

import io
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, FileSizeError

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables.formats.workbooks.sheet_styles import BUILT_IN
from clusterlab.tables.grid import by_place
from clusterlab.tables.write.storable_numbers import formats_for
from clusterlab.tables.write.xlsx_cells import workbook_cells

_Cell = tuple[float | None, str | None, bool | None, str | None]

_ROWS, _COLUMNS, _CHARACTERS = 1_048_575, 16_384, 32_767
_CELLS_AT_ONCE, _ROWS_FOR_A_WIDTH = 200_000, 1000
_INSTEAD = "Export as CSV or Parquet instead."


def check_fits(rows: int, columns: int) -> None:
    for amount, most, noun in (rows, _ROWS, "rows"), (columns, _COLUMNS, "columns"):
        if amount > most:
            raise Refusal(f"Excel holds at most {most:,} {noun}, and there are more. {_INSTEAD}")


def write_xlsx(
    frames: Iterable[pl.DataFrame], file: BinaryIO, decimal: str, formats: Mapping[str, pl.Series]
) -> None:
    # The archive is built in memory: XlsxWriter leaves it open if the disk fills up under it.
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": scratch})
        sheet = _Sheet(book)
        try:
            for frame in frames:
                sheet.append(frame, decimal, formats)
            book.close()
        except FileSizeError as error:
            raise Refusal(f"The table is too large for a workbook. {_INSTEAD}") from error
        except FileCreateError as error:
            raise OSError(str(error)) from error
        finally:
            sheet.release()
    file.write(archive.getvalue())


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._book, self._sheet = book, book.add_worksheet("Clusters")
        self._styles: dict[str, Any] = {}
        self._row = 0

    def append(self, frame: pl.DataFrame, decimal: str, formats: Mapping[str, pl.Series]) -> None:
        done = max(self._row - 1, 0)
        check_fits(done + frame.height, frame.width)
        own = [formats_for(cells, formats, done) for cells in frame]
        columns = list(workbook_cells(by_place(frame).get_columns(), own, decimal))
        if not self._row:
            self._write_header(frame.columns, columns)
        step = max(_CELLS_AT_ONCE // max(frame.width, 1), 50)
        for start in range(0, frame.height, step):
            pieces = [column.slice(start, step).rows() for column in columns]
            for row in zip(*pieces, strict=True):
                report("Writing the rows", None if done else self._row / frame.height)
                for place, cell in enumerate(row):
                    self._write(place, cell)
                self._row += 1

    def release(self) -> None:
        """Close the scratch file that XlsxWriter leaves open when a workbook is abandoned."""
        self._sheet.row_data_fh.close()

    def _write_header(self, names: list[str], columns: list[pl.DataFrame]) -> None:
        bold = self._book.add_format({"bold": True})
        for place, (name, column) in enumerate(zip(names, columns, strict=True)):
            self._sheet.set_column(place, place, _width(name, column))
            self._write_text(place, name, bold)
        self._sheet.freeze_panes(1, 0)
        self._row = 1

    def _write(self, place: int, cell: _Cell) -> None:
        value, code, truth, text = cell
        if value is not None:
            if code is None and 1e11 <= abs(value) < 1e15 and value.is_integer():
                code = "0"  # or Excel would show it with an exponent
            style = code and self._style(code)
            self._sheet.write_number(self._row, place, _AllDigits(value), style)
        elif truth is not None:
            self._sheet.write_boolean(self._row, place, truth)
        elif text is not None:
            self._write_text(place, text)

    def _style(self, code: str) -> Any:
        if code not in self._styles:
            number = code.removeprefix(BUILT_IN)
            is_built_in = number != code and number.isdecimal()
            style = {"num_format": int(number) if is_built_in else code}
            self._styles[code] = self._book.add_format(style)
        return self._styles[code]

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


def _width(name: str, column: pl.DataFrame) -> int:
    """In characters. Excel shows #### for a number or a date that does not fit."""
    some = column.head(_ROWS_FOR_A_WIDTH)
    longest = max(map(len, filter(None, some["text"])), default=0)
    codes = set(filter(None, some["format"]))
    # Room for marks and a currency, and for the names of days and months.
    added = max((6 + 10 * code.count("dddd") + 7 * code.count("mmmm") for code in codes), default=2)
    return min(max(len(name) + 2, longest + added, 12), 40)
