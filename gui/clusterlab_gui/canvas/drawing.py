"""What a layer is handed to draw with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtGui import QPainter

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.frame import Frame
from clusterlab.analysis.layouts.embedded_layout import embedded_layout, fitted
from clusterlab.analysis.layouts.projections import Projection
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
    whole: Shown
    """As the rest of the window has it. Layers go by `shown`."""
    before: Frame | None = None
    """The frame that the picture is gliding away from."""
    progress: float = 1.0
    for_file: bool = False
    """A picture file has no window around it to explain it, and no pointer on it."""

    @cached_property
    def shown(self) -> Shown:
        """With the points where they stand, or on their way into an embedding or out of it."""
        usual, standing, now = self.whole.layout, self.whole.standing, self.whole.embedding
        then = self.before.embedding if self.before and self.progress < 1 else now
        if usual and standing and (then is None) != (now is None):
            start = fitted(usual, then.places, then.places) if then else usual.xy
            standing = embedded_layout(usual, start + (standing.xy - start) * self.progress)
        return self.whole if standing is usual else replace(self.whole, layout=standing)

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
        moment = self.shown.moment
        if moment is None or Offers.NEAREST_CENTERS not in moment.result.offers:
            return None
        if moment.chances is not None:  # some are still to come
            return None
        return self.gliding(lambda frame: frame.centers)

    def gliding(self, read: Callable[[Frame], Floats | None]) -> Floats | None:
        """Something of the frame, part of the way from what it was in the frame before."""
        return self._between(read, self.frame)

    @property
    def center_pixels(self) -> Floats | None:
        """(k, 2) as they glide, wherever the points stand."""
        usual, moment, embedding = self.whole.layout, self.whole.moment, self.whole.embedding
        if usual is None or moment is None or embedding is None:
            centers = self.gliding(lambda frame: frame.centers)
            return None if centers is None else self.pixels(centers)
        spots = self._between(lambda own: own.embedding and own.embedding.centers, moment.frame)
        if spots is None:
            return None
        return self.mapping.pixels(fitted(usual, embedding.places, spots))

    def _between(
        self, read: Callable[[Frame], Floats | None], frame: Frame | None
    ) -> Floats | None:
        now = read(frame) if frame else None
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
