"""Where each row is a little image, so is each center."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from clusterlab.base.arrays import Bytes, Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.images import image_from
from clusterlab_gui.plotting.strokes import lines, pen, point

_SIDE, _OF_VIEW, _FRAME = 34.0, 0.09, 3.0
_ROUNDS = 12


def draw_center_images(
    drawing: Drawing, pixels: Floats, images: Bytes, colors: Sequence[str]
) -> Floats:
    """Each in a frame of its color. Says where their upper left corners are."""
    painter, theme, frame = drawing.painter, drawing.theme, _FRAME * drawing.magnify
    side = min(_SIDE, _OF_VIEW * float(drawing.mapping.size.min())) * drawing.magnify
    size = side * np.array(images.shape[:0:-1]) / max(images.shape[1:])
    middles = apart(pixels, size + 3 * frame)
    painter.setPen(pen(theme.ink, 1.5))
    lines(painter, pixels, middles)
    for middle, gray, color in zip(middles, images, colors, strict=True):
        box = QRectF(point(middle - size / 2), point(middle + size / 2))
        drawing.tags.keep_clear(middle, 0.6 * side)
        for ink, width in ((theme.paper, 2 * frame + 2), (color, 2 * frame)):
            painter.setPen(pen(ink, width))
            painter.drawRect(box)
        painter.drawImage(box, image_from(gray))
    return np.asarray(middles - size / 2 - frame)


def apart(middles: Floats, size: Floats) -> Floats:
    """(m, 2) boxes of one `size`, each pushed from those that it overlaps.

    A view is flat, so centers that are far apart may still stand on one spot of it.
    """
    turns = np.arange(len(middles))
    spots = middles / size + 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _ in range(_ROUNDS):
        offsets = spots[:, None] - spots
        gaps = np.abs(offsets).max(axis=2, keepdims=True).clip(min=1e-9)
        spots = spots + 0.4 * (offsets / gaps * (1 - gaps).clip(min=0)).sum(axis=1)
    return np.asarray(spots * size)
