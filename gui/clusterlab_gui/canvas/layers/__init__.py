"""Each layer draws one thing, and changes nothing."""

from clusterlab_gui.canvas.drawing import Layer
from clusterlab_gui.canvas.layers import centroids, ellipses, key, notes, radii, regions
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
        notes.draw_directions,
        notes.draw_row_names,
        centroids.draw_paths,
        centroids.draw_centers,
        radii.draw_preview,
        key.draw_key,
    ]
