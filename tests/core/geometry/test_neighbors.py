from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from clusterlab.algorithms.density.dbscan_growth import grow
from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.kd_tree import EVERYWHERE, build_tree
from clusterlab.geometry.neighbors import kth_distances, nearest_neighbors, nearest_places
from clusterlab.geometry.radius_walks import hops_from, thinned
from clusterlab.geometry.spanning_tree import spanning_tree

pytestmark = pytest.mark.parametrize("power", [1, 2])


@st.composite
def clouds(draw):
    """Points at random, or on a grid with many ties and twins."""
    random = np.random.default_rng(draw(st.integers(0, 9999)))
    rows = draw(st.sampled_from([1, 2, 31, 32, 33, 65, 200, 700]))
    points = random.normal(0, 3, (rows, draw(st.sampled_from([1, 2, 3, 7, 20, 40]))))
    return points.round() if draw(st.booleans()) else points


def table(a, b, power):
    return cdist(a, b, "minkowski", p=power)


def radius_in(distances, share):
    """No distance equals it, so rounding decides nothing."""
    return float(np.quantile(distances, share)) + 1e-6


shares = st.floats(0, 0.2)


@given(clouds(), st.floats(0, 1))
def test_nearest_neighbors_are_those_of_the_full_table(power, points, share):
    k, tree = max(1, round(share * len(points))), build_tree(points, power)
    queries = np.vstack([points[:40], points[:40] * 1.5 + 1])
    full = table(queries, points, power)
    distances, rows = nearest_neighbors(tree, queries, k)
    np.testing.assert_allclose(distances, np.sort(full)[:, :k])
    np.testing.assert_allclose(distances, np.take_along_axis(full, rows, 1))
    assert np.diff(np.sort(rows)).all()
    np.testing.assert_array_equal(kth_distances(tree, queries, k), distances[:, -1])


def test_ties_do_not_depend_on_threads_or_on_other_queries(power, monkeypatch):
    points = np.random.default_rng(0).normal(size=(5000, 2)).round(1)
    tree = build_tree(points, power)
    monkeypatch.setattr(work, "_threads", 1)
    alone = nearest_neighbors(tree, points, 9)[1]
    with ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(work, "_pool", pool)
        monkeypatch.setattr(work, "_threads", 5)
        np.testing.assert_array_equal(nearest_neighbors(tree, points[::-1], 9)[1][::-1], alone)


def test_a_search_can_be_stopped_and_cannot_ask_for_too_many(power):
    tree, control = build_tree(np.eye(3), power), work.Control()
    with pytest.raises(ValueError, match="4 neighbors among 3"):
        nearest_neighbors(tree, tree.points, 4)
    control.stop.set()
    with work.controlled_by(control), pytest.raises(Stopped):
        nearest_neighbors(tree, tree.points, 2)


@given(clouds(), shares)
def test_the_nearest_eligible_point_within_reach_is_found(power, points, share):
    tree, queries = build_tree(points, power), points[:60] + 0.7
    full, eligible = table(queries, tree.points, power), tree.points[:, 0] > -1
    reach = radius_in(full, share)
    places = nearest_places(tree, queries, reach, eligible, np.full(len(queries), EVERYWHERE))
    full[:, ~eligible] = np.inf
    found = full.min(axis=1) <= reach
    np.testing.assert_array_equal(places >= 0, found)
    np.testing.assert_allclose(full[found, places[found]], full[found].min(axis=1))


@given(clouds(), shares)
def test_hops_are_the_shortest_paths_over_present_points(power, points, share):
    tree, present = build_tree(points, power), np.arange(len(points)) % 5 < 4
    full = table(tree.points, tree.points, power)
    radius = radius_in(full, share)
    paths = dijkstra((full <= radius) & present, indices=0, unweighted=True)
    hops = hops_from(tree, present, np.array([0]), radius)
    np.testing.assert_array_equal(hops, np.where(np.isinf(paths), -1, paths))


@given(clouds(), shares)
def test_thinning_keeps_the_rows_with_no_kept_row_near_and_before_them(power, points, share):
    full = table(points, points, power)
    radius = radius_in(full, share)
    kept = thinned(build_tree(points, power), radius)
    np.testing.assert_array_equal(kept, ~(np.tril(full <= radius, -1) & kept).any(axis=1))


@given(clouds(), shares, st.integers(1, 12))
def test_dbscan_has_the_cores_and_noise_of_scikit_learn(power, points, share, min_samples):
    full = table(points, points, power)
    radius = radius_in(full, share / 4)
    ours = grow(build_tree(points, power), radius, min_samples)
    theirs = DBSCAN(radius, min_samples=min_samples, metric="precomputed").fit(full)
    np.testing.assert_array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
    np.testing.assert_array_equal(ours.labels[ours.core], theirs.labels_[ours.core])
    np.testing.assert_array_equal(ours.labels < 0, theirs.labels_ < 0)


@given(clouds(), st.booleans())
def test_the_spanning_tree_is_as_short_as_scipys(power, points, with_cores):
    full = table(points, points, power)
    cores = np.sort(full)[:, min(4, len(points) - 1)] if with_cores else None
    if with_cores:
        full = np.maximum(full, np.maximum.outer(cores, cores))
    links = spanning_tree(points, cores, power)
    expected = np.sort(minimum_spanning_tree(np.triu(full + 1, 1)).data) - 1  # 0 is no link
    np.testing.assert_allclose(links.lengths, expected, atol=1e-12)
    np.testing.assert_allclose(links.lengths, full[tuple(links.ends.T)])
    linked = np.zeros_like(full)
    linked[tuple(links.ends.T)] = 1
    assert np.isfinite(dijkstra(linked, directed=False, indices=0)).all()
