"""What is settled once for a whole source, so that any of its rows is read in the same way."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.column_names import unique_names
from clusterlab.tables.cells.column_notations import Field, look_at_columns
from clusterlab.tables.cells.columns import read_columns
from clusterlab.tables.cells.grid import LINE, Grid
from clusterlab.tables.cells.kinds import CATEGORY, Verdict
from clusterlab.tables.cells.numbers import other_mark
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.locate.table_layout import Layout
from clusterlab.tables.table import Column, Table

_ADDED_BY_AN_EXPORT = re.compile(r"cluster|silhouette|distance|outlier_score|probability_\d+")


@dataclass(frozen=True)
class Plan:
    fields: Sequence[Field]
    options: ImportOptions
    blank: Table
    """The table, but for its columns."""

    def table(self, cells: pl.DataFrame, wanted: Collection[str] = ()) -> Table:
        columns, notes = read_columns(cells, self.fields, self.options, set(wanted))
        columns = _without_earlier_scores(columns)
        return replace(self.blank, columns=tuple(columns), notes=self.blank.notes + notes)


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


def plan_grid(grid: Grid, layout: Layout, options: ImportOptions) -> Plan:
    names = list(layout.names.values())
    declared = {
        place: layout.declared[at] for place, at in enumerate(layout.names) if at in layout.declared
    }
    fields, decimal = _fields(replace(grid, frame=layout.body), names, declared, options)
    if layout.has_header and not names[0]:
        fields[0] = replace(fields[0], given_name="row names")  # as R and pandas write them
    notes = grid.notes + layout.notes
    if decimal == "," and options.decimal is None:
        notes += ("Read the comma as the decimal mark.",)
    separator = ";" if grid.separator == ";" else ","
    return Plan(
        fields, options, Table(columns=(), separator=separator, decimal=decimal, notes=notes)
    )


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


def _fields(
    body: Grid, names: Sequence[str], declared: Mapping[int, Verdict], options: ImportOptions
) -> tuple[list[Field], str]:
    unique = unique_names(names)
    cells = pl.DataFrame([column for column in body.frame.get_columns() if column.name != LINE])
    looks = look_at_columns(cells, [options.codes_of(name) for name in unique])
    voted = decimal_marks.vote(look.evidence for look in looks)
    doubtful = [look.numbers for look in looks if look.evidence.either]
    decimal = options.decimal or body.decimal or voted or _by_convention(body, doubtful)
    fields = [
        Field(
            name=unique[place],
            given_name=names[place],
            notation=replace(look.notation, decimal=look.evidence.mark_in(decimal)),
            declared=declared.get(place),
        )
        for place, look in enumerate(looks)
    ]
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
