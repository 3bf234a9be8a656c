import numpy as np
import pytest
from sklearn.datasets import make_blobs

from clusterlab.geometry.search.point_index import PointIndex

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("points", "by_products"),
    [
        (RANDOM.normal(size=(30_000, 3)), False),
        (RANDOM.normal(size=(3000, 60)), True),
        (RANDOM.normal(size=(9000, 2)) @ RANDOM.normal(size=(2, 60)), False),
        (make_blobs(9000, 30, centers=40, random_state=0)[0], False),
        (RANDOM.normal(size=(3000, 60)) * 1e-120, False),
    ],
    ids=["few columns", "many", "a plane in many", "groups far apart", "too small to round"],
)
def test_products_are_used_where_boxes_rule_out_little(points, by_products):
    assert (PointIndex.of(points).products is not None) == by_products
