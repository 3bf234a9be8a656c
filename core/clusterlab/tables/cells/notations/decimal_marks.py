"""Whether the point or the comma is the decimal mark.

"1,5" and "1,234.5" can be read in one way only, and so are evidence; "1,250" can be read in two.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import polars as pl

from clusterlab.tables.cells.notations.numbers import (
    number_pattern,
    other_mark,
    sample,
    share_of_numbers,
    tidy,
)
from clusterlab.tables.grid import among


@dataclass(frozen=True)
class Evidence:
    """How many of a column's cells need a decimal point, need a comma, or could take either."""

    point: int = 0
    comma: int = 0
    either: int = 0

    @property
    def mark(self) -> str | None:
        if self.point == self.comma == 0:
            return None
        return "." if self.point >= self.comma else ","

    def mark_in(self, decimal: str) -> str:
        """The column's mark in a table that uses `decimal`: that one, unless most cells refuse."""
        agree, refuse = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return other_mark(decimal) if refuse > agree + self.either else decimal


def readings(cells: pl.Series) -> pl.DataFrame:
    """For each cell, whether it is of the kind `point`, `comma` or `either`."""
    cells = tidy(cells)
    marked = cells.str.contains_any([".", ","]).fill_null(False).to_numpy()
    point, comma = (among(marked, cells, partial(_fit, mark=mark)) for mark in ".,")
    return pl.DataFrame({"point": point & ~comma, "comma": comma & ~point, "either": point & comma})


def _fit(cells: pl.Series, mark: str) -> pl.Series:
    return cells.str.contains(number_pattern(mark))


def evidence(cells: pl.Series) -> Evidence:
    """What a column says. Text says nothing: "1,2" among words may be a list."""
    if cells.dtype != pl.String or share_of_numbers(cells) <= 0.5:
        return Evidence()
    found = Evidence(*readings(sample(cells)).sum().row(0))
    if found.mark is None:
        marked = cells.filter(cells.str.contains_any([".", ","]))
        found = Evidence(*readings(marked).sum().row(0))
    return found


def vote(columns: Iterable[Evidence]) -> str | None:
    """The mark that most columns need, if any needs one."""
    marks = [column.mark for column in columns]
    return Evidence(marks.count("."), marks.count(",")).mark


def conventional_mark(cells: pl.Series, separator: str | None) -> str | None:
    """The mark of a column like "1,250" in a file with no evidence, or None if one must ask."""
    if separator == "," or is_in_dollars(cells):
        return "."
    doubtful = cells.filter(readings(cells)["either"])
    if doubtful.str.contains(",", literal=True).any():
        return "," if separator == ";" else None
    # Whoever writes 950 for 950.000 would write 1.25 for 1.250, unless it is a thousands mark.
    like_thousands = (
        cells.str.contains(r"^\D*\d{2,3}\D*$").any() and doubtful.str.contains(r"0\D*$").any()
    )
    return None if separator == ";" or like_thousands else "."


def is_in_dollars(cells: pl.Series) -> bool:
    """Whoever puts $ or £ before 1,250 means thousands."""
    return bool(cells.str.contains(r"^\W*[$£¥] *\d+,\d{3}\D*$").any())


def made_certain(cells: pl.Series, decimal: str) -> pl.Series:
    """Cells such as "1,250" written so that they have one reading: "1,2500" or "1250"."""
    certain = cells.str.replace(other_mark(decimal), "", literal=True).str.replace(
        rf"([{decimal}]\d{{3}})", "${1}0"
    )
    return certain.zip_with(readings(cells)["either"], cells)
