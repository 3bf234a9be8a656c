"""Lines that are each one quoted cell: a spreadsheet read the table as one column, and saved it."""

import re

import polars as pl

from clusterlab.tables.cells.numbers import is_number
from clusterlab.tables.formats.delimited.dialect import find_dialect

_QUOTED_LINE = re.compile(r'^"((?:[^"\r\n]|"")*+)"(?=\r?$)', re.MULTILINE)


def unwrapped(text: str) -> str:
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)


def is_wrapped(lines: list[str], separator: str | None) -> bool:
    """Whether the lines hold even rows with numbers, and are not numbers such as "1,5" as is."""
    lines = [line for line in lines if line.strip()]
    if not lines or not all(map(_QUOTED_LINE.match, lines)):
        return False
    inside = [unwrapped(line) for line in lines]
    if 2 * is_number(pl.Series(inside).str.strip_chars()).sum() >= len(lines):
        return False
    dialect = find_dialect(inside, separator)
    rows = dialect.split(inside)
    if dialect.cell_pattern or len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        return False
    return is_number(pl.Series([cell for row in rows for cell in row])).any()
