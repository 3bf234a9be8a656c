import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.neighbors import KernelDensity

from clusterlab.geometry.density_grid import density_grid
from clusterlab.geometry.space import Space

POINTS = make_blobs(400, random_state=0)[0] * [1, 2]


@pytest.mark.parametrize("radius", [0.8, 3.0, 40.0])
def test_it_is_scikit_learns_epanechnikov_density(radius):
    heights, corner, cell = density_grid(Space(POINTS), radius)
    spots = corner + cell * np.argwhere(np.ones_like(heights))
    estimate = KernelDensity(bandwidth=radius, kernel="epanechnikov").fit(POINTS)
    expected = np.exp(estimate.score_samples(spots)) * len(POINTS) * np.pi * radius**2 / 2
    np.testing.assert_allclose(heights.ravel(), expected, atol=0.03 * expected.max())


def test_there_is_none_off_a_plane_or_for_a_speck_of_a_radius():
    assert density_grid(Space(np.hstack([POINTS, POINTS])), 1.0) is None
    assert density_grid(Space(POINTS), 1e-6) is None
