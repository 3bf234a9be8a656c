"""A pair of axes around a sheet that subclasses paint on, in pixels."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem

from clusterlab.base.arrays import Floats
from clusterlab_gui.plotting.paint_guard import guarded_painting
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.unit_axis import UnitAxis
from clusterlab_gui.style.theme import LIGHT, Theme


class _Sheet(pg.GraphicsWidget):
    def __init__(self, parent: QGraphicsItem, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._paint = paint

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setClipRect(self.rect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with guarded_painting():
            self._paint(painter)


class Plot(pg.GraphicsView):
    """Painting in pixels keeps lines, arrows and text exact at any zoom and in any units."""

    laid_out = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.theme = name, LIGHT
        self.x_axis, self.y_axis = UnitAxis("bottom"), UnitAxis("left")
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        self.frame = pg.PlotItem(axisItems=axes, enableMenu=False)
        self.frame.hideButtons()
        self.frame.layout.setContentsMargins(4, 10, 12, 4)
        self.setCentralItem(self.frame)
        self._view = self.frame.getViewBox()
        self._view.disableAutoRange()
        self._sheet = _Sheet(self._view, self._paint)
        self._view.sigResized.connect(self._resize)
        self._box: Floats = np.array([[0.0, 0.0], [1.0, 1.0]])
        self._aspect: float | None = None
        self.message = ""
        """What stands in place of the plot; empty if the plot itself is on show."""
        self.mapping = PixelMapping(0, 0, 1, 1, 1, 1)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._restyle()

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        """Subclasses paint here."""

    def must_stay(self) -> Floats | None:
        """(2, 2) what a change of size must not push out of view, if all of it is in view."""
        return None

    def redraw(self) -> None:
        self._sheet.update()

    def set_theme(self, theme: Theme) -> None:
        if theme is not self.theme:
            self.theme = theme
            self._restyle()

    def set_message(self, message: str, *, axes: bool = True) -> None:
        if message and message == self.message:
            return
        self.message = message
        for axis in (self.x_axis, self.y_axis):
            if axis.isVisible() != (axes and not message):
                self.frame.showAxis(axis.orientation, axes and not message)
        self.redraw()

    def look_at(self, box: Floats, aspect: float | None = None) -> None:
        """Show at least (2, 2) `box`. `aspect` fixes the length of a unit of x over one of y."""
        self._box, self._aspect = box, aspect
        self._lay_out()

    def fit_y_axis(self) -> None:
        """Make room for the tick labels. It is not done while panning, which would shake."""
        metrics = QFontMetricsF(self.font())
        mapping = self.mapping
        texts = self.y_axis.ticks(mapping.bottom, mapping.top, max(mapping.height, 200)).values()
        widest = max(map(metrics.horizontalAdvance, texts), default=0.0)
        title = 1.3 * metrics.height() if self.y_axis.label.isVisible() else 0
        self.y_axis.setWidth(widest + title + metrics.horizontalAdvance("00") + 2)

    def pixel_of(self, event: QMouseEvent | QWheelEvent) -> Floats:
        """Where on the sheet the event happened."""
        at = event.position() - self.mapFromScene(self._sheet.scenePos()).toPointF()
        return np.array([at.x(), at.y()])

    def position_of(self, xy: Floats) -> Floats:
        """Where in the viewport the data's `xy` is."""
        origin = self.mapFromScene(self._sheet.scenePos())
        return self.mapping.pixels(xy) + np.array([origin.x(), origin.y()], np.float64)

    def paint_at(self, painter: QPainter, size: QSize) -> None:
        """Paint as if the plot had this size, for a picture file."""
        usual, area = self.frame.geometry(), QRectF(0, 0, size.width(), size.height())
        box = self._box
        try:
            self.resize_frame(area)
            painter.fillRect(area, QColor(self.theme.paper))
            self.scene().render(painter, area, area)
        finally:
            self.resize_frame(usual)
            self.look_at(box, self._aspect)

    def sizeHint(self) -> QSize:
        return QSize(240, 200)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.FontChange and "mapping" in vars(self):
            self._restyle()
        super().changeEvent(event)

    # pyqtgraph's own handling stays out of it. Subclasses take presses, moves and releases.

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def resize_frame(self, area: QRectF) -> None:
        self.frame.setGeometry(area)
        self.frame.layout.activate()

    def _restyle(self) -> None:
        self.setBackground(self.theme.paper)
        for axis in (self.x_axis, self.y_axis):
            axis.set_look(self.theme, self.font())
        self.x_axis.setStyle(tickTextHeight=self.fontMetrics().height())
        self.fit_y_axis()

    def _resize(self) -> None:
        """With a fixed aspect, more than the box is in view, and points may have been put there."""
        bounds, (low, high) = self.must_stay(), self.mapping.box
        if bounds is not None and (bounds[0] >= low).all() and (bounds[1] <= high).all():
            middle = self._box.mean(axis=0)
            corners = np.vstack([self._box, padded(bounds).clip(low, high)])
            self._box = middle + np.abs(corners - middle).max(axis=0) * [[-1], [1]]
        self._lay_out()

    def _lay_out(self) -> None:
        size = np.array([self._view.width(), self._view.height()]).clip(min=1.0)
        middle, span = self._box.mean(axis=0), self._box[1] - self._box[0]
        if self._aspect is not None:
            lengths = np.array([self._aspect, 1.0])
            span = (span * lengths / size).max() * size / lengths
        far = np.abs(middle)  # a sum of squares can lie far beyond any data
        span = span.clip(np.maximum(far * 1e-13, 1e-120), np.maximum(10 * far, 1e120))
        (left, bottom), (right, top) = (middle - span / 2).tolist(), (middle + span / 2).tolist()
        self.mapping = PixelMapping(left, bottom, right, top, *size.tolist())
        self.x_axis.setRange(left, right)
        self.y_axis.setRange(bottom, top)
        self._sheet.setGeometry(self.mapping.rect)
        self.laid_out.emit()
        self.redraw()

    def _paint(self, painter: QPainter) -> None:
        painter.setFont(self.font())
        if not self.message:
            self.draw(painter, self.mapping)
            return
        painter.setPen(QColor(self.theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.mapping.rect.adjusted(12, 0, -4, 0), flags, self.message)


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
        """A wheel zooms. Fingers, whose scrolling has phases, pan unless Ctrl is down."""
        by_fingers = event.phase() is not Qt.ScrollPhase.NoScrollPhase
        if not by_fingers or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.0015 ** event.angleDelta().y(), self.pixel_of(event))
        elif not (by := event.pixelDelta()).isNull():
            self.pan(np.array([by.x(), by.y()], np.float64))
        event.accept()

    def viewportEvent(self, event: QEvent) -> bool:
        """A pinch on a trackpad. Windows sends it as Ctrl with the wheel instead."""
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() is pinch:
            self.zoom(math.exp(event.value()), self._pixel_at(event.globalPosition()))
            event.accept()
            return True
        return bool(super().viewportEvent(event))

    def _pixel_at(self, on_screen: QPointF) -> Floats:
        """A gesture's own `position` is within the window, not within the widget."""
        at = self.viewport().mapFromGlobal(on_screen) - self._sheet.scenePos()
        return np.array([at.x(), at.y()])
