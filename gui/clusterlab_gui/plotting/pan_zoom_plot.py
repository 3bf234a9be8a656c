"""A plot that can be panned and zoomed."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent

from clusterlab.base.arrays import Floats
from clusterlab_gui.plotting.plot import Plot


def padded(bounds: Floats, share: float = 0.07) -> Floats:
    """(2, 2) `bounds` with a margin, and some extent even around a single point."""
    span = bounds[1] - bounds[0]
    margin = np.where(span > 0, span * share, span.max() * share or 1.0)
    return bounds + np.array([-margin, margin], np.float64)


class PanZoomPlot(Plot):
    moved = Signal()
    aspect: float | None = None

    def pan(self, pixels: Floats) -> None:
        self.look_at(self.mapping.box - pixels / self.mapping.scale, self.aspect)
        self.moved.emit()

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        """Around `pixel`, or the middle."""
        fixed = self.mapping.box.mean(axis=0) if pixel is None else self.mapping.spot(pixel)
        self.look_at(fixed + (self.mapping.box - fixed) / factor, self.aspect)
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), self.pixel_of(event))
        event.accept()
