"""A table in a known form -> baskets, and sentences on how it was read."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from clusterlab.analysis.baskets import item_cells
from clusterlab.analysis.baskets.baskets import Baskets
from clusterlab.analysis.baskets.forms import Form
from clusterlab.analysis.baskets.item_cells import Entries
from clusterlab.analysis.baskets.rule_settings import LISTS, LOG, TABLE
from clusterlab.base.arrays import Bools, Ints
from clusterlab.base.wording import count, quoted_listing
from clusterlab.base.work import checkpoint, report
from clusterlab.features.categories import code_together
from clusterlab.tables.cells.notations.numbers import sample
from clusterlab.tables.steps.purchase_logs import returned_lines
from clusterlab.tables.table import Column, Kind, Table


def read_baskets(table: Table, form: Form, used: Bools) -> tuple[Baskets, list[str]]:
    """From the rows that are `used`."""
    report("Reading the baskets")
    keys, notes = [table[name] for name in form.order], []
    if form.name == LOG and (returned := used & returned_lines(table)).any():
        notes.append(f"Left out {count(int(returned.sum()), 'line')} below zero, as returns.")
        used = used & ~returned
    keyed = np.logical_and.reduce([used, *map(item_cells.filled, keys)])
    if lost := np.count_nonzero(used & ~keyed):
        notes.append(f"Left out {count(int(lost), 'row')} with no {_titles(table, form.order)}.")
    if form.name == TABLE:
        columns = table.parts_of(form.items)
        code_together(columns)
        names, rows, items = _joined(
            [item_cells.cell_items(c, table.title(c.name)) for c in columns]
        )
    else:
        names, rows, items = _named([table[name] for name in form.items], form.name == LISTS)
    if not keyed.all():
        rows, items = rows[keyed[rows]], items[keyed[rows]]
    first = _first_rows(keys) if keys else np.arange(table.rows)
    # A row of flags that are all off is a basket, and an empty line is none.
    begins = np.zeros(table.rows, bool)
    begins[first[keyed if form.name == TABLE else rows]] = True
    baskets = Baskets.of(int(begins.sum()), names, (begins.cumsum() - 1)[first][rows], items)
    return baskets, [_describe(table, form, baskets), *notes]


def _named(columns: Sequence[Column], may_split: bool) -> Entries:
    all_rows, all_cells = [], []
    for column in columns:
        checkpoint()
        rows = np.flatnonzero(item_cells.filled(column))
        cells = item_cells.texts(column, rows).fill_null("")
        if may_split and len(columns) == 1 and (mark := item_cells.separator_in(sample(cells))):
            lists = item_cells.split(cells, mark)
            lengths = lists.list.len().cast(pl.Int64)  # NumPy takes no UInt64 for a count
            rows, cells = np.repeat(rows, lengths.to_numpy()), lists.explode()
        all_rows.append(rows)
        all_cells.append(cells)
    return item_cells.named_items(np.concatenate(all_rows), pl.concat(all_cells))


def _joined(parts: Sequence[Entries]) -> Entries:
    names: list[str] = []
    items = []
    for part in parts:
        items.append(part.item + len(names))
        names += part.names
    return Entries(names, np.concatenate([part.row for part in parts]), np.concatenate(items))


def _first_rows(keys: Sequence[Column]) -> Ints:
    """(rows,) the first row of each row's order."""
    frame = pl.DataFrame([key.cells for key in keys]).with_columns(
        pl.col(pl.String).str.strip_chars()
    )
    first = pl.int_range(pl.len()).alias("row")
    frame = frame.rename(lambda name: f"key {name}").with_columns(first)
    return frame.select(pl.col("row").first().over(frame.columns[:-1])).to_series().to_numpy()


def _describe(table: Table, form: Form, baskets: Baskets) -> str:
    each = f"one for each {_titles(table, form.order)}" if form.order else "one a row"
    read = f"{count(baskets.total, 'basket')}, {each}, with {count(len(baskets.names), 'item')}"
    if form.name == LOG:
        return f"Read as a log: {read} from {_titles(table, form.items)}."
    taken = {*form.order, *table.unsplit(form.items)}
    unused = [c.name for c in table.columns if c.name not in taken and c.kind is not Kind.EMPTY]
    rest = f" Not used: {_titles(table, unused)}." if unused else ""
    return f"Read as {'lists' if form.name == LISTS else 'flags and categories'}: {read}.{rest}"


def _titles(table: Table, names: Sequence[str]) -> str:
    return quoted_listing(map(table.title, names), 4)
