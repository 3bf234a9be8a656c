import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import LocalOutlierFactor

from clusterlab.analysis.outliers import outliers
from clusterlab.api.clustering import request_of
from clusterlab.geometry.metrics import HAVERSINE
from clusterlab.tables.table import Table


def judged(points, **options):
    table = Table.of_numbers({f"x{j}": column for j, column in enumerate(np.array(points).T * 1.0)})
    return outliers(request_of(table, **options).features())


def bell(rows, columns=2, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


@pytest.mark.parametrize("unit", [1e-12, 1, 1e9])
def test_scores_are_the_local_outlier_factor_in_any_unit(unit):
    points = np.vstack([bell(200), [9, 9]])
    found = judged(points * unit, scale="none")
    assert found.scores == pytest.approx(-LocalOutlierFactor().fit(points).negative_outlier_factor_)
    assert np.flatnonzero(found.flagged).tolist() == [200]


@pytest.mark.parametrize("columns", [1, 2, 5, 30])
def test_clean_data_has_few_flags(columns):
    assert judged(bell(1000, columns)).flagged.sum() <= 3


def test_ratings_with_one_typing_error():
    ratings = np.vstack([(bell(2000, 3) + 3).round().clip(1, 5), [3, 33, 3]])
    assert np.flatnonzero(judged(ratings).flagged).tolist() == [2000]


def test_a_long_tail_does_not_flag_more_than_a_tenth():
    assert 0 < judged(np.exp(4 * bell(100))).flagged.sum() <= 10


def test_what_many_rows_say_is_not_unusual():
    assert not judged(np.vstack([bell(200), [[9, 9]] * 25])).flagged.any()


@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2]] * 50, [[0], [1]] * 50])
def test_too_few_distinct_rows_are_all_ordinary(points):
    assert judged(points).scores.tolist() == [1] * len(points)


@given(st.integers(0, 10_000))
def test_row_order_does_not_matter(seed):
    points, order = bell(80, seed=seed).round(1), np.random.default_rng(seed).permutation(80)
    assert np.array_equal(judged(points[order]).scores, judged(points).scores[order])


@pytest.mark.parametrize("rows", [60_000, 210_000])
def test_among_many_rows_strays_are_flagged_and_a_small_cluster_is_not(rows):
    strays = [[-20, 0], [0, 25], [15, -15]]
    found = judged(np.vstack([strays, bell(60, seed=1) + 15, bell(rows)]))
    assert ("estimated" in found.method) == (rows > 200_000)
    assert found.flagged[:3].all()
    assert found.flagged[3:].sum() <= rows / 6000


def test_neighbors_across_the_date_line_are_near():
    places = bell(100) * 0.01 + [0, 179.975]
    places[0] = 0, -179.999
    assert not judged(places, metric=HAVERSINE.name).flagged[0]
