import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.analysis.profiles.rules import roundest


def meeting(text, cells):
    """The rows that meet a rule, as a reader would work them out from its text."""
    python = text.replace("≥", ">=").replace("≤", "<=").replace(" = ", " == ").replace(",", "")
    rows = zip(*cells.values(), strict=True)
    return np.array([eval(python, dict(zip(cells, row, strict=True))) for row in rows])


@pytest.mark.parametrize(
    ("above", "up_to", "expected"),
    [
        (43_210, 58_000, 50_000),
        (41_000, 47_000, 45_000),
        (4, 5, 5),
        (0.12, 0.139, 0.13),
        (-3, 8, 0),
        (-7, -6, -6),
        (1e9 + 0.26, 1e9 + 0.34, 1e9 + 0.3),
    ],
)
def test_roundest(above, up_to, expected):
    assert roundest(above, up_to) == expected


@given(st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=2, unique=True))
def test_roundest_stays_in_its_range(ends):
    assert min(ends) < roundest(min(ends), max(ends)) <= max(ends)


def test_a_box_is_found(result_with):
    age, visits = (grid.ravel() for grid in np.mgrid[20:70:5, 0:10])
    labels = (age >= 30) & (age <= 45) & (visits <= 3)
    rule = describe(result_with({"Age": age, "Visits": visits}, labels)).clusters[1].rule
    assert set(rule.text.split(" and ")) == {"30 ≤ Age ≤ 45", "Visits ≤ 3"}
    assert (rule.coverage, rule.purity) == (1, 1)


@given(
    st.integers(0, 10_000),
    st.sampled_from([(1e-4, 0), (1, 0), (1e4, 0), (1, 1e9)]),
    st.sampled_from(["skip", "median"]),
)
def test_coverage_and_purity_are_those_of_the_printed_rule(seed, units, missing):
    random = np.random.default_rng(seed)
    points = random.normal(size=(150, 3)).round(1) * units[0] + units[1]
    points[random.integers(150, size=5), 0] = np.nan
    result = clusterlab.cluster(points, k=3, restarts=1, missing=missing, leave_out=[0, 1])
    cells = {f"x{j}": column for j, column in enumerate(points[result.features.rows].T)}
    for number, cluster in enumerate(describe(result).clusters):
        met, own = meeting(cluster.rule.text, cells), result.point_labels == number
        assert cluster.rule.coverage == pytest.approx(met[own].mean())
        assert cluster.rule.purity == pytest.approx(own[met].mean())
        assert len(re.findall("[≤≥=]", cluster.rule.text)) <= 3


def test_a_rule_from_a_sample_is_measured_on_every_row(result_with):
    random = np.random.default_rng(0)
    cells = {"x": random.normal(size=20_000), "y": random.normal(size=20_000)}
    own = cells["x"] + cells["y"] > 1
    rule = describe(result_with(cells, own)).clusters[1].rule
    met = meeting(rule.text, cells)
    assert (rule.coverage, rule.purity) == (met[own].mean(), own[met].mean())


def test_no_rule_where_none_fits(result_with):
    random = np.random.default_rng(0)
    result = result_with({"x": random.normal(size=900)}, np.arange(900) % 10 == 0)
    assert [cluster.rule for cluster in describe(result).clusters] == [None, None]


def test_a_threshold_on_dates_is_a_date(result_with):
    days = [f"2024-0{month}-1{day}" for month in (1, 6) for day in range(9)]
    result = result_with({"Joined": days}, [0] * 9 + [1] * 9, columns=["Joined"])
    late = describe(result).clusters[1]
    assert re.fullmatch(r"Joined ≥ 2024-0[1-6]-\d\d", late.rule.text)
    assert (late.suggested_name, late.rule.coverage, late.rule.purity) == ("Late Joined", 1, 1)


def test_no_condition_is_made_needless_by_another():
    for seed in range(40):
        random = np.random.default_rng(seed)
        kinds = np.arange(400) % 3
        orders = 1 + random.poisson(np.array([20, 4, 1.5])[kinds])
        days = random.exponential(np.array([9, 30, 15])[kinds]) + 120 * (kinds == 2)
        spent = orders * random.lognormal(np.array([3, 5.5, 4])[kinds], 0.3)
        result = clusterlab.cluster(np.column_stack([orders, days, spent]).round(), k=3)
        for rule in filter(None, (cluster.rule for cluster in describe(result).clusters)):
            bounds = re.findall(r"x\d [≤≥]", rule.text)
            assert len(bounds) == len(set(bounds)), rule.text
