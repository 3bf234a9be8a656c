"""A table's column names by what they are good for, worked out once for each table."""

from dataclasses import dataclass

from clusterlab.analysis.layouts.projections import is_plottable
from clusterlab.base.object_cache import cached_per_object
from clusterlab.features.categories import is_categorical
from clusterlab.tables.table import Kind, Table


@dataclass(frozen=True)
class ColumnNames:
    every: dict[str, str]
    """Each name with its title, as a menu takes them."""
    plottable: dict[str, str]
    whole: dict[str, str]
    """The names that have another title, each for itself."""
    groups: list[str]
    categorical: frozenset[str]
    """The flags of a column of several answers are among them."""


@cached_per_object
def names_of(table: Table) -> ColumnNames:
    columns = table.columns
    return ColumnNames(
        {column.name: table.title(column.name) for column in columns},
        {c.name: table.title(c.name) for c in columns if is_plottable(c)},
        {c.name: c.name for c in columns if table.title(c.name) != c.name},
        [column.name for column in columns if column.kind is Kind.CATEGORY],
        frozenset(c.name for c in (*columns, *table.split_columns) if is_categorical(c)),
    )
