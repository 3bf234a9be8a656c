"""The part of the plane that is nearest to each centroid."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.strokes import pen, polygon
from clusterlab_gui.style.theme import tint

MOST_REGIONS = 150


def draw_regions(drawing: Drawing) -> None:
    shown, centers = drawing.shown, drawing.nearest_centers
    if not shown.display.regions or centers is None or shown.moment is None or shown.layout is None:
        return
    if not (shown.layout.shows_true_lines and shown.display.arrows) or len(centers) > MOST_REGIONS:
        return
    # The aspect is locked, so that distances in pixels are the algorithm's own.
    sites = drawing.pixels(centers)
    width, height = drawing.mapping.width + 2, drawing.mapping.height + 2
    screen = np.array([[-2, -2], [width, -2], [width, height], [-2, height]], float)
    drawing.painter.setPen(pen(tint(drawing.theme.muted, 0.6)))
    for own in range(len(sites)):
        drawing.painter.setBrush(tint(shown.moment.color_of(own), 0.13))
        drawing.painter.drawPolygon(polygon(voronoi_cell(sites, own, screen)))


def voronoi_cell(sites: Floats, own: int, outline: Floats) -> Floats:
    """The part of a convex `outline` that is nearer to `sites[own]` than to any other site."""
    site = sites[own]
    distances = np.hypot(*(sites - site).T)
    for other in np.argsort(distances):
        if not len(outline) or distances[other] > 2 * np.hypot(*(outline - site).T).max():
            break
        if distances[other] > 0:
            outline = _cut(outline, (outline - (site + sites[other]) / 2) @ (sites[other] - site))
    return outline


def _cut(outline: Floats, beyond: Floats) -> Floats:
    """Keep the side where `beyond`, given at each corner, is not above 0."""
    kept = []
    for here in range(len(outline)):
        before = here - 1
        if (beyond[before] > 0) != (beyond[here] > 0):
            share = beyond[before] / (beyond[before] - beyond[here])
            kept.append(outline[before] + share * (outline[here] - outline[before]))
        if beyond[here] <= 0:
            kept.append(outline[here])
    return np.array(kept).reshape(-1, 2)
