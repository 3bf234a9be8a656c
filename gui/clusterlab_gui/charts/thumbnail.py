"""A small picture of a result, with no axes. Several of them pan and zoom together."""

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.points import Points
from clusterlab_gui.canvas.pointer import DRAG_PIXELS
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.plot import PanZoomPlot, padded
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Shown
from clusterlab_gui.widgets.layouts import em


class Thumbnail(PanZoomPlot):
    clicked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.frame.layout.setContentsMargins(0, 0, 2, 2)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # that leaves it to the page
        self.setMinimumHeight(em(self, 2))
        self.marked = False
        self.shown, self._points = Shown(), Points()
        self._held: Floats | None = None
        self._dragging = False

    def present(self, shown: Shown, instead: str = "") -> None:
        """Show the message `instead`, if there is one."""
        if shown.layout is not None and shown.layout is not self.shown.layout:
            self.aspect = shown.layout.aspect
            self.look_at(padded(shown.layout.bounds), self.aspect)
        self.shown = shown
        self.set_theme(shown.display.theme)
        self.set_message(instead, axes=False)

    def follow(self, other: PanZoomPlot) -> None:
        if other is not self:
            self.look_at(other.mapping.box, other.aspect)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        self._points(Drawing(painter, mapping, self.shown))
        if self.marked or self.hasFocus():
            painter.setPen(pen(self.theme.accent, 4, dashed=self.hasFocus()))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(mapping.rect)

    def sizeHint(self) -> QSize:
        return QSize(100, 100)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.RightButton:
            self._held, self._dragging = self.pixel_of(event), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            here = self.pixel_of(event)
            if self._dragging or np.hypot(*(here - self._held)) >= DRAG_PIXELS:
                self.pan(here - self._held)
                self._held, self._dragging = here, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._held = self._held is not None and not self._dragging, None
        if was_click:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            event.ignore()
