import re

import numpy as np
import pytest

from clusterlab.algorithms.registry import ALGORITHMS


def open_explain(app):
    return app.chart("Explain")


def picture(app):
    return app.canvas.grab().toImage()


def test_a_click_selects_a_point_and_the_steps_show_its_arithmetic(app):
    app.sample("retail")
    app.tool("centroid")
    app.type_position(5.39, 2.27)
    app.type_position(5.53, 3.34)
    app.tool("add")
    page = open_explain(app)
    assert "click it" in page.text.toPlainText()

    app.click_at(xy := app.shown.layout.xy[1])
    assert app.document.dataset.rows == 30
    app.press("Home")
    app.press("Right")
    assert page.code.accessibleDescription().startswith("Assign")
    assert page.subject.text() == "Row 2 · Cluster 0"
    for centroid in ((5.39, 2.27), (5.53, 3.34)):
        assert f"{np.hypot(*(xy - centroid)):.4g}" in page.text.toPlainText()

    app.press("Right")
    assert page.code.accessibleDescription().startswith("Move")
    assert re.search(r"Sum ÷ 7.*5\.127.*2\.59", page.text.toPlainText(), re.DOTALL)


def test_keys_and_buttons_go_from_point_to_point(app):
    app.sample("retail")
    app.press(",")
    page = app.window.charts.page
    assert page.subject.text() == "Row 30"
    app.press(".", times=2)
    app.click(page.next)
    assert app.shown.selection.rows.tolist() == [2]
    app.click(page.previous)
    assert page.subject.text() == "Row 2"


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_is_explained_and_marked_on_the_canvas(app, name):
    app.sample("iris")
    app.algorithm(name)
    app.press("Ctrl+R")
    app.press(".")
    page = app.window.charts.page
    assert page.code.accessibleDescription()
    assert len(page.text.toPlainText()) > 80
    assert page.text.horizontalScrollBar().maximum() == 0
    marked = picture(app)
    app.tab(app.window.charts.tabs, "Check")
    assert picture(app) != marked


def test_the_silhouette_is_the_one_in_the_chart_and_waits_for_the_end(app):
    app.sample("iris")
    app.press("Right")
    app.press(".")
    page = app.window.charts.page
    app.tab(page.topics, "Silhouette")
    assert "Press Run" in page.text.toPlainText()
    app.press("Ctrl+R")
    assert f"= {app.shown.result.score.values[0]:.3g}" in page.text.toPlainText()
    assert "scaled units" in page.text.toPlainText()


def test_a_merge_is_explained_with_no_point_selected(app):
    app.sample("retail")
    app.algorithm("hierarchical")
    app.press("X")
    app.press("Right", times=2)
    assert "Group A (1 point) and group B (1 point)" in app.window.charts.page.text.toPlainText()


def test_the_users_names_stay_text(app, tmp_path):
    rows = [f"<i>{name}</i>,{x},{x * x % 7}.5" for x, name in enumerate("abcdefgh", start=3)]
    (path := tmp_path / "odd.csv").write_text("\n".join(["name,n,<b>size</b>", *rows]))
    app.open(path)
    app.press(".")
    app.press("Right", times=5)
    page = app.window.charts.page
    assert "<b>size</b>" in page.text.toPlainText()
    assert page.subject.text().startswith("<i>a</i>")


def test_an_empty_canvas_keeps_the_add_tool(app):
    page = open_explain(app)
    app.click_at((3, 4))
    assert app.document.dataset.rows == 1
    assert page.next.isEnabled()
