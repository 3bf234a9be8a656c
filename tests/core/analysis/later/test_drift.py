import numpy as np
import pytest

import clusterlab

METHODS = [("kmeans", {"k": 3}), ("gmm", {"k": 3}), ("latent", {"k": 3}), ("dbscan", {})]


def draw(seed, rows=400, columns=4, shares=(0.4, 0.35, 0.25, 0), shift=0.0, apart=8):
    random = np.random.default_rng(seed)
    groups = random.choice(4, rows, p=shares)
    points = 100 + apart * np.eye(4, columns)[groups] + random.normal(size=(rows, columns))
    points[groups == 0, 1] -= shift
    return points


@pytest.mark.parametrize(("method", "settings"), METHODS)
def test_a_shift_and_a_new_group_are_told_from_other_sizes(method, settings):
    result = clusterlab.cluster(draw(0), method, **settings)

    def fit(**changes):
        return clusterlab.moves(result, draw(1, **changes)).summary()["fit"]

    assert fit()["headline"] == "The clusters still fit."
    resized = fit(shares=(0.15, 0.35, 0.5, 0))
    assert (resized["fits"], len(resized["resized"])) == (True, 2)
    (shift,) = fit(shift=1.5)["shifted"]
    assert (shift["cluster"], shift["column"]) == (result.predict([[108, 100, 100, 100]])[0], "x1")
    assert shift["amount"] == pytest.approx(-1.5, abs=0.4)
    assert [float(shift["before"]), float(shift["after"])] == pytest.approx([100, 98.5], abs=0.4)
    grown = fit(shares=(0.35, 0.3, 0.2, 0.15))
    assert (grown["fits"], grown["strays"]["too_many"]) == (False, True)


@pytest.mark.parametrize("components", [0, 3])
@pytest.mark.parametrize("apart", [0, 8])
@pytest.mark.parametrize(("rows", "columns"), [(30, 4), (30, 500), (200, 50)])
def test_fresh_rows_fit_though_the_clustered_ones_fit_better(rows, columns, apart, components):
    for seed in range(0, 10, 2):
        old, new = (draw(own, rows, columns, apart=apart) for own in (seed, seed + 1))
        assert clusterlab.moves(clusterlab.cluster(old, k=3, components=components), new).fits


def test_a_shift_too_small_to_matter_is_not_a_misfit():
    result = clusterlab.cluster(draw(0, 20_000), k=3)
    assert clusterlab.moves(result, draw(1, 20_000, shift=0.2)).fits


def test_estimates_for_a_blank_column_are_no_sign_of_fit():
    later = draw(1)
    later[:, 2] = np.nan
    fit = clusterlab.moves(clusterlab.cluster(draw(0), k=3), later).summary()["fit"]
    assert fit["fits"] is None
    assert 'value in "x2"' in fit["grounds"]


def test_a_few_rows_get_no_verdict():
    changes = clusterlab.moves(clusterlab.cluster(draw(0), k=3), draw(1, 10))
    assert changes.fits is None
    assert "too few rows" in repr(changes)


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "gower", "haversine"])
def test_every_distance_is_judged(metric):
    old, same, shifted = (draw(s, columns=2, shift=3 * (s == 2)) - 90 for s in range(3))
    result = clusterlab.cluster(old, "kmedoids", k=3, metric=metric)
    assert [clusterlab.moves(result, rows).fits for rows in (old, same, shifted)] == [
        True,
        True,
        False,
    ]


def test_rows_that_are_all_alike_fit():
    rows = np.tile([[1.0, 5.0], [2.0, 7.0]], (20, 1))
    assert clusterlab.moves(clusterlab.cluster(rows, k=2), rows).fits


def test_a_model_that_knows_its_rows_by_heart_does_not_make_the_sizes_change():
    for seed in range(0, 10, 2):
        old, new = (draw(own, 200, 20, apart=0) for own in (seed, seed + 1))
        fit = clusterlab.moves(clusterlab.cluster(old, "gmm", k=3), new).summary()["fit"]
        assert fit["headline"] == "The clusters still fit."
