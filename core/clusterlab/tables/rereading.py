"""A table after the user has changed how some of its columns are read."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.extremes import find_extremes
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Table

if TYPE_CHECKING:
    from clusterlab.tables.cells.kinds import Verdict


def renamed(table: Table, name: str, title: str) -> Table:
    title, others = " ".join(title.split()), (own for own in table.names if own != name)
    if any(title in (other, table.title(other)) for other in others):
        raise Refusal(f'Another column is called "{title}". Choose another name.')
    kept = {own: text for own, text in table.renamed.items() if own != name}
    return replace(table, renamed=kept | ({name: title} if title else {}))


def keeping_extremes(table: Table, names: Collection[str]) -> Table:
    options = ImportOptions(**table.options)
    kept = tuple(name for name in table.names if name in names or options.keeps_extremes(name))
    changed = table.with_columns(table[name].with_extremes() for name in names)
    return replace(changed, options=replace(options, keep_extremes=kept).chosen())


def with_missing_codes(table: Table, name: str, codes: Sequence[str]) -> Table:
    """From the column's own cells, since the file may be gone."""
    from clusterlab.tables.cells.kinds import Verdict  # the window starts without polars

    old, before = table[name].with_extremes(), ImportOptions(**table.options)
    after = replace(before, missing_in={**before.missing_in, name: tuple(codes)})
    if old.answers:
        return _with_columns(table, [_read_among_neighbors(table, name, after)], after)
    # What the file or the other columns said of it stands.
    by_its_cells = _read(table, [name], before)[0].reason == old.reason
    (new,) = _read(table, [name], after, {} if by_its_cells else {0: Verdict(old.kind, old.reason)})
    if new.answers:
        new = _read_among_neighbors(table, name, after)
    elif not new.reason and not after.keeps_extremes(name):
        new = _without_extremes(new, table)
    return _with_columns(table, [new], after)


def with_levels(
    table: Table, names: Sequence[str], levels: Sequence[str], gaps: Sequence[str] = ()
) -> Table:
    """With these columns as scales, whose `levels` begin with the lowest."""
    options = ImportOptions(**table.options)
    codes, answers = dict(options.missing_in), {answer.lower() for answer in (*levels, *gaps)}
    for name in names:
        codes[name] = (*(c for c in codes.get(name, ()) if c.lower() not in answers), *gaps)
    options = replace(
        options,
        levels={**options.levels, **dict.fromkeys(names, tuple(levels))},
        categories=tuple(name for name in options.categories if name not in names),
        missing_in=codes,
    )
    return _with_columns(table, _read(table, names, options), options)


def with_plain_categories(table: Table, name: str, plain: bool) -> Table:
    """With each different cell of the column as a category, or else as it is read by default."""
    options = ImportOptions(**table.options)
    options = replace(
        options,
        levels={own: levels for own, levels in options.levels.items() if own != name},
        categories=(*(own for own in options.categories if own != name), *[name] * plain),
    )
    new = _read(table, [name], options)[0] if plain else _read_among_neighbors(table, name, options)
    return _with_columns(table, [new], options)


def _read_among_neighbors(table: Table, name: str, options: ImportOptions) -> Column:
    """They show which steps its scale has."""
    from clusterlab.tables.cells.answers.batteries import NEIGHBORS

    at = table.names.index(name)
    near = table.names[max(at - NEIGHBORS, 0) : at + NEIGHBORS + 1]
    return _read(table, near, options)[near.index(name)]


def _read(
    table: Table,
    names: Sequence[str],
    options: ImportOptions,
    declared: "dict[int, Verdict] | None" = None,
) -> list[Column]:
    from clusterlab.tables.locate.table_builder import table_of_columns

    columns = [table[name].with_extremes() for name in names]
    options = replace(options, decimal=table.decimal, keep_extremes=True)
    read = table_of_columns([column.cells for column in columns], options, declared=declared)
    return [
        replace(
            new, description=old.description, source_cells=old.source_cells, formats=old.formats
        )
        for old, new in zip(columns, read.columns, strict=True)
    ]


def _with_columns(table: Table, columns: Sequence[Column], options: ImportOptions) -> Table:
    from clusterlab.tables.cells.answers.answer_columns import describe_answers

    changed, outdated = table.with_columns(columns), set(describe_answers(table.columns))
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
