import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

import clusterlab
from clusterlab.algorithms.kmeans.kmeans import ALGORITHM
from clusterlab.base.arrays import UNLABELED
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN
from clusterlab.geometry.space import Space

POINTS = make_blobs(200, centers=5, random_state=3)[0]


@pytest.mark.parametrize(("metric", "name"), [(EUCLIDEAN, "sqeuclidean"), (COSINE, "cosine")])
def test_each_pick_adds_a_point_and_gives_the_chances_for_the_next(metric, name):
    *picks, start = list(ALGORITHM.run(Space(POINTS, metric=metric), k=5))[:5]
    assert (start.step, start.chances()) == ("start", None)
    assert cdist(start.centers, POINTS, name).min(axis=1).max() < 1e-12
    for placed, frame in enumerate(picks, start=1):
        assert np.array_equal(frame.centers, start.centers[:placed])
        assert (frame.labels() == UNLABELED).all()
        gaps = cdist(POINTS, frame.centers, name).min(axis=1)
        np.testing.assert_allclose(frame.chances(), gaps / gaps.sum(), atol=1e-12)


def test_many_centroids_are_not_all_picked_one_by_one():
    frames = list(ALGORITHM.run(Space(POINTS), k=40))
    assert [frame.step for frame in frames[:13]] == ["pick"] * 12 + ["start"]
    assert frames[12].action == "Pick 28 more centroids"


@pytest.mark.parametrize(
    "settings", [{"k": 1}, {"start": "points"}, {"centroids": POINTS[:2].tolist()}]
)
def test_other_starts_have_no_picks(settings):
    assert next(ALGORITHM.run(Space(POINTS), **settings)).step == "start"


def test_the_pseudocode_has_only_the_lines_that_a_run_comes_to():
    def asides(**settings):
        frames = list(ALGORITHM.run(Space(blobs), k=4, restarts=1, **settings))
        return [line.phases for line in ALGORITHM.lines_for(frames) if line.aside]

    blobs = make_blobs(500, centers=4, cluster_std=0.4, random_state=0)[0]
    assert asides() == [("pick",)]
    assert asides(start="points", relocate=False) == []
    assert asides(start="points") == [("relocate",)]


def test_a_script_gets_the_picks_only_if_it_asks():
    usual, every = (list(clusterlab.steps(POINTS, k=3, picks=own)) for own in (False, True))
    assert [len(frame.centers) for frame in every] == [1, 2] + [3] * len(usual)
    assert next(clusterlab.steps(POINTS, k=3)).step == "start"
