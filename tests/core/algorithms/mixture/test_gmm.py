import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.mixture.covariances import COVARIANCES
from clusterlab.algorithms.mixture.gaussian_starts import circles
from clusterlab.algorithms.mixture.gmm import ALGORITHM
from clusterlab.base.arrays import UNLABELED
from clusterlab.base.errors import Refusal
from clusterlab.geometry.ratings import rating_steps
from clusterlab.geometry.space import Space


def run(points, **given):
    space = Space(np.ascontiguousarray(points - np.mean(points, axis=0)))
    return list(ALGORITHM.run(space, **given))


def standardized_blobs(seed, columns=2):
    points, _ = make_blobs(500, columns, cluster_std=[1, 2, 3], random_state=seed)
    return (points - points.mean(axis=0)) / points.std(axis=0)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(st.integers(0, 999), st.sampled_from(list(COVARIANCES)), st.sampled_from([1, 2, 3, 9, 70]))
def test_agrees_with_scikit_learn_from_the_same_start(seed, covariance, columns):
    points = standardized_blobs(seed, columns)
    first, *_, last = run(points, covariance=covariance, restarts=1, tol=0, max_iter=6)
    spreads = first.mixture.covariances
    inverses = np.linalg.inv(spreads) if spreads.ndim == 3 else np.eye(columns) / spreads[:, None]
    kind, precisions = {
        "full": ("full", inverses),
        "tied": ("tied", inverses[0]),
        "diagonal": ("diag", inverses.diagonal(axis1=1, axis2=2)),
        "spherical": ("spherical", inverses[:, 0, 0]),
    }[covariance]
    start = {"weights_init": first.mixture.weights, "means_init": first.mixture.means}
    peer = GaussianMixture(
        3, covariance_type=kind, tol=0, max_iter=6, precisions_init=precisions, **start
    ).fit(points)
    assert last.stop is Stop.LIMIT
    assert last.objective == pytest.approx(peer.score(points) * len(points))
    assert -2 * last.objective + last.free_parameters * np.log(500) == pytest.approx(
        peer.bic(points)
    )
    np.testing.assert_allclose(
        np.sort(last.probabilities(last.points)), np.sort(peer.predict_proba(points)), atol=1e-7
    )


@given(st.integers(0, 999), st.integers(1, 4))
def test_every_frame_tells_the_truth(seed, k):
    points = standardized_blobs(seed)
    frames = run(points, k=k, max_iter=15)
    assert (frames[0].labels() == UNLABELED).all()
    assert [frame.step for frame in frames[:4]] == ["start", "expect", "maximize", "expect"]
    for before, frame in pairwise(frames):
        shares = frame.probabilities(frame.points)
        np.testing.assert_allclose(shares.sum(axis=1), 1)
        np.testing.assert_array_equal(frame.labels(), shares.argmax(axis=1))
        np.testing.assert_array_equal(frame.certainty(), shares.max(axis=1))
        if frame.step == "maximize":
            np.testing.assert_array_equal(shares, before.probabilities(before.points))
            means = shares.T @ points / shares.sum(axis=0)[:, None]
            np.testing.assert_allclose(frame.centers, means, atol=1e-9)
            assert frame.objective > before.objective - 1e-3


def test_converges_for_real():
    points = standardized_blobs(2)
    default, thorough = run(points)[-1], run(points, tol=1e-12)[-1]
    assert default.stop is Stop.CONVERGED
    assert default.objective == pytest.approx(thorough.objective, abs=0.05)


def test_the_variance_floor_follows_the_units(data):
    points = np.loadtxt(data / "gmm_tiny_units.csv", delimiter=",", skiprows=1)
    truth = np.loadtxt(data / "gmm_tiny_units.truth")
    assert adjusted_rand_score(truth, run(points)[-1].labels()) == 1


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("columns", [2, 30])
@pytest.mark.parametrize("far", [[0], [5, 9]])
def test_far_rows_do_not_blur_the_other_groups(covariance, columns, far):
    points, truth = make_blobs(600, columns, centers=4, center_box=(-20, 20), random_state=3)
    points[far] *= 1e6
    truth[far] = 4 + np.arange(len(far))
    found = run(points, k=4 + len(far), covariance=covariance)[-1].labels()
    assert adjusted_rand_score(truth, found) > 0.99


@given(st.integers(0, 9999), st.sampled_from(list(COVARIANCES)), st.integers(1, 4))
def test_rounding_flattens_no_ellipse_however_far_rows_are(seed, covariance, k):
    random = np.random.default_rng(seed)
    points = random.normal(size=(200, 2)) @ random.normal(size=(2, 5))  # collinear columns
    points[:3] *= 10.0 ** random.integers(0, 14, (3, 1))
    assert np.isfinite(run(points, k=k, covariance=covariance, max_iter=20)[-1].objective)


@pytest.mark.parametrize("unit", [1, 0.037])
def test_components_do_not_collapse_onto_ratings(unit):
    random = np.random.default_rng(0)
    points = random.normal(np.repeat([[2, 2], [4, 4]], 150, axis=0), 0.7).round().clip(1, 5) * unit
    fits = [run(points, k=k)[-1] for k in range(1, 7)]
    assert np.argmin([-2 * fit.objective + fit.free_parameters * np.log(300) for fit in fits]) == 1
    assert np.linalg.eigvalsh(fits[-1].mixture.covariances).min() >= unit**2 / 12 * (1 - 1e-9)


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ([1, 2, 4, 5] * 3, 1),
        ([-0.7, 0.3] * 2, 1),
        ([0.1, 0.2, 0.3] * 2, 0.1),
        ([1, 2, 3.4] * 3, 0),
        ([1, 2, 3], 0),
        ([7] * 9, 0),
        (list(range(50)) * 3, 0),
    ],
)
def test_ratings_are_few_evenly_spaced_repeated_values(values, step):
    points = np.column_stack([values, np.arange(len(values)) ** 0.5, np.multiply(values, 2)])
    assert rating_steps(points) == pytest.approx([step, 0, 2 * step])


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_constant_and_collinear_columns_do_no_harm(covariance):
    points, truth = make_blobs(200, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    padded = np.column_stack([points, points.sum(axis=1), np.full(200, 0.1)])
    assert adjusted_rand_score(truth, run(padded, covariance=covariance)[-1].labels()) == 1


@pytest.mark.parametrize("points", [[[3.0, 4.0]], [[1.0]] * 5, [[0.0, 0.0], [1.0, 2.0]]])
def test_as_many_components_as_distinct_rows(points):
    k = len(np.unique(points, axis=0))
    last = run(points, k=k)[-1]
    assert set(last.labels()) == set(range(k))
    assert np.isfinite(last.objective)
    with pytest.raises(Refusal, match="distinct"):
        run(points, k=k + 1)


def test_a_component_that_wins_no_point_takes_no_label():
    points = np.random.default_rng(0).normal(3, 0.8, (300, 2)).round().clip(1, 5)
    points -= points.mean(axis=0)
    last = run(points, k=8)[-1]
    assert len(last.centers) < len(last.mixture.means) == 8
    assert set(last.labels()) == set(range(len(last.centers)))
    np.testing.assert_array_equal(last.labels(), last.probabilities(last.points).argmax(axis=1))
    np.testing.assert_array_equal(last.labels(), last.model().predict(points))


def test_diag_is_short_for_diagonal():
    assert ALGORITHM.settings({"covariance": "diag"})["covariance"] == "diagonal"


def wide_groups(rows, columns, k):
    random = np.random.default_rng(0)
    truth = random.integers(k, size=rows)
    return random.normal(size=(k, columns))[truth] + random.normal(size=(rows, columns)), truth


@pytest.mark.parametrize("covariance", ["diagonal", "spherical"])
def test_upright_ellipses_never_become_matrices(covariance):
    points, truth = wide_groups(60, 4000, 3)
    run(points[:, :20], covariance=covariance)  # compiles
    tracemalloc.start()
    frames = run(points, covariance=covariance)
    labels = frames[-1].model().predict(frames[-1].points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert adjusted_rand_score(truth, labels) == 1
    assert {frame.ellipses.covariances.shape for frame in frames} == {(3, 4000)}
    assert peak < 4000**2 * 8 / 2


@pytest.mark.parametrize("covariance", ["full", "tied"])
def test_tilted_ellipses_that_would_not_fit_in_memory_are_refused_with_a_mend(covariance):
    points, truth = wide_groups(60, 4000, 3)
    with pytest.raises(Refusal, match="1,527 columns at most") as refusal:
        run(points, covariance=covariance)
    assert adjusted_rand_score(truth, run(points, **refusal.value.mend)[-1].labels()) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_start_does_not_win_by_flat_ellipses(seed):
    points, truth = wide_groups(300, 60, 8)
    assert adjusted_rand_score(truth, run(points, k=8, seed=seed, restarts=10)[-1].labels()) == 1


@pytest.mark.parametrize("columns", [2, 30])
def test_a_step_on_many_rows_is_the_weighted_mean_and_covariance(columns):
    points, _ = make_blobs(3000, columns, centers=4, cluster_std=[1, 1, 4, 9], random_state=0)
    refit = run(points, k=5, max_iter=2)[4]
    for own, shares in enumerate(refit.probabilities(refit.points).T):
        scatter = np.cov(refit.points.T, aweights=shares, ddof=0) + np.diag(1e-6 * points.var(0))
        np.testing.assert_allclose(refit.centers[own], shares @ refit.points / shares.sum())
        np.testing.assert_allclose(refit.mixture.covariances[own], scatter, atol=1e-9)


def test_a_wide_table_starts_on_its_groups_own_means_and_tries_them_once():
    points, truth = wide_groups(200, 3000, 4)
    (start,) = circles(points, 4, 3, np.random.default_rng(0))
    means = np.array([points[truth == own].mean(axis=0) for own in range(4)])
    np.testing.assert_allclose(np.sort(start.centers, axis=0), np.sort(means, axis=0))
    assert start.variance == pytest.approx(np.square(points - means[truth]).mean())


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
def test_a_sound_start_beats_a_collapsed_first_one(covariance, monkeypatch):
    points, truth = wide_groups(200, 30, 2)
    points -= points.mean(axis=0)
    sound = next(circles(points, 2, 1, np.random.default_rng(0)))
    lone = sound._replace(centers=np.array([np.zeros(30), np.full(30, 3.0)]))
    points[0] = 3.0
    monkeypatch.setattr("clusterlab.algorithms.mixture.gmm.circles", lambda *_: iter(starts))
    starts = [lone]
    assert run(points, k=2, covariance=covariance)[-1].collapsed
    starts = [lone, sound]
    last = run(points, k=2, covariance=covariance)[-1]
    assert not last.collapsed
    assert adjusted_rand_score(truth[1:], last.labels()[1:]) == 1


def test_tight_groups_equal_ratings_and_few_columns_are_no_collapse():
    random = np.random.default_rng(0)
    tight = np.repeat([[0.0], [1.0]], 40, axis=0) + 1e-4 * random.normal(size=(80, 30))
    ratings = np.vstack([random.integers(1, 5, (60, 30)), np.full((20, 30), 5.0)])
    narrow = np.vstack([random.normal(size=(60, 24)), np.full(24, 50.0)])
    for points in (tight, ratings, narrow):
        assert not run(points, k=2, covariance="diagonal")[-1].collapsed
