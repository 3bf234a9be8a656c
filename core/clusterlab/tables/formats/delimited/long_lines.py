"""Keeping one very long line from making every row as wide as itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from clusterlab.base.work import checkpoint
from clusterlab.tables.grid import on_lines

_SPARE_CELLS = 5_000_000
"""How many cells may be spent on columns that only a few lines reach."""
_FEWEST_SPARE, _MOST_SPARE = 8, 1000


def first_width(rows: Sequence[Sequence[str]]) -> int:
    """How many columns the first rows of a file need, but for any that are far too long."""
    lengths = [len(_trimmed(row)) for row in rows]
    # The names may be many more than the cells that any row fills.
    names = next((filled for row in rows if (filled := len(row) - row.count("")) > 1), 1)
    usual = max(_usual(lengths or [0]), names)
    return max([usual, *(len(row) for row in rows if len(row) <= usual + _FEWEST_SPARE)])


@dataclass
class Narrower:
    """Shortens the rows of a block that are far longer than the rest, and drops no text."""

    separator: str
    width: int
    height: int
    """About how many rows the whole file has."""
    shortened: list[int] = field(default_factory=list)
    """Counted from 0 in the block."""

    @property
    def widest(self) -> int:
        return self.width + min(max(_SPARE_CELLS // (self.height + 1), _FEWEST_SPARE), _MOST_SPARE)

    def rows(self, rows: Iterable[Sequence[str]], lengths: ArrayLike) -> Iterator[Sequence[str]]:
        """`lengths` are roughly those of `rows`, which may be wider than the file's first ones."""
        self.width = max(self.width, _usual(lengths))
        for place, row in enumerate(rows):
            checkpoint()
            if len(row) > self.width and len(row := _trimmed(row)) > self.widest:
                self.shortened.append(place)
                row = self._shortened(row)
            yield row

    def notes(self, first_line: int) -> Iterator[str]:
        if self.shortened:
            where = on_lines([first_line + place for place in self.shortened])
            yield f"There are far more cells than usual {where}, so they were moved together."

    def _shortened(self, row: Sequence[str]) -> Sequence[str]:
        if len(filled := list(filter(None, row))) == self.width:
            return filled  # a whole row, with a run of separators inside it
        kept = self.width + (not row[self.width])  # what stood apart stays apart
        row = [*row[:kept], *filter(None, row[kept:])]
        return [*row[: self.widest], self.separator.join(row[self.widest :])]


def _usual(lengths: ArrayLike) -> int:
    """What all but the longest few come to."""
    return int(np.quantile(np.asarray(lengths), 0.99, method="lower"))


def _trimmed(row: Sequence[str]) -> Sequence[str]:
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]
