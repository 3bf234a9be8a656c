"""A sheet's styles, whatever the format of its workbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from clusterlab.base.errors import Refusal

GENERAL, TEXT = "General", "@"
"""The formats of a value that has none of its own, and of every cell that is stored as text."""
BUILT_IN = "built-in "
"""Precedes the number of one of Excel's own formats, which look as the reader's locale has it."""

_ELAPSED = re.compile(rf"(?i).*\[(?:h+|m+|s+)\]|m+\\?:ss|{BUILT_IN}4[567]$")
_ALWAYS_FITS, _NEVER_FITS = 5_000_000, 100_000_000
_EMPTY_FOR_EACH_CELL = 1000


def _no_cells() -> pl.DataFrame:
    return pl.DataFrame(schema={"row": pl.Int64, "column": pl.Int64, "format": pl.Categorical})


@dataclass(frozen=True)
class SheetStyles:
    """Rows and columns are counted from 1."""

    cells: pl.DataFrame = field(default_factory=_no_cells)
    """`row`, `column` and `format` of the cells that hold something."""
    hidden_rows: Sequence[int] = ()
    hidden_columns: Sequence[int] = ()


def shows_elapsed_time(formats: pl.Series) -> bool:
    """Whether a column begins with a format such as [h]:mm or mm:ss."""
    return any(_ELAPSED.match(code or "") for code in set(formats.head(20).to_list()))


def check_range(sheet: str, rows: int, columns: int, filled: int) -> None:
    """calamine takes 32 bytes for each cell between the first and the last, empty ones too."""
    if rows * columns > min(max(_ALWAYS_FITS, _EMPTY_FOR_EACH_CELL * filled), _NEVER_FITS):
        raise Refusal(
            f'The sheet "{sheet}" spans too many cells: {rows:,} rows of {columns:,} columns. '
            "Delete those far from the table, or save it as CSV."
        )
