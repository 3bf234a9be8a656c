"""A file too large to hold, cut down to the rows that decide how it is read."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from clusterlab.tables import marks
from clusterlab.tables.footer import COMMENT
from clusterlab.tables.grid import Grid, positions
from clusterlab.tables.layout import EDGE_ROWS

_ENDS = 4 * EDGE_ROWS
_EXAMPLES = 20
_DAY_OVER_TWELVE = (r"^(?:1[3-9]|[23]\d)[-/]\d", r"^\d\d?[-/](?:1[3-9]|[23]\d)[-/]")


def abridged(blocks: Iterator[Grid]) -> Grid:
    """Both ends, and from between them examples of whatever a column says about its notation."""
    grid = next(blocks)
    frame = grid.frame
    for block in blocks:
        frame = _telling_rows(pl.concat([frame, block.frame], how="diagonal"))
    return replace(grid, frame=frame)


def _telling_rows(frame: pl.DataFrame) -> pl.DataFrame:
    everything = pl.int_range(frame.height, dtype=pl.UInt32, eager=True)
    rows = [everything.head(_ENDS), everything.tail(_ENDS)]
    for name in positions(frame):
        cells = frame[name]
        tests = [
            cells.is_not_null(),
            *marks.readings(cells),
            *map(cells.str.contains, (COMMENT, *_DAY_OVER_TWELVE)),
        ]
        rows += [test.arg_true().head(_EXAMPLES) for test in tests]
    # Going through Python copies the text, so that the block's own memory can be freed.
    kept = frame[pl.concat(rows).unique().sort()]
    return pl.DataFrame(kept.to_dict(as_series=False), schema=frame.schema)
