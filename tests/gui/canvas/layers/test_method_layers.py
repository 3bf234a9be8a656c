"""What the canvas shows of a method at work."""

import numpy as np
from driver import wait_until
from PySide6.QtGui import QColor


def color_at(app, xy):
    return app.canvas.viewport().grab().toImage().pixelColor(app.pixel(xy))


def is_blank(app, xy):
    return color_at(app, xy) == QColor(app.shown.display.theme.paper)


def hue_gap(color, other):
    return abs((color.hue() - QColor(other).hue() + 180) % 360 - 180)


def test_gmm_tints_each_spot_as_it_would_label_it(app):
    app.sample("stretched")
    app.algorithm("gmm")
    app.press("Ctrl+R")
    result, colors = app.shown.result, app.shown.moment.colors
    for spot in ((-6, 4), (5, -4), (-7, -3.9)):
        assert hue_gap(color_at(app, spot), colors[result.predict([spot])[0]]) < 8
    app.command("backdrop")
    assert is_blank(app, (-6, 4))


def test_dbscan_tints_what_a_new_point_could_join(app):
    app.sample("moons")
    app.algorithm("dbscan")
    app.set("eps", 0.2)
    app.press("Ctrl+R")
    xy, result = app.shown.layout.xy, app.shown.result
    rim = xy[np.abs(xy[:, 0] + 0.4) < 0.05].max(axis=0)
    inside, outside = rim + np.array([-0.03, 0.1]), rim + np.array([-0.3, 0.2])
    near, far = result.predict([inside, outside], force=True)
    assert hue_gap(color_at(app, inside), app.shown.moment.colors[near]) < 8
    assert far == -1
    assert is_blank(app, outside)


def test_mean_shift_s_hill_rises_toward_the_points(app):
    app.sample("blobs")
    app.algorithm("meanshift")
    app.set("bandwidth", 2)
    app.press("Ctrl+R")
    x, y = app.shown.result.centers[app.shown.result.centers[:, 1].argmax()]
    heights = [-color_at(app, (x - off, y)).lightness() for off in (4, 2.3, 1.4)]
    assert heights[0] < heights[1] < heights[2]


def test_guess_first_is_not_given_away_by_the_backdrop(app):
    app.sample("stretched")
    app.algorithm("gmm")
    app.press("Right", times=3)
    assert not is_blank(app, (7, -4))
    app.press("Ctrl+G")
    assert is_blank(app, (7, -4))


def test_in_the_embedding_a_click_selects_what_is_there_and_adds_nothing(app):
    app.sample("moons")
    app.algorithm("spectral")
    app.press("Right", times=2)
    document, spot = app.document, app.shown.standing.xy[0]
    wait_until(lambda: is_blank(app, app.shown.layout.xy[app.shown.layout.xy[:, 1].argmax()]))
    assert not app.canvas.x_axis.ticks(0, 1, 500)
    app.click_at(spot)
    assert app.document is document
    app.press("Right", times=2)
    assert np.array_equal(
        app.shown.selection.rows,
        np.flatnonzero(app.shown.moment.labels == app.shown.moment.labels[0]),
    )
    assert app.window.toolbox.current is app.window.toolbox.add
    assert app.canvas.x_axis.ticks(0, 1, 500)


def test_hdbscan_s_tree_is_drawn_between_the_points(app):
    app.sample("uneven-density")
    app.algorithm("hdbscan")
    app.press("Right", times=2)
    ends = app.shown.layout.xy[app.shown.moment.frame.links()]
    middle = ends[np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).argmax()].mean(axis=0)
    around = middle + np.array([[0, -1], [0, 0], [0, 1]]) / app.canvas.mapping.scale
    assert not all(is_blank(app, spot) for spot in around)
    app.press("Ctrl+R")
    assert all(is_blank(app, spot) for spot in around)


def test_k_means_plus_plus_can_be_stepped_with_every_layer_on(app):
    app.sample("blobs")
    app.pick(app.field("start").chooser, "k-means++")
    app.press("Right")
    app.command("regions")
    app.command("spokes")
    for placed in (1, 2, 3, 4, 4):
        assert len(app.shown.moment.frame.centers) == placed
        assert (app.shown.moment.chances is None) == (placed == 4)
        app.canvas.grab()
        app.press("Right")


def test_a_point_that_is_added_among_the_picks_leaves_k_alone(app):
    app.sample("blobs")
    app.pick(app.field("start").chooser, "k-means++")
    app.press("Right", times=2)
    app.click_at((5, 5))
    app.press("Ctrl+R")
    assert (app.document.dataset.rows, app.shown.finished.clusters) == (501, 4)
