"""Under a logarithm, 1, 2 and 3 purchases lie in stripes, and stripes are no groups."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import clusterlab


def purchases(kinds, seed):
    """`kinds` are each customer's usual purchases, days since, and amount."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(len(kinds)), 1 + random.poisson(kinds[:, 0]))
    days = (kinds[who, 1] + random.uniform(0, 60, len(who))).astype(int)
    amounts = (kinds[who, 2] * random.lognormal(0, 0.6, len(who))).round(2)
    dates = np.datetime64("2026-12-01") - days
    return pl.DataFrame({"customer": who + 10_000, "date": dates, "amount": amounts})


@pytest.mark.parametrize("seed", range(3))
def test_auto_finds_the_kinds_of_customer(seed):
    truth = np.arange(1500) % 3
    log = purchases(np.array([[25, 0, 80], [2, 0, 15], [3, 300, 80]])[truth], seed)
    result = clusterlab.cluster(log, "auto", per="customer")
    assert result.features.preparation.log == ("Purchases", "Total amount")
    assert adjusted_rand_score(truth, result.labels) > 0.95


def test_auto_finds_no_groups_among_customers_of_one_kind():
    random = np.random.default_rng(0)
    kinds = np.c_[random.gamma(1, 4, 3000), random.uniform(0, 300, 3000), np.full(3000, 40)]
    assert clusterlab.cluster(purchases(kinds, 0), "auto", per="customer").clusters == 1
