import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.products import HIGH, LOW, Rounding


def bounds(points, queries, power):
    rounding = Rounding.of(points, power)
    ours, theirs = rounding.rounded(queries), rounding.rounded(points)
    table = np.empty((len(queries), len(points)), np.float32)
    rounding.table(ours.values, theirs.values, table)
    middle = rounding.factor * table.astype(float)
    return [ours.margins[end, :, None] + theirs.margins[end] + middle for end in (LOW, HIGH)]


@pytest.mark.parametrize("power", [1, 2])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    columns=st.integers(1, 300),
    unit=st.sampled_from([1e-90, 1e-9, 1, 1e30, 1e90]),
    offset=st.sampled_from([0, 1e9]),
    outlier=st.sampled_from([1, 1e8, 1e40]),
)
def test_every_distance_lies_between_its_bounds(power, columns, unit, offset, outlier):
    rng = np.random.default_rng(columns)
    points = rng.normal(size=(150, columns))
    points[:2] *= outlier
    queries = np.vstack([points[:9], points[9:12] + 1e-7, points[12:14] * 1e15])
    points, queries = (points + offset) * unit, (queries + offset) * unit
    low, high = bounds(points, queries, power)
    exact = cdist(queries, points, "sqeuclidean" if power == 2 else "cityblock")
    assert (low <= exact).all()
    assert (exact <= high).all()


@pytest.mark.parametrize("power", [1, 2])
def test_the_bounds_are_close_even_far_from_the_origin(power):
    points = np.random.default_rng(0).normal(size=(700, 384)) + 1e6
    low, high = bounds(points[50:], points[:50], power)
    assert (high / low).max() < 1.0002


def test_the_thread_limit_lasts_until_the_last_user_leaves():
    def threads():
        return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]

    before, first, second = threads(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert set(threads()) <= {1}
    assert threads() == before
