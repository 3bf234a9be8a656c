"""The side panels arrive, keep their widths, and fold away on a small screen."""

import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from clusterlab.teaching.lessons.library import built_in


def resize(app, width, height=700):
    app.window.resize(width, height)
    app.settle()
    return app.window.panes.sizes()


def open_panels(app):
    return app.window.left.isVisible(), app.window.right.isVisible()


def test_the_results_arrive_with_the_first_result_and_leave_with_the_points(app):
    app.sample("blobs")
    assert open_panels(app) == (True, False)
    app.press("Right")
    assert open_panels(app) == (True, True)
    app.command("forget")
    assert open_panels(app) == (True, True)
    app.command("clear")
    assert open_panels(app) == (True, False)


def test_a_chart_that_needs_no_result_brings_its_panel(app):
    app.sample("blobs")
    app.press("X")
    assert app.window.charts.page.isVisible()
    assert "Play or Run" in app.window.legend.list.placeholder


def test_a_dragged_width_stays(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    before, handle = resize(app, 1366), app.window.panes.handle(2)
    assert app.window.charts.tabs.sizeHint().width() <= before[2]
    QTest.mousePress(handle, LEFT, pos=QPoint(5, 50))
    QTest.mouseMove(handle, QPoint(-95, 50))
    QTest.mouseRelease(handle, LEFT)
    assert resize(app, 1300)[2] == before[2] + 100


def test_on_a_small_screen_the_panels_take_turns(app):
    header = app.window.header
    app.sample("blobs")
    app.press("Ctrl+R")
    assert not header.method.isVisible()
    resize(app, 1024, 610)
    assert open_panels(app) == (True, False)
    app.click(header.results)
    assert open_panels(app) == (False, True)
    app.press("F7")
    assert open_panels(app) == (True, False)
    resize(app, 1366)
    assert open_panels(app) == (True, True)
    assert not header.results.isVisible()


def test_a_panel_that_the_user_folded_has_a_button_to_bring_it_back(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    app.press("F8")
    app.set("k", 5)
    assert open_panels(app) == (True, False)
    app.click(app.window.header.results)
    assert open_panels(app) == (True, True)


def test_find_clusters_shows_its_answer_on_a_small_screen(app):
    resize(app, 1024, 610)
    app.sample("iris")
    app.click(app.page("Data").find_clusters)
    assert app.window.summary.headline.isVisible()
    assert app.canvas.isVisible()


@pytest.mark.parametrize("width", [910, 1024])
def test_beside_a_lesson_the_canvas_stays_the_widest(app, width):
    app.window.lessons.start(built_in()[2])
    sizes = resize(app, width, 490)
    assert sizes[1] == max(sizes) >= 390


def test_in_a_lesson_the_canvas_holds_still_and_the_list_is_under_the_method(app):
    app.window.lessons.start(built_in()[1])
    app.settle()
    before = app.canvas.mapping
    assert app.canvas.width() > app.window.width() / 2
    app.click_at((5.39, 2.27))
    app.click_at((5.53, 3.34))
    app.press("Ctrl+R")
    assert app.canvas.mapping == before
    assert open_panels(app) == (True, False)
    assert app.window.left.isAncestorOf(app.window.legend)
    assert app.window.header.results.text() == "Charts"
    app.click(app.window.header.results)
    assert app.window.charts.isVisible()
    app.press("F8")
    app.click(app.window.lessons.panel.close_button)
    assert open_panels(app) == (True, True)
    assert app.window.right.isAncestorOf(app.window.legend)


def test_the_results_wait_until_the_centroids_are_placed(app):
    app.sample("retail")
    app.tool("centroid")
    before = app.canvas.mapping
    app.click_at((5.39, 2.27))
    app.click_at((5.53, 3.34))
    assert app.canvas.mapping == before
    app.press("Right")
    assert open_panels(app) == (True, True)


def test_more_methods_is_shaded_only_while_one_of_them_is_chosen(app):
    others = app.window.method.others
    app.canvas.setFocus()
    before = others.grab().toImage()
    app.algorithm("spectral")
    assert others.isChecked()
    app.algorithm("kmeans")
    assert others.grab().toImage() == before
