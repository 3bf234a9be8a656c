"""Rows that sum up other rows. A name is not enough: Total sells oil, and Max may be a customer."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from itertools import compress, islice
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.base.arrays import Bools, Floats
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.numbers import SAMPLE_CELLS, parse_numbers
from clusterlab.tables.cells.prescan import sampled_evidence
from clusterlab.tables.grid import LINE, positions, rows_where
from clusterlab.tables.locate.row_shapes import Rows

Blocks = Callable[[], Iterator[pl.DataFrame]]
"""Goes through all of a table's rows, of which `body` may hold only some."""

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
CALLED_TOTAL = (_BEGINS_TOTAL, _ENDS_TOTAL)
_JUST_TOTAL = re.compile(rf"(?:{_TOTAL})\W*", re.IGNORECASE)
_JUST_STATISTIC = re.compile(rf"(?:{_STATISTIC})\W*", re.IGNORECASE)

_MOST_SUMMARY_ROWS = 12
_MOST_SUBTOTALS = 1_000_000
_LEVELS = 4
_MANY_ROWS = 200
_ROUNDING = 5e-3
_COLUMNS_COMPARED = 12
_ROWS_FOR_A_MEDIAN = 200_000


@dataclass(frozen=True)
class _Measures:
    """Some of a table's columns of numbers, with the decimal mark of each."""

    decimals: dict[str, str]

    @classmethod
    def of(cls, body: pl.DataFrame, rows: Rows) -> Self:
        columns = list(islice(compress(positions(body), rows.numeric), _COLUMNS_COMPARED))
        sampled = sampled_evidence(body[columns].get_columns(), SAMPLE_CELLS)
        found = {
            at: own if own.mark else decimal_marks.evidence(body[at])
            for at, own in zip(columns, sampled, strict=True)
        }
        decimal = decimal_marks.vote(found.values()) or "."
        return cls({at: evidence.mark_in(decimal) for at, evidence in found.items()})

    def numbers(self, block: pl.DataFrame) -> Floats:
        """(rows, measures), NaN for a gap."""
        parsed = (parse_numbers(block[at], decimal) for at, decimal in self.decimals.items())
        return np.column_stack([values.to_numpy() for values in parsed])


@dataclass(frozen=True, kw_only=True)
class _Figures:
    """Of a table's rows, gathered a block at a time. Each is (measures,)."""

    count: Floats
    total: Floats
    lowest: Floats
    highest: Floats
    mean: Floats
    median: Floats
    deviation: Floats

    @classmethod
    def of(cls, blocks: Iterable[Floats]) -> Self:
        """The median of very many rows is that of a random sample of them."""
        parts, samples, share = [], [], 1.0
        random = np.random.default_rng(0)
        for block in filter(len, blocks):
            count, total = np.isfinite(block).sum(axis=0), np.nansum(block, axis=0)
            squares = np.nansum((block - total / count) ** 2, axis=0)
            parts.append([count, total, squares, np.fmin.reduce(block), np.fmax.reduce(block)])
            samples.append(block[random.random(len(block)) < share])
            while sum(map(len, samples)) > _ROWS_FOR_A_MEDIAN:
                samples = [rows[random.random(len(rows)) < 0.5] for rows in samples]
                share /= 2
        counts, totals, squares, lows, highs = np.stack(parts, axis=1)
        count, total = counts.sum(axis=0), totals.sum(axis=0)
        between = np.nansum(counts * (totals / counts - total / count) ** 2, axis=0)
        sample = pl.DataFrame(np.concatenate(samples), nan_to_null=True, orient="row")
        return cls(
            count=count,
            total=total,
            lowest=np.fmin.reduce(lows),
            highest=np.fmax.reduce(highs),
            mean=total / count,
            median=sample.median().to_numpy()[0],
            deviation=np.sqrt((squares.sum(axis=0) + between) / (count - 1)),
        )


def closing_totals(body: pl.DataFrame, tail: Rows, blocks: Blocks) -> list[int]:
    """The lines of the totals and averages that end `body`, whose last rows are `tail`."""
    if len(tail) < 3 or not tail.numeric.any():
        return []
    start = end = len(tail)
    while start > max(2, end - _MOST_SUMMARY_ROWS) and summary_label(tail, start - 1):
        start -= 1
    if start == end and tail.words[-1].any():
        return []
    measures = _Measures.of(body, tail)
    needed = [LINE, *measures.decimals]
    numbers = measures.numbers(body[needed].tail(end))

    def figures_above(row: int) -> _Figures:
        above = (rows_where(block[needed], pl.col(LINE) < tail.lines[row]) for block in blocks())
        return _Figures.of(map(measures.numbers, above))

    if start == end:
        return tail.lines[-1:] if _is_unlabeled_total(tail, numbers, figures_above) else []
    for first in range(start, end):
        if _summarizes(tail, first, numbers[first], figures_above):
            return tail.lines[first:]
    return []


def subtotals(body: pl.DataFrame, head: Rows, blocks: Blocks) -> list[int]:
    """The lines that are called totals and add up the rows before them, or all the others."""
    labels = list(compress(positions(body), head.core & ~head.numeric))[:3]
    if not labels or not head.numeric.any() or not _are_called_totals(body, labels).any():
        return []
    measures = _Measures.of(body, head)
    lines, places, stated, groups = [], [], [], []
    since_last, rows = np.zeros(len(measures.decimals)), 0
    for block in blocks():
        called, numbers = _are_called_totals(block, labels), measures.numbers(block)
        found = np.flatnonzero(called)
        sums = np.zeros((len(found) + 1, len(since_last)))
        np.add.at(sums, called.cumsum()[~called], np.nan_to_num(numbers[~called]))
        sums[0] += since_last
        lines.append(block[LINE].to_numpy()[found])
        places.append(rows + found)
        stated.append(numbers[found])
        groups.append(sums[:-1])
        since_last, rows = sums[-1], rows + block.height
        if sum(map(len, lines)) > _MOST_SUBTOTALS:
            return []
    sizes = np.diff(np.concatenate(places), prepend=-1).astype(np.int64) - 1
    borne_out = _add_up(np.concatenate(stated), np.concatenate(groups), sizes, since_last)
    return list(np.concatenate(lines)[borne_out].tolist())


def _are_called_totals(block: pl.DataFrame, labels: list[str]) -> Bools:
    called = (pl.col(at).str.contains(way) for at in labels for way in CALLED_TOTAL)
    found = block[labels].select(pl.any_horizontal(called).fill_null(False))
    return np.asarray(found.to_series().to_numpy())


def _add_up(stated: Floats, groups: Floats, sizes: NDArray[np.int64], rest: Floats) -> Bools:
    """Which totals are right. Each follows `sizes` rows that sum to `groups`; `rest` ends them."""
    alone = np.isfinite(stated).sum(axis=1) < 2  # one number may well agree by chance
    tolerance = np.where(alone, 1e-5, _ROUNDING)[:, None]
    right = _agree(stated, groups.sum(axis=0) + rest, tolerance)
    # A total that directly follows another is a level higher, as a region's follows a town's.
    totals = np.arange(len(stated))
    for _ in range(_LEVELS):
        right[totals] |= _agree(stated[totals], groups, tolerance[totals]) & (
            sizes >= 1 + alone[totals]
        )
        higher = np.flatnonzero(sizes == 0)
        if not len(higher):
            break
        groups = np.diff(groups.cumsum(axis=0)[higher], axis=0, prepend=0)
        sizes, totals = np.diff(sizes.cumsum()[higher], prepend=0), totals[higher]
    return right


def summary_label(tail: Rows, row: int) -> str:
    """The row's name if that is "Total", "Average" or their like; else ""."""
    word = next(compress(tail.cells[row], tail.words[row]), "")
    called = any(re.search(way, word) for way in CALLED_TOTAL)
    return word if called or _JUST_STATISTIC.fullmatch(word) else ""


def _is_unlabeled_total(
    tail: Rows, numbers: Floats, figures_above: Callable[[int], _Figures]
) -> bool:
    last = len(tail) - 1
    given = ~np.isnan(numbers[last])
    # In a few rows of small numbers, a sum may be chance.
    set_apart = tail.follows_blank(last) or not tail.filled[last, tail.core & ~tail.numeric].all()
    sizes = np.abs(numbers[:, given])
    stands_out = ((sizes[:last] < sizes[last]).mean(axis=0) > 0.5).sum()
    if not (stands_out >= 1 and last >= 3 if set_apart else stands_out >= 2 and last >= 8):
        return False
    # Spare a long table the sums, unless its last row is the largest.
    if last >= _MANY_ROWS and 2 * (sizes[last] < sizes[:last]).any(axis=0).sum() > given.sum():
        return False
    return np.allclose(numbers[last, given], figures_above(last).total[given], rtol=1e-4, atol=0)


def _summarizes(
    tail: Rows, row: int, numbers: Floats, figures_above: Callable[[int], _Figures]
) -> bool:
    label = summary_label(tail, row)
    is_total = _JUST_TOTAL.fullmatch(label)
    if not is_total and sum(label in cells for cells in tail.cells) > 1:
        return False  # "Average" as a grade
    misplaced = any(tail.words_over_numbers(row))
    if misplaced or tail.follows_blank(row):
        return True
    unlabeled = not tail.filled[row, tail.core & ~tail.numeric].all()
    not_computed = not np.nan_to_num(numbers).any()
    if is_total and (unlabeled or not_computed):
        return True
    figures = figures_above(row)
    if is_total and (numbers > figures.highest).any():
        return True
    return any(_agree(numbers, expected) for expected in astuple(figures))


def _agree(numbers: Floats, expected: Floats, tolerance: Floats | float = _ROUNDING) -> Bools:
    """For each row, whether most of its numbers are as expected, allowing for rounding."""
    close = np.isclose(numbers, expected, rtol=tolerance, atol=0)
    return np.asarray(2 * close.sum(axis=-1) > (~np.isnan(numbers)).sum(axis=-1))
