"""The canvas: layers draw what is shown, and the pointer's gestures go to the tool."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QPainter

from clusterlab.algorithms.frame import Frame
from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.analysis.layouts.stacks import stacks_of
from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas import hover
from clusterlab_gui.canvas.drawing import Drawing, Layer
from clusterlab_gui.canvas.hit_testing import points_at
from clusterlab_gui.canvas.hover_card import HoverCard
from clusterlab_gui.canvas.layers.layer_order import draw_layers, usual_layers
from clusterlab_gui.canvas.pointer import Pointer
from clusterlab_gui.canvas.positions import Position, axes_of, center_spots
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.plot import PanZoomPlot, padded
from clusterlab_gui.plotting.strokes import lines, pen, point
from clusterlab_gui.plotting.tags import Tags
from clusterlab_gui.shown import Selection, Shown
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.layouts import em

_EMPTY_VIEW = np.array([[0.0, 0.0], [10.0, 10.0]])
_OUTGROWN = 4
"""A table's view is fitted anew when its extent changes so many times, as a far row goes."""
_UNDER_DISCS = 0.07
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(PanZoomPlot):
    pointed = Signal(str)
    _shown = Shown()  # the plot is laid out before the constructor has finished

    def __init__(self, workspace: Workspace, toolbox: Toolbox, playback: Playback) -> None:
        super().__init__("Canvas")
        self._workspace, self._toolbox, self._playback = workspace, toolbox, playback
        self.layers: list[Layer] = usual_layers()
        self.pointer = Pointer(toolbox, self.pan)
        self.card = HoverCard(self)
        self.tags = Tags(self.mapping.rect)
        """The words as they were last painted."""
        toolbox.probe.dialog_parent = self
        self._subject = object()
        self._extent = np.zeros(2)
        self._before: Frame | None = None
        self._for_file = self._keyed = False
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self.redraw)
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self._tell)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            "Shift with an arrow key moves a crosshair. Enter clicks there, and G grabs or lets go."
        )
        self.moved.connect(self._after_move)
        workspace.changed.connect(self._follow)
        workspace.loaded.connect(self._forget_subject)
        workspace.interrupted.connect(self.pointer.abandon)
        toolbox.changed.connect(self._follow)
        self._follow()

    def fit(self) -> None:
        """Show every point."""
        layout = self._shown.layout
        box = _EMPTY_VIEW.copy() if layout is None else padded(layout.bounds)
        if layout is not None and stacks_of(layout):  # a grid fills the corner that the key needs
            box[0, 1] -= _UNDER_DISCS * (box[1, 1] - box[0, 1])
        if not self._shown.document.dataset.drawn:  # a notice mostly lies over a table's plot
            covered = em(self, 2.2) / max(self.mapping.height, em(self, 12))
            box[1, 1] += covered / (1 - covered) * (box[1, 1] - box[0, 1])
        self.look_at(box, self.aspect)
        self.fit_y_axis()

    def click_at(self, xy: Floats) -> None:
        """Use the tool at an exact position."""
        self._toolbox.current.click(Position(xy, self.mapping, typed=True))

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        gliding = self._glide.state() is QVariantAnimation.State.Running
        progress = self._glide.currentValue() if gliding else 1.0
        shown = replace(self._shown, selection=Selection()) if self._for_file else self._shown
        drawing = Drawing(painter, mapping, shown, self._before, progress, self._for_file)
        draw_layers(drawing, *self.layers, self._draw_gesture)
        if not self._for_file:
            self.tags = drawing.tags

    def must_stay(self) -> Floats | None:
        """The points, and the centroids that were placed among them."""
        layout = self._shown.layout
        placed = center_spots(self._shown) if self._shown.document.placed else np.empty((0, 2))
        spots = placed if layout is None else np.vstack([layout.bounds, placed])
        return np.array([spots.min(axis=0), spots.max(axis=0)]) if len(spots) else None

    def paint_at(self, painter: QPainter, size: QSize) -> None:
        self._for_file = True
        try:
            super().paint_at(painter, size)
        finally:
            self._for_file = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._keyed = False
        self._stop_telling()
        self.pointer.press(self._position(event), event.button() is Qt.MouseButton.LeftButton)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._keyed = False
        self._point(self._position(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.pointer.drag is not None or self.mapping.rect.contains(*self.pixel_of(event)):
            self.pointer.release()
        self.pointer.abandon()
        self._settle_aspect()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._keyed:
            self.pointer.position = None
            self._stop_telling()
            self.pointed.emit("")
            self.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_telling()
        super().hideEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Reached with Tab, it shows the crosshair, so that the focus can be seen."""
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._keyed = True
            self._point(Position(self.mapping.box.mean(axis=0), self.mapping))
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._stop_telling()
        if self._keyed:
            self.pointer.abandon()
            self.redraw()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held, modifier = Qt.Key(event.key()), event.modifiers(), Qt.KeyboardModifier
        here = self.pointer.position or Position(self.mapping.box.mean(axis=0), self.mapping)
        shift, control = bool(held & modifier.ShiftModifier), held & modifier.ControlModifier
        if key in _ARROWS and shift:
            step = np.array(_ARROWS[key]) * (1 if control else 12)
            pixel = (self.mapping.pixels(here.xy) + step).clip(0, self.mapping.size)
            self._keyed = True
            self._point(Position(self.mapping.spot(pixel), self.mapping))
        elif key in _ARROWS and control:
            self.pan(np.array(_ARROWS[key]) * -40.0)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_G):
            self._keyed, grabbing = True, key is Qt.Key.Key_G and not self.pointer.is_down
            self._stop_telling()
            if not self.pointer.is_down:
                self.pointer.press(Position(here.xy, self.mapping, shift))
            if not grabbing:
                self.pointer.release()
            self._settle_aspect()
        else:
            event.ignore()

    def _position(self, event: QMouseEvent) -> Position:
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Position(self.mapping.spot(self.pixel_of(event)), self.mapping, extend)

    def _point(self, position: Position) -> None:
        self.pointer.move(position)
        self.pointed.emit("" if self._shown.embedding else hover.coordinates(self._shown, position))
        if self.card.isVisible():  # it keeps out of the pointer's way
            self._tell()
        else:
            self._rest.start()
        drawn = self.pointer.drag is not None and self.pointer.drag.draw is not None
        if self._keyed or drawn or not self._toolbox.current.tells_rows:
            self.redraw()

    def _tell(self) -> None:
        position = self.pointer.position
        if position is None or self.pointer.is_down or not (tip := self._tip_at(position)):
            self.card.hide()
            return
        at = self.viewport().mapToGlobal(point(self.position_of(position.xy)).toPoint())
        self.card.tell(tip, at, self.theme)

    def _tip_at(self, position: Position) -> str:
        in_scene = self.mapToScene(point(self.position_of(position.xy)).toPoint())
        if not self.mapping.shows(position.pixel)[0]:
            return hover.name_tip(self.x_axis.tip_at(in_scene) or self.y_axis.tip_at(in_scene))
        if name := self.tags.tip_at(position.pixel):
            return hover.name_tip(name)
        if self._toolbox.current.tells_rows and len(points := points_at(self._shown, position)):
            return hover.points_tip(replace(self._shown, layout=self._shown.standing), points)
        return ""

    def _stop_telling(self) -> None:
        self._rest.stop()
        self.card.hide()

    def _draw_gesture(self, drawing: Drawing) -> None:
        if drawing.for_file:
            return
        position = self.pointer.position
        self._toolbox.current.draw(drawing, position)
        if self.pointer.drag is not None and self.pointer.drag.draw is not None:
            self.pointer.drag.draw(drawing)
        if self._keyed and self.hasFocus() and position is not None:
            arms, pixel = np.array([*_ARROWS.values()]), drawing.mapping.pixels(position.xy)
            drawing.painter.setPen(pen(drawing.theme.accent, 2))
            lines(drawing.painter, pixel + 4 * arms, pixel + 14 * arms)

    def _follow(self) -> None:
        last, shown = self._shown, self._workspace.shown
        self._shown = shown
        if shown.judgment is not last.judgment and replace(last, judgment=shown.judgment) == shown:
            return  # nothing that the canvas draws
        self.card.hide()
        if shown.moment is not last.moment:
            self._start_glide(last, shown)
        self.set_theme(shown.display.theme)
        for along, meaning in enumerate(shown.standing.axes if shown.standing else axes_of(shown)):
            (self.x_axis, self.y_axis)[along].set_axis(meaning, whole=_is_rating(shown, along))
        self.viewport().setCursor(self._toolbox.current.cursor)
        subject = _subject(shown)
        if subject is not None and subject != self._subject:
            self._subject, self.aspect = subject, shown.layout.aspect if shown.layout else 1.0
            self.pointer.abandon()
            self.fit()
        self._follow_extent()
        self._settle_aspect()

    def _follow_extent(self) -> None:
        layout = self._shown.layout
        if layout is None or self._shown.document.dataset.drawn or self.pointer.is_down:
            return
        before, self._extent = self._extent, np.ptp(layout.bounds, axis=0)
        if (np.maximum(before, self._extent) > _OUTGROWN * np.minimum(before, self._extent)).any():
            self.fit()

    def _forget_subject(self) -> None:
        self._subject = object()

    def _start_glide(self, last: Shown, shown: Shown) -> None:
        self._glide.stop()
        then, now = last.moment, shown.moment
        if then and now and then.result is now.result and abs(then.index - now.index) == 1:
            self._before = then.frame
            self._glide.setDuration(int(0.7 * self._playback.step_ms))
            self._glide.start()

    def _settle_aspect(self) -> None:
        """Scaling follows the points, but the view must not slide under a hand that drags one."""
        layout = self._shown.layout
        if layout is not None and layout.aspect != self.aspect and not self.pointer.is_down:
            self.aspect = layout.aspect
            self.look_at(self._box, self.aspect)
        self.redraw()

    def _after_move(self) -> None:
        self._stop_telling()
        if not self.pointer.is_down:
            self.fit_y_axis()


def _is_rating(shown: Shown, along: int) -> bool:
    """Rows pile up on whole numbers one apart, so a tick between them would mean nothing."""
    if shown.layout is None or (stacks := stacks_of(shown.layout)) is None:
        return False
    is_plain = shown.layout.axes[along].column and not stacks.bands[along]
    return bool(is_plain and abs(stacks.steps[along] - 1) < 1e-6)


def _subject(shown: Shown) -> object | None:
    """What the view is of: when that changes, the view is fitted anew. None while unknown."""
    source, layout = shown.document.dataset.source, shown.layout
    if layout is None and shown.document.dataset.remaining:
        return None
    if layout is None or layout.kind is ViewKind.COLUMNS:
        return source, *((axis.column, axis.log is None) for axis in axes_of(shown))
    return layout if layout.kind is ViewKind.TSNE else (source, layout.features.preparation)
