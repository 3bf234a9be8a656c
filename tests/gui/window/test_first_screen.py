"""The window starts small, and grows with the work."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QTabBar

from clusterlab.algorithms.registry import ALGORITHMS


def controls(app):
    kinds = QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QTabBar
    return [own for kind in kinds for own in app.window.findChildren(kind) if own.isVisible()]


def toolbar(app):
    return [name for name, own in app.window.toolbar.buttons.items() if own.isVisible()]


def test_the_first_screen_has_few_controls_and_each_can_be_used(app):
    app.settle()
    assert len(controls(app)) <= 25
    assert all(control.isEnabled() for control in controls(app))
    assert toolbar(app) == ["open", "samples", "add", "brush"]
    assert not app.window.timeline.play.isVisible()


def test_every_method_is_a_click_or_two_away(app):
    for name in ALGORITHMS:
        app.algorithm(name)
        assert app.document.algorithm == name


def test_a_picture_opens_its_sample(app):
    app.settle()
    app.click(app.window.welcome.samples["moons"])
    assert app.document.dataset.source.name == "Moons"
    assert not app.window.welcome.isVisible()


def test_the_first_point_brings_the_tools_and_does_not_move_the_canvas(app):
    def place():
        return app.canvas.mapTo(app.window, QPoint()), app.canvas.size()

    app.settle()
    before = place()
    app.click_at((1, 8))
    assert place() == before
    assert {"select", "erase", "undo"} <= set(toolbar(app))
    assert app.window.timeline.play.isVisible()
    assert app.window.views.tabs.isVisible()


def test_a_tool_without_a_button_keeps_its_key(app):
    app.press("C")
    assert app.window.toolbox.current.name == "Centroid"
    assert "centroid" in toolbar(app)


def test_the_caption_is_large_and_whole_at_every_step(app):
    caption = app.window.timeline.caption
    app.sample("blobs")
    height = app.canvas.height()
    while app.shown.finished is None:
        app.press("Right")
        assert caption.text() == app.shown.moment.caption
        assert caption.fitted_font().pointSizeF() >= 1.6 * app.window.font().pointSizeF()
        assert app.canvas.height() == height
