"""When categories and flags are clustered beside the measurements."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.tables.reading import from_frame
from clusterlab.tables.table import Kind

ROWS = 120
random = np.random.default_rng(0)
GROUPS = np.arange(ROWS) % 3


def words(count):
    return {f"word {at}": random.choice(["red", "green", "blue"], ROWS) for at in range(count)}


def flags(count):
    return {f"has {at}": (random.random(ROWS) < 0.5).astype(int) for at in range(count)}


def measures(count):
    return {f"size {at}": random.normal(size=ROWS) for at in range(count)}


@pytest.mark.parametrize(
    ("used", "unused"),
    [
        (words(1), {}),
        ({"city": [f"City {row // 2}" for row in range(ROWS)]}, {}),
        (words(3), {"name": [f"Person {row}" for row in range(ROWS)]}),
        (words(1) | flags(1), {}),
        (measures(2) | flags(12), {}),
        (measures(1) | words(2) | flags(1), {}),
        (measures(1), {"Region": GROUPS}),
        (measures(2), words(2) | flags(1)),
        (words(4), {"class": np.array(["a", "b", "c"])[GROUPS]}),
        (words(4), {"built": random.integers(1950, 2020, ROWS)}),
        (words(4), {"other": ["yes", "no", None, None, None, None] * 20}),
        ({"class": np.array(["a", "b", "c"])[GROUPS]}, {}),
    ],
)
def test_categories_are_clustered_when_they_carry_the_table(used, unused):
    table = from_frame(pl.DataFrame(used | unused))
    assert table.default_columns == tuple(used)
    assert all(table[name].reason for name in unused)


def test_flags_beside_words_stay_categories():
    table = from_frame(pl.DataFrame(words(2) | flags(2)))
    assert {column.kind for column in table.columns} == {Kind.CATEGORY}


def test_twelve_flags_are_not_outvoted_by_two_counters():
    ticks = {
        f"has {at}": (random.random(ROWS) < np.where(at % 3 == GROUPS, 0.95, 0.05)).astype(int)
        for at in range(12)
    }
    counters = {"shelf": np.arange(ROWS) // 13 + 1, "slot": np.arange(ROWS) % 13 + 1}
    result = clusterlab.cluster(pl.DataFrame(counters | ticks), k=3)
    assert adjusted_rand_score(GROUPS, result.labels) > 0.9
