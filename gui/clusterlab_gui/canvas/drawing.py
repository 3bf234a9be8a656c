"""What a layer is handed to draw with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtGui import QPainter

from clusterlab.algorithms.algorithm import Frame
from clusterlab.analysis.projections import Projection
from clusterlab.base.arrays import Floats
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.shown import Shown
from clusterlab_gui.style.theme import Theme

F = TypeVar("F", bound=Frame)


@dataclass(frozen=True)
class Drawing:
    painter: QPainter
    mapping: PixelMapping
    shown: Shown
    before: Frame | None = None
    """The frame that the picture is gliding away from."""
    progress: float = 1.0
    for_file: bool = False
    """A picture file has no window around it to explain it, and no pointer on it."""

    @property
    def theme(self) -> Theme:
        return self.shown.display.theme

    @property
    def magnify(self) -> float:
        return self.shown.display.magnify

    @property
    def projection(self) -> Projection | None:
        return None if self.shown.layout is None else self.shown.layout.projection

    def frame(self, kind: type[F]) -> F | None:
        """The frame on show, if it is of this kind and the view has a place for its shapes."""
        moment = self.shown.moment
        if moment is None or self.projection is None or not isinstance(moment.frame, kind):
            return None
        return moment.frame

    def gliding(self, frame: F, read: Callable[[F], Floats]) -> Floats:
        """Something of `frame`, part of the way from what it was in the frame before."""
        now = read(frame)
        if self.progress >= 1 or not isinstance(self.before, type(frame)):
            return now
        then = read(self.before)
        return then + (now - then) * self.progress if then.shape == now.shape else now

    def pixels(self, points: Floats) -> Floats:
        """Where points of the clustered space show."""
        assert self.projection is not None
        return self.mapping.pixels(self.projection(points))


Layer = Callable[[Drawing], None]
