"""A plot that stands still, and answers to clicks and drags."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab_gui.plotting.plot import Plot
from clusterlab_gui.plotting.strokes import kept_inside, pen, tag, text_box
from clusterlab_gui.widgets.controls import tip_text
from clusterlab_gui.widgets.figures import Figures, Lines, offer_copy


class Chart(Plot):
    picked = Signal(object)
    """A place in the chart, while the button is down."""
    let_go = Signal()
    hint = ""

    def __init__(
        self, name: str, x_title: str = "", y_title: str = "", *, whole: bool = False
    ) -> None:
        super().__init__(name)
        self.x_axis.set_axis(Axis(x_title), whole=whole)
        self.y_axis.set_axis(Axis(y_title))
        self.gesture: object = None
        """Stands for the drag that is under way."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def lines(self) -> Lines:
        """The numbers behind the picture."""
        raise NotImplementedError

    def figures(self) -> Figures | None:
        what = f"the figures of “{self.name}”"
        return None if self.message else Figures.of_lines(what, self.lines())

    def pressed(self, xy: Floats) -> None:
        """The button went down at `xy`; by default the same as dragging there."""
        self.picked.emit(xy)

    def tip_at(self, xy: Floats) -> str:
        return self.hint

    def span(self, left: float, right: float, bottom: float, top: float) -> None:
        """Show the chart, over this range. It holds still during a drag."""
        self.set_message("")
        if self.gesture is None:
            flat = 0.0 if top > bottom else abs(top) / 2 or 1.0
            self.look_at(np.array([[left, bottom - flat], [right, top + flat]]))
            self.fit_y_axis()

    def draw_level(self, painter: QPainter, y: float, text: str, *, handle: bool = False) -> None:
        """A labeled line across the chart; with a `handle` if it can be dragged."""
        mapping, color = self.mapping, self.theme.accent if handle else self.theme.ink
        height = min(max(mapping.point(mapping.left, y).y(), 1), mapping.height - 1)
        painter.setPen(pen(color, 2 if handle else 1, dashed=not handle))
        painter.drawLine(QPointF(0, height), QPointF(mapping.width, height))
        if handle:
            painter.setBrush(self.palette().base())
            painter.drawEllipse(QPointF(mapping.width - 8, height), 5, 5)
        self.draw_tag(painter, QPointF(4, height - 2), text, color)

    def draw_upright(self, painter: QPainter, x: float) -> QPointF:
        """A dashed line down the chart. Returns its foot."""
        foot = QPointF(self.mapping.point(x, 0).x(), self.mapping.height)
        painter.setPen(pen(self.theme.ink, dashed=True))
        painter.drawLine(QPointF(foot.x(), 0), foot)
        return foot

    def draw_tag(self, painter: QPainter, bottom_left: QPointF, text: str, color: str = "") -> None:
        box = text_box(painter, text)
        box.moveBottomLeft(bottom_left)
        tag(painter, kept_inside(box, self.mapping.rect), text, self.theme, color)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """The ring of the focus is on the screen alone, and in no picture file."""
        if self.hasFocus():
            painter.setPen(pen(self.theme.accent, 2, dashed=True))
            painter.drawRect(
                self.mapToScene(self.viewport().rect().adjusted(1, 1, -1, -1)).boundingRect()
            )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_copy(self, event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.message and event.button() is Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.pressed(self.mapping.spot(self.pixel_of(event)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture is not None and not self.message:
            self.picked.emit(self.mapping.spot(self.pixel_of(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture is not None:
            self.gesture = None
            self.let_go.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        at = np.array([event.x(), event.y()]) - self.position_of(self.mapping.corner)
        text = "" if self.message else self.tip_at(self.mapping.spot(at))
        QToolTip.showText(event.globalPos(), tip_text(text), self)
        return True
