import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.recommendation import recommend
from clusterlab.analysis.auto.shapes.point_sample import draw
from clusterlab.analysis.auto.shapes.sketch import Evidence, Sketch
from clusterlab.analysis.auto.shapes.trials import plans_for
from clusterlab.analysis.auto.shapes.valleys import Landscape
from clusterlab.api.clustering import request_of
from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.space import Space
from clusterlab.results.running import run
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table


def request_for(points):
    table = as_table(np.array(points, float), AUTOMATIC)
    return request_of(table, scale="none", columns=table.names)


def labels_of(candidate, request):
    features = candidate.applied_to(request).features()
    return run(features, ALGORITHMS[candidate.algorithm], candidate.settings).row_labels


def agreement(points, truth):
    request = request_for(points)
    return adjusted_rand_score(truth, labels_of(recommend(request).best, request))


def crossing_needles():
    truth = np.arange(600) % 2
    spreads = np.array([[3, 0.1], [0.1, 3]])
    return np.random.default_rng(0).normal(0, spreads[truth]), truth


def ratings():
    truth = np.arange(900) % 3
    profiles = np.array([[1.5, 1.5, 4.5, 3], [4.5, 1.5, 1.5, 3], [3, 4.5, 3, 3]])
    return np.random.default_rng(0).normal(profiles[truth], 0.6).round().clip(1, 5), truth


def grid_of_blobs():
    centers = 6 * np.indices((5, 6)).reshape(2, -1).T
    return datasets.make_blobs(2400, centers=centers, random_state=0)


KNOWN = {
    "moons": lambda: datasets.make_moons(600, noise=0.07, random_state=0),
    "rings": lambda: datasets.make_circles(800, noise=0.04, factor=0.5, random_state=0),
    "one column": lambda: datasets.make_blobs(300, centers=[[0], [7], [15]], random_state=0),
    "forty columns": lambda: datasets.make_blobs(400, 40, centers=5, random_state=0),
    "thirty blobs": grid_of_blobs,
    "crossing needles": crossing_needles,
    "ratings": ratings,
    "wine": lambda: (scale(datasets.load_wine().data), datasets.load_wine().target),
    "six rows": lambda: (
        [[0, 0], [1, 0], [0, 1], [10, 10], [11, 10], [10, 11]],
        [0, 0, 0, 1, 1, 1],
    ),
    "two piles": lambda: ([[0]] * 10 + [[9]] * 10, [0] * 10 + [1] * 10),
}


@pytest.mark.parametrize("name", KNOWN)
def test_finds_known_groups(name):
    assert agreement(*KNOWN[name]()) > 0.8


def test_finds_the_four_customer_segments(data):
    labels = clusterlab.cluster(data / "customers.csv", "auto").labels
    assert labels.max() + 1 == 4


@pytest.mark.parametrize("columns", [1, 2, 5, 25])
@pytest.mark.parametrize("kind", ["uniform", "stretched Gaussian", "ratings"])
def test_says_so_when_there_are_no_clusters(kind, columns):
    rng, shape = np.random.default_rng(0), (400, columns)
    points = {
        "uniform": rng.random(shape),
        "stretched Gaussian": rng.normal(size=shape) @ rng.normal(size=(columns, columns)),
        "ratings": rng.integers(1, 6, shape),
    }[kind]
    recommendation = recommend(request_for(points))
    assert not recommendation.has_groups
    assert (recommendation.best.algorithm, recommendation.best.settings["k"]) == ("kmeans", 1)
    assert "no clear clusters" in recommendation.best.reason


def test_one_outlier_is_not_a_cluster():
    points = np.vstack([np.random.default_rng(0).normal(size=(300, 2)), [[50, 50]]])
    assert not recommend(request_for(points)).has_groups


@pytest.mark.parametrize("name", ["moons", "forty columns", "ratings"])
def test_candidates_differ_and_run_as_ordinary_settings(name):
    request = request_for(KNOWN[name]()[0])
    recommendation = recommend(request)
    candidates = [recommendation.best, *recommendation.runners_up]
    assert recommendation.has_groups
    assert len(recommendation.runners_up) in (2, 3)
    assert len({labels_of(candidate, request).tobytes() for candidate in candidates}) == len(
        candidates
    )
    for candidate in candidates:
        assert json.loads(json.dumps(candidate.settings)) == candidate.settings
        assert labels_of(candidate, request).max() + 1 == candidate.clusters


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), rows=st.integers(1, 24), columns=st.integers(1, 4))
def test_any_tiny_table_gets_settings_that_run(seed, rows, columns):
    request = request_for(np.random.default_rng(seed).integers(0, 1 + seed % 7, (rows, columns)))
    recommendation = recommend(request)
    assert labels_of(recommendation.best, request).max() + 1 == recommendation.best.clusters
    assert recommendation.has_groups == (recommendation.best.clusters > 1)


def test_it_looks_at_the_same_rows_in_any_row_order():
    points = np.random.default_rng(0).integers(0, 5, (12_000, 3)).astype(float)
    assert (draw(Space(points), 0).view == draw(Space(points[::-1].copy()), 0).view).all()


def test_settings_from_a_sample_hold_on_the_whole():
    assert agreement(*datasets.make_moons(40_000, noise=0.07, random_state=0)) > 0.99


def test_a_huge_table_is_offered_only_what_can_run():
    sample = replace(draw(Space(np.random.default_rng(0).random((200, 3))), 0), whole_rows=10**8)
    labels = np.arange(len(sample.rows)) % 2
    sketch = Sketch(labels, Evidence.GAPS, np.zeros(len(labels), bool), ())
    assert {algorithm for algorithm, _ in plans_for(sketch, sample)} == {"kmeans", "gmm"}


def test_a_valley_separates_and_a_change_of_density_does_not():
    rng = np.random.default_rng(0)
    dense, sparse = rng.random((1500, 2)), rng.random((500, 2))
    for shift, groups in ((1.0, 1), (1.1, 2)):
        landscape = Landscape(np.vstack([dense, sparse + np.array([shift, 0])]))
        assert landscape.levels(2.0)[0].k == groups


def test_can_be_stopped():
    control = work.Control()
    control.stop.set()
    with work.controlled_by(control), pytest.raises(Stopped):
        recommend(request_for(KNOWN["moons"]()[0]))
