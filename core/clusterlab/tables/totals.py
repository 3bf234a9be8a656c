"""Rows that sum up other rows. A name is not enough: Total sells oil, and Max may be a customer."""

import re
from collections.abc import Iterator
from itertools import compress

import numpy as np
import polars as pl

from clusterlab.arrays import Floats
from clusterlab.tables import marks
from clusterlab.tables.grid import LINE, positions
from clusterlab.tables.numbers import parse_numbers
from clusterlab.tables.rows import Rows

_TOTAL = (
    r"(?:grand |sub-? ?|overall )?totals?|sum|summe|gesamt|gesamtergebnis|insgesamt|zwischensumme"
    r"|totale|totaal|somme|suma|total g[ée]n[ée]ral|итого|合计|合計"
)
_STATISTIC = (
    r"all|overall|average|avg|mean|median|min|max|minimum|maximum|count|n|sd|std|st\.? ?dev"
    r"|standard deviation|mittelwert|durchschnitt|moyenne|promedio|media"
)
_BEGINS_TOTAL = rf"(?i)^\s*(?:{_TOTAL})(?:[ :(]|$)"
_ENDS_TOTAL = r"(?i) (?:sub)?total\s*$"
_JUST_TOTAL = re.compile(rf"(?:{_TOTAL})\W*", re.IGNORECASE)
_JUST_STATISTIC = re.compile(rf"(?:{_STATISTIC})\W*", re.IGNORECASE)

_MOST_SUMMARY_ROWS = 12
_MOST_SUBTOTALS = 2000
_COLUMNS_COMPARED = 12
_ROUNDING = 5e-3


def closing_totals(body: pl.DataFrame, tail: Rows) -> list[int]:
    """The lines of the totals and averages that end `body`, whose last rows are `tail`."""
    if len(tail) < 3 or not tail.numeric.any():
        return []
    start = end = len(tail)
    while start > max(2, end - _MOST_SUMMARY_ROWS) and _label(tail, start - 1):
        start -= 1
    if start == end:
        return tail.lines[-1:] if _is_unlabeled_total(body, tail) else []
    numbers = _numbers(body, tail)
    for first in range(start, end):
        if _summarizes(tail, first, numbers[first - end], numbers[: first - end]):
            return tail.lines[first:]
    return []


def subtotals(body: pl.DataFrame, head: Rows) -> Iterator[int]:
    """The lines that are called totals and add up the rows before them, or all the others."""
    labels = list(compress(positions(body), head.core & ~head.numeric))[:3]
    if not labels or not head.numeric.any():
        return
    called = [body[at].str.contains(way) for at in labels for way in (_BEGINS_TOTAL, _ENDS_TOTAL)]
    found = pl.concat([rows.arg_true() for rows in called]).unique().sort().to_list()
    if not 0 < len(found) <= _MOST_SUBTOTALS:
        return
    numbers = _numbers(body, head)
    everything = np.nansum(np.delete(numbers, found, axis=0), axis=0)
    for previous, row in zip([-1, *found], found, strict=False):
        group = numbers[previous + 1 : row]
        alone = np.isfinite(numbers[row]).sum() < 2  # one number may well agree by chance
        sums = [everything] if alone and len(group) < 2 else [everything, np.nansum(group, axis=0)]
        if any(_agree(numbers[row], expected, 1e-5 if alone else _ROUNDING) for expected in sums):
            yield body[LINE][row]


def _label(tail: Rows, row: int) -> str:
    word = next(compress(tail.cells[row], tail.words[row]), "")
    called = re.search(_BEGINS_TOTAL, word) or re.search(_ENDS_TOTAL, word)
    return word if called or _JUST_STATISTIC.fullmatch(word) else ""


def _is_unlabeled_total(body: pl.DataFrame, tail: Rows) -> bool:
    last = len(tail) - 1
    if tail.words[last].any():
        return False
    if body.height > 10 * len(tail):  # spare a long table the sums, unless its last row stands out
        sizes = np.abs(_numbers(body.tail(len(tail)), tail))
        if 2 * (sizes[-1] < sizes[:-1]).any(axis=0).sum() > np.isfinite(sizes[-1]).sum():
            return False
    numbers = _numbers(body, tail)
    given = ~np.isnan(numbers[-1])
    sums = np.nansum(numbers[:-1], axis=0)[given]
    if not np.allclose(numbers[-1, given], sums, rtol=1e-4, atol=0):
        return False
    # In a few rows of small numbers, a sum may be chance.
    set_apart = tail.follows_blank(last) or not tail.filled[last, tail.core & ~tail.numeric].all()
    stands_out = (np.abs(numbers[:-1, given]) < np.abs(sums)).mean(axis=0) > 0.5
    if set_apart:
        return bool(stands_out.any()) and len(numbers) > 3
    return bool(stands_out.sum() >= 2) and len(numbers) > 8


def _summarizes(tail: Rows, row: int, numbers: Floats, data: Floats) -> bool:
    label = _label(tail, row)
    is_total = _JUST_TOTAL.fullmatch(label)
    if not is_total and sum(label in cells for cells in tail.cells) > 1:
        return False  # "Average" as a grade
    misplaced = any(compress(tail.cells[row], tail.words[row] & tail.numeric))
    if misplaced or tail.follows_blank(row):
        return True
    frame = pl.DataFrame(data, nan_to_null=True, orient="row")
    summaries = frame.sum(), frame.max(), frame.min(), frame.mean(), frame.median(), frame.std()
    expected = [summary.to_numpy()[0] for summary in (*summaries, frame.count())]
    if is_total:
        unlabeled = not tail.filled[row, tail.core & ~tail.numeric].all()
        not_computed = not np.nan_to_num(numbers).any()
        if unlabeled or not_computed or (numbers > expected[1]).any():
            return True
    return any(_agree(numbers, values) for values in expected)


def _agree(numbers: Floats, expected: Floats, tolerance: float = _ROUNDING) -> bool:
    """Whether most of a row's numbers are as expected, allowing for rounding."""
    close = np.isclose(numbers, expected, rtol=tolerance, atol=0)
    return bool(2 * close.sum() > (~np.isnan(numbers)).sum())


def _numbers(body: pl.DataFrame, rows: Rows) -> Floats:
    """(rows, some of the numeric columns)."""
    columns = [body[at] for at in compress(positions(body), rows.numeric)][:_COLUMNS_COMPARED]
    found = [marks.evidence(cells) for cells in columns]
    decimal = marks.vote(found) or "."
    parsed = map(parse_numbers, columns, (column.mark_in(decimal) for column in found))
    return np.column_stack([values.to_numpy() for values in parsed])
