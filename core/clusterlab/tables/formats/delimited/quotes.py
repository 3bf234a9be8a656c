"""Quotation marks in separated text: those that enclose a cell, and those that are only text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mode

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.notations.numbers import MISSING

_LIKE_A_NUMBER = re.compile(r"\W*\d[\d\W]*")
_LINES_COMPARED = 50
_MANY_SEPARATORS = 6


def without_formula_quotes(text: str, separators: str) -> str:
    """With ="007", which keeps Excel from changing a cell, as a plain quoted cell."""
    if "=" not in text or '="' not in text:  # one character is much quicker to look for
        return text
    marks = re.escape(separators)
    formula = r'=("(?:[^"\r\n]|"")*+")'
    quoted_again = r'"="("[^"\r\n]*")""'
    other = r'("(?:[^"]|"")*+")'  # matched only so that nothing inside it is changed
    cell = f"{formula}|{quoted_again}|{other}"
    return re.sub(rf"(?<![^{marks}\r\n])( *)(?:{cell})(?= *(?![^{marks}\r\n]))", r"\1\2\3\4", text)


def may_hold_rows(cells: pl.Series, separator: str, width: int) -> bool:
    """Whether a cell has line breaks, and separators enough for its lines to be rows."""
    broken = cells.filter(cells.str.contains("\n", literal=True))
    breaks = broken.str.count_matches(r"\n\s*")
    return bool(
        (2 * broken.str.count_matches(separator, literal=True) >= breaks * (width - 1)).any()
    )


def usual_length(rows: Iterable[Sequence[str]]) -> int:
    """The commonest number of cells. Lone cells count for less, since titles and notes are such."""
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda n: (lengths[n] * min(n, 2), n), default=0)


@dataclass
class RowReader:
    """Splits lines into rows. A quotation mark joins lines, unless each is a row by itself."""

    separator: str
    padded: bool
    width: int
    """How many cells a row usually has."""
    line: int = 1
    """The number of the next row."""
    stray: list[int] = field(default_factory=list)
    """The rows in which an opening mark was read as text."""

    def rows(self, lines: Iterable[str], next_line: Callable[[], str] = str) -> Iterator[list[str]]:
        """The last row may run on past `lines`, into those that `next_line` gives."""
        waiting = deque(lines)
        while waiting:
            yield self._next_row(waiting, next_line)
            self.line += 1

    def _next_row(self, waiting: deque[str], next_line: Callable[[], str]) -> list[str]:
        if '"' not in waiting[0]:
            return self._plain(waiting.popleft())
        taken: list[str] = []

        def lines() -> Iterator[str]:
            while line := waiting.popleft() if waiting else next_line():
                taken.append(line)
                yield line

        reader = csv.reader(
            lines(), delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        try:
            row = next(reader)
            if len(taken) == 1 or not self._are_rows(taken):
                return row
        except csv.Error as error:
            if len(taken[0]) > csv.field_size_limit() or self._is_one_row(taken):
                raise Refusal(
                    f"Line {self.line:,} has a quoted cell that holds a lone quotation mark, or "
                    f"over {csv.field_size_limit():,} characters. Mend that line."
                ) from error
        waiting.extendleft(reversed(taken[1:]))
        if len(taken) > 1 or taken[0].count('"') % 2:
            self.stray.append(self.line)
        return self._alone(taken[0])

    def _is_one_row(self, lines: list[str]) -> bool:
        """Whether lines with a mark out of place are too short to be rows by themselves."""
        ends = [self._alone(line) for line in (lines[0], lines[-1])]
        return len(lines) > 1 and '"' in lines[-1] and all(len(row) < self.width for row in ends)

    def _plain(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        cells = line.split(self.separator) if line else []
        return [cell.lstrip(" ") for cell in cells] if self.padded else cells

    def _alone(self, line: str) -> list[str]:
        """The cells of one line, with any mark that it leaves open as text."""
        line = line.rstrip("\r\n")
        mark = re.escape(self.separator)
        quoted = r'"((?:[^"]|"")*+)"'
        return [
            inside.replace('""', '"') + rest
            for inside, rest in re.findall(
                rf"{mark}{' *+' * self.padded}(?:{quoted})?([^{mark}]*)", self.separator + line
            )
        ]

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether lines that quotation marks join are rows like one another without them."""
        lines = [line for line in lines[:_LINES_COMPARED] if line.strip()]
        rows = [row for row in map(self._alone, lines) if len(row) == self.width]
        if len(rows) < max(2, 0.75 * len(lines)):
            return False
        kinds = [kind for cells in zip(*rows, strict=True) if (kind := _are_numbers(cells))]
        mixed = sum(0.25 < sum(kind) / len(kind) < 0.75 for kind in kinds)
        if 10 * mixed > len(kinds):
            return False
        if any(len(kind) > 1 and mode(kind) for kind in kinds):
            return True
        # Words say less. A comma in a sentence has a blank after it.
        bare = sum(self.padded or not cell.startswith(" ") for row in rows for cell in row[1:])
        return bare >= max(_MANY_SEPARATORS, 0.9 * len(rows) * (self.width - 1))


def _are_numbers(cells: Sequence[str]) -> list[bool]:
    given = [cell for cell in cells if cell.strip('" ').lower() not in MISSING]
    return [bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in given]
