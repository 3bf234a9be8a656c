"""A workbook -> the table of one of its sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from clusterlab.base.wording import count, listing
from clusterlab.tables.cells import currencies
from clusterlab.tables.cells.kinds.kinds import MEASUREMENT
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.formats.sheet_choice import one_of
from clusterlab.tables.formats.workbooks.sheet_cells import sheet_cells
from clusterlab.tables.formats.workbooks.sheet_styles import shows_elapsed_time
from clusterlab.tables.formats.workbooks.workbook import Sheet, open_workbook
from clusterlab.tables.grid import LINE, without_lines
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import plan_grid
from clusterlab.tables.locate.table_layout import Layout, find_layout
from clusterlab.tables.table import Column, Table


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    with open_workbook(path) as book:

        def read(name: str) -> Table:
            return _table(book.sheet(name), options, wanted)

        return one_of(book.names, read, options, book.hidden, ("sheet", "workbook"))


def _sheet_names(path: Path) -> list[str]:
    with open_workbook(path) as book:
        return book.names


def _table(sheet: Sheet, options: ImportOptions, wanted: Sequence[str]) -> Table:
    cells = sheet_cells(sheet, options)
    layout = find_layout(cells.grid, options)
    formats = cells.formats(layout.body[LINE], list(layout.names))
    timed = {at: MEASUREMENT for at, own in enumerate(formats) if shows_elapsed_time(own)}
    layout = replace(layout, declared={**timed, **layout.declared})
    table = plan_grid(cells.grid, layout, options).table(without_lines(layout.body), wanted)
    columns = map(_formatted, table.columns, formats)
    notes = (*table.notes, *_hidden_notes(sheet, layout, table))
    return replace(table, columns=tuple(columns), notes=notes)


def _formatted(column: Column, formats: pl.Series | None) -> Column:
    """In a sheet, it is the format that shows an amount's currency."""
    column = replace(column, formats=formats)
    amounts = column.with_extremes()
    mixture = None if amounts.reason else currencies.mixture_in(column)
    return replace(amounts, reason=mixture.reason) if mixture else column


def _hidden_notes(sheet: Sheet, layout: Layout, table: Table) -> Iterator[str]:
    lines = layout.body[LINE]
    if rows := lines.filter(lines.is_in(sheet.styles.hidden_rows)).to_list():
        yield (
            f"Also read {count(len(rows), 'row')} that the sheet hides or filters out "
            f"(its {'row' if len(rows) == 1 else 'rows'} {listing([str(row) for row in rows])})."
        )
    hidden = set(sheet.styles.hidden_columns)
    places = zip(table.names, layout.names, strict=True)
    if names := [f'"{name}"' for name, at in places if sheet.columns[int(at)] in hidden]:
        yield f"Also read {count(len(names), 'column')} that the sheet hides ({listing(names)})."


_START = rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0"
WORKBOOK = Format(bytes_start(_START), _read, sheets=_sheet_names)
