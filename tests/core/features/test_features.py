import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import decomposition, preprocessing
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, pairwise_distances

import clusterlab
from clusterlab.analysis.cautions import cautions, is_skewed
from clusterlab.api.clustering import request_of
from clusterlab.base.errors import Refusal
from clusterlab.features.categories import groups_of
from clusterlab.features.pca import principal_axes
from clusterlab.tables.reading import from_frame, read_table
from clusterlab.tables.table import Table

seeds = st.integers(0, 10_000)


def numbers(seed, rows=60, columns=3):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, columns)) * 10.0 ** random.integers(-2, 4, columns) + 50
    return values, Table.of_numbers({f"c{i}": column.copy() for i, column in enumerate(values.T)})


@pytest.mark.parametrize(
    ("scale", "scaler"),
    [
        ("standard", preprocessing.StandardScaler()),
        ("minmax", preprocessing.MinMaxScaler()),
        ("robust", preprocessing.RobustScaler()),
        ("none", preprocessing.FunctionTransformer()),
    ],
)
@given(seed=seeds)
def test_scaling_is_scikit_learns_but_for_the_origin(scale, scaler, seed):
    values, table = numbers(seed)
    ours, theirs = request_of(table, scale=scale).features().points, scaler.fit_transform(values)
    np.testing.assert_allclose(ours - ours[0], theirs - theirs[0], atol=1e-8)


@given(
    seed=seeds, scale=st.sampled_from(["standard", "minmax", "robust", "none"]), log=st.booleans()
)
def test_points_lead_back_to_the_users_units(seed, scale, log):
    values, table = numbers(seed)
    features = request_of(table, scale=scale, log=["c0"] * log).features()
    np.testing.assert_allclose(features.encoder.decode(features.points), values, rtol=1e-8)


@given(seed=seeds, scale=st.sampled_from(["standard", "minmax", "robust", "none"]))
def test_the_order_of_rows_changes_not_one_bit(seed, scale):
    values, table = numbers(seed)
    order = np.random.default_rng(seed).permutation(len(values))
    shuffled = Table.of_numbers({c.name: c.values[order] for c in table.columns})
    points = request_of(table, scale=scale).features().points
    assert np.array_equal(request_of(shuffled, scale=scale).features().points, points[order])


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "meanshift", "dbscan", "hierarchical"])
@pytest.mark.parametrize(("unit", "offset"), [(1e-4, 0), (1, 1e9)])
def test_odd_units_and_offsets_give_the_same_partition(data, algorithm, unit, offset):
    points = np.loadtxt(data / "blobs.csv", delimiter=",", skiprows=1)
    friendly = clusterlab.cluster(points, algorithm, scale="none").labels
    odd = clusterlab.cluster(points * unit + offset, algorithm, scale="none").labels
    assert adjusted_rand_score(friendly, odd) == 1


def test_components_are_scikit_learns():
    values, table = numbers(1, columns=5)
    theirs = decomposition.PCA(2).fit_transform(preprocessing.scale(values))
    ours = request_of(table, components=2).features().points
    np.testing.assert_allclose(pairwise_distances(ours), pairwise_distances(theirs), atol=1e-6)


def test_a_category_counts_as_one_column_however_many_values_it_has():
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"size": random.normal(size=300), "town": random.choice(list("ABCDEFG"), 300)}
    )
    features = request_of(from_frame(frame), columns=["size", "town"]).features()
    variances = features.points.var(axis=0)
    assert len(variances) == 8
    assert variances[1:].sum() == pytest.approx(variances[0])


def test_words_are_one_value_in_any_case_and_short_codes_are_not():
    frame = pl.DataFrame({"a": ["north", " North", "North", "Aa", "AA", None]})
    groups = groups_of(from_frame(frame)["a"])
    assert groups.levels == ("AA", "Aa", "North")
    assert groups.codes.tolist() == [2, 2, 2, 1, 0, -1]


def test_only_gaps_in_used_columns_leave_a_row_out_and_they_can_be_filled():
    table = Table.of_numbers({"a": np.array([1, np.nan, 3, 10]), "b": np.array([np.nan, 1, 2, 3])})
    assert request_of(table, columns=["a"]).features().rows.tolist() == [0, 2, 3]
    filled = request_of(table, missing="median").features()
    np.testing.assert_allclose(filled.encoder.decode(filled.points)[:2], [[1, 2], [3, 1]])


def test_a_logarithm_does_not_depend_on_the_unit():
    values = np.append(np.random.default_rng(0).lognormal(size=99), 0.0)
    plain, tiny = (Table.of_numbers({"a": values * unit}) for unit in (1, 1e-6))
    np.testing.assert_allclose(*(request_of(t, log=["a"]).features().points for t in (plain, tiny)))


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"a": []}, "no points"),
        ({"a": [np.nan, np.nan]}, '"a" is empty'),
        ({"a": [1, np.nan], "b": [np.nan, 1]}, "Every row has a gap"),
        ({"a": [1, 1e200]}, "beyond 1e100"),
    ],
)
def test_what_cannot_be_clustered_is_refused_with_its_cause(columns, words):
    with pytest.raises(Refusal, match=words):
        request_of(
            Table.of_numbers({name: np.array(v, float) for name, v in columns.items()})
        ).features()


def test_a_column_that_decides_by_its_units_is_named_and_the_mend_works(data):
    table = read_table(data / "mixed_units.csv")
    (caution,) = cautions(request_of(table, scale="none").features())
    assert '"revenue"' in caution.message
    assert not cautions(request_of(table, **caution.mends[0].changes).features())


def test_a_long_tail_that_takes_over_the_clusters_is_named():
    points = np.random.default_rng(0).normal(size=(400, 3))
    points[:, 0] = np.exp(points[:, 0])
    points[:3, 0] = 1000, 1010, 3000
    result = clusterlab.cluster(points, k=2, centroids=[[1, 0, 0], [1000, 0, 0]])
    (caution,) = cautions(result.features, result)
    assert caution.mends[0].changes == {"log": ("x0",)}
    assert [is_skewed(column) for column in result.features.table.columns] == [True, False, False]


def test_a_table_of_long_tails_is_offered_its_logarithms():
    table = Table.of_numbers(
        dict(zip("abc", np.random.default_rng(0).lognormal(0, 1.5, (3, 300)), strict=True))
    )
    (caution,) = cautions(request_of(table).features())
    assert not cautions(request_of(table, **caution.mends[0].changes).features())


def test_a_row_that_is_left_out_makes_no_long_tail():
    amounts = np.random.default_rng(0).uniform(20, 60, (3, 300))
    amounts[:, 4] *= 30
    table = Table.of_numbers(dict(zip("abc", amounts, strict=True)))
    assert cautions(request_of(table).features())
    assert not cautions(request_of(table, leave_out=[4]).features())


def test_many_rows_lost_to_gaps_are_counted(data):
    (caution,) = cautions(
        request_of(table := read_table(data / "customers.csv"), missing="skip").features()
    )
    assert "72 of 1,200" in caution.message
    assert not cautions(request_of(table, **caution.mends[0].changes).features())


def test_a_wide_table_has_scikit_learns_components():
    points = np.random.default_rng(0).normal(size=(12, 30_000))
    axes, shares = principal_axes(points)
    peer = PCA(11, svd_solver="full").fit(points)
    assert shares == pytest.approx(peer.explained_variance_ratio_)
    assert np.abs(axes @ peer.components_.T) == pytest.approx(np.eye(11), abs=1e-8)
