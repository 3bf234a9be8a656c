"""The rows of a table that Auto tries things on."""

from collections.abc import Sequence

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.features.categories import groups_of
from clusterlab.geometry.even_samples import evenly, in_slanted_order
from clusterlab.tables.table import Column, Table

_SORTING_COLUMNS = 16


def sample_of(table: Table, columns: Sequence[str], rows: Ints, most: int) -> Table:
    """These columns of some of `rows`. Neither the rows nor their order depend on the table's."""
    sorting = evenly(np.arange(len(columns)), _SORTING_COLUMNS)
    keys = np.column_stack([_sort_key(table[columns[place]])[rows] for place in sorting])
    chosen = np.random.default_rng(0).permutation(evenly(rows[in_slanted_order(keys)], most))
    return Table(columns=tuple(table[name].part(chosen) for name in columns))


def _sort_key(column: Column) -> Floats:
    values = groups_of(column).codes if column.values is None else column.values
    return np.where(column.gaps, np.e, values)
