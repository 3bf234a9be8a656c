"""The steps that keep a table's rows: a filter, a computed column, and rows without their size."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.tables.answer_forms import level_key
from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.cells.kinds import DATE as DATES
from clusterlab.tables.step_forms import ByRow
from clusterlab.tables.steps.column_values import (
    category_keys,
    distinct_texts,
    number_column,
    text_column,
)
from clusterlab.tables.steps.formula_operations import DATE, TEXT, TRUTH
from clusterlab.tables.steps.formula_types import Formula
from clusterlab.tables.steps.formula_values import values_of
from clusterlab.tables.table import Column, Kind, Table

_PERIOD = re.compile(
    r"\d+|(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)(?![a-z])"
)
_SHORTEST_SERIES, _FIRST_ROWS = 3, 20


def filtered(table: Table, condition: Formula) -> Table:
    holds = values_of(condition.term).fill_null(False).to_numpy()
    return replace(table, outside=np.flatnonzero(~(holds & table.kept_rows())))


def absent_values(condition: Formula) -> Iterator[str]:
    """A misspelled value would otherwise leave its rows out without a word."""
    for term in condition.term.parts():
        column = term.args[0].column if term.op in ("=", "<>", "IN") else None
        if column and term.args[0].type is TEXT:
            words = [arg.constant.strip() for arg in term.args if isinstance(arg.constant, str)]
            present = pl.select(category_keys(pl.lit(distinct_texts(column)[0]))).to_series()
            keys = pl.select(category_keys(pl.lit(pl.Series(words, dtype=pl.String)))).to_series()
            for word, is_there in zip(words, keys.is_in(present.implode()), strict=True):
                if not is_there:
                    yield f"No row has '{word}' in \"{column.name}\"."


def without_dead_columns(table: Table) -> Table:
    """What a filter has left empty or constant is not clustered by default."""
    kept, changed = np.flatnonzero(table.kept_rows()), []
    for column in map(table.__getitem__, {*table.measurements, *table.categories}):
        if _varies(column, kept[:_FIRST_ROWS]) or _varies(column, kept):
            continue
        if column.gaps[kept].all():
            changed.append(replace(column, kind=Kind.EMPTY, reason="empty in the kept rows"))
        elif not column.flags:
            changed.append(replace(column, kind=Kind.CONSTANT, reason="the same in the kept rows"))
    return table.with_columns(changed)


def _varies(column: Column, rows: Ints) -> bool:
    rows = rows[~column.gaps[rows]]
    if column.values is not None:
        return bool(len(rows) and np.ptp(column.values[rows]))
    cells = column.cells
    texts = map(cells.item, rows.tolist()) if len(rows) <= _FIRST_ROWS else cells[rows].unique()
    return len({level_key(str(text).strip()) for text in texts}) > 1


def computed(name: str, formula: Formula) -> Column:
    values, kind = values_of(formula.term), formula.term.type
    if kind is TRUTH:
        values = values.replace_strict({True: "yes", False: "no"}, return_dtype=pl.String)
    if kind in (TEXT, TRUTH):
        return text_column(name, values)
    column = number_column(name, values.to_numpy(writable=True))
    if kind is DATE:
        dates = values.clip(-7e5, 2.9e6).cast(pl.Int32).cast(pl.Date)
        return replace(column, kind=DATES.kind, reason=DATES.reason, source_cells=dates)
    return column


def with_added(table: Table, added: Sequence[Column], *, again: bool) -> Table:
    """A later file may be an export, which has these columns already: its own give way."""
    names = {column.name.casefold() for column in added}
    taken, columns = {*table.names, *(column.name for column in added)}, []
    for column in table.columns:
        if column.name.casefold() in names:
            if not again:
                raise Refusal(f'There is a column "{column.name}" already. Choose another name.')
            name = free_name(f"source {column.name}", taken)
            column = replace(column, name=name, reason=column.reason or "computed anew")
        columns.append(column)
    return replace(table, columns=(*columns, *added))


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
    else all but their total."""
    known = set(table.names)
    if numbers := [name for name in chosen if name in known and table[name].values is not None]:
        return tuple(numbers)
    names, families = table.measurements, defaultdict(list)
    for name in names:
        families[_PERIOD.sub("#", name.lower())].append(name)
    if len(series := max(families.values(), key=len, default=[])) >= _SHORTEST_SERIES:
        return tuple(series)
    values = np.nan_to_num([_numbers(table[name])[:1000] for name in names])
    total = values.sum(axis=0) / 2
    return tuple(
        n for n, own in zip(names, values, strict=True) if not np.allclose(own, total, 1e-2)
    )
