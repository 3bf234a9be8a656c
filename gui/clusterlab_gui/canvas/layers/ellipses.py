"""Each Gaussian of a mixture, at one and at two standard deviations."""

from PySide6.QtCore import Qt

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import ellipse, pen, polygon
from clusterlab_gui.style.theme import mix, tint


def draw_ellipses(drawing: Drawing) -> None:
    moment, projection = drawing.shown.moment, drawing.projection
    if moment is None or projection is None:
        return
    centers = drawing.gliding(lambda frame: frame.ellipses and projection(frame.ellipses.means))
    shapes = drawing.gliding(
        lambda frame: frame.ellipses and projection.shape(frame.ellipses.covariances)
    )
    if centers is None or shapes is None:
        return
    for own in range(min(len(centers), len(moment.colors))):
        color, middle = moment.color_of(own), drawing.mapping.pixels(centers[own])
        offsets = drawing.mapping.pixels(ellipse(centers[own], shapes[own])) - middle
        stroke = pen(mix(color, drawing.theme.ink, 0.25))
        stroke.setJoinStyle(Qt.PenJoinStyle.BevelJoin)  # as smooth here, and quicker
        drawing.painter.setBrush(tint(color, 0.07))
        for deviations, width in ((2, 1.8), (1, 1.0)):
            stroke.setWidthF(width * drawing.magnify)
            drawing.painter.setPen(stroke)
            drawing.painter.drawPolygon(polygon(middle + deviations * offsets))
