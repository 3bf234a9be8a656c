"""Scales are made, reordered and undone from a column's menu."""

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from clusterlab_gui.canvas.hover import row_tip

OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]


@pytest.fixture
def survey(app, tmp_path):
    columns = {
        "Walks": OFTEN,
        "Swims": OFTEN[::-1],
        "Shirt": ["S", "M", "L", "Other"],
        "Coat": ["L", "S", "M"],
        "Contact": ["Email", "Email;Phone", "Phone", "Phone;Post", "Post"],
    }
    frame = pl.DataFrame({name: np.resize(own, 60) for name, own in columns.items()})
    frame.write_csv(tmp_path / "in.csv")
    app.open(tmp_path / "in.csv")
    return app


def first_values(app, name):
    values = app.document.dataset.source[name].values
    return None if values is None else np.nan_to_num(values[:4]).tolist()


def test_a_scale_is_said_and_shown_in_words(survey):
    assert '"Walks" and "Swims" as scales, such as "Never" (1) to "Always" (5)' in survey.notice
    assert "Never" in row_tip(survey.shown, 0)
    assert "Email;Phone" in row_tip(survey.shown, 1)


def test_a_scale_is_reversed_and_one_undo_takes_it_back(survey):
    survey.column_menu("Walks", "Order the levels")
    survey.click(survey.dialog().reverse)
    survey.click(survey.dialog().ok)
    assert (first_values(survey, "Walks"), first_values(survey, "Swims")) == ([5, 4, 3, 2],) * 2
    survey.press("Ctrl+Z")
    assert first_values(survey, "Walks") == [1, 2, 3, 4]


def test_any_few_words_become_a_scale_in_every_column_that_has_them(survey):
    survey.column_menu("Shirt", "Kind", "Scale")
    dialog = survey.dialog()
    other = dialog.list.visualItemRect(dialog.list.item(2))  # L, M, Other, S
    at = QPoint(other.left() + 10, other.center().y())
    QTest.mouseClick(dialog.list.viewport(), Qt.MouseButton.LeftButton, pos=at)
    dialog.list.setCurrentRow(0)
    for button in dialog.down, dialog.down, dialog.up, dialog.up:
        survey.click(button)
    survey.click(dialog.reverse)
    survey.click(dialog.ok)
    assert first_values(survey, "Shirt") == [1, 2, 3, 0]
    assert first_values(survey, "Coat") == [3, 1, 2, 3]
    assert {"Shirt", "Coat"} <= set(survey.document.preparation.columns)


def test_a_scale_becomes_plain_categories_and_a_scale_again(survey):
    for kind, values in ("Categories", None), ("As first read", [1, 2, 3, 4]):
        survey.column_menu("Walks", "Kind", kind)
        assert first_values(survey, "Walks") == values
