from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.kmeans import assignment, search
from clusterlab.algorithms.kmeans.kmeans import ALGORITHM
from clusterlab.algorithms.kmeans.starts import STARTS
from clusterlab.base.arrays import UNLABELED
from clusterlab.base.errors import Refusal
from clusterlab.geometry.space import Space

seeds = st.integers(0, 2**31 - 1)


def run(points, **given):
    space = Space(np.ascontiguousarray(points, float))
    return list(ALGORITHM.run(space, **given))


def inertia(points, frame):
    return np.square(points - frame.centers[frame.labels()]).sum()


def digits(frame):
    return "".join(map(str, frame.labels()))


def lattice(side, rows):
    random = np.random.default_rng(0)
    truth = random.integers(side * side, size=rows)
    return random.normal(np.column_stack(np.divmod(truth, side)), 0.1), truth


def test_retail_customers_step_as_on_the_answer_sheet(data):
    points = np.loadtxt(data / "retail.csv", delimiter=",", skiprows=1)
    start, assign, move, *_, last = run(points, centroids=[(5.39, 2.27), (5.53, 3.34)])
    assert (start.labels() == UNLABELED).all()
    assert digits(assign) == digits(move) == "100111111010111110111111110101"
    np.testing.assert_allclose(move.centers, [(5.12714286, 2.59), (6.0573913, 3.04913043)])
    assert digits(last) == "110111111110000010111111010100"
    assert last.objective == pytest.approx(10.248134)


def test_iris_reaches_the_published_inertia():
    assert run(load_iris().data)[-1].objective == pytest.approx(78.85144)


@given(seeds, st.sampled_from([1, 2, 5, 7, 12]), st.integers(1, 9), st.sampled_from([2, 300]))
def test_agrees_with_scikit_learn_from_the_same_start(seed, columns, k, max_iter):
    points, _ = make_blobs(700, columns, cluster_std=3, random_state=seed)
    frames = run(points, centroids=points[:k], max_iter=max_iter)
    peer = KMeans(k, init=points[:k], n_init=1, tol=0, max_iter=max_iter).fit(points)
    if not any(frame.step == "mend" for frame in frames):
        np.testing.assert_array_equal(frames[-1].labels(), peer.labels_)
        np.testing.assert_allclose(frames[-1].centers, peer.cluster_centers_, atol=1e-9)
    assert frames[-1].objective == pytest.approx(inertia(points, frames[-1]))


@given(seeds, st.sampled_from(list(STARTS)), st.integers(1, 12), st.booleans())
def test_every_frame_tells_the_truth(seed, start, k, ratings):
    points, _ = make_blobs(150, centers=6, random_state=seed)
    points = points.round() if ratings else points
    frames = run(points, k=k, start=start, seed=seed, restarts=2)
    for before, frame in pairwise(frames):
        differs = (frame.labels() != before.labels()) & (before.labels() != UNLABELED)
        np.testing.assert_array_equal(frame.changed(), differs)
        if frame.step in ("assign", "move"):
            assert frame.objective == pytest.approx(inertia(points, frame))
        if frame.step == "assign" and differs.any():
            assert frame.caption.startswith(f"{differs.sum()} point")
        if frame.step == "move":
            means = [points[frame.labels() == label].mean(axis=0) for label in range(k)]
            np.testing.assert_allclose(frame.centers, means, atol=1e-9)
    assert [frame.stop for frame in frames] == [None] * (len(frames) - 1) + [Stop.CONVERGED]
    assert set(frames[-1].labels()) == set(range(k))
    np.testing.assert_array_equal(frames[-1].model().predict(points), frames[-1].labels())


@given(seeds, st.sampled_from([10, 33, 90]), st.integers(1, 9), st.sampled_from([0, 1, 1e7]))
def test_products_change_no_step(seed, columns, k, spacing):
    random = np.random.default_rng(seed)  # whole numbers tie, and far groups lose digits
    points = random.integers(2, size=(200, columns)) + spacing * random.integers(3, size=(200, 1))
    outcomes = []
    for least in (0, np.inf):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(assignment, "_LEAST_ROW_COST", 0)
            patch.setattr(assignment, "_LEAST_COST", least)
            frames = run(points, k=k, seed=seed, restarts=7)
        outcomes.append([(frame.caption, frame.centers.tobytes()) for frame in frames])
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("far", [1e3, 1e30, 1e100])
def test_products_take_a_centroid_far_outside_the_data(far, monkeypatch):
    monkeypatch.setattr(assignment, "_LEAST_COST", 0)
    points, truth = make_blobs(600, 100, centers=3, random_state=0)
    start = [points[truth == 0][0], np.full(100, far), points[truth == 1][0]]
    last = run(points, centroids=start)[-1]
    np.testing.assert_array_equal(last.model().predict(points), last.labels())
    assert last.objective == pytest.approx(inertia(points, last))


@pytest.mark.parametrize("unit", [1e-120, 1, 1e120])
def test_a_wide_table_is_searched_in_its_main_directions_and_finished_in_all(unit):
    sizes = [900, 500, 300, 150, 70, 50, 30]
    points, truth = make_blobs(sizes, 300, cluster_std=8, random_state=0)
    points *= unit
    first, *_, last = run(points, k=7)
    assert first.caption.endswith("the best of 10 starts settled in the 32 main directions.")
    assert len(set(zip(truth, last.labels(), strict=True))) == 7
    assert last.objective == pytest.approx(inertia(points, last))
    np.testing.assert_array_equal(last.model().predict(points), last.labels())
    assert "k-means++" in run(points, k=7, restarts=1)[6].caption


def test_rounding_chooses_no_main_direction_where_rows_repeat():
    random = np.random.default_rng(0)
    points = (random.random((400, 100)) < 0.1).astype(float)
    points[::4] = 0
    points -= points.mean(axis=0)
    rounded_otherwise = points * (1 + 1e-15 * random.normal(size=points.shape))
    one, other = (
        np.square(search.projected(own, 32, np.random.default_rng(0))).sum(axis=1)
        for own in (points, rounded_otherwise)
    )
    np.testing.assert_allclose(one, other, rtol=1e-8)


def test_starts_on_a_long_table_are_compared_on_a_sample(monkeypatch):
    monkeypatch.setattr(search, "MOST_ROWS", 500)
    points, truth = lattice(4, 5000)
    first, *_, last = run(points, k=16)
    assert first.caption.endswith("settled on a sample of 500 rows.")
    assert len(set(zip(truth, last.labels(), strict=True))) == 16


def test_a_sample_with_too_few_distinct_rows_is_not_used(monkeypatch):
    monkeypatch.setattr(search, "MOST_ROWS", 20)
    points = np.r_[np.zeros(5000), 1, 2, 3][:, None]
    first, *_, last = run(points, k=4)
    assert "sample" not in first.caption
    assert last.objective == 0


def test_an_empty_cluster_is_mended_in_a_step_of_its_own():
    frames = run([[0], [1], [10]], centroids=[[0], [500], [500]])
    assert [frame.step for frame in frames[:5]] == ["start", "assign", "mend", "mend", "assign"]
    assert frames[-1].labels().tolist() == [0, 2, 1]
    assert frames[-1].objective == 0


def test_relocating_frees_a_run_that_is_stuck():
    points, truth = lattice(6, 2000)
    stuck = run(points, k=36, start="points", restarts=1, relocate=False)
    freed = run(points, k=36, start="points", restarts=1)
    assert "relocate" in {frame.step for frame in freed} - {frame.step for frame in stuck}
    assert freed[-1].objective < stuck[-1].objective / 2
    assert len(set(zip(truth, freed[-1].labels(), strict=True))) == 36


def test_more_starts_end_better():
    points, _ = lattice(4, 600)
    one, many = (run(points, k=16, start="points", relocate=False, restarts=n) for n in (1, 30))
    assert many[-1].objective < one[-1].objective


def test_centroids_placed_by_hand_mean_one_plain_run():
    settings = ALGORITHM.settings({"centroids": [[9.0], [0.0]], "k": 7})
    used = ALGORITHM.estimate(Space(np.zeros((1, 1))), settings)
    assert (used["k"], used["restarts"], used["relocate"]) == (2, 1, False)
    assert run([[0], [1], [9]], centroids=[[9], [0]])[-1].labels().tolist() == [1, 1, 0]


def test_the_limit_and_the_tolerance_end_a_run_early():
    points = np.random.default_rng(0).random((2000, 2))
    whole, cut, loose = (
        run(points, centroids=points[:9], **given)[-1]
        for given in ({}, {"max_iter": 3}, {"tol": 0.01})
    )
    assert (cut.stop, cut.iteration) == (Stop.LIMIT, 3)
    assert loose.stop is Stop.CONVERGED
    assert loose.iteration < whole.iteration


@pytest.mark.parametrize("unit", [1e-4, 1e9])
def test_units_do_not_matter(unit):
    points = np.random.default_rng(0).integers(5, size=(200, 3)).astype(float)
    np.testing.assert_array_equal(
        run(points * unit, k=5)[-1].labels(), run(points, k=5)[-1].labels()
    )


def test_inertia_survives_clusters_far_tighter_than_their_spacing():
    points = np.random.default_rng(0).normal(np.repeat([[-1e6], [1e6]], 50, axis=0), 1e-3)
    last = run(points, centroids=[[-1], [1]])[-1]
    assert last.objective == pytest.approx(inertia(points, last))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"k": 5}, "5 clusters from 2 distinct"),
        ({"centroids": [[0, 0], [1, 1], [2, 2]]}, "3 clusters from 2 distinct"),
        ({"centroids": [[0, 0, 0]]}, "shape"),
    ],
)
def test_refusals(given, words):
    with pytest.raises(Refusal, match=words):
        run([[0, 0], [1, 1]] * 5, **given)


def test_rows_too_close_to_tell_apart_are_refused():
    with pytest.raises(Refusal, match="differ too little"):
        run([[0.0], [1e-200], [2e-200]], k=3)
