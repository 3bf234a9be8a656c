import numpy as np
import pytest

import clusterlab
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab.base.errors import Refusal


def scatter(columns, rows=300):
    random = np.random.default_rng(0)
    return {f"noise{j}": random.normal(size=rows) for j in range(columns)}


def test_copies_of_the_best_column_do_not_crowd_out_its_partner(result_with):
    labels, noise = np.arange(300) % 3, list(scatter(21).values())
    cells = {f"same{j}": 30 * (labels == 0) + noise[j] for j in range(20)}
    cells["partner"] = 6 * (labels == 1) + noise[20]
    x, y = best_pair(result_with(cells, labels))
    assert (x[:4], y) == ("same", "partner")


def test_rings_whose_means_are_alike(result_with):
    labels, turn = np.arange(300) % 2, np.linspace(0, 2 * np.pi, 300)
    rings = {"x": (1 + labels) * np.cos(turn), "y": (1 + labels) * np.sin(turn)}
    assert best_pair(result_with(scatter(4) | rings | {"flat": np.ones(300)}, labels)) == ("x", "y")


@pytest.mark.parametrize(
    ("columns", "labels", "why"),
    [(1, [0, 1] * 2, "two clustered columns"), (2, [0, 0, -1, -1], "fewer than two clusters")],
)
def test_refusals(result_with, columns, labels, why):
    with pytest.raises(Refusal, match=why):
        best_pair(result_with(scatter(columns, 4), labels))


def test_the_best_pair_is_found_among_very_many_columns():
    points = np.random.default_rng(0).normal(size=(40, 20_000)) / 100
    points[:, [17_000, 19_000]] += np.tile([[0, 0], [0, 9], [9, 0], [9, 9]], (10, 1))
    assert best_pair(clusterlab.cluster(points, k=4, scale="none")) == ("x17000", "x19000")
