"""The items that a column's cells stand for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Ints
from clusterlab.features.categories import coded
from clusterlab.tables.answer_forms import Scale, Tick
from clusterlab.tables.cells.answers.several_answers import SEPARATORS
from clusterlab.tables.cells.answers.ticked_boxes import UNTICKED
from clusterlab.tables.cells.notations.numbers import is_missing
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.table import Column, Kind

_YES = {"1", "yes", "y", "true", "t", "x", "checked", "selected", "ja", "oui", "sí"}
_NO = {*UNTICKED, "f"}
_WRAPPING = " \t\u00a0'\"[]{}"
"""Around the items of a list that a program wrote: ['tea', 'jam']."""


class Entries(NamedTuple):
    names: Sequence[str]
    row: Ints
    """(entries,)"""
    item: Ints
    """(entries,) an index into `names`."""


def texts(column: Column, rows: Ints) -> pl.Series:
    cells = column.cells if len(rows) == len(column.gaps) else column.cells[rows]
    return as_text(cells).str.strip_suffix(".0") if cells.dtype.is_float() else as_text(cells)


def filled(column: Column) -> Bools:
    """(rows,) among numbers, an item's code may have been taken for a slip. It is no gap."""
    found = ~column.gaps
    found[column.unparsed] = found[column.extremes.rows] = True
    return found


def separator_in(cells: pl.Series) -> str:
    """The one that most of these cells have; empty if under a tenth have any."""
    times = {mark: int(cells.str.contains(mark, literal=True).sum()) for mark in SEPARATORS}
    mark = max(times, key=times.__getitem__)
    return mark if 10 * times[mark] > len(cells) else ""


def split(cells: pl.Series, separator: str) -> pl.Series:
    """Each cell as a list."""
    return cells.str.split(separator).list.eval(pl.element().str.strip_chars(_WRAPPING))


def named_items(rows: Ints, cells: pl.Series) -> Entries:
    """Each cell names an item, in any case and with any padding."""
    column = Column(
        name="", kind=Kind.TEXT, values=None, gaps=np.zeros(len(cells), bool), source_cells=cells
    )
    levels, codes = coded(column) if len(cells) else ((), rows)
    kept = ~is_missing(pl.Series(levels, dtype=pl.String)).to_numpy()[codes]
    return Entries([" ".join(own.split()) for own in levels], rows[kept], codes[kept].astype(int))


def is_fit_for_items(column: Column) -> bool:
    """As a flag, a count or a category."""
    is_category = column.kind is Kind.CATEGORY or isinstance(column.answers, Scale)
    return is_category or bool(column.flags) or _counted(column) is not None


def cell_items(column: Column, title: str) -> Entries:
    """A flag that is set stands for its column's name, and a category for "name = value"."""
    if (present := _counted(column)) is None:
        levels, codes = coded(column)
        words = [level.lower() for level in levels]
        if not {*words} <= _YES | _NO:
            rows = np.flatnonzero(codes >= 0)
            return Entries([f"{title} = {own}" for own in levels], rows, codes[rows].astype(int))
        present = np.array([*(word in _YES for word in words), False])[codes]
    rows = np.flatnonzero(present)
    return Entries([title], rows, np.zeros_like(rows))


def _counted(column: Column) -> Bools | None:
    """(rows,) where it is above 0, if it is a flag, or a quantity that many rows have none of."""
    if column.values is None or isinstance(column.answers, Scale):
        return None
    values = column.with_extremes().values
    assert values is not None
    present = values > 0
    amounts = values[present]
    if (values < 0).any() or (amounts != np.rint(amounts)).any():
        return None
    is_quantity = column.kind is Kind.NUMBER and 3 * len(amounts) <= 2 * len(values)
    is_flag = isinstance(column.answers, Tick) or (amounts == 1).all()
    return present if len(amounts) and (is_flag or is_quantity) else None
