from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from canvas_survey import PRICE, RATINGS, STAFF, cluster, open_survey
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, ViewKind

MIXED = [*RATINGS, "spend", "plan", "mood"]


@pytest.fixture
def table(app, tmp_path):
    return open_survey(app, tmp_path, rows=120)


def probe_at(app, xy):
    app.press("P")
    app.click_at(xy)
    return app.window.toolbox.probe.probed


def offers(app):
    return {own.text() for own in app.window.findChildren(QPushButton) if own.isVisible()}


def values_of(probed):
    titles = probed.result.features.encoder.titles
    return dict(zip(titles, probed.row.position.round(9).tolist(), strict=True))


def type_keys(app, *keys):
    for key in keys:
        popup = QApplication.activePopupWidget()
        target = (popup or app.dialog()).focusWidget()
        QTest.keyClick(target, key)
        app.settle()


def test_the_axes_give_two_values_and_the_nearest_row_the_rest(app, table):
    cluster(app, MIXED, (PRICE, "spend"), log=("spend",))
    row = table.row(nearest := table["spend"].arg_max(), named=True)
    app.press("P")
    app.type_position(row[PRICE], 900)
    probed = app.window.toolbox.probe.probed
    assert probed.values == pytest.approx((row[PRICE], 900))
    values = values_of(probed)
    assert (values["spend"], values[STAFF], values[f"plan={row['plan']}"]) == (900, row[STAFF], 1)
    assert f"nearest row (Row {nearest + 1})" in app.notice
    assert f"Joins Cluster {app.shown.moment.labels[nearest]}" in app.notice
    assert offers(app) & {"Change values…", "Add it and refit"} == {"Change values…"}


@pytest.mark.parametrize("kind", [ViewKind.PCA, ViewKind.TSNE])
@pytest.mark.parametrize(
    ("metric", "components"), [("euclidean", 0), ("euclidean", 3), ("cosine", 0), ("gower", 0)]
)
def test_on_a_row_it_joins_that_rows_cluster(app, table, kind, metric, components):
    app.workspace.apply(app.document.with_algorithm("kmedoids"), "Method")
    app.workspace.apply(app.document.with_settings_if_taken(metric=metric), "Distance")
    cluster(app, MIXED, kind=kind, components=components, log=("spend",))
    assert (app.shown.layout.kind, app.shown.features.metric.name) == (kind, metric)
    for point in np.unique(app.shown.moment.labels, return_index=True)[1]:
        probed = probe_at(app, xy := app.shown.layout.xy[point])
        assert probed.answer.cluster == app.shown.moment.labels[point]
        assert values_of(probed)["spend"] == pytest.approx(table["spend"][int(point)], rel=0.05)
        assert (app.pixel(probed.row.xy_in(app.shown.layout)) - app.pixel(xy)).manhattanLength() < 3


@pytest.mark.parametrize("method", ALGORITHMS)
def test_every_method_answers_for_a_row_with_one_answer_in_each_category(app, table, method):
    app.workspace.apply(app.document.with_algorithm(method), "Method")
    cluster(app, MIXED)
    probed = probe_at(app, [0.4, 0.3])
    assert sorted(v for name, v in values_of(probed).items() if "plan=" in name) == [0, 0, 1]
    assert values_of(probed)["mood"] in {1, 2, 3, 4, 5}
    assert probed.answer.sentence in app.notice


def test_in_a_pca_view_the_point_is_where_the_click_was(app, table):
    cluster(app, [*RATINGS, "spend"], log=("spend",))
    probed, layout = probe_at(app, [0.2, -1.5]), app.shown.layout
    point = layout.features.encoder.encode(probed.row.position[None])[0]
    assert layout.projection(point) == pytest.approx(probed.row.xy)
    app.workspace.apply(replace(app.document, view=View(ViewKind.COLUMNS, STAFF, PRICE)), "View")
    app.settle()
    values = values_of(probed)
    assert probed.row.xy_in(app.shown.layout) == pytest.approx([values[STAFF], values[PRICE]])


def test_an_axis_that_is_not_clustered_only_picks_the_row(app, table):
    cluster(app, [STAFF, "plan"], ("spend", ""))
    probed = probe_at(app, app.shown.layout.xy[7])
    assert values_of(probed)[STAFF] == table[STAFF][7]


def test_values_are_typed_and_chosen_by_keyboard_and_the_answer_follows(app, table):
    cluster(app, ["spend", "plan", "mood"], ("spend", "mood"))
    rich = table["spend"].arg_max()
    app.press("P")
    app.type_position(table["spend"].min(), 1)
    first = app.window.toolbox.probe.probed
    app.answer("Change values…")
    dialog, key = app.dialog(), Qt.Key
    assert dialog.answer.text() == first.answer.sentence
    type_keys(app, "1", "7", "0")
    assert dialog.answer.text() != first.answer.sentence  # before Enter
    type_keys(app, key.Key_Return, key.Key_Down, key.Key_Return, key.Key_End, key.Key_Return)
    type_keys(app, key.Key_Down, key.Key_Return, key.Key_Home, key.Key_Down, key.Key_Return)
    cells = dialog.grid.cells
    assert [cells.index(row, 1).data() for row in range(3)] == ["170", "Pro", "Disagree"]
    probed = app.window.toolbox.probe.probed
    assert probed.values == (170, 2)
    assert probed.answer.cluster == app.shown.moment.labels[rich] != first.answer.cluster
    type_keys(app, key.Key_Escape)
    assert app.dialog() is None
    assert f"With your values: {probed.answer.sentence}" in app.notice


def test_a_changed_point_is_added_with_its_new_values(app):
    app.sample("blobs")
    probe_at(app, [1, 1])
    app.answer("Change values…")
    type_keys(app, "2", ".", "5", Qt.Key.Key_Return, Qt.Key.Key_Down, "-", "3", Qt.Key.Key_Return)
    app.answer("Close")
    app.answer("Add it and refit")
    assert app.shown.layout.xy[-1].tolist() == [2.5, -3]


def test_one_of_thousands_of_columns_is_found_by_name(app, tmp_path):
    numbers = np.random.default_rng(0).normal(size=(30, 5000))
    pl.DataFrame(numbers, [f"gene{i}" for i in range(5000)]).write_parquet(tmp_path / "w.parquet")
    app.open(tmp_path / "w.parquet")
    probe_at(app, [0, 0])
    app.answer("Change values…")
    assert app.dialog().grid.cells.rows == 5000
    app.dialog().search.setFocus()
    type_keys(app, *"e4321", Qt.Key.Key_Return, "9", Qt.Key.Key_Return)
    assert values_of(app.window.toolbox.probe.probed)["gene4321"] == 9


def test_a_date_a_tick_and_a_gap_each_have_a_value(app, tmp_path):
    lines = [
        f"2024-03-{1 + row % 28:02},{['a', 'b', 'a;b', 'b;c', 'c'][row % 5]},{row % 7},{row * 1.5}"
        for row in range(1, 60)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["day,likes,n,size", "2024-03-09,a,3,", *lines]))
    app.open(tmp_path / "t.csv")
    cluster(app, ["day", "size", "n", "likes"], kind=ViewKind.TSNE)
    first = probe_at(app, app.shown.layout.xy[0])
    assert first.answer.cluster == app.shown.moment.labels[0]
    app.answer("Change values…")
    cells = app.dialog().grid.cells
    texts = {cells.index(row, 0).data(): cells.index(row, 1).data() for row in range(cells.rows)}
    assert (texts["day"], texts["likes: a"], texts["likes: b"]) == ("2024-03-09", "yes", "no")
    assert 0 < float(texts["size"]) < 90
    type_keys(app, Qt.Key.Key_Return, Qt.Key.Key_Up, Qt.Key.Key_Return)
    probed = app.window.toolbox.probe.probed
    assert cells.index(0, 1).data() == "2025-03-09"
    assert values_of(probed)["day"] == values_of(first)["day"] + 365
    assert np.array_equal(probed.row.xy, first.row.xy)  # t-SNE has no other place for it


def test_places_on_the_globe_are_probed_in_km(app, tmp_path):
    places = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[50, 5], [40, -70]], 30, 0)
    pl.DataFrame(places, ["lat", "lon"]).write_csv(tmp_path / "places.csv")
    app.open(tmp_path / "places.csv")
    app.workspace.apply(app.document.with_algorithm("kmedoids"), "Method")
    app.workspace.apply(app.document.with_settings_if_taken(metric="haversine", k=2), "Distance")
    app.press("Ctrl+R")
    probed = probe_at(app, app.shown.layout.xy[40])
    assert list(values_of(probed).values()) == pytest.approx(places[40], abs=0.3)
    assert " km " in app.notice
    assert "Hidden" not in app.notice
