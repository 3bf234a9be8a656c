"""Each layer draws one thing, and changes nothing."""

from clusterlab_gui.canvas.drawing import Drawing, Layer
from clusterlab_gui.canvas.layers import (
    annotations,
    centroids,
    color_key,
    ellipses,
    radii,
    regions,
    stack_counts,
)
from clusterlab_gui.canvas.layers.backdrop import Backdrop
from clusterlab_gui.canvas.layers.links import Links
from clusterlab_gui.canvas.layers.points import Points
from clusterlab_gui.canvas.layers.rims import Rims


def usual_layers() -> list[Layer]:
    """From the bottom up."""
    return [
        Backdrop(),
        regions.draw_regions,
        centroids.draw_spokes,
        radii.draw_frontier,
        radii.draw_core_distances,
        Links(),
        Rims(),
        Points(),
        stack_counts.draw_counts,
        ellipses.draw_ellipses,
        radii.draw_windows,
        annotations.draw_directions,
        annotations.draw_row_names,
        centroids.draw_paths,
        centroids.draw_center_names,
        centroids.draw_centers,
        color_key.draw_key,
        radii.draw_preview,
    ]


def draw_layers(drawing: Drawing, *layers: Layer) -> None:
    """A whole picture: the layers, and then their words."""
    for layer in (*layers, _draw_tags):
        _draw_layer(drawing, layer)


def centers_on_top(drawing: Drawing) -> None:
    """Once more, so that no line strikes out their numbers."""
    _draw_layer(drawing, centroids.draw_centers)


def _draw_layer(drawing: Drawing, layer: Layer) -> None:
    """None inherits another's pen, brush or font."""
    drawing.painter.save()
    layer(drawing)
    drawing.painter.restore()


def _draw_tags(drawing: Drawing) -> None:
    drawing.tags.draw(drawing.painter, drawing.theme)
