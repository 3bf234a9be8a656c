"""A workbook -> the table of one of its sheets."""

from collections.abc import Sequence
from pathlib import Path

from clusterlab.tables.grid import LINE
from clusterlab.tables.layout import find_layout
from clusterlab.tables.options import ImportOptions
from clusterlab.tables.plan import plan_grid
from clusterlab.tables.sheets import best_sheet, named_sheet
from clusterlab.tables.table import Table
from clusterlab.tables.workbook import open_workbook, sheet_grid, worksheets


def read_workbook(path: Path, options: ImportOptions, wanted: Sequence[str] = ()) -> Table:
    with open_workbook(path) as book:

        def read(sheet: str) -> Table:
            grid = sheet_grid(book, sheet, options)
            layout = find_layout(grid, options)
            return plan_grid(grid, layout, options).table(layout.body.drop(LINE), wanted)

        if options.sheet is None:
            return best_sheet(worksheets(book), read)
        return read(named_sheet(worksheets(book), options.sheet))
