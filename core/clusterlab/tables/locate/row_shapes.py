"""A close look at a few rows: which cells are numbers, and which rows are shaped like data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.base.arrays import Bools
from clusterlab.tables.cells.notations.dates import is_date
from clusterlab.tables.cells.notations.durations import CLOCK
from clusterlab.tables.cells.notations.numbers import is_missing, is_number, plain_numbers
from clusterlab.tables.cells.notations.suffixes import FLAG
from clusterlab.tables.grid import LINE, flattened

_REMARK = re.compile(r"[#%](?! ?of |$)|//|```|sep=|.*:$")
YEAR = re.compile(r"(?:18|19|20)\d\d")
NEARLY_A_NUMBER = re.compile(rf"[<>].*|(?::|-?[\d.,]+)(?:{FLAG})")
_INFINITE = ("inf", "-inf", "infinity", "-infinity")


def _is_time(cells: pl.Series) -> pl.Series:
    return is_date(cells) | cells.str.contains(f"^{CLOCK}$")


class _Texts(Sequence[list[str]]):
    """Rows of cells. Each becomes Python's text when it is asked for, as few of a wide table do."""

    def __init__(self, flat: pl.Series, height: int) -> None:
        self._places = np.arange(len(flat)).reshape(-1, height).T
        self._flat, self._rows = flat, dict[int, list[str]]()

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, at: int) -> list[str]: ...
    @overload
    def __getitem__(self, at: slice) -> list[list[str]]: ...
    def __getitem__(self, at: int | slice) -> list[str] | list[list[str]]:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        if at not in self._rows:
            self._rows[at] = self._flat[self._places[at]].str.strip_chars().to_list()
        return self._rows[at]

    def column(self, at: int) -> list[str]:
        return self._flat.slice(at * len(self), len(self)).str.strip_chars().to_list()


@dataclass(frozen=True, eq=False)
class Rows:
    """The masks are (rows, columns)."""

    lines: list[int]
    cells: _Texts
    """Trimmed; "" for an empty cell."""
    filled: Bools
    numbers: Bools
    dates: Bools
    words: Bools
    """Filled with something other than a number, a date or a spelling of missing."""
    codes: NDArray[np.int32]
    """Equal for equal words, whatever their case; 0 where there is no word."""

    @classmethod
    def of(cls, frame: pl.DataFrame, missing_codes: tuple[str, ...]) -> Self:
        given = flattened(frame)
        flat = given.fill_null("")

        def shaped(cells: NDArray[Any]) -> NDArray[Any]:
            return np.ascontiguousarray(cells.reshape(frame.width - 1, frame.height).T)

        numbers = np.isfinite(plain_numbers(flat, ".").to_numpy())
        filled, dates, words = numbers.copy(), *np.zeros((2, len(flat)), np.bool_)
        codes = np.zeros(len(flat), np.int32)
        others = np.flatnonzero(~numbers & given.is_not_null().to_numpy())  # for the patterns
        rest = flat[others].str.strip_chars()
        filled[others] = (rest != "").to_numpy()
        numbers[others], dates[others] = is_number(rest).to_numpy(), _is_time(rest).to_numpy()
        missing = is_missing(rest, missing_codes + _INFINITE).to_numpy()
        words[others] = worded = ~(numbers[others] | dates[others] | missing)
        codes[words] = rest.filter(worded).str.to_lowercase().rank("dense").to_numpy()
        return cls(
            lines=frame[LINE].to_list(),
            cells=_Texts(flat, frame.height),
            filled=shaped(filled),
            numbers=shaped(numbers),
            dates=shaped(dates),
            words=shaped(words),
            codes=shaped(codes),
        )

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def values(self) -> Bools:
        return self.numbers | self.dates

    @cached_property
    def core(self) -> Bools:
        """(columns,) those that most rows fill."""
        share = self.filled[self._typical].mean(axis=0)
        return np.asarray(share >= share.max() / 2)

    @cached_property
    def numeric(self) -> Bools:
        """(columns,) those that hold numbers or dates."""
        typical = self._typical
        return np.asarray(self.values[typical].sum(axis=0) > self.words[typical].sum(axis=0))

    @cached_property
    def measured(self) -> Bools:
        """(columns,) those in which most rows have a number or a date."""
        return self.core & self.numeric

    @cached_property
    def _typical(self) -> Bools:
        """(rows,) those that show what the columns hold: not titles, notes or the header."""
        weight = self.values.sum(axis=1)
        if not weight.any() or (len(self) > 20 and 10 * np.count_nonzero(weight) < len(self)):
            weight = self.filled.sum(axis=1)
        return np.asarray(2 * weight >= np.median(weight[weight > 0] if weight.any() else 0))

    @cached_property
    def in_column(self) -> NDArray[np.int64]:
        """How often each word is in its column."""
        return self._times(np.arange(self.codes.shape[1]))

    @cached_property
    def in_row(self) -> NDArray[np.int64]:
        """How often each word is in its row."""
        return self._times(np.arange(len(self))[:, None])

    @cached_property
    def in_other_rows(self) -> NDArray[np.int64]:
        """How often each word is in any other row."""
        return self._times(np.array(0)) - self.in_row

    def _times(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        pairs = (self.codes * (places.max() + 1) + places)[self.words]
        _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        times = np.zeros(self.codes.shape, np.int64)
        times[self.words] = counts[which]
        return times

    @cached_property
    def key(self) -> int | None:
        """The table's first column, if it tells the rows apart as an ID or a time does."""
        first = int((2 * self.filled.sum(axis=0) > len(self)).argmax())
        distinct = set(self.cells.column(first)) - {""}
        return first if len(distinct) > 0.7 * len(self) else None

    def is_wide(self, row: int) -> bool:
        """It fills most of the columns that most rows fill."""
        return bool(self._wide[row])

    @cached_property
    def _wide(self) -> Bools:
        return np.asarray(2 * (self.filled & self.core).sum(axis=1) > self.core.sum())

    def has_values(self, row: int) -> bool:
        return bool((self.values[row] & self.numeric).any())

    def words_over_numbers(self, row: int) -> list[str]:
        """Its words in the columns of numbers or dates."""
        return list(compress(self.cells[row], self.numeric & self.words[row]))

    def is_complete(self, row: int) -> bool:
        """It has a value wherever most rows have one."""
        return self.is_wide(row) and bool(self.values[row, self.measured].all())

    def is_heading(self, row: int) -> bool:
        """It has words where the other rows have numbers. A name may be 2015, but hardly 5.1."""
        words, values = (np.count_nonzero(m[row] & self.numeric) for m in (self.words, self.values))
        if words and words == values:
            numbers = compress(self.cells[row], self.numeric & self.values[row])
            return all(map(YEAR.fullmatch, numbers))
        return bool(words > values)

    def is_remark(self, row: int) -> bool:
        """A comment, or a detail of the export such as "Created:"."""
        return bool(self._remarks[row])

    @cached_property
    def _remarks(self) -> Bools:
        firsts = self.cells.column(0)
        marked: Bools = np.array([bool(_REMARK.match(first)) for first in firsts])
        marked &= self.words[:, 0]
        if self.numeric[0]:
            return marked
        # In a column of labels, "#12" and "Group A:" may be labels too.
        complete: Bools = np.array([self.is_complete(row) for row in range(len(self))])
        if 2 * (marked & complete).sum() > complete.sum():
            return marked & ~complete
        details: Bools = np.array([first.endswith(":") for first in firsts])
        return marked & (details | ~complete)

    def follows_blank(self, row: int) -> bool:
        return row > 0 and self.lines[row] > self.lines[row - 1] + 1

    def text(self, row: int) -> str:
        return " ".join(filter(None, self.cells[row]))
