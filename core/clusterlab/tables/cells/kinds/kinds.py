"""What a column means, and so whether it is clustered by default."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.extents import Extent
from clusterlab.tables.cells.kinds import identifiers
from clusterlab.tables.cells.notations.numbers import sample
from clusterlab.tables.table import KNOWN_GROUPS, Kind


class Verdict(NamedTuple):
    kind: Kind
    reason: str = ""
    tentative: bool = False
    """It rests on the values alone, and gives way if the table would have no measurement."""


MEASUREMENT = Verdict(Kind.NUMBER)
EMPTY = Verdict(Kind.EMPTY, "empty")
CONSTANT = Verdict(Kind.CONSTANT, "the same in every row")
CATEGORY = Verdict(Kind.CATEGORY, "categories")
TEXT = Verdict(Kind.TEXT, "text")
DATE = Verdict(Kind.DATE, "dates")
CODE = Verdict(Kind.ID, "an ID or code")
CATEGORY_CODES = Verdict(Kind.CATEGORY, "category codes")
CLASS = Verdict(Kind.CATEGORY, KNOWN_GROUPS)
FLAG = Verdict(Kind.CATEGORY, "a yes/no flag", tentative=True)

_FEW_CATEGORIES = 50
_ENOUGH_ROWS = 10
"""With fewer, a pattern in the values may be chance."""
_CALENDARS = ((1500, 2200), (20_000, 80_000), (1e8, np.inf))
"""The ranges of years, of a spreadsheet's day numbers, and of Unix time."""


def judge_text(name: str, cells: pl.Series) -> Verdict:
    """`cells` are those that are not missing."""
    some = sample(cells)
    distinct = (cells if some.n_unique() <= _FEW_CATEGORIES else some).n_unique()
    if verdict := judge_repeats(distinct, len(cells)):
        return verdict
    like_codes = some.str.contains(r"^\S*\d\S*$").all()
    return CODE if hints(name) & {"id", "code"} or like_codes else TEXT


def judge_repeats(distinct: int, cells: int) -> Verdict | None:
    """If so many different texts among so many cells settle it."""
    if distinct == 1 and cells > 1:
        return CONSTANT
    return CATEGORY if distinct <= _FEW_CATEGORIES and 3 * distinct <= 2 * cells else None


def judge_numbers(
    name: str, values: Floats, extent: Extent, cells: pl.Series | None, *, first: bool
) -> Verdict:
    """`extent` is that of the `values`; `first` says that this is the leftmost column."""
    known, low, high, whole = extent
    size = max(abs(low), abs(high))
    if whole and cells is not None and identifiers.written_as_codes(cells):
        return CODE if low < high or size > 1e15 else CONSTANT
    # A spreadsheet keeps 15 digits, so a difference past the 14th is what rounding left behind.
    if high - low <= (0 if whole else 2e-14 * size) and known > 1:
        return CONSTANT
    if low < high and _is_residue(low, high):
        return Verdict(Kind.CONSTANT, "the same, but for rounding", tentative=True)
    on_a_calendar = low > _CALENDARS[0][0] and any(
        start < low and high < end for start, end in _CALENDARS
    )
    if on_a_calendar and hints(name) & {"date", "measure"} == {"date"}:
        return DATE
    if not whole:
        return MEASUREMENT
    hinted, values = hints(name), values if known == len(values) else values[~np.isnan(values)]
    return (
        _as_date(hinted, values, low, high)
        or _as_identifier(hinted, values, low, high, first=first)
        or _as_category(hinted, values, low, high)
        or MEASUREMENT
    )


def is_id_column(values: Floats, others: list[Floats]) -> bool:
    """Whether a column holds whole numbers that seldom repeat, and that dwarf all the others."""
    if len(values) < 2 * _ENOUGH_ROWS or len(others) < 3 or not _are_whole(values):
        return False
    largest = max(np.nanmax(np.abs(other), initial=0) for other in others)
    return bool(np.median(values) > 100 * largest) and len(np.unique(values)) > 0.9 * len(values)


def is_class_column(values: Floats, others: list[Floats]) -> bool:
    """Whether a column holds a few small codes, and most of the others do not."""
    if len(values) < 2 * _ENOUGH_ROWS or len(others) < 2 or not _are_few_codes(values):
        return False
    return 2 * sum(_are_few_codes(other) for other in others) < len(others)


def _is_residue(low: float, high: float) -> bool:
    """What arithmetic leaves of one number, as in shares that add up to 1."""
    size, span = max(abs(low), abs(high)), high - low
    if low <= 0 <= high:  # the difference of two everyday numbers, which is never far smaller
        return 1e-20 < size < 1e-13
    if span > 1e-5:  # large numbers that differ by little, such as times, are measurements
        return False
    # Single precision leaves more behind, which is told from a fine measurement by a round number.
    is_round = abs(float(f"{high:.3g}") - high) <= span
    return span <= (1e-6 if is_round else 1e-10) * size


def _are_whole(values: Floats) -> bool:
    return bool(np.all(values == np.rint(values)))


def _are_few_codes(values: Floats) -> bool:
    values = values[~np.isnan(values)]
    if not len(values) or values.min() < -1 or values.max() > _FEW_CATEGORIES:
        return False
    return _are_whole(values) and 5 * len(np.unique(values)) <= len(values)


def _as_date(hinted: Set[str], values: Floats, low: float, high: float) -> Verdict | None:
    unnamed = len(values) >= _ENOUGH_ROWS and "measure" not in hinted
    if low == 0 and 1500 <= high <= 2200 and np.mean(values == 0) < 0.5:  # 0 for "never"
        low = float(values[values > 0].min())
    if hinted & {"year", "date"} and 1500 <= low <= high <= 2200:
        return Verdict(Kind.DATE, "years")
    if unnamed and 1900 <= low <= high <= 2040:
        return Verdict(Kind.DATE, "years", tentative=True)
    if "calendar" in hinted and 0 <= low <= high <= 366:
        return Verdict(Kind.DATE, "part of a date", tentative=True)
    return DATE if (unnamed or "date" in hinted) and _spell_dates(values, low, high) else None


def _spell_dates(values: Floats, low: float, high: float) -> bool:
    """As 202402 and 20240213 do."""
    if 1900_01 <= low <= high <= 2100_12:
        values = 100 * values + 1
    elif not 1900_01_01 <= low <= high <= 2100_12_31:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(np.all((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)))


def _as_identifier(
    hinted: Set[str], values: Floats, low: float, high: float, *, first: bool
) -> Verdict | None:
    rows, span = len(values), high - low + 1
    if "id" in hinted or ("ends in id" in hinted and np.median(values) >= 1000):
        return CODE
    if "code" in hinted:
        return CATEGORY_CODES if _are_few(values) else CODE
    # These tests ignore the order of the rows, so that sorting a file does not change its columns.
    named = "counter" in hinted
    if "measure" in hinted:
        return None
    if "money" not in hinted and identifiers.are_long_codes(values, low, high):
        return Verdict(Kind.ID, "like IDs or phone numbers", tentative=True)
    if (named or (first and "nameless" not in hinted)) and identifiers.count_off(
        values, span, named=named
    ):
        return Verdict(Kind.ID, "like subject numbers", tentative=not named)
    if not (named or span <= 1.25 * rows) or _repeat(values, span):
        return None
    if span == rows and (named or (rows >= _ENOUGH_ROWS and low in (0, 1))):
        return Verdict(Kind.ID, "a row counter", tentative=True)
    if named or rows >= 5 * _ENOUGH_ROWS or (first and low > 1000 and rows >= _ENOUGH_ROWS):
        return Verdict(Kind.ID, "a different whole number in every row, like an ID", tentative=True)
    return None


def _repeat(values: Floats, span: float) -> bool:
    return span < len(values) or len(np.unique(values)) < len(values)


def _as_category(hinted: Set[str], values: Floats, low: float, high: float) -> Verdict | None:
    if "group" in hinted and "measure" not in hinted and _are_few(values):
        return CATEGORY_CODES
    if (low, high) == (0, 1) and len(values) >= _ENOUGH_ROWS and "measure" not in hinted:
        return FLAG
    return None


def _are_few(values: Floats) -> bool:
    distinct = len(np.unique(values))
    return distinct <= _FEW_CATEGORIES and distinct < len(values)
