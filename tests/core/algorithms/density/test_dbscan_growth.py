import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds, radius_in, shares, table
from sklearn.cluster import DBSCAN

from clusterlab.algorithms.density.dbscan_growth import grow
from clusterlab.geometry.search.point_index import PointIndex

pytestmark = [pytest.mark.parametrize("power", [1, 2]), pytest.mark.usefixtures("each_search")]


@given(clouds(), shares, st.integers(1, 12))
def test_dbscan_has_the_cores_and_noise_of_scikit_learn(power, points, share, min_samples):
    full = table(points, points, power)
    radius = radius_in(full, share / 4)
    ours = grow(PointIndex.of(points, power), radius, min_samples)
    theirs = DBSCAN(radius, min_samples=min_samples, metric="precomputed").fit(full)
    np.testing.assert_array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
    np.testing.assert_array_equal(ours.labels[ours.core], theirs.labels_[ours.core])
    np.testing.assert_array_equal(ours.labels < 0, theirs.labels_ < 0)
