"""Which character separates the cells of a text file."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.notations.dates import is_date
from clusterlab.tables.cells.notations.numbers import is_missing, is_number, is_plain
from clusterlab.tables.formats.delimited import aligned_text
from clusterlab.tables.formats.delimited.quotes import RowReader, usual_length
from clusterlab.tables.grid import among

_SAMPLE_CELLS = 9_000
_FLAWLESS = 1.75
"""The highest `_fitness` of text that is split."""
_TOLD = re.compile(r'"?sep=([^"\s]|\t)"?[\s,;]*')
"""The first line by which Excel is told the separator."""
_TORN = r'[\t;|]|^"[^"]*$|^[^"]*"$|\d,-?\d|^[\d.]+,\pL|\pL,[\d.]+$|^[-+\d.,eE ]+$'
"""Text that still holds a separator, or half a quote, may have been cut in the wrong places."""
_QUOTED_LINE = re.compile(r'^"((?:[^"\r\n]|"")*+)"(?=\r?$)', re.MULTILINE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False
    """A space follows each separator."""
    cell_pattern: str | None = None
    """What a cell looks like, in text that is lined up with runs of blanks."""
    cuts: tuple[int, ...] = ()
    """Where such text divides, if its columns have fixed widths."""

    def split(self, lines: list[str]) -> list[list[str]]:
        """The cells of the first lines of a file, as far as they can be split."""
        if self.cell_pattern:
            bare = pl.Series([line.rstrip("\r\n") for line in lines], dtype=pl.String)
            return aligned_text.split_lines(bare, self.cell_pattern, self.cuts).to_list()
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded))
        if len(rows) == len(lines):
            return rows
        # Quotation marks have joined lines, and some of them may be stray.
        reader = RowReader(self.separator, self.padded, usual_length(rows))
        rows.clear()
        with suppress(Refusal):
            rows.extend(reader.rows(lines))
        return rows


_ONE_COLUMN = Dialect("\x1f")
"""Splits at the unit separator, which no text holds."""


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The dialect that makes the best table of a file's first lines. Ties go to the earlier."""
    if separator is None and (told := _TOLD.fullmatch(lines[0])):
        separator = told[1]
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    text = "".join(lines)
    candidates = [
        Dialect(mark, padded=_is_padded(text, mark))
        for mark in separator or [mark for mark in "\t;|," if mark in text]
        if mark != " "
    ]
    if separator is None and "\t\t" in text:
        candidates.append(Dialect("\t", cell_pattern=aligned_text.TABBED))
    if separator == " " or (separator is None and (" " in text or "\t" in text)):
        candidates += [
            Dialect(" ", cell_pattern=cell) for cell in (aligned_text.WORDS, aligned_text.PHRASES)
        ]
        if cuts := aligned_text.gutters(lines):
            candidates.append(Dialect(" ", cell_pattern=aligned_text.PHRASES, cuts=cuts))
    if separator is None:
        candidates.append(_ONE_COLUMN)
    fitness: dict[Dialect, float] = {}
    for dialect in candidates:
        if dialect is _ONE_COLUMN or _FLAWLESS not in fitness.values():
            fitness[dialect] = _fitness(dialect, lines)
    return max(fitness, key=fitness.__getitem__)


def unwrapped(text: str) -> str:
    """Each line is one quoted cell if a spreadsheet read the table as one column and saved it."""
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


def _is_padded(text: str, mark: str) -> bool:
    if f"{mark} " not in text:
        return mark not in text
    runs = re.findall(f"{re.escape(mark)}+( ?)", text)
    return runs.count(" ") >= 0.9 * len(runs)


def _fitness(dialect: Dialect, lines: list[str]) -> float:
    """Up to 1 for cells that are whole, 0.5 for rows of one length, and 0.25 for numbers."""
    rows = dialect.split(lines)
    width = usual_length(rows)
    even = [row for row in rows if len(row) == width]
    last = even[-(_SAMPLE_CELLS // max(width, 1) + 1) :]
    cells = pl.Series(list(chain.from_iterable(last)), dtype=pl.String)
    if cells.is_empty():
        return 0
    if width == 1 and dialect is not _ONE_COLUMN:
        return 1 if dialect.separator != " " and _are_lists(rows) else 0
    plain = is_plain(cells)
    values = pl.Series(plain | among(~plain, cells, lambda own: is_number(own) | is_date(own)))
    if dialect is _ONE_COLUMN:
        return _one_column_fitness(cells, values | is_missing(cells))
    whole = 1 - int((~values & cells.str.contains(_TORN)).sum()) / len(cells)
    numeric = values.sum() >= max(len(last) / 2, 1)
    fitness = whole + 0.5 * len(even) / len(rows) + 0.25 * numeric
    if dialect.separator == "," and _commas_only_in_numbers(lines):
        return fitness - 0.4
    if dialect.separator != " ":
        return fitness
    if len(rows) == 1 and not values.all():
        return 0.1
    # Any sentence has blanks, so they count for less, and for nothing unless they give numbers.
    beside_a_separator = 2 * cells.str.contains("[,;|]$").sum() >= len(even)
    merged = int((~values & cells.str.contains(r"\S  +\S")).sum()) / len(cells)
    return fitness - merged - 0.15 if numeric and not beside_a_separator else 0.1


def _are_lists(rows: list[list[str]]) -> bool:
    """Whether rows that are often one cell are lists such as shopping baskets, and not phrases."""
    singles = [row[0].strip() for row in rows if len(row) == 1]
    listed = [cell for row in rows if len(row) > 1 for cell in row if cell]
    if 2 * len(singles) < len(rows) and not any(cell.startswith(" ") for cell in listed):
        return True
    items = set(singles)
    return sum(cell.strip() in items for cell in listed) > max(0.75 * len(listed), 3)


def _commas_only_in_numbers(lines: list[str]) -> bool:
    """As in "1,5 2,25", where something else does the separating."""
    bare = [re.sub(r'"[^"]*"', "x", line).strip() for line in lines]
    spaced = sum(" " in line or "\t" in line for line in bare)
    return 2 * spaced > len(bare) and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in bare)


def _one_column_fitness(lines: pl.Series, values: pl.Series) -> float:
    """Highest for numbers like "1,5" under a name that has no comma to split at."""
    if values.sum() < max(0.8 * (len(values) - 1), 1):
        return 0.9
    names = lines.head(10).filter(~values.head(10))
    named = len(names) and not any(separator in names[-1] for separator in ",;|\t")
    if lines.filter(values).str.contains(r"\d \d").any():  # thousands, or two columns?
        return 2 if named and " " not in names[-1].strip() else 1
    uneven = lines.filter(values).str.count_matches(",", literal=True).n_unique() > 1
    return 2 if named or (uneven and len(names) == 0) else 1.4
