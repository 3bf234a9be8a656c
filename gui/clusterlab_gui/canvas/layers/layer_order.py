"""Each layer draws one thing, and changes nothing."""

from clusterlab_gui.canvas.drawing import Drawing, Layer
from clusterlab_gui.canvas.layers import annotations, centroids, color_key, ellipses, radii, regions
from clusterlab_gui.canvas.layers.points import Points


def usual_layers() -> list[Layer]:
    """From the bottom up."""
    return [
        regions.draw_regions,
        centroids.draw_spokes,
        radii.draw_frontier,
        Points(),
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
    """None inherits another's pen, brush or font."""
    for layer in layers:
        drawing.painter.save()
        layer(drawing)
        drawing.painter.restore()
