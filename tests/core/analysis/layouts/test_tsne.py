import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_iris
from sklearn.manifold import _t_sne, trustworthiness
from sklearn.neighbors import kneighbors_graph

from clusterlab.analysis.layouts import tsne
from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.search.kd_tree import build_tree

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(700, 5))


def dense(links):
    return csr_array((links.affinities, links.neighbors, links.bounds)).toarray()


@pytest.mark.parametrize("power", [1, 2])
def test_the_affinities_are_scikit_learns(power):
    squares = kneighbors_graph(POINTS, 90, mode="distance", p=power).power(2)
    wanted = _t_sne._joint_probabilities_nn(squares, 30, 0).toarray()
    np.testing.assert_allclose(dense(tsne.links_of(POINTS, power)), wanted, atol=1e-7)


@pytest.mark.parametrize("size", [1e-3, 1, 30])
@pytest.mark.parametrize("is_stale", [False, True])
def test_the_forces_are_those_of_all_pairs(size, is_stale):
    links, xy = tsne.links_of(POINTS, 2), POINTS[:, :2] * size
    pulls, pushes = tsne.forces(xy, links, build_tree(POINTS[:, 3:].copy() if is_stale else xy))
    offsets, near = xy[:, None] - xy, 1 / (1 + cdist(xy, xy, "sqeuclidean"))
    np.testing.assert_allclose(pulls, -np.einsum("ij,ijk->ik", dense(links) * near, offsets))
    wanted = np.einsum("ij,ijk->ik", near**2, offsets) / (near.sum() - len(xy))
    assert np.linalg.norm(pushes - wanted) < 0.03 * np.linalg.norm(wanted)


@pytest.mark.parametrize("points", [load_iris().data, load_digits().data[:600]])
def test_neighbors_stay_together(points):
    assert trustworthiness(points, tsne.embed(points, 2)) > 0.98


@pytest.mark.parametrize("copies", [3, 40, 200])
def test_piles_of_equal_rows_stay_apart(copies):
    xy = tsne.embed(np.eye(2).repeat(copies, axis=0), 2)
    assert set(cdist(xy[:1], xy)[0].argsort()[:copies]) == set(range(copies))


def test_the_map_is_the_same_on_one_thread(monkeypatch):
    monkeypatch.setattr(tsne, "_LEAVES_AT_ONCE", 4)
    wanted = tsne.embed(POINTS[:300], 2)
    monkeypatch.setattr(work, "_threads", 1)
    np.testing.assert_array_equal(tsne.embed(POINTS[:300], 2), wanted)


def test_it_can_be_stopped(monkeypatch):
    control, forces = work.Control(), tsne.forces
    monkeypatch.setattr(tsne, "forces", lambda *given: control.stop.set() or forces(*given))
    with work.controlled_by(control), pytest.raises(Stopped):
        tsne.embed(POINTS, 2)
    assert control.fraction == 0
