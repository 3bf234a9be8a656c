"""A filter, and a computed column."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.tables.answer_forms import level_key
from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.cells.column_readings import MOSTLY_EMPTY
from clusterlab.tables.steps.column_values import (
    category_keys,
    date_column,
    distinct_texts,
    number_column,
    text_column,
)
from clusterlab.tables.steps.formula_operations import DATE, TEXT, TRUTH
from clusterlab.tables.steps.formula_types import Formula
from clusterlab.tables.steps.formula_values import values_of
from clusterlab.tables.table import Column, Kind, Table

_FIRST_ROWS = 20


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


def judged_by_kept_rows(table: Table) -> Table:
    """What a filter leaves empty or constant is not clustered; a question that it fills is."""
    kept, changed = np.flatnonzero(table.kept_rows()), []
    used = {*table.measurements, *table.categories}
    for column in table.columns:
        was_sparse = column.kind is Kind.NUMBER and column.reason.startswith(MOSTLY_EMPTY)
        if column.name not in used and not was_sparse:
            continue
        gaps = column.gaps[kept]
        if gaps.all():
            changed.append(replace(column, kind=Kind.EMPTY, reason="empty in the kept rows"))
        elif not (column.flags or _varies(column, kept[:_FIRST_ROWS]) or _varies(column, kept)):
            changed.append(replace(column, kind=Kind.CONSTANT, reason="the same in the kept rows"))
        elif column.kind is Kind.NUMBER and was_sparse != (is_sparse := bool(gaps.mean() > 0.5)):
            changed.append(replace(column, reason=f"{MOSTLY_EMPTY} in the kept rows" * is_sparse))
    return table.with_columns(changed)


def usual_among_kept_rows(table: Table) -> list[str]:
    """The columns whose far-out numbers are what the kept rows have, as wholesalers' may be."""
    kept = table.kept_rows()
    far = {c.name: c.extremes.values[kept[c.extremes.rows]] for c in table.columns if c.extremes}
    return [n for n, own in far.items() if 4 * len(own) > kept.sum() and len(np.unique(own)) > 2]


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
    return (date_column if kind is DATE else number_column)(name, values.to_numpy(writable=True))


def with_added(table: Table, added: Sequence[Column], *, again: bool) -> Table:
    """A later file may be an export, which has these columns already: its own give way."""
    names = {column.name.casefold() for column in added}
    if not again and names.intersection(map(str.casefold, table.renamed.values())):
        raise Refusal("You have given that name to another column. Choose another.")
    taken, columns = {*table.names, *(column.name for column in added)}, []
    for column in table.columns:
        if column.name.casefold() in names:
            if not again:
                raise Refusal(f'There is a column "{column.name}" already. Choose another name.')
            name = free_name(f"source {column.name}", taken)
            column = replace(column, name=name, reason=column.reason or "computed anew")
        columns.append(column)
    return replace(table, columns=(*columns, *added))
