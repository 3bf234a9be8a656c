"""A grid, or columns that have names and types -> a table."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import polars as pl

from clusterlab.tables import limits
from clusterlab.tables.cells.column_names import unique_names
from clusterlab.tables.cells.column_notations import (
    Field,
    Notation,
    is_plainly_the_point,
    look_at_columns,
    with_full_evidence,
)
from clusterlab.tables.cells.columns import read_columns
from clusterlab.tables.cells.kinds.bookkeeping import without_bookkeeping
from clusterlab.tables.cells.kinds.kinds import CATEGORY, Verdict
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.numbers import other_mark
from clusterlab.tables.grid import LINE, Grid, by_place, without_lines
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.locate.table_layout import Layout, NoRows, find_layout
from clusterlab.tables.table import Column, Table

_ADDED_BY_AN_EXPORT = re.compile(
    r"cluster|silhouette|distance|outlier_score|gaps_estimated|probability_\d+"
)


@dataclass(frozen=True)
class Plan:
    """What is settled once for a whole source, so that any of its rows is read in the same way."""

    fields: Sequence[Field]
    options: ImportOptions
    blank: Table
    """The table, but for its columns."""
    questions: Sequence[str] = ()

    def table(self, cells: pl.DataFrame, wanted: Collection[str] = ()) -> Table:
        columns, notes = read_columns(cells, self.fields, self.options, set(wanted))
        if self.questions:
            columns = [
                replace(c, description=q) for c, q in zip(columns, self.questions, strict=True)
            ]
        columns = _without_earlier_scores(without_bookkeeping(columns))
        return replace(self.blank, columns=tuple(columns), notes=self.blank.notes + notes)


def table_of_grid(grid: Grid, options: ImportOptions, wanted: Sequence[str] = ()) -> Table:
    layout = find_layout(grid, options)
    return plan_grid(grid, layout, options).table(without_lines(layout.body), wanted)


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


def plan_grid(grid: Grid, layout: Layout, options: ImportOptions) -> Plan:
    names = list(layout.names.values())
    fields, decimal = _fields(replace(grid, frame=layout.body), names, layout.declared, options)
    if layout.has_header and not names[0]:
        fields[0] = replace(fields[0], given_name="row names")  # as R and pandas write them
    notes = grid.notes + layout.notes
    if decimal == "," and options.decimal is None:
        notes += ("Read the comma as the decimal mark.",)
    separator = ";" if grid.separator == ";" else ","
    blank = Table(columns=(), separator=separator, decimal=decimal, notes=notes)
    return Plan(fields, options, blank, layout.questions)


def plan_frame(
    cells: pl.DataFrame,
    names: Sequence[str],
    options: ImportOptions,
    declared: Mapping[int, Verdict] | None = None,
) -> Plan:
    """For columns that come with names and types, and maybe with `declared` kinds by place."""
    declared = {
        place: CATEGORY
        for place, dtype in enumerate(cells.dtypes)
        if dtype in (pl.Categorical, pl.Enum, pl.Boolean)
    } | dict(declared or {})
    grid = Grid(frame=cells, separator=",")  # so that text like "1,250" is read as in a CSV file
    fields, decimal = _fields(grid, names, declared, options)
    return Plan(fields, options, Table(columns=(), decimal=decimal))


def _without_earlier_scores(columns: Sequence[Column]) -> list[Column]:
    """An export that is opened again must not be clustered on its own labels and scores."""
    names = [column.name for column in columns]
    added_from = names.index("cluster") if "cluster" in names else len(names)
    return [
        replace(column.with_extremes(), reason=column.reason or "from an earlier clustering")
        if place >= added_from and _ADDED_BY_AN_EXPORT.fullmatch(column.name)
        else column
        for place, column in enumerate(columns)
    ]


def _fields(
    body: Grid, names: Sequence[str], declared: Mapping[int, Verdict], options: ImportOptions
) -> tuple[list[Field], str]:
    unique = unique_names(names)
    cells = without_lines(body.frame)
    codes = [options.codes_of(name) for name in unique]
    looks = look_at_columns(cells, names, codes, declared)
    decimal = options.decimal or body.decimal
    if is_plainly_the_point(looks, decimal):
        decimal = "."
    else:
        looks = with_full_evidence(looks)
        voted = decimal_marks.vote(look.evidence for look in looks)
        doubtful = [look.numbers for look in looks if look.evidence.either]
        decimal = decimal or voted or _by_convention(body, doubtful)
    fields, completed = [], cache(Notation._replace)  # most columns share one notation
    for at, look in enumerate(looks):
        mark = look.evidence.mark_in(decimal)
        notation = completed(look.notation, decimal=mark, missing_codes=codes[at])
        fields.append(Field(unique[at], names[at], notation, declared.get(at), is_first=at == 0))
    return fields, decimal


def _by_convention(body: Grid, doubtful: list[pl.Series]) -> str:
    """The decimal mark of a file in which no number settles it."""
    if any(map(decimal_marks.is_in_dollars, doubtful)):
        return "."
    usual = [decimal_marks.conventional_mark(cells, body.separator) for cells in doubtful]
    if None not in usual:
        return "," if "," in usual else "."
    cells = doubtful[usual.index(None)]
    row = decimal_marks.readings(cells)["either"].arg_true()[0]
    cell = cells[row].strip()
    mark = "," if "," in cell else "."
    raise Ambiguous(
        f'"{cell}" on {body.line_word} {body.frame[LINE][row]:,} can be read in two ways, and no '
        f'other number says which. Use --decimal "{other_mark(mark)}" if it means '
        f'{cell.replace(mark, "")}, or --decimal "{mark}" if its last three digits are decimals.',
        "decimal",
    )
