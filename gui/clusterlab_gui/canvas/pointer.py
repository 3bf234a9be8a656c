"""Tells a click from a drag, and hands each to the tool."""

from collections.abc import Callable

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.tool import Drag

DRAG_PIXELS = 5


class Pointer:
    """Idle, pressed, or dragging. The mouse and the keyboard both drive it."""

    def __init__(self, toolbox: Toolbox, pan: Callable[[Floats], None]) -> None:
        self._toolbox, self._pan = toolbox, pan
        self._pressed: Position | None = None
        self._primary = True
        self.drag: Drag | None = None
        self.position: Position | None = None

    @property
    def is_down(self) -> bool:
        return self._pressed is not None

    def press(self, position: Position, primary: bool = True) -> None:
        self.abandon()
        self._pressed, self._primary, self.position = position, primary, position

    def move(self, position: Position) -> None:
        self.position, start = position, self._pressed
        if start is None:
            return
        if self.drag is None and np.hypot(*(position.pixel - start.pixel)) >= DRAG_PIXELS:
            own = self._toolbox.current.drag(start) if self._primary else None
            self.drag = own or self._panning(start)
        if self.drag is not None:
            self.drag.move(position)

    def release(self) -> None:
        start, dragged = self._pressed, self.drag is not None
        self.abandon()
        if start is not None and not dragged:
            tool = self._toolbox.current
            (tool.click if self._primary else tool.right_click)(start)

    def abandon(self) -> None:
        """End a drag where it stands, and forget a press."""
        drag, self.drag, self._pressed = self.drag, None, None
        if drag is not None:
            drag.finish()

    def _panning(self, start: Position) -> Drag:
        last = start.pixel

        def move(position: Position) -> None:
            nonlocal last
            self._pan(position.pixel - last)
            last = position.pixel

        return Drag(move, lambda: None)
