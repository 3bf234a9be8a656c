import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QScrollBar,
    QTabBar,
)

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab.analysis.projections import ViewKind
from clusterlab_gui.canvas import hover
from clusterlab_gui.canvas.layers.regions import voronoi_cell
from clusterlab_gui.plotting.markers import Marker
from clusterlab_gui.plotting.picture_files import image_of
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.raster import rasterize


def chart(app, title):
    app.tab(app.window.charts.tabs, title)
    return app.window.charts.page


def page(app, title):
    app.tab(app.window.views.tabs, title)
    return app.window.views.pages.currentWidget()


def click_cell(grid, row, column=0, times=1):
    at = grid.visualRect(grid.cells.index(row, column)).center()
    QTest.mouseClick(grid.viewport(), LEFT, pos=at)
    if times == 2:
        QTest.mouseDClick(grid.viewport(), LEFT, pos=at)


def color_at(plot, xy):
    return plot.viewport().grab().toImage().pixelColor(*plot.position_of(np.array(xy)).astype(int))


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)


def test_choose_k_marks_the_best_and_a_click_applies_it(app):
    app.sample("blobs")
    app.set("k", 2)
    choose = chart(app, "Choose k")
    assert (choose.best, [bar.place for bar in choose.chart.bars]) == (4, list(range(2, 11)))
    app.click_at((4, 0.3), choose.chart)
    assert app.shown.finished.silhouette == choose.chart.bars[2].value
    app.type_in(choose.last, 3)
    assert "edge of the range" in choose.note.text()


def test_silhouette_bars_have_their_clusters_colors_and_select_their_points(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    bars = chart(app, "Silhouette").chart
    assert color_at(bars, (0.3, -60)) == QColor(app.shown.moment.colors[0])
    app.drag([(0.3, -5), (0.3, -80), (0.3, -143)], bars)
    assert np.array_equal(app.shown.selection.rows, np.flatnonzero(app.shown.moment.labels == 0))


def test_the_progress_chart_goes_to_a_step(app):
    app.sample("uniform")
    app.press("Ctrl+R")
    progress = chart(app, "Progress").chart
    assert (np.diff(progress.xy[:, 1]) <= 1e-9).all()
    app.click_at(progress.xy[1], progress)
    assert app.shown.moment.frame.step == "move"


def test_dragging_the_cut_line_recolors_and_is_one_undo(app):
    app.sample("blobs")
    app.algorithm("hierarchical")
    app.press("Ctrl+R")
    tree, heights = chart(app, "Tree").chart, app.shown.moment.frame.tree.heights
    app.drag([(250, heights[-3:-1].mean()), (250, heights[-2:].mean())], tree)
    assert app.shown.finished.clusters == 2
    app.press("Ctrl+Z")
    assert app.shown.finished.clusters == 4


def test_the_eps_line_and_the_bandwidth_chart_set_their_radius(app):
    app.sample("moons")
    app.algorithm("dbscan")
    app.drag([(50, 0.1), (50, 0.06)], chart(app, "Choose eps").chart)
    assert app.shown.finished.parameters["eps"] == pytest.approx(0.06, abs=0.003)
    app.algorithm("meanshift")
    curve = chart(app, "Bandwidth").chart
    app.click_at(curve.xy[-2], curve)
    assert app.shown.finished.parameters["bandwidth"] == pytest.approx(
        np.exp(curve.xy[-2, 0]), 0.03
    )


def test_check_shows_stability_and_known_groups(app):
    app.sample("wine")
    app.press("Ctrl+R")
    check = chart(app, "Check")
    assert check.note.text() == "Every cluster holds up."
    app.pick(check.against, "Known groups: cultivar")
    assert "Adjusted Rand 0.90" in check.note.text()
    assert check.cross.cells.rows == 3


def test_compare_shows_every_method_and_a_click_adopts_one(app):
    app.sample("moons")
    tiles = page(app, "Compare").pages.currentWidget().tiles
    assert all(tile.plot.shown.finished is not None for tile in tiles.values())
    app.click_at((0.5, 0.25), tiles["genie"].plot)
    assert app.shown.finished.algorithm.name == "genie"
    assert app.shown.finished.sizes.tolist() == [250, 250]


def test_compare_uses_the_legend_s_colors(app):
    app.sample("blobs")
    app.algorithm("hierarchical")
    app.press("Ctrl+R")
    tiles = page(app, "Compare").pages.currentWidget().tiles
    for name in "kmeans", "gmm", "hierarchical", "genie":
        assert np.mean(tiles[name].plot.shown.moment.labels == app.shown.moment.labels) > 0.95


def test_two_pinned_results_show_the_points_that_differ(app):
    app.sample("moons")
    app.press("Ctrl+P")
    round_labels = app.shown.finished.labels
    app.algorithm("genie")
    app.press("Ctrl+P")
    compare = page(app, "Compare")
    app.tab(compare.tabs, "Pinned")
    app.click(compare.pages.currentWidget().select)
    assert np.array_equal(
        app.shown.selection.rows, np.flatnonzero(round_labels != app.shown.finished.labels)
    )


def test_auto_adopts_its_choice_and_says_when_there_is_nothing(app):
    app.sample("circles")
    app.click(app.window.algorithms.auto)
    assert app.shown.finished.sizes.tolist() == [250, 250]
    assert app.notice.startswith(ALGORITHMS[app.document.algorithm].title)
    app.sample("uniform")
    app.click(app.window.algorithms.auto)
    assert "no clear clusters" in app.notice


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


def test_the_table_sorts_searches_and_shares_its_selection(app, data):
    app.open(data / "customers.csv")
    app.press("Ctrl+R")
    page(app, "Table")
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
    words = page(app, "Profiles").cards.toPlainText()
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


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_step_is_drawn_and_fits_a_lab_laptop(app, name, theme):
    app.command(theme)
    app.sample("stretched")
    for switch in ("regions", "spokes", "shapes", "row_names"):
        app.command(switch)
    app.algorithm(name)
    pictures = set()
    for keys in ("Right", "Right", "Ctrl+R"):
        app.press(keys)
        pictures.add(image_of(app.canvas, QSize(400, 300)).constBits().tobytes())
    assert len(pictures) > 1 or not ALGORITHMS[name].stepped
    assert app.window.size().toTuple() == (1366, 738)
    assert not app.window.left.verticalScrollBar().isVisible()


def test_every_control_has_a_name_and_can_be_reached_by_keys(app, data):
    app.open(data / "customers.csv")
    for name in ALGORITHMS:
        app.algorithm(name)
    page(app, "Table")
    kinds = QAbstractButton, QComboBox, QAbstractSlider, QAbstractSpinBox
    controls = [control for kind in kinds for control in app.window.findChildren(kind)]
    for control in controls:
        built_in = isinstance(control, QScrollBar) or isinstance(
            control.parent(), QAbstractItemView | QTabBar
        )
        in_a_menu_too = control.parent() is app.window.toolbar
        if control.isVisible() and not built_in and not in_a_menu_too:
            assert control.accessibleName() or control.text()
            assert control.toolTip()
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_a_region_is_what_is_nearest_to_its_centroid():
    sites, square = (
        np.array([[2.0, 5], [6, 5], [6, 9]]),
        np.array([[0.0, 0], [10, 0], [10, 10], [0, 10]]),
    )
    corners = {tuple(corner) for corner in voronoi_cell(sites, 1, square).round(9)}
    assert corners == {(4, 0), (10, 0), (10, 7), (4, 7)}


def test_in_a_raster_no_cluster_hides_another_and_no_point_is_left_out():
    xy = np.vstack([np.random.default_rng(0).normal(3, 0.3, (50_000, 2)), [[9, 9]]])
    codes = (np.arange(len(xy)) >= 25_000).astype(np.int32)
    markers, mapping = [Marker("#ff0000"), Marker("#0000ff")], PixelMapping(0, 0, 10, 10, 200, 200)
    style = {"radius": 1.0, "opacity": 0.6, "density": 2.0, "dark": False}
    image = rasterize(xy, codes, markers, mapping, **style)
    backward = rasterize(xy[::-1].copy(), codes[::-1].copy(), markers, mapping, **style)
    assert image.size().toTuple() == (400, 400)
    assert np.abs(pixels(image) - pixels(backward)).max() <= 1
    middle = image.pixelColor(120, 280)
    assert middle.red() == pytest.approx(middle.blue(), abs=25)
    assert image.pixelColor(360, 40).alpha() > 100


def test_the_appearance_does_not_jump_where_markers_give_way_to_the_raster(app):
    ink = []
    for size in (2000, 2001):
        app.window.opener.sample("uniform", {"size": size})
        app.settle()
        ink.append((255 - pixels(image_of(app.canvas, QSize(700, 500)))[..., :3]).sum())
    assert ink[1] == pytest.approx(ink[0], rel=0.05)


def test_the_panels_follow_the_window_until_a_handle_is_dragged(app):
    window, panes = app.window, app.window.panes

    def resize(width):
        window.resize(width, 700)
        app.settle()
        return panes.sizes()

    narrow, wide = resize(900), resize(1366)
    assert narrow[1] == max(narrow)
    assert narrow[2] < window.charts.tabs.sizeHint().width() <= wide[2]
    app.algorithm("dbscan")
    assert window.charts.tabs.sizeHint().width() <= wide[2]
    handle = panes.handle(2)
    QTest.mousePress(handle, LEFT, pos=QPoint(5, 50))
    QTest.mouseMove(handle, QPoint(-95, 50))
    QTest.mouseRelease(handle, LEFT)
    assert resize(1300)[2] == wide[2] + 100
