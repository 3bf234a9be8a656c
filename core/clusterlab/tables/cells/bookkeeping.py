"""The columns of a survey that hold no answer: progress, time taken, location, weights."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells.bookkeeping_names import Record, record_named
from clusterlab.tables.cells.identifiers import asked_for
from clusterlab.tables.table import Column, Kind

_QUESTION = re.compile(r"(?i)q\d.*|.*\?.*|(?:\S+ ){3}.*")
_RESPONSE_ID = re.compile(r"R_[0-9A-Za-z]{8,}")
_SOME_ROWS = 1000
_FEWEST_QUESTIONS = 3
_LONGEST_SCALE = 11
_MOST_DATES = 4


def without_bookkeeping(columns: Sequence[Column]) -> list[Column]:
    """With a kind and a reason for each column that a survey keeps beside its answers."""
    columns = list(map(_unless_a_code, columns))
    for at, record in _records(columns).items():
        if columns[at].kind in (Kind.NUMBER, Kind.CATEGORY):
            columns[at] = _marked(columns[at], Kind.BOOKKEEPING, record.value)
    return columns


def _marked(column: Column, kind: Kind, reason: str) -> Column:
    return replace(column.with_extremes(), kind=kind, reason=reason)


def _unless_a_code(column: Column) -> Column:
    if column.kind is not Kind.NUMBER or not len(values := _some_values(column)):
        return column
    code = asked_for(f"{column.name} {column.description}", values)
    return _marked(column, Kind.ID, code) if code else column


def _records(columns: Sequence[Column]) -> dict[int, Record]:
    """By place. A duration or a latitude is one only where the table is plainly a survey."""
    found, signs = _by_values(columns), 0
    for at, column in enumerate(columns):
        record, sure = record_named(column.name)
        if _holds_response_ids(column):
            record, sure = Record.RESPONDENT, True
        if record and _could_hold(column, record, sure=sure):
            found[at] = record
            signs += sure
    if not found:
        return {}
    if signs < 2:
        if not _are_answers([column for at, column in enumerate(columns) if at not in found]):
            return _weights(found, columns, certain=True)
        if not signs and len(set(found.values()) - {Record.OTHER}) < 2:
            return _weights(found, columns, certain=False)
    return _in_an_export(columns) | found


def _weights(
    found: dict[int, Record], columns: Sequence[Column], *, certain: bool
) -> dict[int, Record]:
    """Only the sampling weights; if `certain`, only those whose name leaves no doubt."""
    return {
        at: record
        for at, record in found.items()
        if record is Record.WEIGHT and (not certain or record_named(columns[at].name)[1])
    }


def _some_values(column: Column) -> Floats:
    if column.values is None:
        return np.empty(0)
    some = column.values[:: len(column.values) // _SOME_ROWS + 1]
    return some[~np.isnan(some)]


def _holds_response_ids(column: Column) -> bool:
    cells = column.source_cells
    if column.kind is not Kind.ID or cells is None or cells.dtype != pl.String:
        return False
    return bool(_RESPONSE_ID.fullmatch(cells[0] or ""))


def _could_hold(column: Column, record: Record, *, sure: bool) -> bool:
    """A question may be named "Progress" or "Weight" too, but has other answers."""
    values = _some_values(column)
    if sure or column.kind is not Kind.NUMBER or not len(values):
        return sure or column.kind is not Kind.DATE
    if record is Record.WEIGHT:
        # They average 1, or else each is the number of people that a respondent stands for.
        typical = values.mean()
        return bool((values % 1).any() and values.min() >= 0 and not 2 < typical < 300)
    if record is Record.PROGRESS:
        return bool(np.mean(values == values.max()) >= 0.5)
    return not _top_of_scale(column)


def _top_of_scale(column: Column) -> float:
    """The highest rating, 1 for a flag, and 0 for other columns."""
    values = _some_values(column)
    if not len(values) or (values % 1).any() or np.abs(values).max() > _LONGEST_SCALE:
        return 0
    return float(values.max())


def _are_answers(columns: Sequence[Column]) -> bool:
    """Whether most are named as questions are, or are ratings on one scale."""
    columns = [column for column in columns if column.kind in (Kind.NUMBER, Kind.CATEGORY)]
    tops = [_top_of_scale(column) for column in columns]
    on_scale = Counter(tops)
    answers = sum(
        bool(_QUESTION.fullmatch(column.name) or (top and on_scale[top] > 1))
        for column, top in zip(columns, tops, strict=True)
    )
    return answers >= max(_FEWEST_QUESTIONS, len(columns) / 2)


def _by_values(columns: Sequence[Column]) -> dict[int, Record]:
    """In any language: the seconds between two dates, and a percentage that is mostly 100."""
    dates = [c.values for c in columns if c.kind is Kind.DATE and c.values is not None]
    head = slice(_SOME_ROWS)
    spans = [86_400 * abs(a[head] - b[head]) for a, b in combinations(dates[:_MOST_DATES], 2)]
    found = {}
    for at, column in enumerate(columns if spans else ()):
        if column.kind is not Kind.NUMBER or column.values is None or _top_of_scale(column):
            continue
        values = column.values[head]
        if any(np.mean((abs(values - span) <= 2) & (span > 0)) > 0.75 for span in spans):
            found[at] = Record.TIME
        elif np.mean(values == 100) >= 0.5 and not (values > 100).any():
            found[at] = Record.PROGRESS
    return found


def _in_an_export(columns: Sequence[Column]) -> dict[int, Record]:
    """Under any names, the pair of columns that holds a position in degrees."""
    for at in range(len(columns) - 1):
        if _are_degrees(columns[at], 90) and _are_degrees(columns[at + 1], 180):
            return dict.fromkeys((at, at + 1), Record.PLACE)
        if _top_of_scale(columns[at]) > 2 and not record_named(columns[at].name)[0]:
            break  # the answers have begun
    return {}


def _are_degrees(column: Column, limit: float) -> bool:
    sizes = np.abs(_some_values(column))
    if column.kind is not Kind.NUMBER or not len(sizes) or not 10 < sizes.max() <= limit:
        return False
    return bool(np.mean(sizes != sizes.round(3)) > 0.5)
