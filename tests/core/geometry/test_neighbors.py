from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds, radius_in, shares, table

from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.kd_tree import EVERYWHERE, build_tree
from clusterlab.geometry.neighbors import kth_distances, nearest_neighbors, nearest_places

pytestmark = pytest.mark.parametrize("power", [1, 2])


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
