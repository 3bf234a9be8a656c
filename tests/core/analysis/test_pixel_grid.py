import numpy as np
import pytest
from sklearn.datasets import load_digits

from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.results.frame_centers import centers_in
from clusterlab.samples import SAMPLES
from clusterlab.tables.table import Table


def table_named(names):
    """Its second row counts up along the names, which it has in another order."""
    columns = {name: np.array([0.0, place]) for place, name in enumerate(names)}
    return Table.of_numbers({"label": np.array([0.0, 9999]), **dict(sorted(columns.items()))})


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        ([f"pixel{n}" for n in range(784)], (28, 28)),
        ([f"Pixel {n}" for n in range(1, 65)], (8, 8)),
        ([f"{y}x{x}" for y in range(1, 13) for x in range(1, 13)], (12, 12)),
        ([f"px_{y}_{x}" for y in range(5) for x in range(11)], (5, 11)),
    ],
)
def test_names_tell_the_grid(names, shape):
    table = table_named(names)
    expected = np.rint(np.linspace(0, 255, len(names))).reshape(shape)
    assert np.abs(grid_of(table).image_of(table, 1) - expected).max() <= 1


@pytest.mark.parametrize(
    "names",
    [
        [f"Q{y}_{x}" for y in range(5) for x in range(5)],
        [f"x{n}" for n in range(64)],
        [f"pixel{n}" for n in range(60)],
        [f"pixel{2 * n}" for n in range(64)],
        [f"pixel_{y}_{x}" for y in range(8) for x in range(8)][1:],
        ["2x4", "2x6", "4x4", "4x6"],
    ],
)
def test_other_tables_are_no_images(names):
    assert grid_of(table_named(names)) is None


@pytest.mark.parametrize("algorithm", ["kmeans", "hierarchical"])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_centers_image_is_the_mean_of_its_digits(algorithm, scale):
    document = SAMPLES["digits"].document().with_algorithm(algorithm).with_preparation(scale=scale)
    result = document.run().numbered(range(9, -1, -1))
    grid, labels = grid_of(result.features.table), result.point_labels
    images = grid.images(centers_in(result, result.final, labels, 10, grid.names))
    means = [load_digits().images[labels == cluster].mean(axis=0) for cluster in range(10)]
    assert np.abs(images - np.array(means) * 255 / 16).max() <= 0.501
