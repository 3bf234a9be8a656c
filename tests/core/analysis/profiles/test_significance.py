import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clusterlab.analysis.profiles.profile_table import profile_table
from clusterlab.analysis.profiles.significance import holm_level, share_chances


@given(st.integers(0, 999))
def test_means_get_the_more_cautious_of_scipys_t_tests(result_with, seed):
    random, labels = np.random.default_rng(seed), np.repeat([-1, 0, 1, 2], [9, 12, 60, 4])
    values = random.lognormal(labels / 2) + 1e6
    values[random.integers(81, size=3)] = np.nan
    result = result_with({"x": np.arange(85), "y": values}, labels, columns=["x"])
    line = next(line for line in profile_table(result).lines if line.name == "y")
    for cluster in 0, 1:
        sides = values[labels == cluster], values[labels != cluster]
        tests = (stats.ttest_ind(*sides, equal_var=own, nan_policy="omit") for own in (True, False))
        assert line.chances[cluster] == pytest.approx(max(own.pvalue for own in tests), rel=1e-6)
    assert np.isnan(line.chances[2])  # too few rows


@given(st.lists(st.integers(0, 30), min_size=4, max_size=4), st.sampled_from([1, 1, 40, 9_000]))
def test_shares_get_fishers_exact_test(cells, times):
    a, b, c, d = (times * own + (at % 2) for at, own in enumerate(cells))
    tails = (stats.fisher_exact([[a, b], [c, d]], own).pvalue for own in ("less", "greater"))
    found = share_chances(*np.array([[a], [a + b], [a + c], [a + b + c + d]], float))
    assert found[0] == pytest.approx(min(2 * min(tails), 1), rel=1e-6, abs=1e-200)


@pytest.mark.parametrize(
    ("chances", "marked"),
    [([0.01, 0.02, 0.04, np.nan], 3), ([0.01, 0.03, 0.04], 1), ([0.02, 0.02, 0.02], 0), ([], 0)],
)
def test_holms_correction_stops_at_the_first_that_fails(chances, marked):
    assert np.count_nonzero(np.array(chances) < holm_level(np.array(chances))) == marked


def test_unrelated_columns_are_rarely_marked_even_if_skewed_or_rare(result_with):
    random, labels, alarms = np.random.default_rng(0), np.repeat(range(4), [8, 22, 70, 200]), 0
    for _ in range(100):
        cells = {f"skewed {at}": random.lognormal(0, 1.5, 300) for at in range(8)}
        cells |= {"rare": random.choice(["a", "b", "c"], 300, p=[0.96, 0.03, 0.01]).tolist()}
        table = profile_table(result_with(cells, labels, columns=["skewed 0"]))
        alarms += any(table.mark(line, cluster) for line in table.lines for cluster in range(4))
    assert alarms <= 5
