"""A table after the user has changed how some of its columns are read."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from clusterlab.tables.cells.extremes import find_extremes
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Table


def keeping_extremes(table: Table, names: Collection[str]) -> Table:
    options = ImportOptions(**table.options)
    kept = tuple(name for name in table.names if name in names or options.keeps_extremes(name))
    changed = table.with_columns(table[name].with_extremes() for name in names)
    return replace(changed, options=replace(options, keep_extremes=kept).chosen())


def with_missing_codes(table: Table, name: str, codes: Sequence[str]) -> Table:
    """From the column's own cells, since the file may be gone."""
    from clusterlab.tables.cells.kinds import Verdict  # the window starts without polars
    from clusterlab.tables.locate.table_builder import table_of_columns

    old, before = table[name].with_extremes(), ImportOptions(**table.options)
    after = replace(before, missing_in={**before.missing_in, name: tuple(codes)})

    def read(options: ImportOptions, declared: dict[int, Verdict]) -> Column:
        alone = replace(options, decimal=table.decimal, keep_extremes=True)
        return table_of_columns([old.cells], alone, declared=declared)[name]

    # What the file or the other columns said of it stands.
    by_its_cells = read(before, {}).reason == old.reason
    new = read(after, {} if by_its_cells else {0: Verdict(old.kind, old.reason)})
    new = replace(
        new, description=old.description, source_cells=old.source_cells, formats=old.formats
    )
    if not new.reason and not after.keeps_extremes(name):
        new = _without_extremes(new, table)
    return replace(table.with_columns([new]), options=after.chosen())


def _without_extremes(column: Column, table: Table) -> Column:
    """Among the table's other measurements, as on reading it."""
    others = (own.with_extremes() for own in table.columns if own.name != column.name)
    measured = [
        own.values for own in (column, *others) if not own.reason and own.values is not None
    ]
    found = column.without_extremes(find_extremes(measured)[0])
    old = table[column.name]
    is_as_before = old.extremes and len(found.extremes) == len(old.extremes)
    return replace(found, kind=old.kind, reason=old.reason) if is_as_before else found
