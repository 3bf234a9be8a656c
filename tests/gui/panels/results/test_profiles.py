import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from python_calamine import CalamineWorkbook

import clusterlab
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project


@pytest.fixture
def page(app, data):
    app.open(data / "customers.csv")
    app.set("k", 4)
    return app.page("Profiles")


def click_link(app, cards, text):
    assert cards.find(text)
    at = cards.cursorRect().center() - QPoint(8, 0)
    QTest.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=at)
    app.settle()


def test_the_table_has_pythons_figures(app, page):
    model, line = page.view.model(), clusterlab.profile(app.shown.finished).row(0, named=True)
    labels = [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]
    assert labels[0] == line["column"] == "Spend"
    assert {"Region *", "    East", "Signup *"} < set(labels)
    mark = {"higher": "▲", "lower": "▼"}[line["mark_0"]]
    assert model.index(0, 1).data() == f"{line['cluster_0']:,.0f} {mark} {line['index_0']:.0f}"
    assert "describe and do not test" in page.key.text()
    assert not page.each_answer.isVisible()


def test_a_rating_has_one_line_until_each_answer_is_asked_for(app, tmp_path):
    often = np.random.default_rng(0).choice(["Never", "Rarely", "Sometimes", "Often"], (80, 2))
    lines = ["Cycling,Walking", *map(",".join, often)]
    (path := tmp_path / "habits.csv").write_text("\n".join(lines))
    app.open(path)
    app.press("Ctrl+R")
    page = app.page("Profiles")
    assert page.view.model().rowCount() == 2
    rules = "".join(line for line in page.cards.toPlainText().splitlines() if "Rule:" in line)
    assert "Often" in rules
    assert "Always" not in rules  # the scale has it, but nobody gave it
    app.click(page.each_answer)
    assert page.view.model().rowCount() >= 10


def test_suggested_names_are_taken_one_or_all_and_undone_in_one_step(app, page):
    suggested = clusterlab.profile(app.shown.finished, "clusters")["name"].to_list()
    click_link(app, page.cards, "Call it")
    first = [suggested[0], "Cluster 1", "Cluster 2", "Cluster 3"]
    assert app.shown.moment.titles == first
    app.window.legend.restyle(2, color="#123456")
    app.settle()
    app.click(page.name_all)
    assert app.shown.moment.titles == suggested
    assert (app.shown.moment.colors[2], len(app.document.names)) == ("#123456", 4)
    assert not page.name_all.isVisible()
    app.press("Ctrl+Z")
    assert app.shown.moment.titles == first


def test_the_workbook_is_in_the_export_menu(app, page, tmp_path):
    app.choose(app.window.toolbar.buttons["export"], "&Workbook")
    app.choose_file(tmp_path / "segments.xlsx")
    assert "segments.xlsx" in app.notice
    assert "Profiles" in CalamineWorkbook.from_path(tmp_path / "segments.xlsx").sheet_names


def test_curves_come_first_while_shapes_are_clustered(app, data, tmp_path):
    rising = np.arange(6) + np.random.default_rng(0).normal(size=(40, 6)) / 9
    result = clusterlab.cluster(rising * np.tile([[1], [-1]], (20, 1)), k=2, by_row="shape")
    document = Document.of_table(result.features.table).with_settings(k=2)
    save_project(tmp_path / "series.clusterlab", Project(document, document.run()))
    app.open(tmp_path / "series.clusterlab")
    page = app.page("Profiles")
    assert page.tabs.tabText(page.tabs.currentIndex()) == "Curves"
    assert len(page.view.lines()) == 7
    assert "Rises from" in page.cards.toPlainText()
    app.open(data / "customers.csv")
    app.page("Profiles")
    assert page.tabs.tabText(page.tabs.currentIndex()) == "Table"
    assert not page.tabs.isTabVisible(0)


def test_the_table_is_saved_as_a_picture_with_every_cluster(app, page, tmp_path):
    app.set("k", 12)
    assert page.view.horizontalScrollBar().maximum() > 0
    app.command("picture")
    app.answer("Export…")
    app.choose_file(path := tmp_path / "table.svg")
    words = path.read_text("utf-8")
    assert all(text in words for text in ("Cluster 11", "Spend", "East", "do not test"))


def test_another_table_is_not_clustered_unasked(app, page, data):
    app.open(data / "retail.csv")
    if app.dialog():
        app.answer("Discard")
    assert (app.window.views.title, app.shown.moment) == ("Plot", None)
