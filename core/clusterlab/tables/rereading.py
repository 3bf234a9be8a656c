"""A table after the user has changed how some of its columns are read."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from clusterlab.tables.options import ImportOptions
from clusterlab.tables.table import Kind, Table


def keeping_extremes(table: Table, names: Collection[str]) -> Table:
    options = ImportOptions(**table.options)
    kept = tuple(name for name in table.names if name in names or options.keeps_extremes(name))
    changed = table.with_columns(table[name].with_extremes() for name in names)
    return replace(changed, options=replace(options, keep_extremes=kept).chosen())


def with_missing_codes(table: Table, name: str, codes: Sequence[str]) -> Table:
    """From the column's own cells, since the file may be gone."""
    from clusterlab.tables.kinds import Verdict  # the window starts without polars
    from clusterlab.tables.plan import plan_frame

    old, options = table[name], ImportOptions(**table.options)
    options = replace(options, missing_in={**options.missing_in, name: tuple(codes)})
    # The file or the other columns may have shown that its numbers are no amounts.
    settled = old.values is not None and old.kind in (Kind.CATEGORY, Kind.ID)
    declared = {0: Verdict(old.kind, old.reason)} if settled else {}
    cells = old.cells.alias("0").to_frame()
    plan = plan_frame(cells, [name], replace(options, decimal=table.decimal), declared)
    new = replace(
        plan.table(cells)[name],
        description=old.description,
        source_cells=old.source_cells,
        formats=old.formats,
    )
    return replace(table.with_columns([new]), options=options.chosen())
