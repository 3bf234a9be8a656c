from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds, radius_in, shares, table

from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.distances.products import Rounding
from clusterlab.geometry.search.kd_tree import EVERYWHERE
from clusterlab.geometry.search.nearest_point import nearest_eligible, nearest_rows
from clusterlab.geometry.search.neighbors import kth_distances, nearest_neighbors, neighbor_table
from clusterlab.geometry.search.point_index import PointIndex

pytestmark = [pytest.mark.parametrize("power", [1, 2]), pytest.mark.usefixtures("each_search")]


@given(clouds(), st.floats(0, 1))
def test_nearest_neighbors_are_those_of_the_full_table(power, points, share):
    k, index = max(1, round(share * len(points))), PointIndex.of(points, power)
    queries = np.vstack([points[:40], points[:40] * 1.5 + 1])
    full = table(queries, points, power)
    distances, rows = nearest_neighbors(index, queries, k)
    np.testing.assert_allclose(distances, np.sort(full)[:, :k])
    np.testing.assert_allclose(distances, np.take_along_axis(full, rows, 1))
    assert np.diff(np.sort(rows)).all()
    own = np.sort(table(points, points, power))[:, :k]
    np.testing.assert_allclose(neighbor_table(points, k, power)[0], own)
    kth = kth_distances(index, np.arange(len(points)), k)
    np.testing.assert_allclose(kth, own[index.tree.rows, -1])


def test_ties_do_not_depend_on_threads_or_on_other_queries(power, monkeypatch):
    points = np.random.default_rng(0).normal(size=(5000, 2)).round(1)
    index = PointIndex.of(points, power)
    monkeypatch.setattr(work, "_threads", 1)
    alone = nearest_neighbors(index, points, 9)[1]
    with ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(work, "_pool", pool)
        monkeypatch.setattr(work, "_threads", 5)
        np.testing.assert_array_equal(nearest_neighbors(index, points[::-1], 9)[1][::-1], alone)


def test_a_search_can_be_stopped_and_cannot_ask_for_too_many(power):
    index, control = PointIndex.of(np.eye(3), power), work.Control()
    with pytest.raises(ValueError, match="4 neighbors among 3"):
        nearest_neighbors(index, np.eye(3), 4)
    control.stop.set()
    with work.controlled_by(control), pytest.raises(Stopped):
        nearest_neighbors(index, np.eye(3), 2)


def test_the_last_digits_of_the_products_decide_no_tie(power, monkeypatch):
    random, fill = np.random.default_rng(0), Rounding.table
    points = random.integers(0, 2, (900, 40)) / 3
    before = neighbor_table(points, 9, power)

    def as_on_another_machine(rounding, some, others, out):
        fill(rounding, some, others, out)
        out *= 1 + 2.0**-22 * random.integers(-1, 2, out.shape)

    monkeypatch.setattr(Rounding, "table", as_on_another_machine)
    np.testing.assert_array_equal(neighbor_table(points, 9, power), before)


@given(clouds(), shares)
def test_the_nearest_row_within_reach_is_found(power, points, share):
    queries = points[:60] + 0.7
    full = table(queries, points, power)
    reach = radius_in(full, share)
    rows = nearest_rows(PointIndex.of(points, power), queries, reach)
    found = full.min(axis=1) <= reach
    np.testing.assert_array_equal(rows >= 0, found)
    np.testing.assert_allclose(full[found, rows[found]], full[found].min(axis=1))


@given(clouds())
def test_the_nearest_eligible_point_is_the_lowest_of_equals(power, points):
    index = PointIndex.of(points, power).with_all_pairs()
    points, anywhere = index.tree.points, np.full(len(points), EVERYWHERE)
    eligible = points[:, 0] >= np.median(points[:, 0])
    places = nearest_eligible(index, np.flatnonzero(~eligible), np.inf, eligible, anywhere)
    in_order = np.unique(points[eligible], axis=0)
    expected = in_order[table(points[~eligible], in_order, power).argmin(axis=1)]
    np.testing.assert_array_equal(points[places], expected)
