import numpy as np
from PySide6.QtGui import QColor


def color_at(plot, xy):
    return plot.viewport().grab().toImage().pixelColor(*plot.position_of(np.array(xy)).astype(int))


def test_silhouette_bars_have_their_clusters_colors_and_select_their_points(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    bars = app.chart("Silhouette").chart
    assert color_at(bars, (0.3, -60)) == QColor(app.shown.moment.colors[0])
    app.drag([(0.3, -5), (0.3, -80), (0.3, -143)], bars)
    assert np.array_equal(app.shown.selection.rows, np.flatnonzero(app.shown.moment.labels == 0))


def test_the_progress_chart_goes_to_a_step(app):
    app.sample("uniform")
    app.press("Ctrl+R")
    progress = app.chart("Progress").chart
    assert (np.diff(progress.xy[:, 1]) <= 1e-9).all()
    app.click_at(progress.xy[1], progress)
    assert app.shown.moment.frame.step == "move"


def test_dragging_the_cut_line_recolors_and_is_one_undo(app):
    app.sample("blobs")
    app.algorithm("hierarchical")
    app.press("Ctrl+R")
    tree, heights = app.chart("Tree").chart, app.shown.moment.frame.merges.tree.heights
    app.drag([(250, heights[-3:-1].mean()), (250, heights[-2:].mean())], tree)
    assert app.shown.finished.clusters == 2
    app.press("Ctrl+Z")
    assert app.shown.finished.clusters == 4
