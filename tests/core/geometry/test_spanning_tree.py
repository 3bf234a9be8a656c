import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds, table
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from clusterlab.geometry.spanning_tree import spanning_tree

pytestmark = pytest.mark.parametrize("power", [1, 2])


@given(clouds(), st.booleans())
def test_the_spanning_tree_is_as_short_as_scipys(power, points, with_cores):
    full = table(points, points, power)
    cores = np.sort(full)[:, min(4, len(points) - 1)] if with_cores else None
    if with_cores:
        full = np.maximum(full, np.maximum.outer(cores, cores))
    links = spanning_tree(points, cores, power)
    expected = np.sort(minimum_spanning_tree(np.triu(full + 1, 1)).data) - 1  # 0 is no link
    np.testing.assert_allclose(links.lengths, expected, atol=1e-12)
    np.testing.assert_allclose(links.lengths, full[tuple(links.ends.T)])
    linked = np.zeros_like(full)
    linked[tuple(links.ends.T)] = 1
    assert np.isfinite(dijkstra(linked, directed=False, indices=0)).all()
