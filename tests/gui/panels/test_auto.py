import numpy as np
import polars as pl
import pytest
from PySide6.QtWidgets import QPushButton
from sklearn import datasets

from clusterlab_gui.widgets.number_box import NumberBox


@pytest.fixture
def spending(app, tmp_path):
    amounts = np.exp(datasets.make_blobs(300, 6, centers=3, random_state=0)[0] / 2).round(4)
    pl.DataFrame(amounts, [f"spend {place}" for place in "ABCDEF"]).write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    app.click(app.window.algorithms.auto)


def take_offer(app, start):
    buttons = app.window.findChildren(QPushButton)
    app.click(next(own for own in buttons if own.isVisible() and own.text().startswith(start)))


def set_limits(app, start, *values):
    take_offer(app, start)
    dialog = app.dialog()
    for box, value in zip(dialog.findChildren(NumberBox), values, strict=False):
        app.type_in(box, value)
    app.click(dialog.ok)


def test_auto_prepares_the_table_and_one_undo_takes_it_back(app, spending):
    assert app.shown.finished.sizes.tolist() == [100, 100, 100]
    assert app.document.preparation.log
    assert "3 clear groups" in app.notice
    app.press("Ctrl+Z")
    assert not app.document.preparation.log


def test_auto_keeps_what_the_user_set(app, spending):
    app.tick_column("spend A")
    app.pick(app.window.data.scale.chooser, "Robust")
    app.click(app.window.algorithms.auto)
    preparation = app.document.preparation
    assert (preparation.scale, len(preparation.columns)) == ("robust", 5)


def test_limits_are_met_and_stay_set(app, spending):
    set_limits(app, "Set limits", "4", "6", "5")
    assert 4 <= app.shown.finished.clusters <= 6
    assert app.shown.finished.sizes.min() >= 15
    app.algorithm("gmm")
    app.click(app.window.algorithms.auto)
    assert app.shown.finished.clusters >= 4


def test_limits_that_cannot_be_met_can_be_changed(app, spending):
    set_limits(app, "Set limits", "2", "2", "45")
    assert "No method gave 2 segments" in app.notice
    set_limits(app, "Change limits", "2", "2", "0")
    assert app.shown.finished.clusters == 2


def test_the_verdict_stays_when_the_limits_are_canceled(app, spending):
    take_offer(app, "Set limits")
    app.dialog().reject()
    app.settle()
    assert "3 clear groups" in app.notice


def test_a_far_row_is_left_out_until_undo(app, tmp_path):
    amounts = datasets.make_blobs(300, 6, centers=3, center_box=(20, 60), random_state=0)[0]
    amounts[4] *= 100
    pl.DataFrame(amounts, [f"spend {place}" for place in "ABCDEF"]).write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    width = np.ptp(app.canvas.mapping.box[:, 0])
    app.click(app.window.algorithms.auto)
    assert np.ptp(app.canvas.mapping.box[:, 0]) < width / 2
    assert sorted(app.shown.finished.sizes) == [99, 100, 100]
    assert "Left out 1 row" in app.notice
    app.press("Ctrl+Z")
    assert not len(app.document.dataset.removed)
    assert np.ptp(app.canvas.mapping.box[:, 0]) > width / 2
