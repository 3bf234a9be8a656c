import csv
import io

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from clusterlab_gui.dialogs.import_dialog import ImportDialog

STEM = "How much does each of these matter to you? - "
PRICE, SPEED = f"{STEM}Price", f"{STEM}Speed"
NOTES = ["=1+1", 'a "tab"\there', "two\nlines", "-3", "@home"]


@pytest.fixture
def survey(app, tmp_path):
    random = np.random.default_rng(0)
    with (tmp_path / "survey.csv").open("w", newline="") as file:
        lines = csv.writer(file)
        lines.writerow([PRICE, SPEED, "Group", "Note"])
        for row in range(90):
            price, speed = np.array([5000 * (row % 3), 9 * (row % 3 == 1)]) + random.random(2)
            note = NOTES[row] if row < len(NOTES) else f"said {row} things"
            lines.writerow([f"{price + 1:.4f}", f"{speed:.2f}", "=+b"[row % 3] + "x", note])
    app.open(tmp_path / "survey.csv")
    app.press("Ctrl+R")
    QGuiApplication.clipboard().clear()
    return app


def pasted():
    return list(csv.reader(io.StringIO(QGuiApplication.clipboard().text()), delimiter="\t"))


def copy(app):
    app.press("Ctrl+C")
    return pasted()


def copy_by_menu(app, view):
    surface = view.viewport()
    at = surface.rect().center()
    QTest.mouseClick(surface, Qt.MouseButton.RightButton, pos=at)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, surface.mapToGlobal(at))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    app.settle()
    return pasted()


def click_line(app, grid, line):
    at = grid.visualRect(grid.cells.index(line, 0)).center()
    QTest.mouseClick(grid.viewport(), LEFT, pos=at)
    app.settle()


def tips_down(chart, share):
    chart.viewport().repaint()
    for y in range(0, chart.height(), 6):
        at = QPoint(round(share * chart.width()), y)
        event = QHelpEvent(QEvent.Type.ToolTip, at, chart.viewport().mapToGlobal(at))
        QApplication.sendEvent(chart.viewport(), event)
        yield QToolTip.text()


def test_rows_are_copied_as_listed_with_their_source_cells(survey, qtbot):
    survey.press("Ctrl+2")
    table, result = survey.window.views.table, survey.shown.finished
    assert table.grid.cells.titles[3:5] == ["Price", "Speed"]
    header, *rows = copy(survey)
    assert header == ["Row", "Cluster", "Silhouette", PRICE, SPEED, "Group", "Note"]
    assert [row[1] for row in rows] == [f"Cluster {label}" for label in result.row_labels]
    assert [float(row[2]) for row in rows] == pytest.approx(result.score.values, abs=1e-12)
    assert [row[3] for row in rows] == result.features.table[PRICE].cells.to_list()
    assert [row[-1] for row in rows[:5]] == ["'=1+1", *NOTES[1:4], "'@home"]
    survey.type_in(table.search, "said 7")
    assert [int(row[0]) for row in copy_by_menu(survey, table.grid)[1:]] == [8, *range(71, 81)]
    click_line(survey, table.grid, 1)
    with qtbot.waitSignal(survey.workspace.remarked) as remark:
        assert [row[0] for row in copy(survey)] == ["Row", "71"]
    assert remark.args == ["Copied 1 row."]


def test_the_canvas_copies_its_selection_or_says_that_there_is_none(survey, qtbot):
    with qtbot.waitSignal(survey.workspace.remarked) as remark:
        assert not copy(survey)
    assert "nothing to copy" in remark.args[0]
    survey.workspace.select(np.array([7, 2]))
    assert [row[0] for row in copy(survey)] == ["Row", "3", "8"]


def test_text_boxes_keep_their_own_copy(survey):
    survey.press("Ctrl+2")
    search = survey.window.views.table.search
    survey.type_in(search, "said")
    search.setFocus()
    search.selectAll()
    survey.command("copy_figures")
    assert pasted() == [["said"]]
    survey.press("Ctrl+3")
    cards = survey.window.views.pages.currentWidget().cards
    cards.setFocus()
    cards.find("Rule")
    assert copy(survey) == [["Rule"]]


def test_profiles_show_short_names_and_give_whole_ones_in_tooltips_and_copies(survey):
    survey.press("Ctrl+3")
    page, result = survey.window.views.pages.currentWidget(), survey.shown.finished
    prices = result.features.table[PRICE].values
    assert "Price" in page.cards.toPlainText()
    assert STEM not in page.cards.toPlainText()
    page.cards.find("Rule: Price")
    assert PRICE in page.cards.textCursor().charFormat().toolTip()
    row = [own.line.name for own in page.view.table.rows].index(PRICE)
    tip = page.view.model().index(row, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert PRICE in tip
    assert "All rows: mean 5,00" in tip
    header, *lines = copy(survey)
    first = next(line for line in lines if line[0] == PRICE)
    assert header[:5] == ["Column", "Answer", "Clustered", "All rows", "Cluster 0"]
    assert first[:3] == [PRICE, "", "yes"]
    means = np.array([prices[result.row_labels == j].mean() for j in range(3)])
    assert [*map(float, first[4::3])] == pytest.approx(means, rel=1e-12)
    assert [*map(float, first[6::3])] == pytest.approx(100 * means / prices.mean())
    assert {"▲", "▼"} <= set(first[5::3])
    survey.tab(page.tabs, "Distributions")
    assert any(PRICE in tip and "Median: 5,00" in tip for tip in tips_down(page.view, 0.2))
    lines = copy_by_menu(survey, page.view)
    assert lines[0] == ["Column", "Cluster", "5%", "25%", "Median", "75%", "95%"]
    assert (lines[4][:2], float(lines[4][4])) == ([PRICE, "All"], pytest.approx(np.median(prices)))


def test_tab_reaches_each_chart_and_its_figures_are_the_result_s(survey):
    def figures(title):
        chart = survey.chart(title).chart
        survey.window.charts.tabs.setFocus()
        for _ in range(8):
            if not chart.hasFocus():
                survey.press("Tab")
        assert chart.hasFocus()
        return copy(survey)

    result = survey.shown.finished
    _, first, *_, whole = figures("Silhouette")
    assert float(first[2]) == pytest.approx(result.score.values[result.point_labels == 0].mean())
    assert (whole[1], float(whole[2])) == ("90", pytest.approx(result.silhouette))
    assert float(dict(figures("Choose k"))["3"]) == pytest.approx(result.silhouette)
    assert float(figures("Progress")[-1][2]) == pytest.approx(result.final.objective)
    assert figures("Check")[:2] == [["Cluster", "Stability"], ["Cluster 0", "1"]]


def test_the_tree_and_the_radius_charts_have_figures(survey):
    survey.command("hierarchical")
    assert [line[0] for line in copy_by_menu(survey, survey.chart("Tree").chart)[-2:]] == ["2", "1"]
    survey.command("meanshift")
    chart = survey.chart(survey.document.method.radius_chart.title).chart
    header, *lines = copy_by_menu(survey, chart)
    assert header == ["Bandwidth", "Clusters"]
    assert "3" in dict(lines).values()


def test_the_cross_table_copies_zeros_and_guards_its_groups(survey):
    page = survey.chart("Check")
    survey.pick(page.against, "Known groups: Group")
    header, *lines = copy_by_menu(survey, page.cross)
    assert header == ["Group", "0", "1", "2"]
    assert sorted(line[0] for line in lines) == ["'+x", "'=x", "bx"]
    assert all(sorted(line[1:]) == ["0", "0", "30"] for line in lines)
    click_line(survey, page.cross, 1)
    assert copy(survey) == [header, lines[1]]


def test_a_right_click_on_a_tile_copies_the_scores_and_adopts_nothing(survey):
    survey.press("Ctrl+4")
    tiles = survey.window.views.pages.currentWidget().pages.currentWidget().tiles
    header, first, *others = copy_by_menu(survey, tiles["gmm"].plot)
    assert (header[0], first[:3], len(others)) == ("Result", ["k-means", "3", "0"], len(tiles) - 1)
    assert float(first[3]) == pytest.approx(survey.shown.finished.silhouette)
    assert survey.document.algorithm == "kmeans"


def test_a_grid_s_numbers_lose_their_separators_in_an_owner_s_menu(app):
    app.window.opener.sample("blobs", {"size": 8000})
    app.settle()
    app.press("Ctrl+R")
    app.window.legend.list.add_copy(menu := QMenu(app.window))
    menu.actions()[0].trigger()
    app.settle()
    assert [line[1] for line in pasted()[1:]] == [*map(str, app.shown.finished.sizes)]


def test_a_dialog_s_grid_copies_too(survey):
    survey.command("import")
    grid = survey.dialog(ImportDialog).preview
    QTest.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    survey.settle()
    assert pasted()[1][-1] == "'=1+1"


def test_figures_have_the_file_s_decimal_mark(app, tmp_path):
    lines = (f"{10 * (row % 3)},5;{row % 3},{row}" for row in range(30))
    (tmp_path / "semicolons.csv").write_text("\n".join(["a;b", *lines]))
    app.open(tmp_path / "semicolons.csv")
    app.press("Ctrl+3")
    assert sorted(copy(app)[1][4::3]) == ["0,5", "10,5", "20,5"]


def test_more_rows_than_a_sheet_holds_are_refused(survey, monkeypatch):
    monkeypatch.setattr("clusterlab.tables.write.table_writer.SHEET_ROWS", 89)
    survey.press("Ctrl+2")
    assert not copy(survey)
    assert "A spreadsheet holds 89 rows" in survey.notice
