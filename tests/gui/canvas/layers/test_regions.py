import numpy as np

from clusterlab_gui.canvas.layers.regions import voronoi_cell


def test_a_region_is_what_is_nearest_to_its_centroid():
    sites, square = (
        np.array([[2.0, 5], [6, 5], [6, 9]]),
        np.array([[0.0, 0], [10, 0], [10, 10], [0, 10]]),
    )
    corners = {tuple(corner) for corner in voronoi_cell(sites, 1, square).round(9)}
    assert corners == {(4, 0), (10, 0), (10, 7), (4, 7)}
