"""The rows and columns of a table that Auto tries things on."""

from collections.abc import Sequence

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.features.categories import groups_of
from clusterlab.features.fitting import MOST_LEVELS
from clusterlab.features.gaps import gap_counts
from clusterlab.features.matrix import Features
from clusterlab.geometry.even_samples import evenly, in_slanted_order
from clusterlab.geometry.space import Space
from clusterlab.tables.table import Column, Table

_SORTING_COLUMNS = 16
_ENOUGH_ROWS = 200
_MOST_COORDINATES = 5_000
_LEAST_COST_OF_WORDS = 10
"""Preparing a column of words takes as long as so many of numbers."""


def sample_rows(table: Table, columns: Sequence[str], rows: Ints, most: int) -> Ints:
    """Some of `rows`, shuffled. Neither which they are nor their order depends on the table's."""
    sorting = evenly(np.arange(len(columns)), _SORTING_COLUMNS)
    keys = np.column_stack([_sort_key(table[columns[place]])[rows] for place in sorting])
    return np.random.default_rng(0).permutation(evenly(rows[in_slanted_order(keys)], most))


def part_of(table: Table, columns: Sequence[str], rows: Ints) -> Table:
    return Table(columns=tuple(table[name].part(rows) for name in columns))


def without_estimates(features: Features) -> Space:
    """The complete rows, if they are many: estimates pile up, and would pass for groups."""
    complete = np.flatnonzero(
        gap_counts(features.table, features.encoder.columns)[features.rows] == 0
    )
    are_enough = len(complete) >= min(_ENOUGH_ROWS, len(features.rows) / 2)
    return (
        features.space.part(complete)
        if are_enough and len(complete) < len(features.rows)
        else features.space
    )


def affordable_columns(table: Table, columns: Sequence[str]) -> tuple[str, ...]:
    """All of them, or of a very wide table as many as there is time for, at even intervals."""
    some = evenly(np.arange(len(columns)), 50)
    cost = np.mean(
        [_cost(table[name]) for name in table.split(columns[place] for place in some)] or 1
    )
    places = evenly(np.arange(len(columns)), int(_MOST_COORDINATES / cost))
    return tuple(columns[place] for place in places)


def _cost(column: Column) -> int:
    if column.values is not None:
        return 1
    return max(_LEAST_COST_OF_WORDS, min(column.cells.head(1000).n_unique(), MOST_LEVELS))


def _sort_key(column: Column) -> Floats:
    values = groups_of(column).codes if column.values is None else column.values
    return np.where(column.gaps, np.e, values)
