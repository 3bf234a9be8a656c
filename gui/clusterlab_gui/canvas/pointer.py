"""Tells a click from a drag, and hands each to the tool."""

from collections.abc import Callable

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.places import Place
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.base import Drag

DRAG_PIXELS = 5


class Pointer:
    """Idle, pressed, or dragging. The mouse and the keyboard both drive it."""

    def __init__(self, toolbox: Toolbox, pan: Callable[[Floats], None]) -> None:
        self._toolbox, self._pan = toolbox, pan
        self._pressed: Place | None = None
        self._primary = True
        self.drag: Drag | None = None
        self.place: Place | None = None

    @property
    def is_down(self) -> bool:
        return self._pressed is not None

    def press(self, place: Place, primary: bool = True) -> None:
        self.abandon()
        self._pressed, self._primary, self.place = place, primary, place

    def move(self, place: Place) -> None:
        self.place, start = place, self._pressed
        if start is None:
            return
        if self.drag is None and np.hypot(*(place.pixel - start.pixel)) >= DRAG_PIXELS:
            own = self._toolbox.current.drag(start) if self._primary else None
            self.drag = own or self._panning(start)
        if self.drag is not None:
            self.drag.move(place)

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

    def _panning(self, start: Place) -> Drag:
        last = start.pixel

        def move(place: Place) -> None:
            nonlocal last
            self._pan(place.pixel - last)
            last = place.pixel

        return Drag(move, lambda: None)
