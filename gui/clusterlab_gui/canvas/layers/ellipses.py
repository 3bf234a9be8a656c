"""Each Gaussian of a mixture, at one and at two standard deviations."""

from clusterlab.algorithms.mixture.gmm import GmmFrame
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import ellipse, pen, polygon
from clusterlab_gui.style.theme import mix, tint


def draw_ellipses(drawing: Drawing) -> None:
    moment, projection, frame = drawing.shown.moment, drawing.projection, drawing.frame(GmmFrame)
    if moment is None or projection is None or frame is None:
        return
    centers = drawing.gliding(frame, lambda f: projection(f.mixture.means))
    shapes = drawing.gliding(frame, lambda f: projection.shape(f.mixture.covariances))
    for own in range(len(frame.centers)):
        color = moment.color_of(own)
        for deviations, width in ((2, 1.8), (1, 1.0)):
            outline = ellipse(centers[own], shapes[own] * deviations**2)
            drawing.painter.setPen(
                pen(mix(color, drawing.theme.ink, 0.25), width * drawing.magnify)
            )
            drawing.painter.setBrush(tint(color, 0.07))
            drawing.painter.drawPolygon(polygon(drawing.mapping.pixels(outline)))
