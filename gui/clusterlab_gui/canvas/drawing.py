"""What a layer is handed to draw with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtGui import QPainter

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.frame import Frame
from clusterlab.analysis.projections import Projection
from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.mark_sizes import MarkSizes, mark_sizes
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import point, polygon
from clusterlab_gui.plotting.tags import Tags
from clusterlab_gui.shown import Shown
from clusterlab_gui.style.theme import Theme

RADIUS = 10.0
"""Of a center, and of whatever else is singled out."""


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

    @cached_property
    def tags(self) -> Tags:
        """The words of all layers, which are written over the last."""
        return Tags(self.mapping.rect)

    @cached_property
    def sizes(self) -> MarkSizes:
        layout = self.shown.layout
        return MarkSizes(0, 0) if layout is None else mark_sizes(layout, self.mapping, self.magnify)

    @property
    def theme(self) -> Theme:
        return self.shown.display.theme

    @property
    def magnify(self) -> float:
        return self.shown.display.magnify

    @property
    def projection(self) -> Projection | None:
        return None if self.shown.layout is None else self.shown.layout.projection

    @property
    def frame(self) -> Frame | None:
        """The frame on show, if the view has a place for its shapes."""
        moment = self.shown.moment
        return None if moment is None or self.projection is None else moment.frame

    @property
    def nearest_centers(self) -> Floats | None:
        """(k, d) as they glide, if each point belongs to the nearest of them."""
        result = self.shown.result
        if result is None or Offers.NEAREST_CENTERS not in result.offers:
            return None
        return self.gliding(lambda frame: frame.centers)

    def gliding(self, read: Callable[[Frame], Floats | None]) -> Floats | None:
        """Something of the frame, part of the way from what it was in the frame before."""
        now = read(self.frame) if self.frame else None
        then = read(self.before) if self.before and self.progress < 1 else None
        if now is None or then is None or then.shape != now.shape:
            return now
        return then + (now - then) * self.progress

    def keep_clear(self, pixel: Floats) -> None:
        """No words may cover what is drawn there."""
        self.tags.keep_clear(pixel, RADIUS * self.magnify)

    def draw_ring(self, center: Floats, radius: float) -> Floats:
        """Outline what is within `radius` of a (d,) point, by its metric. Says where to tag."""
        assert self.shown.layout is not None
        outline = self.mapping.pixels(self.shown.layout.ring(center, radius))
        self.painter.drawPolygon(polygon(outline))
        top: Floats = outline[outline[:, 1].argmin()]
        return top if self.mapping.rect.contains(point(top)) else self.pixels(center) - [0, 12]

    def pixels(self, points: Floats) -> Floats:
        """Where points of the clustered space show."""
        assert self.projection is not None
        return self.mapping.pixels(self.projection(points))


Layer = Callable[[Drawing], None]
