import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds, table
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.spanning_tree import spanning_tree

pytestmark = [pytest.mark.parametrize("power", [1, 2]), pytest.mark.usefixtures("each_search")]


@given(clouds(), st.sampled_from([1, 5, 30]))
def test_the_spanning_tree_is_as_short_as_scipys(power, points, min_samples):
    points = points + 40 * (np.arange(len(points)) % 5)[:, None] ** 2  # far beyond any neighbor
    full, counts = table(points, points, power), 1 + np.arange(len(points)) % 2
    min_samples = min(min_samples, len(points))
    links, cores = spanning_tree(PointIndex.of(points, power), counts, min_samples)
    np.testing.assert_allclose(cores, np.sort(full.repeat(counts, axis=1))[:, min_samples - 1])
    full = np.maximum(full, np.maximum.outer(cores, cores))
    expected = np.sort(minimum_spanning_tree(np.triu(full + 1, 1)).data) - 1  # 0 is no link
    np.testing.assert_allclose(links.lengths, expected, atol=1e-10)
    np.testing.assert_allclose(links.lengths, full[tuple(links.ends.T)])
    linked = np.zeros_like(full)
    linked[tuple(links.ends.T)] = 1
    assert np.isfinite(dijkstra(linked, directed=False, indices=0)).all()
