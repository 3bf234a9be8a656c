"""A picture's pixels as the rows of a table."""

from dataclasses import replace

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.tables import limits
from clusterlab.tables.table import Column, Picture, Table

CHANNELS, PLACES = ("red", "green", "blue"), ("x", "y")
USUAL_PIXELS = 20_000
"""Every method takes this many rows, and more would hardly move a color."""
_GOLDEN_RATIO = 0.6180339887498949


def table_of_picture(picture: Picture, most: int | None = None) -> Table:
    """The pixels that can be seen, line by line, or an even sample of `most` of them."""
    import polars as pl

    if not (visible := picture.visible):
        raise Refusal("The picture is transparent all over, so it has no colors to cluster.")
    rows = min(visible, most or USUAL_PIXELS)
    limits.check_shape(rows, len(CHANNELS) + len(PLACES))
    places, hidden = _even_sample(visible, rows), picture.size - visible
    if hidden:
        places = np.flatnonzero(picture.pixels[..., 3])[places]
    whole_numbers = (
        replace(own, source_cells=own.cells.cast(pl.Int32), bare=True)
        for own in pixel_rows(picture, places).columns
    )
    table = Table(columns=tuple(whole_numbers), picture=picture)
    left_out = f"Left out {count(hidden, 'pixel that is', 'pixels that are')} fully transparent."
    return replace(table, notes=(*filter(None, [sample_note(table)]), *[left_out] * bool(hidden)))


def sample_note(table: Table) -> str:
    """Empty unless the rows are only some of a picture's pixels."""
    if table.picture is None or table.rows >= (visible := table.picture.visible):
        return ""
    pixels = f"{visible:,} {'visible ' * (visible < table.picture.size)}pixels"
    return f"The rows are an even sample: {table.rows:,} of the picture's {pixels}."


def pixel_rows(picture: Picture, places: Ints) -> Table:
    """`places` count along the lines, from the top left."""
    y, x = np.divmod(places, picture.pixels.shape[1])
    values = np.vstack([picture.pixels[y, x, :3].T, x, y], dtype=float)
    *colors, across, down = map(Column.of_numbers, (*CHANNELS, *PLACES), values)
    unused = (replace(own, reason="the pixel's place") for own in (across, down))
    return Table(columns=(*colors, *unused))


def colors_of_rows(table: Table, rows: Ints) -> Floats:
    """(rows, 3) from 0 to 255, whatever the user has made of the cells since."""
    channels = [table[name].with_values().values for name in CHANNELS]
    colors = np.column_stack([own[rows] for own in channels if own is not None])
    return np.nan_to_num(colors).clip(0, 255)


def _even_sample(total: int, rows: int) -> Ints:
    """One from each of `rows` equal stretches, at a spot that varies: a fixed one meets stripes."""
    edges = np.arange(rows + 1) * total // rows
    spots = np.arange(rows) * _GOLDEN_RATIO % 1
    return np.asarray(edges[:-1] + (spots * np.diff(edges)).astype(np.int64))
