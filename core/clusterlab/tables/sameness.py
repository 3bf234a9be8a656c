"""Whether two tables are one, though some of its columns may be read in another way."""

from clusterlab.tables.table import Column, Table


def same_rows(a: Table, b: Table) -> bool:
    """Reading a column anew keeps the very objects that it has no need to change."""
    if a is b or (a.source is not None and a.source is b.source and a.rows == b.rows):
        return True
    return any(map(_share_cells, a.columns, b.columns))


def _share_cells(a: Column, b: Column) -> bool:
    return a is b or (a.source_cells is not None and a.source_cells is b.source_cells)
