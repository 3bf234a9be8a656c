import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from clusterlab.algorithms.spectral import spectral
from clusterlab.base.errors import Refusal
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.space import Space


def steps(points, k, neighbors=15):
    return list(spectral.frames(Space(np.array(points, float)), k=k, neighbors=neighbors, seed=0))


def run(*given, **settings):
    return steps(*given, **settings)[-1].labels()


@pytest.mark.parametrize(
    ("points", "truth"),
    [
        make_moons(600, noise=0.09, random_state=0),
        make_circles(600, noise=0.07, factor=0.5, random_state=0),
        make_blobs(12_000, centers=[[0, 0], [6, 0]], random_state=0),  # in another process
    ],
)
def test_follows_shapes(points, truth):
    assert adjusted_rand_score(truth, run(points, 2)) > 0.97


@pytest.mark.parametrize("columns", [3, 8])
def test_agrees_with_scikit_learn_on_touching_blobs(columns):
    points, _ = make_blobs(600, centers=4 * np.eye(columns)[:3], random_state=0)
    rival = SpectralClustering(3, affinity="nearest_neighbors", n_neighbors=15, random_state=0)
    assert adjusted_rand_score(run(points, 3), rival.fit_predict(points)) > 0.95


@pytest.mark.parametrize(("rows", "columns"), [(150, 2), (500, 2), (500, 6)])
def test_modes_span_the_leading_eigenvectors_of_a_broken_graph(rows, columns):
    points = np.random.default_rng(0).normal(size=(rows, columns))
    points[:, 0] += 100 * (np.arange(rows) % 3)
    graph = spectral.neighbor_graph(distinct_rows(Space(points)), 10)
    islands, island_of_site = connected_components(graph)
    roots = np.sqrt(graph.sum(axis=1))[:, None]
    expected = np.linalg.eigh(graph.toarray() / roots / roots.T)[1][:, -6:] / roots
    modes = spectral.slowest_modes(graph, island_of_site, 6, columns)
    assert islands == 3
    assert subspace_angles(modes, expected).max() < 1e-5


def test_a_spare_island_joins_the_nearest():
    points, truth = make_blobs([60, 50, 20], centers=[[0, 0], [100, 0], [70, 0]], random_state=0)
    assert (run(points, 2, neighbors=8) == np.minimum(truth, 1)).all()


def test_fewer_rows_than_neighbors():
    assert adjusted_rand_score(run([[0], [1], [2], [9], [10], [11]], 2), [0, 0, 0, 1, 1, 1]) == 1


def test_repeated_rows_weigh_as_much_as_separate_ones():
    graph = spectral.neighbor_graph(distinct_rows(Space(np.array([[0.0]] * 3 + [[1.0]] * 2))), 1)
    np.testing.assert_allclose(graph.toarray(), [[6, 6 * np.exp(-4)], [6 * np.exp(-4), 2]])


def test_refuses_too_many_modes():
    with pytest.raises(Refusal, match="many minutes"):
        run(np.random.default_rng(0).random((5000, 2)), 1000)


def test_the_first_step_has_the_graph_of_neighbors():
    points = make_moons(150, noise=0.1, random_state=0)[0]
    nearest = kneighbors_graph(points, 6).toarray()
    expected = np.argwhere(np.triu(nearest + nearest.T)).tolist()
    assert sorted(np.sort(steps(points, 2, neighbors=6)[0].links()).tolist()) == expected


@pytest.mark.parametrize("k", [2, 3, 6])
def test_k_means_in_the_embedding_ends_on_the_result(k):
    points = np.random.default_rng(k).random((200, 2)).repeat(np.arange(200) % 2 + 1, axis=0)
    linked, embedded, *grouping, last = steps(points, k)
    assert (linked.embedding, embedded.embedding.centers, last.embedding) == (None, None, None)
    assert [frame.inner.step for frame in grouping[:3]] == ["start", "assign", "move"]
    assert np.array_equal(grouping[-1].labels(), last.labels())
    places, centers = grouping[-1].embedding
    means = [places[last.labels() == own].mean(axis=0) for own in range(k)]
    np.testing.assert_allclose(means, centers, atol=1e-9)
    np.testing.assert_allclose(np.hypot(*centers.T), 1)  # so the flat view keeps them apart


def test_each_unconnected_part_lands_on_a_spot_of_its_own():
    points, truth = make_blobs([60, 50, 20], centers=[[0, 0], [100, 0], [70, 0]], random_state=0)
    _, _, grouped, _ = steps(points, 2, neighbors=8)
    places, centers = grouped.embedding
    assert np.array_equal(cdist(places, places) == 0, truth == truth[:, None])
    assert np.array_equal(places[truth < 2], centers[truth[truth < 2]])
