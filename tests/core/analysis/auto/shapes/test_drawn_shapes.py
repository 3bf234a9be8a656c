import numpy as np
import pytest
from scipy import stats
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from clusterlab.analysis.auto.shapes.one_cloud import gain_of_skew
from clusterlab.analysis.auto.shapes.point_sample import draw
from clusterlab.analysis.auto.shapes.sketch import Evidence, sketch_groups
from clusterlab.analysis.auto.shapes.trials import best_trial, try_methods
from clusterlab.analysis.auto.shapes.valleys import Landscape
from clusterlab.geometry.space import Space


def sample_of(points):
    return draw(Space(points - points.mean(axis=0)), 0)


def star(rng):
    truth = np.arange(900) % 3
    spots = rng.uniform(0, 1, 900) * np.exp(2j * np.pi * truth / 3)
    return rng.normal(np.c_[spots.real, spots.imag], 0.02), truth


def close_bands(rng):
    truth = np.arange(3000) % 3
    return rng.random((3000, 2)) * (5, 1) + np.outer(truth, (0, 1.2)), truth


def uneven_moons(_):
    return datasets.make_moons((100, 500), noise=0.08, random_state=0)


@pytest.mark.parametrize(
    ("shape", "evidence"),
    [(star, Evidence.UNEVENNESS), (close_bands, Evidence.GAPS), (uneven_moons, Evidence.GAPS)],
)
def test_a_method_reproduces_shapes_that_touch_or_differ_in_density(shape, evidence):
    points, truth = shape(np.random.default_rng(0))
    sample = sample_of(points)
    sketch = sketch_groups(sample, 0)
    assert sketch.evidence is evidence
    best = best_trial(try_methods(sketch, sample, 0))
    assert adjusted_rand_score(truth[sample.rows], best.labels) > 0.85


def test_a_shell_that_is_thin_around_its_middle_stays_whole():
    rng = np.random.default_rng(5)
    tilt, turn = rng.uniform(0, np.pi, 400), rng.uniform(0, 2 * np.pi, 400)
    shell = np.c_[np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)]
    sample = sample_of(rng.normal(np.vstack([shell, np.zeros((400, 3))]), 0.03))
    assert adjusted_rand_score(sample.rows < 400, sketch_groups(sample, 0).labels) == 1


def test_small_dense_groups_are_told_from_the_thin_cloud_around_them():
    truth = np.arange(120) % 3
    centers, spreads = np.array([[0, 0], [4, 0], [7, 0]]), np.array([3, 0.4, 0.7])
    sample = sample_of(np.random.default_rng(0).normal(centers[truth], spreads[truth, None]))
    assert adjusted_rand_score(truth[sample.rows], sketch_groups(sample, 0).labels) > 0.75


def test_rings_that_cross_are_not_one_cloud():
    spots = np.exp(2j * np.pi * np.arange(70) / 70) + np.array([[0], [1], [2.05]])
    sketch = sketch_groups(sample_of(np.c_[spots.real.ravel(), spots.imag.ravel()]), 0)
    assert sketch.evidence is Evidence.UNEVENNESS


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("kind", ["lognormal", "exponential", "laplace"])
def test_noise_with_long_tails_has_no_groups(kind, columns):
    points = getattr(np.random.default_rng(0), kind)(size=(800, columns))
    assert sketch_groups(sample_of(points), 0) is None


def test_the_gain_of_skew_is_that_of_the_true_distribution():
    values = np.random.default_rng(0).lognormal(size=5000)
    gain = np.mean(
        stats.lognorm(1).logpdf(values) - stats.norm(*stats.norm.fit(values)).logpdf(values)
    )
    assert gain_of_skew(-values[:, None]) == pytest.approx(gain, abs=0.01)


def test_levels_get_coarser_as_the_bar_rises():
    points, _ = datasets.make_blobs(600, centers=[[0, 0], [4, 0], [9, 0]], random_state=0)
    levels = Landscape(points).levels(0.6)
    assert [level.k for level in levels[-3:]] == [3, 2, 1]
    assert [level.low for level in levels] == [0.6, *(level.high for level in levels[:-1])]


def test_the_sketch_is_the_same_in_any_row_order():
    points, _ = star(np.random.default_rng(0))
    first, second = (sketch_groups(draw(Space(p), 0), 0) for p in (points, points[::-1].copy()))
    assert (first.labels == second.labels).all()
