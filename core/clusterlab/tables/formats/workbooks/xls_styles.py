"""The styles of the sheets in an XLS workbook."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import xlrd  # type: ignore[import-untyped]

from clusterlab.base.errors import Stopped
from clusterlab.base.work import checkpoint
from clusterlab.tables.formats.workbooks.sheet_styles import BUILT_IN, GENERAL, SheetStyles

_FIRST_OWN_FORMAT = 164
_EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)


def xls_styles(path: Path) -> dict[str, SheetStyles]:
    """By the sheet's name."""
    try:
        with xlrd.open_workbook(
            path, io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        ) as book:
            formats = _cell_formats(book)
            return {sheet.name: _sheet(sheet, formats) for sheet in book}
    except Stopped:
        raise
    except Exception:  # xlrd is stricter than calamine, which says if the file is unreadable
        return {}


def _cell_formats(book: Any) -> pl.Series:
    codes = {
        key: own.format_str for key, own in book.format_map.items() if key >= _FIRST_OWN_FORMAT
    }
    codes[0] = GENERAL
    formats = [codes.get(xf.format_key) or f"{BUILT_IN}{xf.format_key}" for xf in book.xf_list]
    return pl.Series(formats, dtype=pl.Categorical)


def _sheet(sheet: Any, formats: pl.Series) -> SheetStyles:
    found: list[int] = []
    for row in range(sheet.nrows):
        checkpoint()
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in _EMPTY:
                found += row + 1, column + 1, sheet.cell_xf_index(row, column)
    rows, columns, styles = np.array(found, np.int64).reshape(-1, 3).T
    return SheetStyles(
        pl.DataFrame({"row": rows, "column": columns, "format": formats.gather(styles)}),
        [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden],
        [column + 1 for column, about in sheet.colinfo_map.items() if about.hidden],
    )
