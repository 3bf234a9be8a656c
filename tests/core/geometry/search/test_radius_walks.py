import numpy as np
import pytest
from hypothesis import given
from point_clouds import clouds, radius_in, shares, table
from scipy.sparse.csgraph import dijkstra

from clusterlab.geometry.search.kd_tree import build_tree
from clusterlab.geometry.search.radius_walks import hops_from, thinned

pytestmark = pytest.mark.parametrize("power", [1, 2])


@given(clouds(), shares)
def test_hops_are_the_shortest_paths_over_present_points(power, points, share):
    tree, present = build_tree(points, power), np.arange(len(points)) % 5 < 4
    full = table(tree.points, tree.points, power)
    radius = radius_in(full, share)
    paths = dijkstra((full <= radius) & present, indices=0, unweighted=True)
    hops = hops_from(tree, present, np.array([0]), radius)
    np.testing.assert_array_equal(hops, np.where(np.isinf(paths), -1, paths))


@given(clouds(), shares)
def test_thinning_keeps_the_rows_with_no_kept_row_near_and_before_them(power, points, share):
    full = table(points, points, power)
    radius = radius_in(full, share)
    kept = thinned(build_tree(points, power), radius)
    np.testing.assert_array_equal(kept, ~(np.tril(full <= radius, -1) & kept).any(axis=1))
