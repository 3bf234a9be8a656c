"""Writing a workbook in which numbers are numbers, and no text is ever a formula.

XlsxWriter makes the book and its styles, and any small sheet. The sheet of rows is put into it.
"""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, BinaryIO

import numpy as np
import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables.formats.workbooks.sheet_styles import BUILT_IN
from clusterlab.tables.limits import SHEET_ROWS
from clusterlab.tables.write.column_groups import groups, places_by, text_columns, true_at
from clusterlab.tables.write.storable_numbers import formats_for, number_marks
from clusterlab.tables.write.xlsx_cells import CellType, Stored, from_sheet, from_text, from_typed
from clusterlab.tables.write.xlsx_rows import RowsXml

_Placed = list[tuple[list[int], Stored]]
"""Cells, each lot with the places of the columns that it is counted along."""

_COLUMNS, _CHARACTERS, _BYTES = 16_384, 32_767, 2**31 - 1
_CELLS_AT_ONCE, _LEAST_ROWS = 100_000, 100
_INSTEAD = "Export as CSV or Parquet instead."
_SHEET = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
)
_PAGE_WIDTH = 200
"""So many characters still print legibly across a page."""
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '<selection pane="bottomLeft"/></sheetView></sheetViews>'
)


def write_xlsx(
    frames: Iterable[pl.DataFrame],
    file: BinaryIO,
    decimal: str,
    formats: Mapping[str, pl.Series],
    lay_out: Callable[[Any], Any] = lambda book: book.add_worksheet("Clusters"),
) -> None:
    """`lay_out` adds the sheets to an XlsxWriter book, and gives the one that is for the rows."""
    others = io.BytesIO()
    book = xlsxwriter.Workbook(others, {"in_memory": True})
    name = f"xl/worksheets/sheet{lay_out(book).index + 1}.xml"
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w") as part:
            _write_meanwhile(_sheet(frames, _Styles(book), decimal, formats), part)
        book.close()  # only now are all the styles known
        with zipfile.ZipFile(others) as made:
            for other in made.namelist():
                if other != name:
                    archive.writestr(other, made.read(other))


class _Styles:
    def __init__(self, book: Any) -> None:
        self._book = book
        self.bold = self._number({"bold": True})
        self._known: dict[str, int] = {"": 0}

    def of_format(self, code: str) -> int:
        if code not in self._known:
            number = code.removeprefix(BUILT_IN)
            is_built_in = number != code and number.isdecimal()
            self._known[code] = self._number({"num_format": int(number) if is_built_in else code})
        return self._known[code]

    def _number(self, style: Mapping[str, object]) -> int:
        return int(self._book.add_format(style)._get_xf_index())


def _write_meanwhile(pieces: Iterable[bytes], part: IO[bytes]) -> None:
    """Compressing a piece takes about as long as making the next."""
    size = 0
    with ThreadPoolExecutor(1, thread_name_prefix="compress") as compressor:
        written = compressor.submit(part.write, b"")
        for piece in pieces:
            if (size := size + len(piece)) > _BYTES:
                raise Refusal(f"The table is too large for a workbook. {_INSTEAD}")
            written.result()
            written = compressor.submit(part.write, piece)
        written.result()


def _sheet(
    frames: Iterable[pl.DataFrame], styles: _Styles, decimal: str, formats: Mapping[str, pl.Series]
) -> Iterator[bytes]:
    total = sum(frame.height for frame in frames) if isinstance(frames, Sequence) else None
    done, begun, widths = 0, False, list[int]()
    for frame in frames:
        _check_fits(done + frame.height, frame.width)
        for rows, placed in _stored(frame, decimal, formats, done):
            report("Writing the rows", done / total if total else None)
            if not begun:
                widths = _widths(frame.columns, placed, rows)
                yield _top(frame.columns, widths, total, styles)
            xml = RowsXml(done + 2, rows, frame.width)
            for places, stored in placed:
                _check_lengths(stored, done + 1, rows)
                xml.add(places, stored, styles.of_format)
            yield xml.encoded()
            done, begun = done + rows, True
    yield b"" if begun else _top([], [], total, styles)
    across = sum(widths) // _PAGE_WIDTH + 1
    printing = f'<pageSetup orientation="landscape" fitToWidth="{across}" fitToHeight="0"/>'
    yield f"</sheetData>{printing}</worksheet>".encode()


def _stored(
    frame: pl.DataFrame, decimal: str, formats: Mapping[str, pl.Series], done: int
) -> Iterator[tuple[int, _Placed]]:
    """Some rows at a time: how many, and their cells. `done` rows came before the frame."""
    text = text_columns(frame)
    own = {at: its for at in text if (its := formats_for(text[at], formats, done)) is not None}
    marks = number_marks({at: text[at] for at in text if at not in own}, decimal)
    alike = places_by((at, (at in own, marks.get(at))) for at in range(frame.width))
    step = max(_CELLS_AT_ONCE // max(frame.width, 1), _LEAST_ROWS)
    for start in range(0, max(frame.height, 1), step):
        some, placed = frame.slice(start, step), []
        for (has_formats, mark), places in alike.items():
            for group in groups({at: some.to_series(at) for at in places}):
                if has_formats:
                    codes = [own[at].slice(start, step).cast(pl.String) for at in group.places]
                    lots = from_sheet(group.cells, pl.concat(codes, rechunk=True))
                else:
                    lots = from_typed(group.cells) if mark is None else from_text(group.cells, mark)
                placed += [(group.places, lot) for lot in lots if len(lot.at)]
        yield some.height, placed


def _top(names: list[str], widths: list[int], rows: int | None, styles: _Styles) -> bytes:
    """All that precedes the table's first row."""
    corner = xl_rowcol_to_cell(rows, len(names) - 1) if rows and names else ""
    extent = f'<dimension ref="A1:{corner}"/>' if corner else ""
    columns = "".join(
        f'<col min="{at}" max="{at}" width="{width + 0.71}" customWidth="1"/>'
        for at, width in enumerate(widths, 1)
    )
    columns = columns and f"<cols>{columns}</cols>"
    text, header = pl.Series(names, dtype=pl.String), RowsXml(1, 1, len(names))
    if names:
        stored = Stored(CellType.TEXT, np.arange(len(names)), text, text)
        _check_lengths(stored, 0, 1)
        header.add(range(len(names)), stored, lambda _: styles.bold)
    return f"{_SHEET}{extent}{_FROZEN_HEADER}{columns}<sheetData>".encode() + header.encoded()


def _widths(names: list[str], placed: _Placed, rows: int) -> list[int]:
    """In characters. Excel shows #### for a number or a date that does not fit."""
    needed = np.array([len(name) + 2 for name in names], np.int64)
    for places, stored in placed:
        lengths = stored.text.str.len_chars().to_numpy().astype(np.int64) + 2
        if (codes := stored.formats) is not None:
            # Room for marks and a currency, and for the names of days and months.
            room = {
                code: 4 + 10 * code.count("dddd") + 7 * code.count("mmmm")
                for code in codes.drop_nulls().unique()
            }
            lengths += codes.replace_strict(room, default=0, return_dtype=pl.Int64).to_numpy()
        np.maximum.at(needed, np.asarray(places)[stored.at // rows], lengths)
    return [int(width) for width in needed.clip(12, 40)]


def _check_fits(rows: int, columns: int) -> None:
    for amount, most, noun in (rows, SHEET_ROWS, "rows"), (columns, _COLUMNS, "columns"):
        if amount > most:
            raise Refusal(f"Excel holds at most {most:,} {noun}, and there are more. {_INSTEAD}")


def _check_lengths(stored: Stored, first: int, rows: int) -> None:
    if stored.type is CellType.TEXT and len(
        long := true_at(stored.text.str.len_chars() > _CHARACTERS)
    ):
        raise Refusal(
            f"A cell in row {first + (stored.at[long] % rows).min():,} has more than the "
            f"{_CHARACTERS:,} characters that Excel holds. {_INSTEAD}"
        )
