"""A small picture of a result, with no axes. Several of them pan and zoom together."""

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.points import Points
from clusterlab_gui.canvas.pointer import DRAG_PIXELS
from clusterlab_gui.plotting.pan_zoom_plot import PanZoomPlot, padded
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Shown


class Thumbnail(PanZoomPlot):
    clicked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.frame.layout.setContentsMargins(0, 0, 2, 2)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.marked = False
        self._shown, self._points = Shown(), Points()
        self._pressed: Floats | None = None
        self._last: Floats | None = None

    @property
    def shown(self) -> Shown:
        return self._shown

    def present(self, shown: Shown, instead: str = "") -> None:
        """Show the message `instead`, if there is one."""
        if shown.layout is not None and shown.layout is not self._shown.layout:
            self.aspect = shown.layout.aspect
            self.look_at(padded(shown.layout.bounds), self.aspect)
        self._shown = shown
        self.set_theme(shown.display.theme)
        self.set_message(instead, axes=False)

    def follow(self, other: PanZoomPlot) -> None:
        if other is not self:
            self.look_at(other.mapping.box, other.aspect)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        self._points(Drawing(painter, mapping, self._shown))
        if self.marked or self.hasFocus():
            painter.setPen(pen(self.theme.accent, 4, dashed=self.hasFocus()))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(mapping.rect)

    def sizeHint(self) -> QSize:
        return QSize(100, 100)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._last = self.pixel_of(event), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = self.pixel_of(event)
        if self._pressed is None:
            return
        if self._last is not None or np.hypot(*(here - self._pressed)) >= DRAG_PIXELS:
            self.pan(here - (self._pressed if self._last is None else self._last))
            self._last = here

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._pressed = self._pressed is not None and self._last is None, None
        if was_click:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            event.ignore()
