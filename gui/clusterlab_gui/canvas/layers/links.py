"""Lines between points: a spanning tree, or a graph of neighbors."""

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import lines, pen
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import tint


class Links:
    def __init__(self) -> None:
        self._moment: Moment | None = None
        self._pairs: Ints | None = None

    def __call__(self, drawing: Drawing) -> None:
        moment, layout = drawing.shown.moment, drawing.shown.layout
        if moment is not self._moment:
            self._moment, self._pairs = moment, moment.frame.links() if moment else None
        if layout is None or self._pairs is None:
            return
        ends = drawing.mapping.pixels(layout.xy[self._pairs])
        ends = ends[np.isfinite(ends).all(axis=(1, 2))]
        is_web = len(self._pairs) >= len(layout.xy) or len(self._pairs) > 2000
        # Qt draws thin lines many times as fast.
        strength, width = (0.22, 1.0) if is_web else (0.6, drawing.magnify)
        drawing.painter.setPen(pen(tint(drawing.theme.ink, strength), width))
        lines(drawing.painter, ends[:, 0], ends[:, 1])
