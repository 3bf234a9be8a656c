import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.density import hdbscan
from clusterlab.base.arrays import NOISE
from clusterlab.base.errors import Refusal
from clusterlab.geometry.space import Space


def run(points, size=None, samples=None):
    space = Space(np.array(points, float))
    settings = hdbscan.estimate(space, {"min_cluster_size": size, "min_samples": samples})
    (frame,) = hdbscan.frames(space, **settings)
    return frame


@given(seed=st.integers(0, 10_000), size=st.integers(2, 30))
def test_equals_scikit_learn_where_no_links_tie(seed, size):
    points = np.random.default_rng(seed).normal(size=(200, 2))
    expected = HDBSCAN(size, min_samples=1, copy=True).fit_predict(points)
    labels = run(points, size, samples=1).labels()
    assert adjusted_rand_score(labels, expected) == 1
    assert ((labels == NOISE) == (expected == NOISE)).all()


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn_on_repeated_rows(seed):
    blobs, _ = make_blobs(500, centers=5, random_state=seed)
    points = np.repeat(blobs, np.random.default_rng(seed).integers(1, 4, 500), axis=0)
    expected = HDBSCAN(40, min_samples=12, copy=True).fit_predict(points)
    assert adjusted_rand_score(run(points, 40, 12).labels(), expected) > 0.98


def test_iris_splits_as_in_r():
    assert sorted(np.bincount(run(load_iris().data, 4).labels())) == [50, 100]


def test_piles_of_identical_rows_are_clusters():
    labels = run([[0]] * 10 + [[5]] * 10 + [[50]], 5).labels()
    assert labels.tolist() == [0] * 10 + [1] * 10 + [NOISE]


@pytest.mark.parametrize("rows", [1, 20])
def test_one_spot_is_noise(rows):
    frame = run(np.zeros((rows, 2)))
    assert (frame.labels() == NOISE).all()
    assert "no separate dense groups" in frame.caption


def test_a_far_new_row_is_noise():
    points, _ = make_blobs(200, centers=[[0, 0], [20, 0]], random_state=0)
    near, far = run(points).model().predict(np.array([[0.1, 0.1], [0, 30]]))
    assert near != NOISE
    assert far == NOISE


def test_refuses_more_neighbors_than_rows():
    with pytest.raises(Refusal, match="9 neighbors among 3 rows"):
        run([[0], [1], [2]], 2, samples=9)
