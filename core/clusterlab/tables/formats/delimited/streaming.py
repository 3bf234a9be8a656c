"""A text file too large to hold -> its table, a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence

from clusterlab.tables.cells.grid import LINE, Grid
from clusterlab.tables.formats.delimited.abridging import abridged
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.reading_plan import plan_grid
from clusterlab.tables.locate.table_layout import find_layout
from clusterlab.tables.table import Table


def text_batches(
    blocks: Callable[[], Iterator[Grid]], options: ImportOptions, wanted: Sequence[str]
) -> Iterator[Table]:
    """The file is read through first, since its last line may settle the decimal mark.

    Rows that may be totals cost a further pass, to check them against the others.
    """
    grid = abridged(blocks())
    layout = find_layout(grid, options, lambda: (block.frame for block in blocks()))
    plan = plan_grid(grid, layout, options)
    for block in blocks():
        if not (body := layout.cut(block.frame)).is_empty():
            yield plan.table(body.drop(LINE), wanted)
