"""Columns that are taken together come out as each would alone."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

import clusterlab
from clusterlab.features.categories import code_together, groups_of
from clusterlab.features.matrix import prepare
from clusterlab.features.preparation import Preparation
from clusterlab.tables import blocks
from clusterlab.tables.cells.extremes import extremes
from clusterlab.tables.reading import from_frame, read_text
from clusterlab.tables.sources import table_of_array


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "_CELLS", 200)
    monkeypatch.setattr(blocks, "_ROWS", 16)


def among_decimals(**columns):
    rows = len(next(iter(columns.values())))
    others = pl.DataFrame(np.random.default_rng(0).normal(size=(rows, 80)).round(2))
    return read_text(others.with_columns(pl.DataFrame(columns)).write_csv())


def test_tiles_scale_as_scikit_learn_does(small_blocks):
    points = np.random.default_rng(0).normal(5, 3, (70, 41))
    points[3, :5] = np.nan
    table, kept = table_of_array(points), np.arange(2, 70)
    features = prepare(table, Preparation(table.measurements), np.array([0, 1]))
    assert np.allclose(
        features.space.observed, StandardScaler().fit_transform(points[kept]), equal_nan=True
    )


def test_centers_of_components_are_the_means_of_the_known_values(small_blocks):
    points = np.random.default_rng(0).normal(size=(60, 30))
    points[::7, 4] = np.nan
    result = clusterlab.cluster(points, k=3, components=2)
    means = [np.nanmean(points[result.labels == cluster], axis=0) for cluster in range(3)]
    assert np.allclose(result.centers, means)


def test_a_rare_flag_among_many_columns_of_decimals_is_read():
    cells = [f"{row}.5" for row in range(200)]
    cells[101] = "101.5 p"
    column = among_decimals(flagged=cells)["flagged"]
    assert column.values[101] == 101.5


def test_rare_zeros_in_front_still_make_a_code():
    cells = [str(10_007 + 431 * row) for row in range(200)]
    cells[101:104] = "02134", "01002", "06511"
    assert among_decimals(place=cells)["place"].reason == "an ID or code"


def test_words_that_a_sample_misses_are_counted():
    cells = ["18-24", "25-34", "2 or 3 times"] * 1000
    cells[1], cells[2] = "n/a", "rare"
    column = from_frame(pl.DataFrame({"band": cells}))["band"]
    assert np.flatnonzero(column.gaps).tolist() == [1]
    assert groups_of(column).levels == ("18-24", "2 or 3 times", "25-34", "rare")


def test_each_column_keeps_its_own_commonest_spelling():
    spelled = {"a": ["North", "north ", "north", "East"], "b": ["NORTH", "NORTH", "north", "W"]}
    table = from_frame(pl.DataFrame(spelled))
    code_together(table.columns)
    found = [(own.levels, own.codes.tolist()) for own in map(groups_of, table.columns)]
    assert found == [(("East", "north"), [1, 1, 1, 0]), (("W", "NORTH"), [1, 1, 1, 0])]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 60))
def test_the_first_look_at_the_ends_misses_no_extreme(seed, rows):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(12, rows)).round(1)
    odd = random.random(columns.shape) < 0.04
    columns[odd] = random.choice([np.nan, -99, 9, 999, 40, -1e6], odd.sum())
    screened = extremes.find_extremes(list(columns))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extremes, "_have_odd_ends", lambda block: np.ones(len(block), bool))
        thorough = extremes.find_extremes(list(columns))
    assert all(map(np.array_equal, screened, thorough))
