import pytest
from PySide6.QtWidgets import QWidget

from clusterlab.algorithms.registry import ALGORITHMS


def appearance(app):
    window = app.window
    return (
        {widget for widget in window.findChildren(QWidget) if widget.isVisible()},
        window.geometry(),
        window.minimumSizeHint().width(),
        window.windowState(),
        window.panes.sizes(),
        window.views.title,
        window.canvas.font().pointSizeF(),
        window.commands["stop"].shortcuts(),
        app.shown.display,
    )


@pytest.mark.parametrize("key", ["Esc", "F5"])
def test_it_fills_the_screen_and_puts_everything_back(app, key):
    app.sample("blobs")
    app.press("Ctrl+2")
    window, before, font = app.window, appearance(app), app.canvas.font().pointSizeF()

    app.press("F5")
    assert window.isFullScreen()
    assert app.shown.display.magnify > 1
    assert app.canvas.font().pointSizeF() > font
    for part in (window.left, window.right, window.toolbar, window.menuBar(), window.views.table):
        assert not part.isVisible()

    app.press(key)
    assert appearance(app) == before
    assert not window.commands["present"].isChecked()


def test_keys_alone_give_a_demonstration(app):
    app.press("F5")
    banner = app.window.classroom.presentation.banner
    app.press("D")
    app.press("Right")
    app.press("PgDown")
    assert app.shown.moment.index == 1
    assert banner.caption.text() == app.shown.moment.caption

    for key in ("Up", "Up", "Down", "N", "End"):
        app.press(key)
    assert app.shown.finished.clusters == 5
    assert banner.setting.text() == "Blobs  ·  k-means  ·  k = 5  ·  seed 1"

    app.press("D")
    app.press("4")
    app.press("Home")
    eps = app.shown.result.parameters["eps"]
    app.press("Up")
    assert banner.setting.text().startswith("Moons  ·  DBSCAN")
    assert app.document.settings["eps"] > eps
    app.press("Space")
    assert "pause" in banner.keys.text()


def test_every_algorithm_has_a_setting_to_turn(app):
    app.sample("retail")
    app.press("Ctrl+R")
    app.press("F5")
    for key, name in enumerate(ALGORITHMS, start=1):
        app.press(str(key % 10))
        before = app.shown.result.parameters
        app.press("Up")
        assert app.shown.result.algorithm.name == name
        assert app.shown.result.parameters != before


def test_its_keys_do_nothing_afterwards(app):
    app.sample("retail")
    app.press("F5", times=2)
    document = app.document
    for key in ("D", "N", "2", "Up"):
        app.press(key)
    assert app.document is document
    app.press("Ctrl+A")
    app.press("Esc")
    assert not app.shown.selection


def test_a_digit_answers_a_question_rather_than_switching_algorithm(app):
    app.sample("retail")
    app.press("F5")
    app.press("Ctrl+G")
    app.press("Right")
    app.press("2")
    app.press("1")
    assert (app.document.algorithm, app.window.classroom.game.guesses) == ("kmeans", 1)


def test_explain_stands_beside_the_canvas_in_large_type(app):
    app.sample("retail")
    usual, before = app.window.font().pointSizeF(), appearance(app)
    app.press("F5")
    app.press("End")
    app.press(".")
    page = app.window.classroom.presentation.explanation
    assert app.window.isFullScreen()
    assert "whose centroid is nearest" in page.text.toPlainText()
    assert min(page.text.font().pointSizeF(), page.code.font().pointSizeF()) >= 1.2 * usual
    assert page.width() < app.canvas.width()

    app.press("X")
    assert not page.isVisible()
    app.press("X")
    assert page.isVisible()
    app.press("Esc")
    assert not page.isVisible()
    assert appearance(app)[1] == before[1]
