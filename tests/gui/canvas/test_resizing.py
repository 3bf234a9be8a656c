import numpy as np
import pytest
from PySide6.QtCore import QSize

from clusterlab_gui.plotting.picture_files import image_of


def click_at_both_edges(app):
    mapping = app.canvas.mapping
    for across in (12, mapping.width - 12):
        app.click_at(mapping.spot(np.array([across, 0.8 * mapping.height])))


def in_view(app):
    mapping = app.canvas.mapping
    return mapping.shows(mapping.pixels(app.shown.layout.xy), -3.0)


def test_points_in_view_stay_in_view_on_a_narrower_canvas(app):
    click_at_both_edges(app)
    app.canvas.setFixedWidth(app.canvas.width() - 350)
    app.settle()
    assert in_view(app).tolist() == [True, True]


def test_a_view_that_was_zoomed_in_is_not_fitted_anew(app):
    app.sample("blobs")
    app.press("+", times=4)
    before = app.canvas.mapping
    app.canvas.setFixedWidth(app.canvas.width() - 100)
    app.settle()
    assert app.canvas.mapping.box[:, 0] == pytest.approx(before.box[:, 0])


def test_a_picture_of_another_shape_leaves_the_view_alone(app):
    click_at_both_edges(app)
    before = app.canvas.mapping
    image_of(app.canvas, QSize(300, 900))
    assert app.canvas.mapping == before
