"""A table after the user has changed how some of its columns are read."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clusterlab.tables.cells.extremes import find_extremes
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Table

if TYPE_CHECKING:
    from clusterlab.tables.cells.kinds import Verdict


def keeping_extremes(table: Table, names: Collection[str]) -> Table:
    options = ImportOptions(**table.options)
    kept = tuple(name for name in table.names if name in names or options.keeps_extremes(name))
    changed = table.with_columns(table[name].with_extremes() for name in names)
    return replace(changed, options=replace(options, keep_extremes=kept).chosen())


def with_missing_codes(table: Table, name: str, codes: Sequence[str]) -> Table:
    """From the column's own cells, since the file may be gone."""
    # The window starts without polars.
    from clusterlab.tables.cells.answers.answer_cells import read_like
    from clusterlab.tables.cells.answers.tallies import tallies
    from clusterlab.tables.cells.kinds import Verdict

    old, before = table[name].with_extremes(), ImportOptions(**table.options)
    after = replace(before, missing_in={**before.missing_in, name: tuple(codes)})

    def read(options: ImportOptions, declared: dict[int, Verdict]) -> Column:
        return _read_alone(table, name, options, declared)

    if old.answers:  # which its neighbors had a part in
        new = read_like(old, old, tallies([old.cells])[0], after.codes_of(name))
        return _with_column(table, replace(new, reason=old.reason), after)
    # What the file or the other columns said of it stands.
    by_its_cells = read(before, {}).reason == old.reason
    new = read(after, {} if by_its_cells else {0: Verdict(old.kind, old.reason)})
    if not new.reason and not new.answers and not after.keeps_extremes(name):
        new = _without_extremes(new, table)
    return _with_column(table, new, after)


def with_levels(table: Table, name: str, levels: Sequence[str]) -> Table:
    """As a scale with these levels, lowest first; with none, as plain categories."""
    options = ImportOptions(**table.options)
    scales = {own: steps for own, steps in options.levels.items() if own != name}
    categories = tuple(own for own in options.categories if own != name)
    if levels:
        options = replace(options, levels=scales | {name: tuple(levels)}, categories=categories)
    else:
        options = replace(options, levels=scales, categories=(*categories, name))
    return _with_column(table, _read_alone(table, name, options, {}), options)


def _read_alone(
    table: Table, name: str, options: ImportOptions, declared: "dict[int, Verdict]"
) -> Column:
    from clusterlab.tables.locate.table_builder import table_of_columns

    old, alone = table[name], replace(options, decimal=table.decimal, keep_extremes=True)
    new = table_of_columns([old.cells], alone, declared=declared)[name]
    return replace(
        new, description=old.description, source_cells=old.source_cells, formats=old.formats
    )


def _with_column(table: Table, column: Column, options: ImportOptions) -> Table:
    from clusterlab.tables.cells.answers.answer_columns import describe_answers

    changed, outdated = table.with_columns([column]), set(describe_answers(table.columns))
    notes = (*(n for n in table.notes if n not in outdated), *describe_answers(changed.columns))
    return replace(changed, options=options.chosen(), notes=notes)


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
