"""A file too large to hold, cut down to the rows that decide how it is read."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.grid import Grid, as_mask, flattened, in_groups, positions
from clusterlab.tables.locate.footer import COMMENT
from clusterlab.tables.locate.table_layout import edge_rows
from clusterlab.tables.locate.totals import CALLED_TOTAL

_EXAMPLES = 20
_LETTERED = r"^[\d.,]+ ?[A-Za-z]{1,3}$"
_DAY_OVER_TWELVE = (r"^(?:1[3-9]|[23]\d)[-/]\d", r"^\d\d?[-/](?:1[3-9]|[23]\d)[-/]")


def abridged(blocks: Iterator[Grid]) -> Grid:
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
