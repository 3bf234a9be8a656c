"""A table's rows as the lines of its file, where writing its cells would give just those."""

from operator import is_

import polars as pl

from clusterlab.tables.cells.notations.formula_guards import guarded
from clusterlab.tables.grid import rows_at
from clusterlab.tables.table import Column, Kind, Table
from clusterlab.tables.write.column_groups import changed


def source_lines(table: Table) -> pl.Series | None:
    """(rows,) or None if a cell was edited, or needs a guard, or if the lines are uneven."""
    text, columns = table.text, table.columns
    if text is None or table.decimal != "." or len(text.cells) != len(columns):
        return None
    if not all(map(is_, text.cells, (column.source_cells for column in columns))):
        return None
    gappy = set(table.with_gaps(table.names))
    unsure = {at: c.cells for at, c in enumerate(columns) if c in gappy or not _is_bare_number(c)}
    if changed(unsure, guarded):
        return None
    lines = rows_at(pl.concat(map(_lines_of, text.blocks)), text.places).to_series()
    may_be_uneven = columns[-1].cells.is_null() | lines.str.ends_with(",")
    commas = lines.filter(may_be_uneven).str.count_matches(",", literal=True)
    return lines if (commas == len(columns) - 1).all() else None


def _is_bare_number(column: Column) -> bool:
    return column.kind is Kind.NUMBER and column.bare and not (column.duration or column.answers)


def _lines_of(block: bytes) -> pl.DataFrame:
    """A quotation mark separates nothing here, since the text has none."""
    only = {"line": pl.String}
    return pl.read_csv(block, has_header=False, schema=only, separator='"', quote_char=None)
