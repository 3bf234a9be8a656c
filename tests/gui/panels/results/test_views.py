import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab_gui.canvas import hover


def click_cell(grid, row, column=0, times=1):
    at = grid.visualRect(grid.cells.index(row, column)).center()
    QTest.mouseClick(grid.viewport(), LEFT, pos=at)
    if times == 2:
        QTest.mouseDClick(grid.viewport(), LEFT, pos=at)


def test_choose_k_marks_the_best_and_a_click_applies_it(app):
    app.sample("blobs")
    app.set("k", 2)
    choose = app.chart("Choose k")
    assert (choose.best, [bar.place for bar in choose.chart.bars]) == (4, list(range(2, 11)))
    assert choose.chart.bars[2].note.startswith("best: k = 4 (0.")
    app.click_at((4, 0.3), choose.chart)
    assert app.shown.finished.silhouette == choose.chart.bars[2].value
    app.type_in(choose.last, 3)
    assert "edge of the range" in choose.note.text()


def test_the_eps_line_and_the_bandwidth_chart_set_their_radius(app):
    app.sample("moons")
    app.algorithm("dbscan")
    app.drag([(50, 0.1), (50, 0.06)], app.chart("Choose eps").chart)
    assert app.shown.finished.parameters["eps"] == pytest.approx(0.06, abs=0.003)
    app.algorithm("meanshift")
    curve = app.chart("Bandwidth").chart
    app.click_at(curve.xy[-2], curve)
    assert app.shown.finished.parameters["bandwidth"] == pytest.approx(
        np.exp(curve.xy[-2, 0]), 0.03
    )


def test_check_shows_stability_and_known_groups(app):
    app.sample("wine")
    app.press("Ctrl+R")
    check = app.chart("Check")
    assert check.note.text() == "Every cluster holds up."
    app.pick(check.against, "Known groups: cultivar")
    assert "Adjusted Rand 0.90" in check.note.text()
    assert check.cross.cells.rows == 3


def test_compare_shows_every_method_and_a_click_adopts_one(app):
    app.sample("moons")
    tiles = app.page("Compare").pages.currentWidget().tiles
    assert all(tile.plot.shown.finished is not None for tile in tiles.values())
    app.click_at((0.5, 0.25), tiles["genie"].plot)
    assert app.shown.finished.algorithm.name == "genie"
    assert app.shown.finished.sizes.tolist() == [250, 250]


def test_compare_uses_the_legend_s_colors(app):
    app.sample("blobs")
    app.algorithm("hierarchical")
    app.press("Ctrl+R")
    tiles = app.page("Compare").pages.currentWidget().tiles
    for name in "kmeans", "gmm", "hierarchical", "genie":
        assert np.mean(tiles[name].plot.shown.moment.labels == app.shown.moment.labels) > 0.95


def test_two_pinned_results_show_the_points_that_differ(app):
    app.sample("moons")
    app.press("Ctrl+P")
    round_labels = app.shown.finished.labels
    app.algorithm("genie")
    app.press("Ctrl+P")
    compare = app.page("Compare")
    app.tab(compare.tabs, "Pinned")
    app.click(compare.pages.currentWidget().select)
    assert np.array_equal(
        app.shown.selection.rows, np.flatnonzero(round_labels != app.shown.finished.labels)
    )


def test_auto_adopts_its_choice_and_says_when_there_is_nothing(app):
    app.sample("circles")
    app.press("Ctrl+K")
    assert app.shown.finished.sizes.tolist() == [250, 250]
    assert app.summary.startswith("2 clear groups")
    assert f"{app.document.method.title} finds them" in app.summary
    app.sample("uniform")
    app.press("Ctrl+K")
    assert app.summary.startswith("No groups")
    app.choose(app.window.summary.others, "")  # the first
    assert app.shown.finished.clusters > 1
    assert "arbitrary segments" in app.summary


def test_views_never_change_the_clustering(app):
    app.sample("iris")
    app.press("Ctrl+R")
    result, bar = app.shown.result, app.window.views.view_bar
    assert app.shown.layout.kind is ViewKind.PCA
    app.pick(bar.kind, "Best pair")
    assert tuple(axis.column for axis in app.shown.layout.axes) == best_pair(result)
    app.pick(bar.y_column, "sepal width (cm)")
    assert app.shown.layout.xy[0, 1] == 3.5
    app.pick(bar.kind, "t-SNE")
    assert not app.window.commands["centroid"].isEnabled()
    app.pick(bar.color, "species")
    assert app.shown.coloring.names == ["setosa", "versicolor", "virginica"]
    assert app.shown.result is result


def test_a_view_that_cannot_be_drawn_gives_way_until_it_can(app):
    app.sample("iris")
    bar = app.window.views.view_bar

    def set_components(amount):
        with app.data_page() as page:
            app.type_in(page.preparation.fields["components"].box, amount)

    app.pick(bar.kind, "t-SNE")
    set_components(1)
    app.press("Ctrl+R")
    assert (app.shown.finished.clusters, app.shown.problem) == (3, "")
    assert app.shown.layout.kind is bar.kind.value is ViewKind.PCA
    assert "t-SNE needs two columns" in app.notice
    set_components(2)
    assert app.shown.layout.kind is bar.kind.value is ViewKind.TSNE
    assert "t-SNE" not in app.notice


def test_the_table_sorts_searches_and_shares_its_selection(app, data):
    app.open(data / "customers.csv")
    app.press("Ctrl+R")
    app.page("Rows")
    table = app.window.views.table
    header, age = table.grid.horizontalHeader(), table.grid.cells.titles.index("Age")
    table.grid.scrollTo(table.grid.cells.index(0, age))
    QTest.mouseClick(
        header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(age) + 12, 8)
    )
    app.settle()
    assert (np.diff(app.document.dataset.source["Age"].values[table.order]) >= 0).all()

    click_cell(app.window.legend.list, 1)
    app.click(table.only_selected)
    assert sorted(table.order) == np.flatnonzero(app.shown.result.row_labels == 1).tolist()
    app.click(table.only_selected)

    QTest.keyClicks(table.search, "account 1198")
    app.settle()
    click_cell(table.grid, 0, age)
    assert table.order.tolist() == app.shown.selection.rows.tolist() == [1198]


def test_a_name_typed_in_the_legend_stays_text_in_profiles_and_tips(app, tmp_path):
    lines = [f"<i>row {i}</i>,{i % 2 * 9 + i / 50},{i % 7 / 3}" for i in range(40)]
    (path := tmp_path / "odd.csv").write_text("\n".join(["name,<b>a</b>,b & c", *lines]))
    app.open(path)
    app.set("k", 2)
    app.press("Ctrl+R")
    click_cell(app.window.legend.list, 0, times=2)
    app.type_in(QApplication.focusWidget(), "<script>=1+1")
    assert "&lt;script&gt;=1+1" in hover.row_tip(app.shown, int(app.shown.moment.labels.argmin()))
    assert app.canvas.x_axis.label.toPlainText().strip() == "<b>a</b>"
    words = app.page("Profiles").cards.toPlainText()
    assert all(text in words for text in ("<script>=1+1", "<b>a</b>", "<i>row"))


def test_unusual_rows_are_left_out_in_one_undoable_step(app):
    app.sample("blobs")
    app.click_at((5, 8))
    app.command("unusual")
    assert 500 in app.shown.selection.rows
    app.answer("Leave them out")
    assert 500 not in app.shown.features.rows
    app.press("Ctrl+Z")
    assert len(app.shown.features.rows) == 501


def test_a_new_canvas_is_not_left_behind_the_profiles(app):
    app.sample("iris")
    app.page("Profiles")
    app.command("new")
    assert app.canvas.isVisible()
