import numpy as np
from driver import LEFT
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

AROUND_THE_LOWER_LEFT = [(0.5, 0.5), (4, 0.5), (4, 4), (0.5, 4)]


def points(app):
    return np.empty((0, 2)) if app.shown.layout is None else app.shown.layout.xy


def draw(app):
    for spot in [(1, 1), (2, 2), (3, 1), (8, 8), (9, 7)]:
        app.click_at(spot)


def test_a_click_adds_a_point_there_and_undo_takes_it_back(app):
    assert app.window.welcome.isVisible()
    app.click_at((2, 7))
    np.testing.assert_allclose(points(app), [(2, 7)], atol=0.04)
    assert not app.window.welcome.isVisible()
    app.press("Ctrl+Z")
    assert not len(points(app))
    app.press("Ctrl+Shift+Z")
    assert len(points(app)) == 1


def test_points_can_be_placed_and_moved_with_keys_alone(app):
    app.press("Shift+Up", times=3)
    app.press("Return")
    (first,) = points(app)
    assert first[1] > 5.5
    app.press("G")
    app.press("Shift+Right", times=4)
    app.press("G")
    (moved,) = points(app)
    assert (moved[0] > first[0] + 0.5, moved[1]) == (True, first[1])


def test_a_spray_stays_under_the_brush_and_is_one_undo(app):
    app.tool("brush")
    app.window.toolbar.brush_size.setValue(20)
    app.drag([(2, 2), (4, 2), (6, 2)])
    assert len(points(app)) > 40
    assert np.abs(points(app)[:, 1] - 2).max() * abs(app.canvas.mapping.scale[1]) <= 22
    app.press("Ctrl+Z")
    assert not len(points(app))


def test_the_eraser_takes_all_that_it_passes_over(app):
    draw(app)
    app.tool("erase")
    app.drag([(0, 0), (2.5, 2.5)])
    np.testing.assert_allclose(points(app), [(3, 1), (8, 8), (9, 7)], atol=0.04)


def test_lasso_drag_delete_and_clear_can_all_be_undone(app):
    draw(app)
    drawn = points(app)
    app.tool("select")
    app.drag(AROUND_THE_LOWER_LEFT)
    assert app.shown.selection.rows.tolist() == [0, 1, 2]
    app.drag([(2, 2), (2, 3), (2, 5)])
    np.testing.assert_allclose(points(app) - drawn, [(0, 3)] * 3 + [(0, 0)] * 2, atol=0.05)
    app.press("Del")
    assert (len(points(app)), len(app.shown.selection)) == (2, 0)
    app.command("clear")
    assert not len(points(app))
    app.press("Ctrl+Z", times=3)
    assert np.array_equal(points(app), drawn)


def test_the_result_follows_a_dragged_point(app):
    draw(app)
    app.set("k", 2)
    app.press("Ctrl+R")
    low, *_, high = app.shown.moment.labels
    app.drag([(3, 1), (5, 5), (7, 9)])
    assert app.shown.moment.labels.tolist() == [low, low, high, high, high]


def test_pan_zoom_and_fit_move_the_view_and_not_the_data(app):
    app.sample("blobs")
    document, fitted = app.document, app.canvas.mapping.box
    app.drag([(5, 6), (4, 6), (3, 6)])
    np.testing.assert_allclose(app.canvas.mapping.box - fitted, [(2, 0), (2, 0)], atol=0.05)
    at, keys = QPointF(app.pixel((3, 3))), Qt.KeyboardModifier.NoModifier
    turn = at, at, at.toPoint() * 0, QPointF(0, 360).toPoint(), Qt.MouseButton.NoButton, keys
    QApplication.sendEvent(
        app.canvas.viewport(), QWheelEvent(*turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert np.ptp(app.canvas.mapping.box[:, 1]) < 0.7 * np.ptp(fitted[:, 1])
    app.press("F")
    np.testing.assert_allclose(app.canvas.mapping.box, fitted, atol=0.1)
    assert app.document is document


def test_too_few_points_get_a_message_and_the_next_point_mends_it(app):
    app.press("Right")
    assert "no points" in app.notice
    app.click_at((1, 1))
    app.press("Ctrl+R")
    assert "3 clusters from 1 distinct row" in app.notice
    app.click_at((5, 1))
    app.click_at((5, 8))
    assert (app.notice, app.shown.finished.clusters) == ("", 3)


def test_a_tool_with_no_meaning_in_the_view_is_disabled_and_says_why(app):
    app.sample("iris")
    add = app.window.commands["add"]
    assert not add.isEnabled()
    assert "4 columns are clustered" in add.toolTip()
    app.click_at((0, 0))
    assert not app.document.dataset.edited


def test_the_probe_answers_without_refitting_and_can_then_add(app):
    app.sample("retail")
    app.tool("centroid")
    app.type_position(5.39, 2.27)
    app.type_position(5.53, 3.34)
    app.press("Ctrl+R")
    result = app.shown.result
    app.tool("probe")
    app.type_position(6.5, 3.1)
    assert "Joins Cluster 1" in app.notice
    assert app.shown.result is result
    app.answer("Add it and refit")
    assert (points(app)[-1].tolist(), app.shown.finished.labels[-1]) == ([6.5, 3.1], 1)


def test_a_control_reached_with_tab_keeps_the_space_bar(app):
    app.sample("blobs")
    gmm = app.window.method.buttons["gmm"]
    for _ in range(80):
        if not gmm.hasFocus():
            app.press("Tab")
    app.press("Space")
    assert (app.document.algorithm, app.window.playback.playing) == ("gmm", False)


def test_a_refused_play_does_not_set_off_later_and_offers_a_k_that_works(app):
    app.click_at((5, 5))
    app.press("Space")
    draw(app)
    assert (app.shown.moment, app.document.settings.get("k")) == (None, None)
    app.set("k", 9)
    app.press("Ctrl+R")
    app.answer("Use k = 6")
    assert app.shown.finished.clusters == 6


def test_undo_ends_a_drag_that_is_under_way(app):
    draw(app)
    surface = app.canvas.viewport()
    QTest.mousePress(surface, LEFT, pos=app.pixel((1, 1)))
    QTest.mouseMove(surface, app.pixel((1, 3)))
    app.press("Ctrl+Z", times=3)
    QTest.mouseMove(surface, app.pixel((1, 5)))
    QTest.mouseRelease(surface, LEFT)
    app.settle()
    np.testing.assert_allclose(points(app), [(1, 1), (2, 2), (3, 1)], atol=0.04)
