"""The columns of a survey that hold no answer: progress, time taken, location, weights."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells.kinds.bookkeeping_names import Record, Use, record_named
from clusterlab.tables.cells.kinds.identifiers import code_asked_for, have_digits
from clusterlab.tables.table import Column, Kind

_QUESTION = re.compile(r"(?i)^q\d|\?")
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
    title = f"{column.name} {column.description}"
    if column.kind is not Kind.NUMBER or not (code := code_asked_for(title)):
        return column
    what, fewest, most = code
    is_one = have_digits(_some_values(column), fewest, most)
    return _marked(column, Kind.ID, what) if is_one else column


def _records(columns: Sequence[Column]) -> dict[int, Record]:
    """By place. A duration or a latitude is one only where the table is plainly a survey."""
    named = {at: own for at, column in enumerate(columns) if (own := _named(column))}
    unnamed = _by_values(columns)
    if not named and not unnamed:
        return {}
    others = [column for at, column in enumerate(columns) if at not in named and at not in unnamed]
    tops = Counter(map(_top_of_scale, others))
    scales = {top for top, times in tops.items() if top and times > 1}
    certain = {at: record for at, (record, use) in named.items() if use is Use.ONLY_TOOLS}
    possible = {at: own for at, (own, _) in named.items() if _could_hold(columns[at], own, scales)}
    found = unnamed | possible | certain
    # A study's database has durations and places of its own.
    signs = sum(record is not Record.FORM for record in certain.values())
    signs += len({record for record, use in named.values() if use is Use.MOSTLY_TOOLS})
    has_answers = _are_answers(others, scales)
    sorts = set(found.values()) - {Record.OTHER, Record.PLACE, Record.FORM}
    if signs > 1 or (has_answers and (signs or len(sorts) > 1)):
        return _position(columns, scales) | found
    weights = {at: record for at, record in found.items() if record is Record.WEIGHT}
    return certain | weights if has_answers else certain


def _named(column: Column) -> tuple[Record, Use] | None:
    cells = column.source_cells
    if column.kind is Kind.ID and cells is not None and _RESPONSE_ID.fullmatch(str(cells[0])):
        return Record.RESPONDENT, Use.ONLY_TOOLS
    if column.name.endswith("_complete") and _top_of_scale(column) == 2:
        return Record.FORM, Use.ONLY_TOOLS
    return record_named(column.name)


def _some_values(column: Column) -> Floats:
    if column.values is None:
        return np.empty(0)
    some = column.values[:: len(column.values) // _SOME_ROWS + 1]
    return some[~np.isnan(some)]


def _could_hold(column: Column, record: Record, scales: Collection[float]) -> bool:
    """A question may be named "Progress" or "Weight" too, but has other answers."""
    values = _some_values(column)
    if record is not Record.WEIGHT:
        return column.kind is not Kind.DATE and _top_of_scale(column) not in scales
    # They average 1, or else each is the number of people that a respondent stands for.
    return bool((values % 1).any() and values.min() >= 0 and not 2 < values.mean() < 300)


def _top_of_scale(column: Column) -> float:
    """The highest rating, or 0 for a column that holds none."""
    values = _some_values(column)
    if not len(values) or (values % 1).any() or not 1 < np.abs(values).max() <= _LONGEST_SCALE:
        return 0
    return float(values.max())


def _are_answers(columns: Sequence[Column], scales: Collection[float]) -> bool:
    """Whether most are named as questions are, or are ratings on one of the `scales`."""
    columns = [column for column in columns if column.kind in (Kind.NUMBER, Kind.CATEGORY)]
    answers = sum(
        bool(_QUESTION.search(f"{column.name} {column.description}"))
        or _top_of_scale(column) in scales
        or (column.kind is Kind.CATEGORY and column.name.count(" ") > 2)
        for column in columns
    )
    return answers >= max(_FEWEST_QUESTIONS, len(columns) / 2)


def _by_values(columns: Sequence[Column]) -> dict[int, Record]:
    """In any language: the seconds between two dates, and beside them a column of mostly 100."""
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
            beside = (place for place in (at - 1, at + 1) if 0 <= place < len(columns))
            found |= {place: Record.PROGRESS for place in beside if _is_mostly_100(columns[place])}
    return found


def _is_mostly_100(column: Column) -> bool:
    values = _some_values(column)
    return bool(len(values) and values.max() == 100 == np.median(values))


def _position(columns: Sequence[Column], scales: Collection[float]) -> dict[int, Record]:
    """Under any names, the pair of columns that holds degrees, ahead of the answers."""
    for at in range(len(columns) - 1):
        if _are_degrees(columns[at], 90) and _are_degrees(columns[at + 1], 180):
            return dict.fromkeys((at, at + 1), Record.PLACE)
        if _top_of_scale(columns[at]) in scales or _QUESTION.search(columns[at + 1].name):
            break
    return {}


def _are_degrees(column: Column, limit: float) -> bool:
    sizes = np.abs(_some_values(column))
    if column.kind is not Kind.NUMBER or not len(sizes) or not 10 < sizes.max() <= limit:
        return False
    return bool(np.mean(sizes != sizes.round(3)) > 0.5)
