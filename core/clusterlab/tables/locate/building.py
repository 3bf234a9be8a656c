"""A grid, or columns that have names and types -> a table."""

from collections.abc import Mapping, Sequence

import polars as pl

from clusterlab.tables import limits
from clusterlab.tables.cells.grid import LINE, Grid, by_place
from clusterlab.tables.cells.kinds import Verdict
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.reading_plan import plan_frame, plan_grid
from clusterlab.tables.locate.table_layout import NoRows, find_layout
from clusterlab.tables.table import Table


def table_of_grid(grid: Grid, options: ImportOptions, wanted: Sequence[str] = ()) -> Table:
    layout = find_layout(grid, options)
    return plan_grid(grid, layout, options).table(layout.body.drop(LINE), wanted)


def table_of_columns(
    columns: Sequence[pl.Series],
    options: ImportOptions,
    wanted: Sequence[str] = (),
    declared: Mapping[int, Verdict] | None = None,
) -> Table:
    cells, names = by_position(columns), [column.name for column in columns]
    return plan_frame(cells, names, options, declared).table(cells, wanted)


def by_position(columns: Sequence[pl.Series]) -> pl.DataFrame:
    """As `by_place`, but refusing no rows and too many."""
    if not columns or not len(columns[0]):
        raise NoRows("There are no rows of data.")
    limits.check_shape(len(columns[0]), len(columns))
    return by_place(columns)
