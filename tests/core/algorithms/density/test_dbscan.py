from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

import clusterlab
from clusterlab.algorithms.density.dbscan import ALGORITHM, k_distances
from clusterlab.algorithms.frame import Stop
from clusterlab.base.arrays import NOISE, UNLABELED
from clusterlab.base.errors import Refusal
from clusterlab.geometry.globe import EARTH_RADIUS
from clusterlab.geometry.metrics import HAVERSINE, METRICS
from clusterlab.geometry.space import Space

seeds = st.integers(0, 9999)


def run(points, rounding=0.0, metric="euclidean", **given):
    space = Space(np.ascontiguousarray(points, float), rounding, METRICS[metric])
    return list(ALGORITHM.run(space, **given))


def assert_is_dbscan(last, distances, min_samples):
    """Core points as in scikit-learn; any other point with its nearest core point, if in reach."""
    peer = DBSCAN(last.radius, min_samples=min_samples, metric="precomputed").fit(distances)
    cores, wanted = peer.core_sample_indices_, peer.labels_
    if len(cores):
        wanted = np.where(wanted < 0, NOISE, wanted[cores[distances[:, cores].argmin(axis=1)]])
    np.testing.assert_array_equal(np.flatnonzero(last.core()), cores)
    np.testing.assert_array_equal(last.labels(), wanted)


@given(seeds, st.sampled_from([1, 2, 3, 9, 20]), st.integers(1, 40), st.floats(0.001, 0.2))
def test_agrees_with_scikit_learn(seed, columns, min_samples, share):
    points, _ = datasets.make_blobs(100 + seed % 900, columns, centers=5, random_state=seed)
    distances = cdist(points, points)
    eps = 1.0001 * float(np.quantile(distances[distances > 0], share))
    last = run(points, eps=eps, min_samples=min_samples)[-1]
    assert_is_dbscan(last, distances, min_samples)
    np.testing.assert_array_equal(last.model().predict(points), last.labels())


@pytest.mark.parametrize("eps", [0.004, 0.0055, 0.008])
def test_agrees_with_scikit_learn_where_clusters_barely_connect(eps):
    points = np.random.default_rng(0).random((50_000, 2))
    frames, peer = run(points, eps=eps), DBSCAN(eps).fit(points)
    core = frames[-1].core()
    np.testing.assert_array_equal(frames[-1].labels()[core], peer.labels_[core])
    np.testing.assert_array_equal(frames[-1].labels() < 0, peer.labels_ < 0)
    np.testing.assert_array_equal(frames[-2].labels() == UNLABELED, peer.labels_ < 0)
    assert len(frames) < 500


@given(seeds)
def test_waves_spread_one_hop_at_a_time(seed):
    points, _ = datasets.make_moons(200, noise=0.08, random_state=seed)
    frames, near = run(points, eps=0.15), cdist(points, points) <= 0.15
    assert (frames[0].labels() == UNLABELED).all()
    for before, frame in pairwise(frames[:-1]):
        waiting = frame.core() & (before.labels() == UNLABELED)
        reached = np.flatnonzero(waiting & near[before.frontier()].any(axis=0))
        begins = frame.action == "Start a cluster"
        np.testing.assert_array_equal(frame.frontier(), [waiting.argmax()] if begins else reached)
        added = frame.labels() != before.labels()
        np.testing.assert_array_equal(frame.labels()[added], frames[-1].labels()[added])
        assert f" {added.sum()} " in frame.caption
    assert (frames[-1].step, frames[-1].stop) == ("noise", Stop.FINISHED)


@pytest.mark.parametrize(("offset", "rounding"), [(0, 0), (1e9, 3e-7)])
def test_a_distance_typed_as_eps_counts(offset, rounding):
    points = (offset + np.arange(40)[:, None] / 10) - offset
    assert set(run(points, rounding, eps=0.1, min_samples=3)[-1].labels()) == {0}


@given(seeds)
def test_ties_do_not_depend_on_row_order(seed):
    random = np.random.default_rng(seed)
    points, order = random.integers(14, size=(200, 2)) / 10, random.permutation(200)
    plain = run(points, eps=0.1, min_samples=7)[-1].labels()
    moved = run(points[order] + random.normal(), eps=0.1, min_samples=7)[-1].labels()
    assert adjusted_rand_score(plain[order], moved) == 1


@given(seeds)
def test_haversine_wraps_around_the_globe(seed):
    degrees = np.random.default_rng(seed).normal([80, 180], [2, 9], (300, 2))
    degrees[:, 1] = (degrees[:, 1] + 180) % 360 - 180
    distances = EARTH_RADIUS * haversine_distances(np.radians(degrees))
    last = run(degrees, eps=45, metric="haversine")[-1]
    assert_is_dbscan(last, distances, 5)
    np.testing.assert_array_equal(last.model().predict(degrees), last.labels())
    wanted = np.sort(np.sort(distances)[:, 4])
    np.testing.assert_allclose(k_distances(Space(degrees, metric=HAVERSINE), 5), wanted)


@pytest.mark.parametrize(
    ("points", "words"),
    [([[1, 2, 3]], "two columns"), ([[120, 5]], "Latitude"), ([[5, 999]], "Longitude")],
)
def test_haversine_refuses_what_is_not_a_place(points, words):
    with pytest.raises(Refusal, match=words):
        run(points, metric="haversine")


@given(seeds, st.integers(1, 320), st.booleans())
def test_k_distances(seed, min_samples, duplicates):
    points = np.random.default_rng(seed).normal(size=(300, 3)).round(0 if duplicates else 9)
    wanted = np.sort(np.sort(cdist(points, points))[:, min(min_samples, 300) - 1])
    np.testing.assert_allclose(k_distances(Space(points), min_samples), wanted)


@pytest.mark.parametrize("rows", [400, 5000])
def test_the_estimated_eps_finds_plain_shapes(rows):
    for points, truth in (
        datasets.make_moons(rows, noise=0.05, random_state=0),
        datasets.make_circles(rows, noise=0.04, factor=0.5, random_state=0),
        datasets.make_blobs(rows, centers=4, cluster_std=0.3, random_state=0),
    ):
        assert adjusted_rand_score(truth, run(points)[-1].labels()) > 0.95


@pytest.mark.parametrize(
    ("values", "labels"), [([3], [NOISE]), ([3] * 70, [0] * 70), ([1, 5] * 50, [0, 1] * 50)]
)
def test_the_estimated_eps_is_never_zero(values, labels):
    last = run(np.array(values)[:, None])[-1]
    assert last.radius > 0
    assert last.labels().tolist() == labels


@pytest.mark.parametrize(("eps", "label"), [(1e-300, NOISE), (1e300, 0)])
def test_extreme_eps(eps, label):
    points = np.random.default_rng(0).random((500, 2))
    last = run(points, eps=eps)[-1]
    assert set(last.labels()) == set(last.model().predict(points)) == {label}


@pytest.mark.parametrize("seed", range(10))
def test_a_drawing_of_a_few_points_keeps_its_groups_apart(seed):
    truth = np.repeat([0, 1, 2], [5, 4, 5])
    spots = np.array([[0, 0], [6, 1], [3, 7]])[truth]
    points = spots + np.random.default_rng(seed).uniform(-0.5, 0.5, spots.shape)
    labels = clusterlab.cluster(points, "dbscan", scale="none").labels
    assert labels.max() == 2
    assert adjusted_rand_score(truth[labels != NOISE], labels[labels != NOISE]) == 1
