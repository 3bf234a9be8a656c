import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto import table_sample
from clusterlab.analysis.auto.recommendation import recommend
from clusterlab.api.clustering import request_of
from clusterlab.document.document import Document
from clusterlab.results.running import run
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table


def advice_on(rows, weights):
    request = request_of(as_table(rows, AUTOMATIC), weights=weights)
    advice = recommend(request)
    for own in (advice.best, *advice.runners_up):
        method = ALGORITHMS[own.algorithm]
        assert own.preparation.weights == weights
        assert weights.keys() <= set(own.preparation.columns)
        assert method.heeds_weights(method.settings(own.settings))
    best = advice.best
    features = best.applied_to(request).features()
    return best, run(features, ALGORITHMS[best.algorithm], best.settings).labels


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("favored", [0, 1])
def test_the_weights_decide_between_two_true_groupings(copies, favored):
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 2, (400, 2))
    points = 7 * groups.repeat(copies, axis=1) + rng.normal(size=(400, 2 * copies))
    weights = {f"x{(1 - favored) * copies + at}": 0.01 for at in range(copies)}
    assert adjusted_rand_score(groups[:, favored], advice_on(points, weights)[1]) > 0.95


def test_no_weighted_column_is_left_out_as_noise_or_as_a_category():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 300)
    columns = {f"signal {at}": 6 * groups + rng.normal(size=300) + 9 for at in "abc"}
    columns |= {f"noise {at}": rng.normal(9, size=300) for at in "abcd"}
    frame = pl.DataFrame(columns | {"town": rng.choice(["Bonn", "Kiel"], 300)})
    best, labels = advice_on(frame, {"noise a": 0.5, "town": 0.2})
    assert "noise b" not in best.preparation.columns
    assert adjusted_rand_score(groups, labels) > 0.95


def test_a_sample_of_the_columns_has_the_weighted_ones(monkeypatch):
    monkeypatch.setattr(table_sample, "_MOST_COORDINATES", 5)
    rng = np.random.default_rng(0)
    groups, points = rng.integers(0, 4, 300), rng.normal(size=(300, 30))
    points[:, 0] += 9 * groups
    assert adjusted_rand_score(groups, advice_on(points, {"x0": 100})[1]) > 0.95


def test_a_document_keeps_its_weights_though_nothing_is_settled(shop):
    document = Document.of_table(shop.dataset.source)
    weighted = shop.with_preparation(weights={"Age": 2}).preparation
    assert document.advised(weighted, "kmeans", {}).request().preparation.weights == {"Age": 2}
