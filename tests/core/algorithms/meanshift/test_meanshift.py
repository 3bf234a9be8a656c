from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import MeanShift, estimate_bandwidth
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.meanshift.meanshift import ALGORITHM
from clusterlab.base.arrays import UNLABELED
from clusterlab.geometry.space import Space

seeds = st.integers(0, 9999)


def run(points, **given):
    space = Space(np.ascontiguousarray(points, float))
    return list(ALGORITHM.run(space, **given))


@pytest.mark.parametrize(("columns", "bandwidth"), [(1, 1.0), (2, 2.0), (3, 2.5), (10, 5.0)])
def test_agrees_with_scikit_learn(columns, bandwidth):
    points, _ = make_blobs(150, columns, centers=4, random_state=columns)
    last = run(points, bandwidth=bandwidth, bin_seeding=False)[-1]
    peer = MeanShift(bandwidth=bandwidth).fit(points)
    np.testing.assert_allclose(last.centers, peer.cluster_centers_)
    np.testing.assert_array_equal(last.labels(), peer.labels_)


def test_bin_seeding_agrees_with_scikit_learn():
    points, _ = make_blobs(2000, centers=5, random_state=3)
    peer = MeanShift(bandwidth=2, bin_seeding=True).fit_predict(points)
    assert adjusted_rand_score(peer, run(points, bandwidth=2)[-1].labels()) > 0.99


@pytest.mark.parametrize(
    ("rows", "quantile", "error"), [(400, 0.1, 1e-9), (99, 1, 1e-9), (6000, 0.03, 0.03)]
)
def test_the_bandwidth_is_scikit_learns(rows, quantile, error):
    points, _ = make_blobs(rows, random_state=0)
    wanted = estimate_bandwidth(points, quantile=quantile)
    assert run(points, quantile=quantile)[0].radius == pytest.approx(wanted, rel=error)


@pytest.mark.parametrize(
    ("values", "clusters"),
    [([1.0, 1.2, 1.1, 9.0, 9.1, 9.3], 2), ([1, 2, 3, 21, 22, 23] * 50, 2), ([5], 1), ([5] * 40, 1)],
)
def test_the_bandwidth_is_never_zero(values, clusters):
    last = run(np.array(values)[:, None])[-1]
    assert last.radius > 0
    assert len(last.centers) == clusters


@given(seeds, st.booleans(), st.sampled_from([None, 1.0, 2.0]), st.sampled_from([60, 4000]))
def test_neither_row_order_nor_origin_nor_units_matter(seed, bin_seeding, bandwidth, rows):
    random = np.random.default_rng(seed)
    points = random.integers(7, size=(rows, 2)).astype(float)  # full of ties
    order = random.permutation(rows)
    plain = run(points, bandwidth=bandwidth, bin_seeding=bin_seeding)[-1]
    moved = run(
        points[order] / 10 + random.normal(size=2),
        bandwidth=bandwidth and bandwidth / 10,
        bin_seeding=bin_seeding,
    )[-1]
    assert moved.radius == pytest.approx(plain.radius / 10)
    np.testing.assert_array_equal(moved.labels(), plain.labels()[order])


@given(seeds)
def test_each_window_moves_to_the_mean_of_its_points(seed):
    points, _ = make_blobs(700, random_state=seed)
    *climb, merge = run(points, bandwidth=1.5, bin_seeding=False)
    assert (climb[-1].labels() == UNLABELED).all()
    assert {frame.windows.shape for frame in [*climb, merge]} == {(500, 2)}
    for before, frame in pairwise(climb[:4]):
        inside = np.linalg.norm(before.windows[:, None] - points, axis=2) <= 1.5
        means = inside @ points / inside.sum(axis=1)[:, None]
        moved = (frame.windows != before.windows).any(axis=1)
        np.testing.assert_allclose(frame.windows[moved], means[moved])
    assert set(merge.labels()) == set(range(len(merge.centers)))
    np.testing.assert_array_equal(merge.model().predict(points), merge.labels())


@pytest.mark.parametrize(("bandwidth", "clusters"), [(1e-300, 2500), (1e-6, 2500), (1e300, 1)])
def test_extreme_bandwidths(bandwidth, clusters):
    points = np.random.default_rng(0).random((2500, 2))
    last = run(points, bandwidth=bandwidth)[-1]
    assert len(last.centers) == len(set(last.labels())) == clusters


def test_the_limit_ends_a_run():
    last = run(make_blobs(200, random_state=0)[0], max_iter=2)[-1]
    assert (last.step, last.stop, last.iteration) == ("merge", Stop.LIMIT, 2)
