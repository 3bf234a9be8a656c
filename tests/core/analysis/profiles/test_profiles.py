import statistics
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.base.errors import Stopped
from clusterlab.base.work import Control, controlled_by
from clusterlab.document.document import Document
from clusterlab.export import labels

A = np.array


def test_a_small_table_by_hand(result_with):
    cells = {"x": A([1, 2, 6, 11, 13, 15, 50]), "other": A([5, np.nan, 7, 4, 6, 8, 6])}
    profiles = describe(result_with(cells, [0, 0, 0, 1, 1, 1, -1], columns=["x"]))
    x, other = profiles.table.numbers
    assert (x.name, x.clustered, x.mean, x.quantiles[-1, 2]) == ("x", True, 14, 11)
    assert (x.means.tolist(), x.medians.tolist()) == ([3, 13], [2, 13])
    assert x.contrasts == pytest.approx(A([-11, -1]) / statistics.pstdev(cells["x"].tolist()))
    assert x.telling == pytest.approx(150 / (150 + 14 + 8))  # the noise at 50 has no part
    assert (other.clustered, other.means.tolist()) == (False, [6, 6])
    assert other.telling == pytest.approx(0)
    assert [(c.size, c.share) for c in profiles.clusters] == [(3, 3 / 7)] * 2
    assert profiles.clusters[0].typical_rows.tolist() == [1, 0, 2]


@given(st.integers(0, 10_000), st.integers(1, 5), st.sampled_from([1e-4, 1.0, 1e6]))
def test_numbers_match_numpy(result_with, seed, k, unit):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(60) % (k + 1) - 1)
    values = (random.normal(size=60) + labels + 1000) * unit
    values[random.integers(60, size=4)] = np.nan
    result = result_with({"x": np.arange(60), "y": values}, labels, columns=["x"])
    column = next(column for column in describe(result).table.numbers if column.name == "y")
    groups = [values[labels == cluster] for cluster in range(k)]
    means = A([np.nanmean(group) for group in groups])
    assert column.means == pytest.approx(means)
    contrasts = (means - np.nanmean(values)) / np.nanstd(values)
    assert column.contrasts == pytest.approx(contrasts, abs=1e-8)
    quantiles = [np.nanpercentile(group, [5, 25, 50, 75, 95]) for group in [*groups, values]]
    assert column.quantiles == pytest.approx(A(quantiles))
    inside = values[labels >= 0]
    within = sum(np.nansum((group - np.nanmean(group)) ** 2) for group in groups)
    total = np.nansum((inside - np.nanmean(inside)) ** 2)
    assert column.telling == pytest.approx(1 - within / total, abs=1e-8)


@pytest.mark.parametrize(("missing", "coverage"), [("skip", 0.97), ("estimate", 0.93)])
def test_customers(data, missing, coverage):
    """A gap meets no condition, so rows with gaps lower a rule's coverage."""
    customers = clusterlab.cluster(data / "customers.csv", k=4, missing=missing)
    profiles = describe(customers)
    assert [column.name for column in profiles.table.numbers] == [
        "Spend",
        "Visits",
        "Income",
        "Age",
        "Signup",
    ]
    assert {cluster.suggested_name for cluster in profiles.clusters} == {
        "Younger, low Spend",
        "Occasional, low Spend",
        "Frequent, older",
        "High Income and Spend",
    }
    for number, cluster in enumerate(profiles.clusters):
        assert customers.row_labels[cluster.typical_rows].tolist() == [number] * 5
        assert cluster.rule.coverage > coverage
        assert cluster.rule.purity > 0.97
        assert "Region" not in cluster.sentence  # it is random


def test_profiles_follow_the_shown_numbers(customers):
    plain, turned = describe(customers), describe(customers.numbered([3, 2, 1, 0]))
    assert [c.sentence for c in turned.clusters] == [c.sentence for c in plain.clusters][::-1]
    assert turned.table.numbers[0].means == pytest.approx(plain.table.numbers[0].means[::-1])


def test_a_cluster_with_only_gaps_has_no_mean(result_with):
    cells = {"x": A([1, 2, 8, 9]), "y": A([np.nan, np.nan, 3, 5]), "flat": A([7, 7, 7, 7])}
    _, y = describe(result_with(cells, [0, 0, 1, 1], columns=["x", "flat"])).table.numbers
    assert np.isnan([y.means[0], *y.quantiles[0]]).all()
    assert y.contrasts.tolist() == [0, 0]


def test_all_noise(result_with):
    profiles = describe(result_with({"x": A([1, 2, 6])}, [-1, -1, -1]))
    assert profiles.clusters == ()
    assert (profiles.table.numbers[0].mean, profiles.table.numbers[0].quantiles.shape) == (
        3,
        (1, 5),
    )


def test_one_cluster(result_with):
    (cluster,) = describe(result_with({"x": A([1, 2, 6])}, [0, 0, 0])).clusters
    assert (cluster.sentence, cluster.rule, cluster.share) == ("Every clustered row", None, 1)


def test_log_columns_are_in_the_users_units_but_read_on_their_own_scale(result_with):
    spend = np.repeat([10, 1_000, 100_000], [20, 20, 3])
    profiles = describe(result_with({"Spend": spend}, np.log10(spend) // 2, log=["Spend"]))
    assert profiles.table.numbers[0].means.tolist() == [10, 1_000, 100_000]
    assert profiles.clusters[0].suggested_name == "Low Spend"


def test_with_a_logarithm_words_colors_and_means_agree(result_with):
    spend = np.repeat([10, 3_000, 100_000], [40, 20, 6])
    profiles = describe(result_with({"Spend": spend}, np.log10(spend) // 2, log=["Spend"]))
    (column,) = profiles.table.numbers
    assert column.quantiles[-1, 2] < column.means[1] < column.mean  # high among the logarithms only
    assert [c.suggested_name for c in profiles.clusters] == [
        "Low Spend",
        "Near the average",
        "High Spend",
    ]
    scores = (np.log(spend) - np.log(spend).mean()) / np.log(spend).std()
    shown = np.log(100_000 / spend.mean()) / np.log(spend).std()
    assert column.contrasts == pytest.approx([scores[0], 0, 2 * shown])


def test_a_mean_near_the_average_is_not_called_high_for_its_logarithm(result_with):
    spend = np.repeat([1, 8.5, 30], [60, 20, 18])
    profiles = describe(result_with({"Spend": spend}, np.log10(spend) * 2 // 1, log=["Spend"]))
    assert profiles.clusters[1].suggested_name == "Near the average"


@pytest.mark.parametrize(
    "options", [{"log": ["Income"]}, {"missing": "median"}, {"components": 2}], ids=str
)
def test_exported_centers_are_the_means_of_the_profiles(data, options):
    result = clusterlab.cluster(data / "customers.csv", k=4, **options)
    centers = labels.centers(Document.of_table(result.features.table), result)
    clustered = [column for column in describe(result).table.numbers if column.clustered]
    assert len(clustered) > 2
    for column in clustered:
        values = result.features.table[column.name].values
        means = [np.nanmean(values[result.row_labels == cluster]) for cluster in range(4)]
        assert centers[column.name].to_list() == pytest.approx(means)
        assert column.means == pytest.approx(means)


def test_a_filled_row_is_not_typical(result_with):
    result = result_with({"x": A([1, np.nan, 2.5, 6])}, [0] * 4, missing="median")
    assert describe(result).clusters[0].typical_rows.tolist() == [2, 0, 3, 1]


def test_places_across_the_date_line(data):
    result = clusterlab.cluster(data / "lat_lon.csv", "dbscan", metric="haversine", eps=1)
    profiles, fiji = describe(result), result.row_labels[0]
    longitude = next(column for column in profiles.table.numbers if column.name == "longitude")
    assert longitude.means[fiji] == pytest.approx(180, abs=0.01)
    assert profiles.clusters[fiji].sentence.startswith("Around 16.")


def test_a_clustered_category_makes_the_sentence_and_the_rule(result_with):
    cells = {"x": np.tile([1.5, 2.5], 30), "Zone": ["east", "north", "west"] * 20}
    result = result_with(cells, [0, 1, 1] * 20, columns=["x", "Zone"])
    east, rest = describe(result).clusters
    assert (east.sentence, east.rule.text) == (
        "100% are in east, against 33% overall",
        "Zone is east",
    )
    assert rest.rule.text == "Zone is north or west"


def test_it_can_be_stopped(customers):
    control = Control()
    control.stop.set()
    with controlled_by(control), pytest.raises(Stopped):
        describe(customers)


def test_importing_loads_no_heavy_library():
    code = """
import sys
import clusterlab
from clusterlab.export import labels
from clusterlab.document.document import Document
before = set(sys.modules)
from clusterlab.analysis import outliers
from clusterlab.analysis.profiles import cluster_profiles, separation
from clusterlab.export import copied_code, labeled_file
from clusterlab.export import report_file
print([name for name in set(sys.modules) - before if name.startswith(("sk", "scipy", "polars"))])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
