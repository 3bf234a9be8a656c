"""A first look at many columns at once, which settles those of plain numbers and of mere words."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.tables.cells.notations.dates import is_date
from clusterlab.tables.cells.notations.decimal_marks import Evidence, readings
from clusterlab.tables.cells.notations.durations import could_be_durations
from clusterlab.tables.cells.notations.numbers import (
    SAMPLE_CELLS,
    is_missing,
    is_number,
    is_plain,
    plain_numbers,
)
from clusterlab.tables.cells.notations.shorthand import could_be_shorthand
from clusterlab.tables.cells.notations.suffixes import could_have_suffix
from clusterlab.tables.grid import among

_ENOUGH_WORDS = 20
"""With fewer in the sample, the rest of a column may be of another kind."""
_USES_OF_A_WORD = 4
_MANY_COLUMNS, _FEW_CELLS = 50, 16


class Content(Enum):
    PLAIN_NUMBERS = auto()
    FEW_WORDS = auto()
    WORDS = auto()
    UNCLEAR = auto()


def prescan(columns: Sequence[pl.Series]) -> list[Content]:
    """For columns of text, all of one length."""
    settled = _are_decimals(columns) if len(columns) > _MANY_COLUMNS else [False] * len(columns)
    others = [own for own, is_settled in zip(columns, settled, strict=True) if not is_settled]
    seen = iter(_by_a_full_sample(others) if others else ())
    return [Content.PLAIN_NUMBERS if is_settled else next(seen) for is_settled in settled]


def _are_decimals(columns: Sequence[pl.Series]) -> list[bool]:
    """A few cells suffice, since numbers with fractions are no codes, whatever the rest are."""
    cells, shape = _sampled(columns, _FEW_CELLS)
    values = plain_numbers(cells, ".").to_numpy().reshape(shape)
    odd = among(~np.isfinite(values).ravel(), cells, pl.Series.is_not_null)
    usual = ~odd.reshape(shape).any(axis=1)
    return list((usual & (2 * (np.floor(values) < values).sum(axis=1) > shape[1])).tolist())


def _by_a_full_sample(columns: Sequence[pl.Series]) -> list[Content]:
    cells, shape = _sampled(columns, SAMPLE_CELLS)
    plain = is_plain(cells)
    others = ~plain & ~among(~plain, cells, is_missing)
    numbers, words = (mask.reshape(shape).sum(axis=1) for mask in (plain, others))
    unclear = among(others, cells, _could_be_values).reshape(shape).any(axis=1) | (numbers > 0)
    if shape[1] < len(columns[0]):
        unclear |= words < _ENOUGH_WORDS

    def content(at: int) -> Content:
        if not words[at] and 2 * numbers[at] > shape[1]:
            return Content.PLAIN_NUMBERS
        if unclear[at]:
            return Content.UNCLEAR
        distinct = cells.slice(at * shape[1], shape[1]).n_unique()
        return Content.FEW_WORDS if _USES_OF_A_WORD * distinct <= shape[1] else Content.WORDS

    return list(map(content, range(len(columns))))


def sampled_evidence(columns: Sequence[pl.Series], most: int) -> list[Evidence]:
    """What up to `most` cells of each column say."""
    cells, shape = _sampled(columns, most)
    counts = (kind.to_numpy().reshape(shape).sum(axis=1).tolist() for kind in readings(cells))
    return list(map(Evidence, *counts))


def _sampled(columns: Sequence[pl.Series], most: int) -> tuple[pl.Series, tuple[int, int]]:
    """Evenly spaced cells, column after column, and the shape that they come in."""
    cells, height = pl.concat(columns), len(columns[0])
    if height <= most:
        return cells.rechunk(), (len(columns), height)
    rows = np.arange(0, height, (height - 1) // most + 1)
    places = height * np.arange(len(columns))[:, None] + rows
    return cells[places.ravel()], (len(columns), len(rows))


def _could_be_values(cells: pl.Series) -> Bools:
    """False only for those that no notation makes a number, a date or a duration of."""
    distinct = cells.unique()
    distinct = distinct.filter(distinct.str.contains(r"\d"))
    if distinct.is_empty():
        return np.zeros(len(cells), np.bool_)
    tests = (is_number, is_date, could_be_durations, could_have_suffix, could_be_shorthand)
    possible = np.any([test(distinct).to_numpy() for test in tests], axis=0)
    return np.asarray(cells.is_in(distinct.filter(possible).implode()).to_numpy())
