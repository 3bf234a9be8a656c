import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
SHAPES = np.array([[2, 3, 4, 5, 6, 7], [4, 2, 4, 9, 4, 4], [6, 6, 1, 6, 7, 6]])


@pytest.fixture(scope="module")
def sales():
    random = np.random.default_rng(0)
    values = (SHAPES[np.arange(90) % 3] + random.normal(0, 0.1, (90, 6))) * random.uniform(
        5, 50, (90, 1)
    )
    return pl.DataFrame(values, MONTHS)


def test_shapes_are_said_in_months_and_the_users_units(sales, tmp_path):
    result = clusterlab.cluster(sales, k=3, by_row="shape")
    profiles = describe(result)
    rising, peaked, dipping = (profiles.clusters[cluster] for cluster in result.labels[:3])
    high, low = sales[1::3].select("Apr", "Feb").mean().row(0)
    assert (
        peaked.sentence
        == f"Peaks in Apr (averaging {high:.0f}); lowest in Feb (averaging {low:.0f})"
    )
    assert (rising.suggested_name, rising.rule) == ("Rising", None)
    assert dipping.suggested_name == "Low in Mar"
    wanted = (SHAPES[1] - SHAPES[1].mean()) / SHAPES[1].std()
    assert profiles.curves.values[result.labels[1]] == pytest.approx(wanted, abs=0.05)
    clusterlab.report(result, tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text(encoding="utf-8").count("<polyline") == 4


def test_shares_are_said_in_percent(sales):
    result = clusterlab.cluster(sales, k=3, by_row="shares")
    assert describe(result).clusters[result.labels[1]].sentence.startswith("Apr makes up 33%")


def test_plain_columns_have_no_curves(sales):
    assert describe(clusterlab.cluster(sales, k=3)).curves is None
