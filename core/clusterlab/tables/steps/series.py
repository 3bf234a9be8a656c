"""Rows without their size: the shape of a series, or the shares of a budget."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.tables.step_forms import ByRow
from clusterlab.tables.steps.column_values import number_column
from clusterlab.tables.steps.row_steps import with_added
from clusterlab.tables.table import Column, Kind, Table

_NAMED_PERIOD = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)(?![a-z])"
)
_PERIOD = re.compile(rf"\d+|{_NAMED_PERIOD}")
_TIME = re.compile(rf"(?<!\d)(?:19|20)\d\d(?!\d)|month|week|quarter|hour|{_NAMED_PERIOD}")
_SHORTEST_SERIES, _SHORTEST_OFFERED = 3, 6
_MOSTLY_SIZE = 0.7
_ROWS_EXAMINED, _MOST_TOTALS = 1000, 5


def without_size(table: Table, step: ByRow, *, again: bool) -> Table:
    least = 3 if step.how == "shape" else 2
    if len(set(step.columns)) < max(least, len(step.columns)):
        raise Refusal(f"A row's {step.how} must come from {least} or more different columns.")
    values = np.array([_numbers(table[name]) for name in step.columns])
    present = np.count_nonzero(~np.isnan(values), axis=0)
    with np.errstate(all="ignore"):
        means = np.nansum(values, axis=0) / present
        if step.how == "shares":  # a gap counts as an average part, so the rest are not inflated
            values /= np.where(means > 0, means * len(values), np.nan)
        else:
            values -= means
            spreads = np.sqrt(np.nansum(values**2, axis=0) / present)
            values /= np.where(spreads > 1e-12 * np.abs(means), spreads, np.inf)  # flat is all 0
    made = list(map(number_column, step.made, values))
    describing = [replace(table[name], reason="only describes") for name in table.measurements]
    return with_added(table.with_columns(describing), made, again=again)


def _numbers(column: Column) -> Floats:
    if column.values is None:
        raise Refusal(f'"{column.name}" holds no numbers, so it cannot be part of a series.')
    return column.values


def usual_series(table: Table, chosen: Sequence[str] = ()) -> tuple[str, ...]:
    """The numbers among `chosen`; or the measurements whose names differ only in a period; or
    else the parts of a total, if they are most of the measurements; or else all but the totals."""
    known = set(table.names)
    if numbers := [name for name in chosen if name in known and table[name].values is not None]:
        return tuple(numbers)
    if len(series := _periods(table)) >= _SHORTEST_SERIES:
        return series
    names = table.measurements
    values = np.nan_to_num([_numbers(table[name])[:_ROWS_EXAMINED] for name in names])
    totals = dict(_totals(values)) if names else {}
    others = [at for at in range(len(names)) if at not in totals]
    parts = [at for at in max(totals.values(), key=len, default=()) if at not in totals]
    return tuple(names[at] for at in (parts if 2 * len(parts) > len(others) else others))


def _totals(values: Floats) -> Iterator[tuple[int, range]]:
    """Each of the largest columns that is the sum of some adjacent others, and their places."""
    for at in np.argsort(-np.abs(values).sum(axis=1))[:_MOST_TOTALS].tolist():
        total, parts = values[at], np.where(np.arange(len(values))[:, None] == at, 0, values)
        running = np.vstack([np.zeros_like(total), parts.cumsum(axis=0)])
        sums, misses = running.sum(axis=1), {}
        for start in range(len(values)):
            stop = start + int(np.abs(sums[start:] - sums[start] - total.sum()).argmin())
            added = running[stop] - running[start]
            if stop - start - (start <= at < stop) > 1 and np.allclose(added, total, 1e-2):
                misses[range(start, stop)] = np.abs(added - total).sum()
        if misses:
            yield at, min(misses, key=misses.__getitem__)


def is_mostly_size(table: Table) -> bool:
    """Whether it has a series in time, whose rows differ far more in size than in shape."""
    names = _periods(table)
    if table.series or len(names) < _SHORTEST_OFFERED or not _TIME.search(names[0].lower()):
        return False
    values = np.array([_numbers(table[name])[:_ROWS_EXAMINED] for name in names])
    values = values[:, ~np.isnan(values).any(axis=0)]
    return bool(
        values.size and values.mean(axis=0).var() > _MOSTLY_SIZE * values.var(axis=1).mean()
    )


def _periods(table: Table) -> tuple[str, ...]:
    """A month in which all were shut, or few were open, is one of them too."""
    families = defaultdict(list)
    for column in table.columns:
        if column.values is not None and column.kind in (Kind.NUMBER, Kind.CONSTANT):
            families[_PERIOD.sub("#", column.name.lower())].append(column.name)
    longest: list[str] = max(families.values(), key=len, default=[])
    return tuple(longest)
