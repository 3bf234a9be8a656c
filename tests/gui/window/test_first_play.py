import numpy as np

CLICKS = [(1, 1), (1.5, 1.2), (1.2, 1.8), (8, 2), (8.4, 2.5), (8.6, 1.8), (4, 8), (4.6, 8.3)]


def draw(app):
    low, high = app.canvas.mapping.box
    for spot in CLICKS:
        app.click_at(low + (high - low) * (0.1 + 0.08 * np.array(spot)))


def test_the_first_run_on_drawn_points_shows_centroids_traveling(app):
    assert not app.window.saver.modified
    assert not app.window.commands["undo"].isEnabled()
    draw(app)
    app.command("step")
    placed = app.shown.moment.frame.centers
    app.press("Ctrl+R")
    result = app.shown.finished
    assert sorted(result.sizes) == [2, 3, 3]
    extent = np.ptp(result.features.points, axis=0).max()
    assert np.linalg.norm(result.final.centers - placed, axis=1).mean() > 0.2 * extent


def test_drawn_samples_and_a_new_canvas_start_far_off_but_tables_do_not(app):
    app.sample("blobs")
    assert app.document.settings["start"] == "distant"
    assert not app.window.saver.modified
    app.sample("iris")
    assert "start" not in app.document.settings
    app.press("Ctrl+N")
    assert app.document.settings["start"] == "distant"


def test_going_back_to_a_pin_keeps_its_start(app):
    app.sample("blobs")
    app.workspace.apply(app.document.with_settings(start=None), "Set start")
    app.press("Ctrl+R")
    app.press("Ctrl+P")
    app.workspace.apply(app.document.with_settings(k=2), "Set k")
    app.press("Ctrl+4")
    page = app.window.views.pages.currentWidget()
    app.tab(page.tabs, "Pinned")
    app.click(page.pages.currentWidget().sides[0].plot.viewport())
    assert app.document.settings == {"k": 4}
