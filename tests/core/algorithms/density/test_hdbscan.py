from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.density import hdbscan
from clusterlab.base.arrays import NOISE
from clusterlab.base.errors import Refusal
from clusterlab.geometry.space import Space


def steps(points, size=None, samples=None):
    space = Space(np.array(points, float))
    settings = hdbscan.estimate(space, {"min_cluster_size": size, "min_samples": samples})
    return list(hdbscan.frames(space, **settings))


def run(*given, **settings):
    return steps(*given, **settings)[-1]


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


def mutual_reachability(points, samples):
    distances = cdist(points, points)
    cores = np.sort(distances, axis=1)[:, samples - 1]
    return cores, np.maximum(distances, np.maximum(cores, cores[:, None]))


def test_it_begins_with_core_distances_and_the_shortest_tree():
    points = make_blobs(120, random_state=1)[0]
    cores, lengths = mutual_reachability(points, 6)
    measured, linked, *_ = steps(points, 10, 6)
    np.testing.assert_allclose(measured.core_distances(), cores)
    assert len(linked.links()) == 119
    assert lengths[*linked.links().T].sum() == pytest.approx(minimum_spanning_tree(lengths).sum())


@given(seed=st.integers(0, 10_000), size=st.integers(2, 25), repeats=st.integers(1, 8))
def test_each_threshold_leaves_the_large_groups_that_short_links_hold(seed, size, repeats):
    random = np.random.default_rng(seed)
    points = make_blobs(80, centers=4, random_state=seed)[0].repeat(
        random.integers(1, repeats + 1, 80), axis=0
    )
    cuts = [frame for frame in steps(points, size, 4) if frame.step == "cut"]
    lengths = mutual_reachability(points, 4)[1]
    assert cuts
    for frame in cuts:
        tree, threshold = frame.condensed
        parts = connected_components(lengths <= threshold)[1]
        expected = np.where(np.bincount(parts)[parts] >= size, parts, NOISE)
        assert np.array_equal(frame.labels() == NOISE, expected == NOISE)
        assert adjusted_rand_score(frame.labels(), expected) == 1
        assert f"leaves {len(set(expected) - {NOISE})} group" in frame.caption
        assert (lengths[*frame.links().T] <= threshold).all()
        groups = tree.groups_at(threshold)
        for group in set(groups) - {NOISE}:
            rows = tree.counts[groups == group].sum()
            assert tree.sizes_at(group, np.array([threshold])) == [rows]


def test_the_larger_side_keeps_its_number_down_to_the_result():
    points = make_blobs([150, 90, 60], centers=[[0, 0], [6, 0], [20, 0]], random_state=0)[0]
    _, _, *cuts, last = steps(points, 15)
    assert all(a.condensed.threshold > b.condensed.threshold for a, b in pairwise(cuts))
    apart = next(frame.labels() for frame in cuts if frame.labels().max() == 2)
    assert np.array_equal(apart[apart >= 0], last.labels()[apart >= 0])
    assert (
        np.bincount(cuts[0].labels() + 1).argmax() - 1
        == np.bincount(last.labels() + 1).argmax() - 1
    )
