"""A text file -> its table: whole, or a batch of rows at a time if it is too large to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Ints
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.numbers import is_plain
from clusterlab.tables.cells.prescan import sampled_evidence
from clusterlab.tables.formats.decoding import encoding_of, open_text
from clusterlab.tables.formats.delimited.separated_text import delimited_blocks
from clusterlab.tables.formats.file_format import Format
from clusterlab.tables.grid import (
    LINE,
    Grid,
    among,
    flattened,
    in_groups,
    joined,
    positions,
    without_lines,
)
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.footer import COMMENT
from clusterlab.tables.locate.table_builder import Plan, plan_grid
from clusterlab.tables.locate.table_layout import edge_rows, find_layout
from clusterlab.tables.locate.totals import CALLED_TOTAL
from clusterlab.tables.table import SourceText, Table

_EXAMPLES = 20
_LETTERED = r"^[\d.,]+ ?[A-Za-z]{1,3}$"
_DAY_OVER_TWELVE = (r"^(?:1[3-9]|[23]\d)[-/]\d", r"^\d\d?[-/](?:1[3-9]|[23]\d)[-/]")
_SIGNS = (COMMENT, *CALLED_TOTAL, *_DAY_OVER_TWELVE, _LETTERED)


def _blocks(path: Path, options: ImportOptions) -> Iterator[Grid]:
    with open_text(path, options.encoding) as file:
        yield from delimited_blocks(file, path.stat().st_size, options.separator_character)


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    grid = joined(_blocks(path, options))
    layout = find_layout(grid, options)
    return _table(plan_grid(grid, layout, options), grid, layout.body, wanted)


def _table(plan: Plan, grid: Grid, body: pl.DataFrame, wanted: Sequence[str]) -> Table:
    """Of the `body` of a grid. It keeps the text, which is quicker to export than the cells."""
    table = plan.table(without_lines(body), wanted)
    if not grid.blocks or body.columns != grid.frame.columns:
        return table
    cells = tuple(column.source_cells for column in table.columns)
    return replace(table, text=SourceText(grid.blocks, body[LINE] - grid.frame[LINE][0], cells))


def _batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    """The file is read through first, since its last line may settle the decimal mark.

    Rows that may be totals cost a further pass, to check them against the others.
    """
    grid = _abridged(_blocks(path, options))
    layout = find_layout(grid, options, lambda: (block.frame for block in _blocks(path, options)))
    plan = plan_grid(grid, layout, options)
    for block in _blocks(path, options):
        if not (body := layout.cut(block.frame)).is_empty():
            yield _table(plan, block, body, wanted)


def _abridged(blocks: Iterator[Grid]) -> Grid:
    """Both ends, and from between them examples of whatever a column says about its notation."""
    grid = next(blocks)
    frame, notes = grid.frame, list(grid.notes)
    for block in blocks:
        frame = _telling_rows(pl.concat([frame, block.frame], how="diagonal"))
        notes += block.notes
    return replace(grid, frame=frame, notes=tuple(dict.fromkeys(notes)), blocks=())


def _telling_rows(frame: pl.DataFrame) -> pl.DataFrame:
    ends = 4 * edge_rows(frame)
    if frame.height <= 2 * ends:
        return frame
    telling = np.zeros(frame.height, np.bool_)
    telling[:ends] = telling[-ends:] = True
    for group in in_groups(frame, positions(frame)):
        for passed in _tests(group):
            telling[_first_rows(passed)] = True
    # Going through Python copies the text, so that the block's own memory can be freed.
    kept = frame[np.flatnonzero(telling)]
    return pl.DataFrame(kept.to_dict(as_series=False), schema=frame.schema)


def _tests(frame: pl.DataFrame) -> Iterator[Bools]:
    """(columns, rows) for each thing that a cell may tell, the cells that do."""
    cells, shape = flattened(frame), (frame.width, frame.height)
    given = cells.is_not_null().to_numpy()
    others = given & ~is_plain(cells)
    # More plain numbers add nothing to a column whose first ones need the decimal point.
    first = sampled_evidence(frame.head(10 * _EXAMPLES).get_columns(), 10 * _EXAMPLES)
    unsettled = np.repeat([own.point < _EXAMPLES for own in first], frame.height)
    yield given.reshape(shape)
    if (doubtful := others | (given & unsettled)).any():
        for kind in decimal_marks.readings(cells.filter(doubtful)):
            passed = np.zeros_like(doubtful)
            passed[doubtful] = kind.to_numpy()
            yield passed.reshape(shape)
    suspects = among(others, cells, partial(_contain, "|".join(f"(?:{sign})" for sign in _SIGNS)))
    for sign in _SIGNS:
        yield among(suspects, cells, partial(_contain, sign)).reshape(shape)


def _contain(pattern: str, cells: pl.Series) -> pl.Series:
    return cells.str.contains(pattern)


def _first_rows(passed: Bools) -> Ints:
    """Of (columns, rows), the first few in each column."""
    found = [np.flatnonzero(own)[:_EXAMPLES] for own in passed[passed.any(axis=1)]]
    return np.concatenate([np.empty(0, np.int64), *found])


DELIMITED = Format(lambda _: True, _read, _batches, encoding_of=encoding_of)
