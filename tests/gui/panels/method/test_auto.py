import numpy as np
import polars as pl
import pytest
from driver import LEFT
from PySide6.QtTest import QTest
from sklearn import datasets

from clusterlab_gui.widgets.number_box import NumberBox


@pytest.fixture
def spending(app, tmp_path):
    amounts = np.exp(datasets.make_blobs(300, 6, centers=3, random_state=0)[0] / 2).round(4)
    pl.DataFrame(amounts, [f"spend {place}" for place in "ABCDEF"]).write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    app.click(app.window.method.finder.button)


def fill_in_limits(app, *values):
    dialog = app.dialog()
    for box, value in zip(dialog.findChildren(NumberBox), values, strict=False):
        app.type_in(box, value)
    app.click(dialog.ok)


def test_auto_prepares_the_table_and_one_undo_takes_it_back(app, spending):
    assert app.shown.finished.sizes.tolist() == [100, 100, 100]
    assert app.document.preparation.log
    assert "3 clear groups" in app.summary
    app.press("Ctrl+Z")
    assert not app.document.preparation.log


def test_auto_keeps_what_the_user_set(app, spending):
    app.tick_column("spend A")
    app.pick(app.field("scale").chooser, "Robust")
    app.press("Ctrl+K")
    preparation = app.document.preparation
    assert (preparation.scale, len(preparation.columns)) == ("robust", 5)


def test_limits_are_met_and_stay_set(app, spending):
    app.choose(app.window.summary.others, "Set limits")
    fill_in_limits(app, "4", "6", "5")
    assert 4 <= app.shown.finished.clusters <= 6
    assert app.shown.finished.sizes.min() >= 15
    assert app.window.method.finder.segments.text() == "4 to 6"
    app.algorithm("gmm")
    app.press("Ctrl+K")
    assert app.shown.finished.clusters >= 4


def test_limits_that_cannot_be_met_can_be_changed(app, spending):
    app.choose(app.window.summary.others, "Set limits")
    fill_in_limits(app, "2", "2", "45")
    assert "No method gave 2 segments" in app.notice
    app.answer("Change limits…")
    fill_in_limits(app, "2", "2", "0")
    assert app.shown.finished.clusters == 2


def test_the_verdict_stays_when_the_limits_are_canceled(app, spending):
    app.choose(app.window.summary.others, "Set limits")
    app.dialog().reject()
    app.settle()
    assert "3 clear groups" in app.summary


def test_a_far_row_is_left_out_until_undo(app, tmp_path):
    amounts = datasets.make_blobs(300, 6, centers=3, center_box=(20, 60), random_state=0)[0]
    amounts[4] *= 100
    pl.DataFrame(amounts, [f"spend {place}" for place in "ABCDEF"]).write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    width = np.ptp(app.canvas.mapping.box[:, 0])
    app.press("Ctrl+K")
    assert np.ptp(app.canvas.mapping.box[:, 0]) < width / 2
    assert sorted(app.shown.finished.sizes) == [99, 100, 100]
    assert "Left out 1 row" in app.summary
    app.press("Ctrl+Z")
    assert not len(app.document.dataset.removed)
    assert np.ptp(app.canvas.mapping.box[:, 0]) > width / 2


def test_a_far_row_that_is_brought_back_stays(app, tmp_path):
    amounts = datasets.make_blobs(300, 6, centers=3, center_box=(20, 60), random_state=0)[0]
    amounts[4] *= 100
    pl.DataFrame(amounts, [f"spend {place}" for place in "ABCDEF"]).write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    app.press("Ctrl+K")
    assert app.document.dataset.removed.tolist() == [4]
    app.command("restore")
    app.press("Ctrl+K")
    assert not len(app.document.dataset.removed)


def test_a_typed_number_of_segments_is_heeded_without_enter(app, spending):
    finder = app.window.method.finder
    app.activate()
    finder.segments.setFocus()
    finder.segments.selectAll()
    QTest.keyClicks(finder.segments, "5")
    app.click(finder.button)
    assert app.shown.finished.clusters == 5
    app.type_in(finder.segments, 1)
    assert finder.segments.text() == "any"
    assert app.shown.finished.clusters == 3


def test_the_summary_says_what_differs_and_what_comes_next(app, spending):
    leading = app.page("Profiles").view.table.lines[0].name
    assert f'They differ most in "{leading}"' in app.summary
    assert "suggest a name" in app.summary
    app.window.legend.restyle(0, text="Savers")
    app.settle()
    assert "Next: export" in app.summary


def test_autos_verdict_is_claimed_only_for_autos_answer(app, spending):
    app.workspace.apply(app.document.renaming("spend A", "Food"), "Rename")
    app.settle()
    assert "3 clear groups" in app.summary
    app.set("k", 7)
    assert app.summary.startswith("7 clusters, ")
    assert not app.window.summary.others.isVisible()
    app.press("Ctrl+Z")
    assert "3 clear groups" in app.summary


def test_the_verdict_and_the_numbers_come_back_with_undo_and_with_the_project(app, data, tmp_path):
    def seen():
        return app.window.summary.headline.text(), app.shown.moment.sizes.tolist()

    app.open(data / "customers.csv")
    app.press("Ctrl+K")
    first, box = seen(), app.window.method.finder.segments
    assert first[0] == "4 clear groups"
    QTest.mouseClick(box.lineEdit(), LEFT)
    QTest.keyClicks(box, "3\r")
    app.settle()
    assert len(seen()[1]) == 3
    app.command("undo")
    assert seen() == first
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "found.clusterlab")
    app.sample("iris")
    app.open(tmp_path / "found.clusterlab")
    assert seen() == first
    app.workspace.select(np.arange(5))
    app.command("delete")
    assert seen()[0].startswith("4 clusters, ")
