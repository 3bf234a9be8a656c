"""Numbers that are read as gaps, and new rows that are in other units."""

import numpy as np
import polars as pl
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from clusterlab_gui.canvas.hover import row_tip


def customers(path, ages=(), spend=1):
    centers = np.array([[25, 400], [45, 2500], [68, 1300]])[np.arange(90) % 3]
    points = (centers + np.random.default_rng(0).normal(size=(90, 2)) * [2, 90]).round()
    points[: len(ages), 0] = ages
    pl.DataFrame(points * [1, spend], ["age", "spend"]).cast(int).write_csv(path)
    return path


@pytest.mark.parametrize(
    "keep",
    [lambda app: app.answer("Keep as values"), lambda app: app.column_menu("age", "Keep")],
)
def test_one_click_keeps_a_number_that_was_read_as_a_gap(app, tmp_path, keep):
    app.open(customers(tmp_path / "in.csv", ages=[999, 999]))
    app.press("Ctrl+R")
    assert '"age" in row 1 ("999") and row 2 ("999")' in app.notice
    assert app.workspace.result.left_out == 2
    keep(app)
    assert app.workspace.result.left_out == 0
    assert "999" not in app.notice
    app.press("Ctrl+Z")
    assert app.workspace.result.left_out == 2


def test_a_column_takes_missing_codes_from_its_menu(app, tmp_path):
    app.open(customers(tmp_path / "in.csv", ages=[0, 0, 0]))
    for codes, gaps in ("0, refused", 3), ("refused", 0):
        app.column_menu("age", "Missing codes")
        app.type_in(app.dialog().findChild(QLineEdit), codes)
        app.click(app.dialog().ok)
        assert app.shown.features.gap_rows == gaps


def test_rows_in_cents_are_labeled_only_if_the_user_insists(app, tmp_path):
    app.open(customers(tmp_path / "in.csv"))
    app.press("Ctrl+R")
    app.command("predict")
    app.choose_file(customers(tmp_path / "cents.csv", spend=100))
    assert '"spend" is on another scale' in app.notice
    assert "--force" not in app.notice
    assert app.dialog() is None
    app.answer("Label anyway")
    app.answer("Save the labeled rows…")
    app.choose_file(tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["cluster"].count() == 90


def test_unreadable_new_cells_are_named(app, tmp_path):
    app.open(customers(tmp_path / "in.csv"))
    app.press("Ctrl+R")
    (tmp_path / "new.csv").write_text("age,spend\n25,400\n44,see invoice\n67,1310\n26,380\n")
    app.command("predict")
    app.choose_file(tmp_path / "new.csv")
    assert 'row 2 ("see invoice")' in app.dialog().notes.text()


def test_an_estimated_cell_is_marked_and_its_estimate_is_not_shown(app, data):
    app.open(data / "customers.csv")
    app.page("Rows")
    rows = app.window.views.table
    QTest.keyClicks(rows.search, "estimated")
    app.settle()
    features = app.shown.features
    assert rows.order.tolist() == features.rows[features.estimated].tolist()
    cells = rows.grid.cells
    texts = {title: cells.index(0, place).data() for place, title in enumerate(cells.titles)}
    marked = [title for title, text in texts.items() if text.startswith("estimated")]
    row = int(rows.order[0])
    assert marked == [name for name in features.encoder.columns if features.table[name].gaps[row]]
    assert not any(letter.isdigit() for letter in texts[marked[0]])
    assert row_tip(app.shown, row).count("<td>estimated") == len(marked)
