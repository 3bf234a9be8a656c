"""What stands for a cluster, or for a row that is an image, in a line of a list."""

import numpy as np
from PySide6.QtGui import QImage

from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.tables.table import Table
from clusterlab_gui.plotting.images import framed, image_from
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import Theme


def center_image(moment: Moment, cluster: int, side: int, theme: Theme) -> QImage | None:
    """None unless the rows are images or pixels."""
    color = moment.colors[cluster]
    if moment.images is not None:
        return framed(image_from(moment.images[cluster]), side, color, 2)
    if not moment.result.features.table.rows_are_pixels:
        return None
    patch = image_from(np.array([[[*bytes.fromhex(color[1:]), 255]]], np.uint8))
    return framed(patch, 3 * side // 4, theme.muted, 1)  # or white and black would not show


def row_image(table: Table, row: int, side: int) -> QImage | None:
    grid = grid_of(table)
    return None if grid is None else framed(image_from(grid.image_of(table, row)), side, "black", 0)
