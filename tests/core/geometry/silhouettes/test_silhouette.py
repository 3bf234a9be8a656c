import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_samples

from clusterlab.geometry.metrics import METRICS
from clusterlab.geometry.silhouettes import silhouette as module
from clusterlab.geometry.silhouettes import silhouette_tiles
from clusterlab.geometry.silhouettes.silhouette import score, silhouette
from clusterlab.geometry.space import Space


@given(st.integers(0, 9999), st.sampled_from([1, 2, 9]), st.integers(2, 60), st.booleans())
def test_agrees_with_scikit_learn(seed, columns, k, shuffled):
    points, labels = make_blobs(300, columns, centers=k, random_state=seed)
    if shuffled:
        labels = np.random.default_rng(seed).integers(3 * k, size=300)
    np.testing.assert_allclose(
        silhouette(Space(points), labels), silhouette_samples(points, labels), atol=1e-7
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("way", ["packs", "tiles", "bounds"])
def test_many_columns_lose_no_digits_among_twins_and_far_clusters(monkeypatch, metric, way):
    monkeypatch.setattr(
        module._Clusters, "_needs_most_pairs", lambda *_: way != "packs" and metric != "cosine"
    )
    monkeypatch.setattr(silhouette_tiles, "_WORTH_BOUNDS", way == "bounds")
    points, labels = make_blobs([700, 300, 90, 9, 1], 50, cluster_std=9, random_state=0)
    points[:200], labels = points[200:400], np.where(np.arange(1100) % 7, labels, 5)
    points[(labels == 2) | (labels == 3)] += 1e7 * (metric != "cosine")
    table = cdist(points, points, metric.replace("manhattan", "cityblock"))
    np.fill_diagonal(table, 0)
    expected = silhouette_samples(table, labels, metric="precomputed")
    space = Space(points, metric=METRICS[metric])
    np.testing.assert_allclose(silhouette(space, labels), expected, atol=1e-10)
    monkeypatch.setattr(module, "EXACT_ROWS", 0)
    monkeypatch.setattr(module, "_SAMPLED_PAIRS", 0)
    sampled = score(space, labels).values
    np.testing.assert_allclose(sampled[sampled < 2], expected[sampled < 2], atol=1e-10)
    assert np.isnan(sampled).any()


def test_known_values_with_noise_a_singleton_and_odd_labels():
    points, labels = np.array([[0.0], [1.0], [2.0], [5.0]]), np.array([10**12, 10**12, -1, 7])
    result = score(Space(points), labels)
    np.testing.assert_allclose(result.values, [0.8, 0.75, np.nan, 0])
    assert result.mean == pytest.approx(1.55 / 3)
    assert not result.estimated


def test_points_that_all_coincide_score_zero():
    assert silhouette(Space(np.zeros((4, 2))), np.array([0, 0, 1, 1])).tolist() == [0] * 4


@pytest.mark.parametrize("labels", [[0, 0, 0], [-1, -1, -1], [4, -1, -2], []])
def test_under_two_clusters_is_undefined(labels):
    points, labels = np.arange(len(labels), dtype=float)[:, None], np.array(labels, int)
    assert score(Space(points), labels) is None
    assert np.isnan(silhouette(Space(points), labels)).all()


def test_a_sample_covers_every_cluster_and_is_weighted_by_size(monkeypatch):
    monkeypatch.setattr(module, "EXACT_ROWS", 5000)
    monkeypatch.setattr(module, "_SAMPLED_PAIRS", 0)
    centers = [[0, 0], [2, 0], [50, 50], [-50, 50]]
    points, labels = make_blobs([9000, 3000, 60, 2], centers=centers, random_state=0)
    exact, result = silhouette(Space(points), labels), score(Space(points), labels)
    sampled = ~np.isnan(result.values)
    assert result.estimated
    assert sampled.sum() < 1200
    assert set(labels[sampled]) == {0, 1, 2, 3}
    np.testing.assert_allclose(result.values[sampled], exact[sampled])
    assert result.mean == pytest.approx(exact.mean(), abs=0.001)
    assert score(Space(points[::-1].copy()), labels[::-1]).mean == pytest.approx(result.mean)
