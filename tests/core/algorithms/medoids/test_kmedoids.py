import tracemalloc
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.metrics.pairwise import haversine_distances

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.medoids.kmedoids import ALGORITHM
from clusterlab.base import work
from clusterlab.base.arrays import UNLABELED
from clusterlab.base.errors import Refusal, Stopped
from clusterlab.geometry.globe import EARTH_RADIUS
from clusterlab.geometry.metrics import METRICS
from clusterlab.geometry.space import Space

seeds = st.integers(0, 2**31 - 1)
metrics = st.sampled_from(list(METRICS))


def run(points, metric="euclidean", **given):
    space = Space(np.ascontiguousarray(points, float), metric=METRICS[metric])
    return list(ALGORITHM.run(space, **given))


def distances(some, others, metric="euclidean"):
    if metric == "haversine":
        return haversine_distances(np.radians(some), np.radians(others)) * EARTH_RADIUS
    return cdist(some, others, {"manhattan": "cityblock", "gower": "cityblock"}.get(metric, metric))


def least_after_a_swap(matrix, medoids):
    """PAM's own search: every row in place of every medoid."""
    rests = (np.delete(medoids, place) for place in range(len(medoids)))
    caps = (matrix[rest].min(axis=0, initial=np.inf) for rest in rests)
    return min(np.minimum(matrix, cap).sum(axis=1).min() for cap in caps)


def table(seed, rows, metric, whole=False):
    """Whole numbers make duplicates and ties."""
    random = np.random.default_rng(seed)
    shape = rows, 2 if metric == "haversine" else random.choice([2, 3, 9])
    return random.integers(1, 6, shape) * 1.0 if whole else random.uniform(-80, 80, shape)


def check_frames(points, frames, metric="euclidean"):
    last, k = frames[-1], len(frames[-1].centers)
    assert [frame.step for frame in frames] == ["choose", *["assign", "swap"] * (len(frames) // 2)]
    assert [frame.stop is not None for frame in frames] == [False] * (len(frames) - 1) + [True]
    assert (frames[0].labels() == UNLABELED).all()
    for frame in frames:
        np.testing.assert_array_equal(frame.centers, points[frame.center_rows])
        if frame.objective is not None:
            apart = distances(points, frame.centers, metric)
            own = apart[np.arange(len(points)), frame.labels()]
            np.testing.assert_allclose(own, apart.min(axis=1), atol=1e-9)
            assert frame.objective == pytest.approx(own.sum(), rel=1e-9, abs=1e-9)
    assert all(a.objective > b.objective for a, b in pairwise(frames[1::2]))
    np.testing.assert_array_equal(last.labels(), last.model().predict(points))
    np.testing.assert_array_equal(last.labels()[last.center_rows], np.arange(k))


@pytest.mark.parametrize("seed", range(10))
def test_iris_reaches_the_known_optimum(seed):
    last = run(load_iris().data, seed=seed)[-1]
    assert last.objective == pytest.approx(98.131155)
    assert sorted(last.center_rows) == [7, 78, 112]


@given(seeds, metrics, st.integers(1, 4))
def test_a_few_rows_reach_the_best_of_all_choices(seed, metric, k):
    points = table(seed, 13, metric)
    matrix = distances(points, points, metric)
    best = min(matrix[list(rows)].min(axis=0).sum() for rows in combinations(range(13), k))
    assert run(points, metric, k=k, seed=seed)[-1].objective == pytest.approx(best)


@given(seeds, metrics, st.integers(1, 8), st.sampled_from([31, 64, 150]), st.booleans())
def test_frames_are_true_and_end_where_no_swap_helps(seed, metric, k, rows, whole):
    points = table(seed, rows, metric, whole)
    frames = run(points, metric, k=k, seed=seed, restarts=1)
    check_frames(points, frames, metric)
    least = least_after_a_swap(distances(points, points, metric), frames[-1].center_rows)
    assert least == pytest.approx(frames[-1].objective, rel=1e-8)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [1, 7])
def test_too_many_rows_for_a_matrix_still_end_where_no_swap_helps(metric, k):
    points = table(k, 2300, metric)
    points = np.vstack([points, points[:4].repeat(50, axis=0)])
    frames = run(points, metric, k=k)
    check_frames(points, frames, metric)
    assert "sample" in frames[0].caption
    assert frames[-1].stop is Stop.CONVERGED
    least = least_after_a_swap(distances(points, points, metric), frames[-1].center_rows)
    assert least == pytest.approx(frames[-1].objective, rel=1e-8)


def test_a_large_table_comes_near_its_true_centers():
    centers = np.random.default_rng(0).uniform(-90, 90, (8, 2))
    points, _ = make_blobs(60_000, centers=centers, random_state=0)
    frames = run(points, k=8)
    check_frames(points, frames)
    assert frames[-1].stop is Stop.FINISHED
    assert frames[-1].objective < distances(points, centers).min(axis=1).sum() * 1.001


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "gower"])
def test_one_medoid_of_one_column_is_the_median(metric):
    assert run([[1], [2], [4], [50], [900]], metric, k=1)[-1].centers.tolist() == [[4]]


def test_every_distinct_row_can_be_a_medoid_but_no_more():
    points = np.array([[0.0, 1], [3, 1], [0, 1], [5, 5], [3, 1]])
    frames = run(points, k=3)
    check_frames(points, frames)
    assert frames[-1].objective == 0
    with pytest.raises(Refusal, match="4 clusters from 3 distinct rows"):
        run(points, k=4)


def test_wine_reaches_the_best_of_all_triples():
    points = load_wine().data
    matrix = distances(points, points)
    pairs = combinations(matrix, 2)
    best = min(np.minimum(matrix, np.minimum(*pair)).sum(axis=1).min() for pair in pairs)
    assert run(points)[-1].objective == pytest.approx(best)


def test_one_row_is_its_own_medoid():
    frames = run([[1.0, 2.0]], k=1)
    check_frames(np.array([[1.0, 2.0]]), frames)


def test_a_row_as_near_to_two_medoids_joins_the_first():
    points = np.array([[0.0]] * 3 + [[1.0]] + [[2.0]] * 3)
    frames = run(points, k=2)
    check_frames(points, frames)
    assert frames[-1].labels()[3] == 0


def test_rows_whose_distances_vanish_are_refused():
    with pytest.raises(Refusal, match="differ too little"):
        run([[0.0], [1e-200], [1.0]], k=3)


def test_a_few_far_rows_that_the_sample_misses_get_their_medoid():
    points = np.random.default_rng(0).normal(size=(50_000, 2))
    points[:2] += 1e5
    assert np.bincount(run(points, k=2)[-1].labels()).min() == 2


def test_many_swaps_are_shown_in_batches():
    points = table(0, 900, "euclidean")
    frames = run(points, k=200, restarts=1)
    check_frames(points, frames)
    assert len(frames) == 203
    assert any("medoids were swapped" in frame.caption for frame in frames)


@pytest.mark.parametrize("rows", [200, 6000])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_neither_the_row_order_nor_the_threads_matter(rows, metric, monkeypatch):
    def labels(points):
        return run((points - points.mean(axis=0)) / points.std(axis=0), metric, k=6)[-1].labels()

    random = np.random.default_rng(0)
    points, order = random.integers(0, 9, (rows, 4)) / 10, random.permutation(rows)
    monkeypatch.setattr(work, "_threads", 4)
    expected = labels(points)[order]
    monkeypatch.setattr(work, "_threads", 1)
    np.testing.assert_array_equal(labels(points[order]), expected)


def test_memory_does_not_grow_with_the_square_of_the_rows():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    run(points[:2500])  # compile
    tracemalloc.start()
    run(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize("activity", ["Measuring distances", "Swapping medoids among 3,000 rows"])
def test_it_says_what_it_does_and_can_be_stopped(activity, monkeypatch):
    control = work.Control()
    monkeypatch.setattr(control.stop, "is_set", lambda: control.activity == activity)
    with work.controlled_by(control), pytest.raises(Stopped):
        run(table(0, 3000, "euclidean"))
