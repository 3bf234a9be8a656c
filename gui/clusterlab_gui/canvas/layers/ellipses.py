"""Each Gaussian of a mixture, at one and at two standard deviations."""

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import ellipse, pen, polygon
from clusterlab_gui.style.theme import mix, tint


def draw_ellipses(drawing: Drawing) -> None:
    moment, projection = drawing.shown.moment, drawing.projection
    means = drawing.gliding(lambda frame: frame.ellipses.means if frame.ellipses else None)
    spreads = drawing.gliding(lambda frame: frame.ellipses.covariances if frame.ellipses else None)
    if moment is None or projection is None or means is None or spreads is None:
        return
    centers, shapes = projection(means), projection.shape(spreads)
    for own in range(min(len(centers), len(moment.colors))):
        color = moment.color_of(own)
        for deviations, width in ((2, 1.8), (1, 1.0)):
            outline = ellipse(centers[own], shapes[own] * deviations**2)
            drawing.painter.setPen(
                pen(mix(color, drawing.theme.ink, 0.25), width * drawing.magnify)
            )
            drawing.painter.setBrush(tint(color, 0.07))
            drawing.painter.drawPolygon(polygon(drawing.mapping.pixels(outline)))
