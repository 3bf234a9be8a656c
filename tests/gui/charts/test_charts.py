import numpy as np
import pytest
from PySide6.QtGui import QColor

from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.samples import SAMPLES
from clusterlab.tables.table import Table
from clusterlab_gui.charts.condensed_chart import outlines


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


def test_the_condensed_tree_shows_the_chosen_clusters_and_goes_to_a_threshold(app):
    app.sample("uneven-density")
    app.algorithm("hdbscan")
    app.press("Ctrl+R")
    chart, moment = app.chart("Tree").chart, app.shown.moment
    tree = moment.frame.condensed.tree
    for own, group in enumerate(tree.chosen):
        (left, top), *_, (right, _) = outline = outlines(tree)[group]
        inside = (left + right) / 2, 0.4 * top + 0.6 * outline[:, 1].min()
        if own:  # the first is too short to look under its number
            assert color_at(chart, inside) == QColor(moment.color_of(own))
        assert f"{tree.sizes[group]} rows" in chart.tip_at(np.array(inside))
    wanted = moment.result.frames[-3]
    app.click_at((100, -1 / wanted.condensed.threshold), chart)
    assert app.shown.moment.frame is wanted


def test_a_branch_s_area_is_its_stability():
    result = SAMPLES["moons"].document().with_algorithm("hdbscan").run()
    tree = result.final.condensed.tree
    for group, outline in list(outlines(tree).items())[1:]:
        x, y = outline.T
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        assert area == pytest.approx(tree.stabilities[group], rel=0.05)


def test_a_small_tree_names_its_leaves(app, tmp_path):
    (path := tmp_path / "towns.csv").write_text("name,x,y\nAsh,0,0\nBay,9,9\nCove,0,1\nDale,9,7\n")
    app.open(path)
    app.algorithm("hierarchical")
    app.press("Ctrl+R")
    chart = app.chart("Tree").chart
    names = [chart.tip_at(np.array([leaf, 0])) for leaf in range(4)]
    assert {frozenset(names[:2]), frozenset(names[2:])} == {
        frozenset(["Ash", "Cove"]),
        frozenset(["Bay", "Dale"]),
    }
    under = [(x, chart.mapping.bottom / 2) for x in np.linspace(-0.3, 0.3, 30)]
    assert len({color_at(chart, xy).name() for xy in under}) > 2


def test_the_progress_chart_takes_the_squares_of_huge_values(app):
    columns = dict(zip("ab", np.random.default_rng(0).normal(size=(2, 60)) * 1e90, strict=True))
    document = Document.of_table(Table.of_numbers(columns)).with_preparation(scale="none")
    app.window.saver.load(Project(document))
    app.press("Ctrl+R")
    progress = app.chart("Progress").chart
    assert progress.mapping.shows(progress.mapping.pixels(progress.xy)).all()
