import json

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import pdist

import clusterlab
from clusterlab.analysis.cautions import cautions
from clusterlab.api.clustering import request_of
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.export.report.facts import preparation_facts
from clusterlab.features.preparation import Preparation
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    ways = ["Email", "Phone", "Post", "Chat"]
    return pl.DataFrame(
        {
            "age": rng.normal(40, 12, 90).round(1),
            "spend": rng.lognormal(3, 0.5, 90).round(2),
            "walks": rng.choice(["Never", "Rarely", "Sometimes", "Often", "Always"], 90),
            "town": rng.choice(["Bonn", "Kiel", "Ulm"], 90, p=[0.8, 0.1, 0.1]),
            "ways": [";".join(rng.choice(ways, 2, replace=False)) for _ in range(90)],
        }
    )


def distances(frame, **choices):
    space = (
        request_of(as_table(frame, AUTOMATIC), columns=frame.columns, **choices).features().space
    )
    return pdist(space.embedded, "minkowski", p=space.metric.power)


@pytest.mark.parametrize("name", ["age", "walks", "town", "ways"])
@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"scale": "none"},
        {"scale": "robust", "weigh": "columns"},
        {"components": 3},
        {"metric": "manhattan", "scale": "minmax"},
        {"metric": "cosine"},
        {"metric": "gower"},
    ],
    ids=str,
)
def test_a_weight_of_three_counts_like_three_copies(people, name, choices):
    copied = people.with_columns(pl.col(name).alias(f"{name} {copy}") for copy in "bc")
    weighted = distances(people, weights={name: 3}, **choices)
    assert weighted == pytest.approx(distances(copied, **choices))
    assert weighted != pytest.approx(distances(people, **choices))


def test_city_blocks_on_components_count_like_copies_too(people):
    copied = people.with_columns(again="age")
    choices = {"metric": "manhattan", "components": 2}
    assert distances(people, weights={"age": 2}, **choices) == pytest.approx(
        distances(copied, **choices)
    )


def test_gower_is_the_weighted_mean():
    frame = pl.DataFrame({"a": [0.5, 2.5, 10.5], "b": [1.5, 5.5, 2.5], "c": ["x", "x", "y"]})
    by_hand = [3 * 0.2 + 1, 3 * 1 + 0.25 + 0.5, 3 * 0.8 + 0.75 + 0.5]
    found = distances(frame, metric="gower", weights={"a": 3, "c": 0.5})
    assert found == pytest.approx(np.array(by_hand) / 4.5)


def test_the_globe_takes_no_weights():
    places = pl.DataFrame({"lat": [50.1, 52.5, 48.1], "lon": [8.7, 13.4, 11.6]})
    weighted = distances(places, metric="haversine", weights={"lat": 9})
    assert weighted.tolist() == distances(places, metric="haversine").tolist()


@pytest.mark.parametrize("weight", [0, -1, 0.001, 101, np.nan, np.inf, "2", True])
def test_a_senseless_weight_is_refused(people, weight):
    with pytest.raises(Refusal, match=r'weight of "age" must be a number from 0\.01 to 100'):
        clusterlab.cluster(people, weights={"age": weight})


@pytest.mark.parametrize("algorithm", ["kmeans", "auto"])
def test_only_a_clustered_column_has_a_weight(people, algorithm):
    with pytest.raises(Refusal, match='"town" is not a clustered column'):
        clusterlab.cluster(people, algorithm, columns=["age", "spend"], weights={"town": 2})
    with pytest.raises(Refusal, match='"aeg" is not a clustered column'):
        clusterlab.cluster(people, algorithm, weights={"aeg": 2})
    with pytest.raises(Refusal, match="by column"):
        clusterlab.cluster(people, algorithm, weights=[2, 1])


def test_a_weight_goes_with_its_column_and_one_is_no_weight():
    preparation = Preparation(("a", "b", "c"), weights={"a": 2, "b": 1, "c": 0.5})
    assert preparation.of_columns(("a", "b")) == Preparation(("a", "b"), weights={"a": 2})


def test_a_weight_outlives_another_reading_of_its_column(people):
    document = Document.of_table(as_table(people, AUTOMATIC))
    document = document.with_preparation(columns=("age", "walks"), weights={"walks": 4})
    reread = document.with_levels(["walks"], ["Never", "Often", "Always"], ["Rarely", "Sometimes"])
    assert reread.features().points.std(axis=0) == pytest.approx([1, 2])


def test_centers_estimates_and_new_rows_stay_in_the_users_units(shop):
    columns = ("Age", "Spend", "Visits", "Zone")
    plain = shop.with_preparation(columns=columns)
    result = plain.with_preparation(weights={"Age": 25, "Zone": 0.1}).run()
    features, age = result.features, shop.dataset.source["Age"]
    ages = features.encoder.decode(features.points)[:, 0]
    gaps = age.gaps[features.rows]
    assert gaps.any()
    assert ages[~gaps] == pytest.approx(age.values[features.rows][~gaps])
    assert np.abs(ages[gaps] - 40).max() < 12
    assert np.ptp(result.centers[:, 0]) > 1.5 * np.ptp(plain.run().centers[:, 0])
    assert result.predict(shop.dataset.source.source).tolist() == result.labels.tolist()


def test_the_command_and_the_report_name_the_weights(shop, capsys):
    words = ["run", str(shop.dataset.source.source), "--weights", "Age=2", "Visits=0.5"]
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["weights"] == {"Age": 2, "Visits": 0.5}
    assert main(words) == 0
    assert "Weights: Age × 2 and Visits × 0.5." in capsys.readouterr().out
    result = shop.with_preparation(scale="none", weights={"Age": 2}).run()
    assert dict(preparation_facts(result))["Weights"].startswith("Age × 2")
    assert result.features.radius_unit == "scaled units"


@pytest.mark.parametrize("word", ["Age", "Age=0", "Age=much"])
def test_a_senseless_weight_is_wrong_usage(shop, word):
    with pytest.raises(SystemExit, match="2"):
        main(["run", str(shop.dataset.source.source), "--weights", word])


def mends(points, algorithm="kmeans", **options):
    result = clusterlab.cluster(points, algorithm, **options)
    return {m.label: c.message for c in cautions(result.features, result) for m in c.mends}


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
def test_a_column_that_leads_by_its_weight_is_not_blamed_on_its_units(scale):
    points = np.random.default_rng(0).normal(size=(200, 3))
    assert list(mends(points, scale=scale, weights={"x0": 100})) == ["Remove the weights"]


def test_a_column_that_leads_by_its_units_still_is():
    points = np.random.default_rng(0).normal(size=(200, 3)) * [100, 1, 1]
    assert list(mends(points, scale="none", weights={"x0": 2})) == ["Standardize"]


@pytest.mark.parametrize(
    ("algorithm", "settings", "heeds"),
    [
        ("gmm", {}, False),
        ("gmm", {"covariance": "tied"}, False),
        ("gmm", {"covariance": "diagonal"}, False),
        ("latent", {}, False),
        ("gmm", {"covariance": "spherical"}, True),
        ("kmeans", {}, True),
    ],
)
def test_a_method_that_undoes_weights_says_so(algorithm, settings, heeds):
    points = np.random.default_rng(0).normal(size=(200, 2))
    said = mends(points, algorithm, weights={"x0": 2}, **settings).get("Remove the weights", "")
    assert ("does not heed" in said) != heeds
    assert not mends(points, algorithm, **settings)
