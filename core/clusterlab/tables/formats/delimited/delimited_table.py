"""A text file -> its table: whole, or a batch of rows at a time if it is too large to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.formats.decoding import encoding_of, open_text
from clusterlab.tables.formats.delimited.separated_text import delimited_blocks
from clusterlab.tables.formats.file_format import Format
from clusterlab.tables.grid import (
    Grid,
    as_mask,
    flattened,
    in_groups,
    joined,
    positions,
    without_lines,
)
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.footer import COMMENT
from clusterlab.tables.locate.table_builder import plan_grid, table_of_grid
from clusterlab.tables.locate.table_layout import edge_rows, find_layout
from clusterlab.tables.locate.totals import CALLED_TOTAL
from clusterlab.tables.table import Table

_EXAMPLES = 20
_LETTERED = r"^[\d.,]+ ?[A-Za-z]{1,3}$"
_DAY_OVER_TWELVE = (r"^(?:1[3-9]|[23]\d)[-/]\d", r"^\d\d?[-/](?:1[3-9]|[23]\d)[-/]")


def _blocks(path: Path, options: ImportOptions) -> Iterator[Grid]:
    with open_text(path, options.encoding) as file:
        yield from delimited_blocks(file, path.stat().st_size, options.separator_character)


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    return table_of_grid(joined(_blocks(path, options)), options, wanted)


def _batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    """The file is read through first, since its last line may settle the decimal mark.

    Rows that may be totals cost a further pass, to check them against the others.
    """
    grid = _abridged(_blocks(path, options))
    layout = find_layout(grid, options, lambda: (block.frame for block in _blocks(path, options)))
    plan = plan_grid(grid, layout, options)
    for block in _blocks(path, options):
        if not (body := layout.cut(block.frame)).is_empty():
            yield plan.table(without_lines(body), wanted)


def _abridged(blocks: Iterator[Grid]) -> Grid:
    """Both ends, and from between them examples of whatever a column says about its notation."""
    grid = next(blocks)
    frame, notes = grid.frame, list(grid.notes)
    for block in blocks:
        frame = _telling_rows(pl.concat([frame, block.frame], how="diagonal"))
        notes += block.notes
    return replace(grid, frame=frame, notes=tuple(dict.fromkeys(notes)))


def _telling_rows(frame: pl.DataFrame) -> pl.DataFrame:
    ends = 4 * edge_rows(frame)
    if frame.height <= 2 * ends:
        return frame
    telling = np.zeros(frame.height, np.bool_)
    telling[:ends] = telling[-ends:] = True
    for group in in_groups(frame, positions(frame)):
        cells = flattened(group)
        tests = [
            cells.is_not_null(),
            *decimal_marks.readings(cells),
            *map(cells.str.contains, (COMMENT, *CALLED_TOTAL, *_DAY_OVER_TWELVE, _LETTERED)),
        ]
        for test in filter(pl.Series.any, tests):
            passed = as_mask(test, group)
            telling |= (passed & (passed.cumsum(axis=0) <= _EXAMPLES)).any(axis=1)
    # Going through Python copies the text, so that the block's own memory can be freed.
    kept = frame[np.flatnonzero(telling)]
    return pl.DataFrame(kept.to_dict(as_series=False), schema=frame.schema)


DELIMITED = Format(lambda _: True, _read, _batches, encoding_of=encoding_of)
