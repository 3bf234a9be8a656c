"""Choosing a distance, and medoids by name."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import silhouette_score

import clusterlab


def offered(field):
    return [field.chooser.itemText(place) for place in range(field.chooser.count())]


def choose(app, name, text):
    app.pick(app.field(name).chooser, text)


@pytest.fixture
def shops(app, tmp_path):
    random, group = np.random.default_rng(0), np.arange(45) % 3
    pl.DataFrame(
        {
            "Shop": [f"<b>Shop {row}" for row in range(45)],
            "Plan": np.array(["basic", "plus", "family"])[group],
            "Spend": random.normal(300 + 200 * group, 30).round(),
            "Visits": random.normal(30 - 9 * group, 2).round(1),
        }
    ).write_csv(path := tmp_path / "shops.csv")
    app.open(path)
    return path


def test_only_pairings_that_make_sense_are_offered(app, shops):
    def fields():
        return app.window.method.form.fields

    assert offered(fields()["metric"]) == ["Straight (euclidean)", "Direction (cosine)"]
    app.algorithm("gmm")
    assert "metric" not in fields()
    app.algorithm("hierarchical")
    assert offered(fields()["metric"]) == ["Straight (euclidean)"]
    choose(app, "linkage", "All pairs (average)")
    choose(app, "metric", "City blocks (manhattan)")
    assert not any("Ward" in text for text in offered(fields()["linkage"]))
    assert "On Earth (haversine)" in offered(fields()["metric"])
    app.tick_column("Plan")
    assert "On Earth (haversine)" not in offered(fields()["metric"])


def test_the_distance_goes_along_shows_and_is_the_one_that_scores(app, shops):
    app.algorithm("kmedoids")
    choose(app, "metric", "City blocks (manhattan)")
    app.algorithm("hierarchical")
    assert app.window.method.form.fields["metric"].isVisible()
    app.press("Ctrl+R")
    result = app.shown.finished
    wanted = clusterlab.cluster(shops, "hierarchical", metric="manhattan", linkage="average")
    assert result.summary() == wanted.summary()
    score = silhouette_score(result.features.points, result.labels, metric="manhattan")
    assert f"{score:.2f}" in app.shown.judgment.verdict
    assert offered_criteria(app) == ["Silhouette", "Elbow (inertia)"]
    app.algorithm("gmm")
    assert app.shown.features.metric.name == "euclidean"


def offered_criteria(app):
    chooser = app.chart("Choose k").criterion
    return [chooser.itemText(place) for place in range(chooser.count())]


def test_gower_takes_over_the_scaling_and_one_click_adds_the_categories(app, shops):
    app.algorithm("kmedoids")
    choose(app, "metric", "Mixed columns (Gower)")
    assert not app.field("scale").isEnabled()
    app.answer("Use them")
    assert "Plan" in app.document.preparation.columns
    app.press("Ctrl+R")
    assert app.shown.finished.sizes.tolist() == [15] * 3


def test_medoids_are_named_in_the_legend(app, shops):
    app.algorithm("kmedoids")
    app.press("Ctrl+R")
    cells = app.window.legend.list.cells
    for cluster, row in enumerate(app.shown.finished.center_rows):
        assert cells.index(cluster, 0).data() == f"Cluster {cluster} · <b>Shop {row}"


@pytest.mark.parametrize("text", ["City blocks (manhattan)", "Direction (cosine)"])
def test_eps_starts_afresh_and_every_step_is_drawn(app, shops, text):
    app.algorithm("dbscan")
    app.set("eps", 0.7)
    choose(app, "metric", text)
    assert "eps" not in app.document.settings
    app.chart("Choose eps")
    app.click(app.chart("Explain").next)
    app.press("Right", times=3)
    assert app.shown.moment.frame.radius == app.shown.result.parameters["eps"]
    slider = app.window.method.form.fields["eps"].slider
    assert slider.minimum() < slider.value() < slider.maximum()
