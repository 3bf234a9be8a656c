import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.geometry.search import kd_tree


@given(st.integers(1, 70_000), st.booleans())
def test_a_tree_holds_each_point_once_and_within_its_boxes(rows, duplicates):
    points = np.random.default_rng(rows).normal(size=(rows, 3)).round(0 if duplicates else 9)
    built = kd_tree.build_tree(points)
    np.testing.assert_array_equal(np.sort(built.rows), np.arange(rows))
    np.testing.assert_array_equal(built.points, points[built.rows])
    leaves = kd_tree.leaves_of(built)
    np.testing.assert_array_equal(built.spans[leaves, 0], np.arange(0, rows, 32))
    np.testing.assert_array_equal(built.boxes[leaves, 0], built.packs.min(axis=2))
    np.testing.assert_array_equal(built.boxes[1], [points.min(axis=0), points.max(axis=0)])


@given(st.integers(1, 3000))
def test_the_least_under_a_node_is_that_of_its_span(rows):
    built = kd_tree.build_tree(np.random.default_rng(rows).normal(size=(rows, 2)))
    values = built.points.sum(axis=1)
    expected = [values[start:stop].min(initial=np.inf) for start, stop in built.spans]
    np.testing.assert_array_equal(kd_tree.least_by_node(built, values), expected)
