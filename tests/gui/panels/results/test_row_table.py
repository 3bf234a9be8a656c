"""What is selected in the table is what the user can see there."""

import pytest
from driver import LEFT
from PySide6.QtTest import QTest

RED = list(range(0, 30, 3))


@pytest.fixture
def table(app, tmp_path):
    lines = [f"{'red' if row in RED else 'blue'},{row}.5,{row % 7}.25" for row in range(30)]
    (path := tmp_path / "paints.csv").write_text("\n".join(["paint,a,b", *lines]))
    app.open(path)
    app.press("Ctrl+2")
    return app.window.views.table


def click_line(app, table, line):
    box = table.grid.visualRect(table.grid.cells.index(line, 0))
    QTest.mouseClick(table.grid.viewport(), LEFT, pos=box.center())
    app.settle()


def test_select_all_takes_only_the_rows_that_a_search_found(app, table):
    app.type_in(table.search, "red")
    click_line(app, table, 1)
    app.press("Ctrl+A")
    app.press("Del")
    assert app.document.dataset.removed.tolist() == RED


def test_rows_that_a_later_search_hides_leave_the_selection(app, table):
    app.press("Ctrl+A")
    assert len(app.shown.selection) == 30
    app.type_in(table.search, "red")
    app.press("Del")
    assert app.document.dataset.removed.tolist() == RED


def test_a_search_that_is_out_of_sight_does_not_narrow_select_all(app, table):
    app.type_in(table.search, "red")
    app.press("Ctrl+1")
    app.press("Ctrl+A")
    assert len(app.shown.selection) == 30


@pytest.mark.parametrize("keys", [["Esc"], ["Del"], ["Ctrl+1", "Esc", "Ctrl+A", "Ctrl+2"]])
def test_selected_only_ends_with_its_selection(app, table, keys):
    assert not table.only_selected.isEnabled()
    click_line(app, table, 2)
    app.click(table.only_selected)
    assert table.order.tolist() == [2]
    for key in keys:
        app.press(key)
    assert (table.only_selected.isChecked(), len(table.order)) == (False, 30)


def test_no_filter_outlives_its_table(app, table):
    app.type_in(table.search, "red")
    click_line(app, table, 0)
    app.click(table.only_selected)
    app.sample("moons")
    assert len(table.order) == 500
