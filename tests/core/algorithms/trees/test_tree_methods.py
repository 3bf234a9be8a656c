"""What hierarchical clustering, Genie, HDBSCAN and spectral clustering all promise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.errors import Refusal, Stopped
from clusterlab.geometry.space import Space

WITH_K = [
    *(("hierarchical", {"linkage": name}) for name in ("ward", "complete", "average", "single")),
    ("genie", {}),
    ("spectral", {}),
]
EVERY = [*WITH_K, ("hdbscan", {})]


def run(name, points, **given):
    space, algorithm = Space(np.array(points, float)), ALGORITHMS[name]
    return list(algorithm.run(space, **given))


@pytest.mark.parametrize(("name", "settings"), EVERY)
@given(seed=st.integers(0, 10_000), columns=st.integers(2, 4))
def test_standardized_ratings_give_one_partition_in_any_row_order(name, settings, seed, columns):
    rng = np.random.default_rng(seed)
    ratings = rng.integers(1, 6, (90, columns)).astype(float)
    order = rng.permutation(len(ratings))
    first, again = (
        run(name, (rows - rows.mean(axis=0)) / rows.std(axis=0), **settings)[-1].labels()
        for rows in (ratings, ratings[order])
    )
    assert (first[order] == again).all()
    assert len(np.unique(np.c_[ratings, first], axis=0)) == len(np.unique(ratings, axis=0))
    assert set(first) - {-1} == set(range(first.max() + 1))


@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_finds_plain_blobs_and_labels_new_rows_alike(name, settings):
    truth = np.repeat([0, 1, 2], 60)
    points = np.random.default_rng(0).normal(np.eye(3)[truth] * 20)
    *earlier, last = run(name, points, **settings)
    assert adjusted_rand_score(truth, last.labels()) == 1
    assert (last.model().predict(points + 0.01) == last.labels()).all()
    assert last.stop
    assert not any(frame.stop for frame in earlier)


@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_units_and_offsets_do_not_matter(name, settings):
    points = np.random.default_rng(1).normal(size=(150, 2))
    plain, tiny, far = (
        clusterlab.cluster(rows, name, scale="none", **settings).labels
        for rows in (points, points * 1e-4, points + 1e9)
    )
    assert adjusted_rand_score(plain, tiny) == adjusted_rand_score(plain, far) == 1


@pytest.mark.parametrize(("name", "settings"), WITH_K)
def test_refuses_more_clusters_than_distinct_rows(name, settings):
    with pytest.raises(Refusal, match="3 clusters from 2 distinct rows"):
        run(name, [[0.0], [1.0]] * 5, k=3, **settings)


@pytest.mark.parametrize(("name", "settings"), WITH_K)
@pytest.mark.parametrize("rows", [1, 7])
def test_one_spot_is_one_cluster(name, settings, rows):
    assert run(name, np.zeros((rows, 2)), k=1, **settings)[-1].labels().tolist() == [0] * rows


@pytest.mark.parametrize(("name", "settings"), WITH_K)
def test_as_many_clusters_as_rows(name, settings):
    assert sorted(run(name, [[0], [1], [3], [7]], k=4, **settings)[-1].labels()) == [0, 1, 2, 3]


@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_refuses_what_would_take_too_long(name, settings):
    points = np.random.default_rng(0).random((250_000, 16))
    with pytest.raises(Refusal, match="k-means"):
        run(name, points, **settings)


@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_can_be_stopped_in_the_middle(name, settings):
    class StopsWhenTheSearchBegins(work.Control):
        def __setattr__(self, attribute, value):
            super().__setattr__(attribute, value)
            if attribute == "activity" and value.startswith(("Merging", "Linking", "Finding near")):
                self.stop.set()

    points = np.random.default_rng(0).random((2000, 2))
    with work.controlled_by(StopsWhenTheSearchBegins()), pytest.raises(Stopped):
        run(name, points, **settings)
