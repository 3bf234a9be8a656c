"""What rows and values are called."""

import math
import re

from clusterlab.base.wording import day, number, shortened
from clusterlab.tables.table import Column, Kind, Table

_ROWS_EXAMINED = 200
_LONGEST_TITLE = 60
_SAYS_NAME = re.compile("name|title|label", re.IGNORECASE)


def name_column(table: Table) -> str | None:
    """The text or ID column that best names a row."""
    candidates = [c for c in table.columns if c.kind in (Kind.TEXT, Kind.ID)]
    return max(candidates, key=_fitness).name if candidates and table.rows else None


def row_title(table: Table, row: int) -> str:
    """The row's name on one line, or else "Row 7", counted from 1."""
    name = name_column(table)
    cell = None if name is None or table[name].gaps[row] else table[name].cells[int(row)]
    text = f"{cell:.15g}" if isinstance(cell, float) else "" if cell is None else str(cell)
    title = " ".join(text.split()) or f"Row {row + 1:,}"
    return shortened(title, _LONGEST_TITLE)


def value_text(column: Column, value: float, digits: int = 4) -> str:
    """A mean or any other number in the column's units; a dash for NaN."""
    if math.isnan(value):
        return "–"
    return day(value) if column.kind is Kind.DATE else number(value, digits)


def _fitness(column: Column) -> tuple[bool, ...]:
    """A name tells rows apart, is short, and is words rather than a code; in that order."""
    head = column.cells.head(_ROWS_EXAMINED)
    texts = [str(cell) for cell in head.filter(~column.gaps[:_ROWS_EXAMINED])]
    return (
        len(set(texts)) > len(head) / 2,
        sum(map(len, texts)) <= _LONGEST_TITLE / 2 * len(texts),
        column.values is None and bool(_SAYS_NAME.search(column.name)),
        column.values is None and column.kind is Kind.TEXT,
        column.values is None,
    )
