import re

import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.algorithms.worked_arithmetic import Grid, Sum
from clusterlab.teaching.explain.result_step import ResultStep, explain_step

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"]
AGES = np.array([1, 2, 4, 20, 23, 24, 40])


@pytest.fixture(scope="module")
def result():
    table = pl.DataFrame({"name": NAMES, "age": AGES})
    return clusterlab.cluster(table, "kmedoids", k=2, scale="none", columns=["age"])


def parts(result, index, point, kind):
    working = explain_step(ResultStep(result, index), point)
    return [part for part in working.parts if isinstance(part, kind)]


def total(rows):
    return np.abs(AGES[:, None] - AGES[rows]).min(axis=1).sum()


def test_a_swap_names_both_rows_and_adds_up(result):
    swaps = range(2, len(result.frames) - 1, 2)
    assert swaps
    for index in swaps:
        old, new = (frame.center_rows for frame in result.frames[index - 1 : index + 1])
        (own,) = np.flatnonzero(old != new)
        ((row,), _) = (grid.rows for grid in parts(result, index, None, Grid))
        assert NAMES[old[own]] in row.cells[0]
        assert NAMES[new[own]] in row.cells[1]
        (sum_,) = parts(result, index, None, Sum)
        before, gain, loss = map(float, re.split(" [−+] ", sum_.terms))
        assert before == total(old)
        assert float(sum_.outcome) == before - gain + loss == total(new)
        assert (
            result.numbered([1, 0]).caption(result.frames[index]).startswith(f"Cluster {1 - own}")
        )


def test_the_end_adds_up_the_clusters_and_tries_a_chosen_point(result):
    last = len(result.frames) - 1
    (whole,) = parts(result, last, None, Sum)
    assert sorted(whole.terms.split(" + ")) == ["21", "3"]
    assert whole.outcome == "24"
    assert parts(result, last, NAMES.index("Cy"), Sum) == [Sum("24 − 2 + 4", "26")]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "gower", "haversine"])
def test_every_step_has_words_for_every_point(metric):
    points = np.random.default_rng(0).uniform(-60, 60, (20, 2))
    result = clusterlab.cluster(points, "kmedoids", k=7, metric=metric)
    for index in range(len(result.frames)):
        for point in (None, *range(len(points))):
            assert parts(result, index, point, str)
