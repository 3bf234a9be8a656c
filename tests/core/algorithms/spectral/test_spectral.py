import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.spectral import spectral
from clusterlab.base.errors import Refusal
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.space import Space


def run(points, k, neighbors=15):
    (frame,) = spectral.frames(Space(np.array(points, float)), k=k, neighbors=neighbors, seed=0)
    return frame.labels()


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
