"""A table after the user has changed how some of its columns are read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.extremes.extremes import find_extremes
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, Table

if TYPE_CHECKING:
    from clusterlab.tables.cells.kinds.kinds import Verdict


def renamed(table: Table, name: str, title: str) -> Table:
    """Never as another is called in the file or in a view, now or once it loses its new name."""
    title, plain = " ".join(title.split()), replace(table, renamed={})
    others = [own for own in table.names if own != name]
    taken = (*others, *map(table.title, others), *map(plain.title, others))
    if title.casefold() in map(str.casefold, taken):
        raise Refusal(f'Another column is called "{title}". Choose another name.')
    kept = {own: text for own, text in table.renamed.items() if own != name}
    return replace(table, renamed=kept | ({name: title} if title else {}))


def with_first_names(later: Table, first: Table) -> Table:
    """An export has the names that the user gave, and can be a later file too."""
    present = set(later.names)
    names = {new: old for old, new in first.renamed.items() if old not in present}
    if present.isdisjoint(names):
        return later
    columns = (replace(c, name=names[c.name]) if c.name in names else c for c in later.columns)
    return replace(later, columns=tuple(columns))


def keeping_extremes(table: Table, names: Collection[str]) -> Table:
    options, asked = ImportOptions(**table.options), set(names)
    kept = tuple(name for name in table.names if name in asked or options.keeps_extremes(name))
    changed = table.with_columns(table[name].with_extremes() for name in names)
    return replace(changed, options=replace(options, keep_extremes=kept).chosen())


def with_missing_codes(table: Table, names: str | Sequence[str], codes: Sequence[str]) -> Table:
    """From the columns' own cells, since the file may be gone."""
    from clusterlab.tables.cells.kinds.kinds import Verdict  # the window starts without polars

    names, before = [names] if isinstance(names, str) else names, ImportOptions(**table.options)
    after = replace(before, missing_in={**before.missing_in, **dict.fromkeys(names, tuple(codes))})
    detected = table.with_columns(map(_as_detected, map(table.__getitem__, names)))
    old = [detected[name].with_extremes() for name in names if not detected[name].answers]
    plain = [column.name for column in old]
    # What the file or the other columns said of one stands.
    declared = {
        at: Verdict(own.kind, own.reason)
        for at, (own, by_its_cells) in enumerate(
            zip(old, _read(detected, plain, before), strict=True)
        )
        if by_its_cells.reason != own.reason
    }
    new = {own.name: own for own in _read(detected, plain, after, declared) if not own.answers}
    worded = _read_among_neighbors(detected, [name for name in names if name not in new], after)
    changed = detected.with_columns(_without_extremes([*new.values(), *worded], detected, after))
    return _with_columns(table, _as_chosen(changed, names, after), after)


def with_levels(
    table: Table, names: Sequence[str], levels: Sequence[str], gaps: Sequence[str] = ()
) -> Table:
    """With these columns as scales, whose `levels` begin with the lowest."""
    options = ImportOptions(**table.options).without_kinds(names)
    codes, answers = dict(options.missing_in), {answer.lower() for answer in (*levels, *gaps)}
    for name in names:
        codes[name] = (*(c for c in codes.get(name, ()) if c.lower() not in answers), *gaps)
    scales = {**options.levels, **dict.fromkeys(names, tuple(levels))}
    options = replace(options, levels=scales, missing_in=codes)
    return _with_columns(table, _read(table, names, options), options)


def with_kinds(table: Table, names: Sequence[str], kind: Kind | None) -> Table:
    """With these columns as numbers, as categories, or else as they are read by default."""
    names, before = list(dict.fromkeys(names)), ImportOptions(**table.options)
    after = before.without_kinds(names)
    told = before.with_chosen_kind
    # A scale that the user made does not remember how it was detected.
    unknown = [name for name in names if name in told and not table[name].detected]
    again = _without_extremes(_read_among_neighbors(table, unknown, after), table, after)
    restored = (_as_detected(table[name]) for name in names)
    kept = (own.with_extremes() if after.keeps_extremes(own.name) else own for own in restored)
    if kind is Kind.NUMBER:
        after = replace(after, measurements=(*after.measurements, *names))
    elif kind is not None:
        assert kind is Kind.CATEGORY
        after = replace(after, categories=(*after.categories, *names))
    return _with_columns(
        table, _as_chosen(table.with_columns([*kept, *again]), names, after), after
    )


def with_chosen_kinds(table: Table) -> Table:
    """The last step of reading, so that what the user says of a column changes no other."""
    options = ImportOptions(**table.options)
    chosen = {*options.categories, *options.measurements}
    if not (names := list(filter(chosen.__contains__, table.names))):
        return table
    return _with_columns(table, _as_chosen(table, names, options), options)


def _as_detected(column: Column) -> Column:
    return column.detected or column


def _as_chosen(table: Table, names: Sequence[str], options: ImportOptions) -> list[Column]:
    """These columns, which the table has as they were detected, with the kinds of the `options`."""
    from clusterlab.tables.cells.chosen_kinds import (
        as_categories,
        as_measurement,
        has_parsed_numbers,
    )

    categories, numbers = (
        [table[name] for name in names if name in chosen]
        for chosen in map(set, (options.categories, options.measurements))
    )
    worded = [own.name for own in numbers if not has_parsed_numbers(own)]
    # Just as new rows will be read.
    parsed = _read(table, worded, replace(options, plain_words=True), wanted=worded)
    unused = [own.with_extremes() for own in numbers if own.reason and has_parsed_numbers(own)]
    measured = list(map(as_measurement, (*unused, *parsed)))
    measured = _without_extremes(measured, table.with_columns(measured), options)
    changed = (*measured, *as_categories(categories, options))
    own = {column.name: replace(column, detected=table[column.name]) for column in changed}
    return [own.get(name, table[name]) for name in names]


def _read_among_neighbors(
    table: Table, names: Sequence[str], options: ImportOptions
) -> list[Column]:
    """They show which steps a scale has."""
    from clusterlab.tables.cells.answers.batteries import NEIGHBORS

    every, asked = table.names, set(names)
    places = (at for at, name in enumerate(every) if name in asked)
    near = {own for at in places for own in every[max(at - NEIGHBORS, 0) : at + NEIGHBORS + 1]}
    read = _read(table, list(filter(near.__contains__, every)), options)
    return [column for column in read if column.name in asked]


def _read(
    table: Table,
    names: Sequence[str],
    options: ImportOptions,
    declared: "dict[int, Verdict] | None" = None,
    wanted: Sequence[str] = (),
) -> list[Column]:
    from clusterlab.tables.locate.table_builder import table_of_columns

    if not names:
        return []
    columns = [_as_detected(table[name]).with_extremes() for name in names]
    options = replace(options, decimal=table.decimal, keep_extremes=True)
    read = table_of_columns([column.cells for column in columns], options, wanted, declared)
    return [
        replace(
            new, description=old.description, source_cells=old.source_cells, formats=old.formats
        )
        for old, new in zip(columns, read.columns, strict=True)
    ]


def _with_columns(table: Table, columns: Iterable[Column], options: ImportOptions) -> Table:
    from clusterlab.tables.cells.answers.answer_columns import describe_answers

    changed, outdated = table.with_columns(columns), set(describe_answers(table.columns))
    notes = (*(n for n in table.notes if n not in outdated), *describe_answers(changed.columns))
    return replace(changed, options=options.chosen(), notes=notes)


def _without_extremes(
    columns: Sequence[Column], table: Table, options: ImportOptions
) -> list[Column]:
    """Among the table's other measurements, as on reading it."""
    measured = {
        own.name: own.values
        for own in map(Column.with_extremes, table.with_columns(columns).columns if columns else ())
        if not own.reason and not own.answers and own.values is not None
    }
    found = dict(zip(measured, find_extremes(list(measured.values())), strict=True))

    def cleared(column: Column) -> Column:
        if column.name not in found or options.keeps_extremes(column.name):
            return column
        new, old = column.without_extremes(found[column.name]), table[column.name]
        is_as_before = old.extremes and len(new.extremes) == len(old.extremes)
        return replace(new, kind=old.kind, reason=old.reason) if is_as_before else new

    return list(map(cleared, columns))
