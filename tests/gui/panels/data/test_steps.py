import datetime

import numpy as np
import pytest
from driver import LEFT, NO_KEYS
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from clusterlab.tables.step_forms import ByRow, Compute, Where

MONTHS = ["Jan", "Feb", "Mar", "Apr"]


def open_rows(app, path, names, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in (names, *rows)))
    app.open(path)
    return app.page("Data")


@pytest.fixture
def shops(app, tmp_path):
    random = np.random.default_rng(0)
    sales = (np.array([[1, 2, 3, 4], [4, 3, 2, 1]] * 30) * random.uniform(20, 90, (60, 1))).round(1)
    rows = [[("Peru", "Chad", "<b>Mali")[at % 3], 50.5 + at, *own] for at, own in enumerate(sales)]
    return open_rows(app, tmp_path / "shops.csv", ["country", "floor area", *MONTHS], rows)


@pytest.fixture
def log(app, tmp_path):
    random, first = np.random.default_rng(0), datetime.date(2026, 1, 1)
    rows = [
        [
            f"K-{at % 40}",
            first + datetime.timedelta(at),
            "ab"[at % 3 > 0] * 4,
            random.uniform(5, 90),
        ]
        for at in range(300)
    ]
    return open_rows(app, tmp_path / "log.csv", ["customer", "date", "aisle", "amount"], rows)


def steps(app):
    return app.document.dataset.source.steps


def link(page, text, at=0):
    return [b for b in page.steps.findChildren(QPushButton) if b.text() == text and b.isVisible()][
        at
    ]


def words(page):
    return "\n".join(own.text() for own in page.steps.findChildren(QLabel) if own.isVisible())


def tick(app, box, line, keys=NO_KEYS):
    QTest.mouseClick(box.viewport(), LEFT, keys, box.visualItemRect(box.item(line)).center())
    app.settle()


def test_a_filter_is_picked_previewed_changed_and_undone(app, shops):
    app.choose(shops.steps.add, "Keep rows")
    dialog = app.dialog()
    assert not dialog.ok.isEnabled()
    tick(app, dialog.values, 2)
    assert dialog.condition.text() == "country = 'Peru'"
    assert (dialog.status.text(), dialog.preview.cells.rows) == ("Keeps 20 of 60 rows.", 20)
    assert not steps(app)
    app.click(dialog.ok)
    assert "1. Keep rows where country = 'Peru'\nKeeps 20 of 60 rows." in words(shops)
    assert shops.summary.text().startswith("20 of 60 rows")
    app.click(link(shops, "Change"))
    app.pick(app.dialog().column, "floor area")
    app.type_in(app.dialog().low, 100)
    app.click(app.dialog().ok)
    assert steps(app) == (Where('"floor area" >= 100'),)
    app.page("Plot")
    app.press("Ctrl+R")
    assert app.workspace.result.left_out == 50
    app.press("Ctrl+Z", 2)
    assert not steps(app)


def test_a_mistake_is_marked_and_a_sound_formula_is_clustered(app, shops):
    app.column_menu("Feb", "Compute a column")
    dialog = app.dialog()
    app.type_in(dialog.text, "Jan / <b> + Fbe")
    assert not dialog.ok.isEnabled()
    assert "&lt;" in dialog.status.text()
    app.type_in(dialog.text, "Jan / Febb")
    assert ">Febb<" in dialog.status.text()
    assert "Did you mean Feb?" in dialog.status.text()
    app.pick(dialog.example, "Ratio")
    assert dialog.preview.cells.titles[:3] == ["Ratio", "Feb", "floor area"]
    app.click(dialog.ok)
    assert steps(app) == (Compute("Ratio", 'Feb / "floor area"'),)
    assert "Ratio" in app.document.preparation.columns


def test_a_step_that_a_later_one_needs_stays(app, shops):
    app.choose(shops.steps.add, "Compute")
    app.type_in(app.dialog().text, "Jan + Feb")
    app.click(app.dialog().ok)
    app.choose(shops.steps.add, "Keep rows")
    app.type_in(app.dialog().condition, "Computed > 200")
    app.click(app.dialog().ok)
    app.click(link(shops, "Remove"))
    assert 'no column "Computed"' in app.notice
    app.click(link(shops, "Change"))
    app.type_in(app.dialog().name, "Other")
    app.click(app.dialog().ok)
    assert "Keep rows where Computed" in app.dialog().status.text()
    app.answer("Cancel")
    app.click(link(shops, "Remove", 1))
    app.click(link(shops, "Remove"))
    assert not steps(app)
    assert "Computed" not in app.document.preparation.columns


def test_months_are_clustered_by_their_shape(app, shops):
    app.choose(shops.steps.add, "Cluster by shape")
    dialog = app.dialog()
    assert dialog.columns.ticked == MONTHS
    tick(app, dialog.columns, 4)
    tick(app, dialog.columns, 3, Qt.KeyboardModifier.ShiftModifier)
    assert "3 or more" in dialog.status.text()
    tick(app, dialog.columns, 3)
    app.click(dialog.ok)
    assert steps(app) == (ByRow("shape", tuple(MONTHS[:3])),)
    app.click(shops.find_clusters)
    labels = app.workspace.result.row_labels
    assert len({*labels[::2]}) == len({*labels[1::2]}) == 1
    assert labels[0] != labels[1]


def test_a_series_whose_rows_differ_in_size_is_offered_by_shape(app, tmp_path):
    random = np.random.default_rng(0)
    sales = random.uniform(0.8, 1.2, (60, 8)) * random.uniform(20, 900, (60, 1))
    open_rows(app, tmp_path / "sales.csv", [f"Week {n}" for n in range(1, 9)], sales.round(1))
    app.answer("Cluster by shape, not size")
    assert app.document.preparation.columns[0] == "Week 1 (shape)"
    app.page("Plot")
    assert app.window.toolbox.add.obstacle(app.shown)


def test_a_log_is_offered_as_customers_in_one_undo(app, log):
    assert "log of purchases" in app.notice
    assert "log of purchases" in words(log)
    app.answer("One row for each customer")
    assert app.document.dataset.rows == 40
    assert app.document.preparation.log == ("Purchases", "Total amount")
    assert "log of purchases" not in words(log) + app.notice
    app.press("Ctrl+Z")
    assert app.document.dataset.rows == 300
    assert "log of purchases" in words(log)


def test_summaries_are_added_and_lines_filtered_before_them(app, log):
    app.choose(log.steps.add, "One row")
    dialog = app.dialog()
    assert (dialog.key.value, dialog.of.value) == ("customer", "aisle")
    app.click(dialog.add)
    tick(app, dialog.summaries, 3)
    app.click(dialog.ok)
    shares = ["aaaa share of spend", "bbbb share of spend"]
    names = ["customer", "Days since last purchase", "Purchases", "Total amount", *shares]
    assert app.document.dataset.source.names == names
    app.choose(link(log, "Insert before…"), "Keep rows")
    app.pick(app.dialog().column, "aisle")
    tick(app, app.dialog().values, 0)
    app.click(app.dialog().ok)
    assert app.document.dataset.source["Purchases"].values.sum() == 100


def cluster_menu(app, line, *entries):
    grid = app.window.legend.list
    grid.customContextMenuRequested.emit(grid.visualRect(grid.cells.index(line, 0)).center())
    app.menu_entry(*entries)


def test_clusters_are_split_and_merged_from_their_menu_and_saved(app, shops, launch, tmp_path):
    app.page("Plot")
    app.press("Ctrl+R")
    plain = app.workspace.result.row_labels
    cluster_menu(app, 1, "Split in two")
    assert len(app.shown.moment.sizes) == 4
    assert app.shown.moment.caption == "Split cluster 1 in two."
    assert "The halves differ most in" in app.notice
    cluster_menu(app, 3, "Merge with", "Cluster 0")
    labels = app.workspace.result.row_labels
    assert set(labels[plain == 1]) == {0, 1}
    for title in ("Profiles", "Compare", "Rows"):
        app.page(title)
    for title in ("Choose k", "Progress", "Check"):
        app.chart(title)
    app.press("Ctrl+R")
    assert np.array_equal(app.workspace.result.row_labels, labels)
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "p.clusterlab")
    app = launch(closing=app.window)
    app.open(tmp_path / "p.clusterlab")
    assert np.array_equal(app.workspace.result.row_labels, labels)
    app.set("k", 2)
    assert (app.workspace.result.clusters, app.document.edits) == (2, ())
    assert "without your splits and merges" in app.notice
    app.answer("Undo")
    assert np.array_equal(app.workspace.result.row_labels, labels)
    app.press("Ctrl+K")
    assert "without your splits and merges" in app.notice
    app.answer("Undo")
    cluster_menu(app, 0, "Undo all splits")
    assert np.array_equal(app.workspace.result.row_labels, plain)
