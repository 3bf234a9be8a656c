import numpy as np
from hypothesis import given
from point_clouds import clouds

from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.space import Space


@given(clouds())
def test_distinct_rows_are_numpys(points):
    points = np.vstack([points, points[::3]]).clip(-2, 2)
    rows, first, inverse, counts = np.unique(points, True, True, True, axis=0)
    distinct = distinct_rows(Space(points))
    np.testing.assert_array_equal(distinct.of_row, inverse)
    np.testing.assert_array_equal(distinct.counts, counts)
    np.testing.assert_array_equal(distinct.first_rows(), first)
    np.testing.assert_allclose(distinct.points - distinct.points[0], rows - rows[0], atol=1e-9)
