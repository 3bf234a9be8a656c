import numpy as np
import polars as pl
import pytest
from driver import LEFT, NO_KEYS
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QLineEdit, QMenu, QPushButton, QTabBar

import clusterlab
from clusterlab.document.storage.project_file import open_to_edit
from clusterlab.tables.table import Kind
from clusterlab_gui.charts.thumbnail import Thumbnail
from clusterlab_gui.panels.data.column_lines import Place

SHIFT = Qt.KeyboardModifier.ShiftModifier
AGREE = [
    f"How much do you agree with this? - {item}" for item in ("Cheap", "Clean", "Quick", "Kind")
]
OFTEN = [f"How often do you do each of these? - {item}" for item in ("Cook", "Bake", "Eat out")]


@pytest.fixture
def page(app, tmp_path):
    random = np.random.default_rng(0)
    agree = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    often = ["Never", "Rarely", "Sometimes", "Often", "Always"]
    columns = {
        "Respondent ID": [f"R{row}" for row in range(200)],
        "Age": [999, *random.integers(18, 80, 199)],
        "Spend": random.lognormal(4, 1.3, 200).round(2),
        **{name: random.choice(agree, 200) for name in AGREE},
        "Comment": [f"Some words of row {row}, and more of them" for row in range(200)],
        **{name: random.choice(often, 200) for name in OFTEN},
        "Member": random.integers(0, 2, 200),
    }
    pl.DataFrame(columns).write_csv(tmp_path / "survey.csv")
    app.open(tmp_path / "survey.csv")
    app.click(app.window.method.data.change)
    app.activate()
    return app.window.views.pages.currentWidget()


def click_cell(app, name, place, keys=NO_KEYS):
    surface, box = app.column_cell(name, place)
    QTest.mouseClick(surface, LEFT, keys, box.center())
    app.settle()


def type_text(app, text):
    for letter in text:
        app.press("Space" if letter == " " else letter)


def type_name(app, name, title):
    """And leave the editor open."""
    click_cell(app, name, Place.WHY)
    app.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), title)


def says(app, page, name, place):
    return page.columns.lines.text(app.document.dataset.source[name], place)


def used(app):
    return list(app.document.preparation.columns)


def test_it_spans_the_window_and_gives_the_panels_back(app, page):
    assert page.width() > 0.97 * app.window.width()
    app.press("Ctrl+1")
    assert app.window.left.isVisible()


def test_each_line_has_its_kind_its_gaps_and_its_reason(app, page):
    places = Place.COLUMN, Place.KIND, Place.GAPS, Place.WHY
    lines = {name: [says(app, page, name, at) for at in places] for name in ("Age", AGREE[0])}
    assert lines["Age"] == ["Age", "Number", "1", "Used: a measurement"]
    assert lines[AGREE[0]] == ["Cheap", "Scale", "", "Used: ordered answers"]
    assert says(app, page, AGREE[0], Place.QUESTION) == "How much do you agree with this?"
    assert says(app, page, "Respondent ID", Place.WHY).startswith("Not used: an ID")
    assert "Long tail" in says(app, page, "Spend", Place.WHY)


def test_typing_searches_and_one_click_uses_only_what_matches(app, page):
    type_text(app, "do often")
    assert [column.name for column in page.columns.listed] == OFTEN
    app.click(page.only)
    assert used(app) == OFTEN
    app.press("Ctrl+R")
    assert app.shown.features.encoder.columns == OFTEN


def test_a_click_on_a_question_selects_its_block(app, page):
    click_cell(app, AGREE[2], Place.QUESTION)
    assert page.untick.text() == "Untick 4"
    app.click(page.untick)
    assert used(app) == ["Age", "Spend", *OFTEN]


def test_shift_ticks_a_range_and_passes_over_comments(app, page):
    app.click(page.untick)
    assert used(app) == []
    app.tick_column(AGREE[2])
    app.tick_column(OFTEN[1], keys=SHIFT)
    assert used(app) == [*AGREE[2:], *OFTEN[:2]]
    assert "Comment" in app.window.status.hint.text()
    app.press("Ctrl+Z")
    assert used(app) == [AGREE[2]]


def test_the_keys_alone_tick_a_range_and_rename(app, page):
    app.press("Down")
    app.press("Shift+Down")
    app.press("Space")
    assert used(app) == [*AGREE, *OFTEN]
    app.press("Down")
    app.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "Price")
    app.press("Return")
    assert app.document.dataset.source.renamed == {AGREE[0]: "Price"}
    assert not app.workspace.live


def test_a_new_name_reaches_the_export_and_a_taken_one_is_refused(app, page, tmp_path):
    for title in ("Money", "Age"):
        type_name(app, "Spend", title)
        app.press("Return")
    assert 'Another column is called "Age"' in app.notice
    app.press("Ctrl+E")
    app.choose_file(tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").columns[1:3] == ["Age", "Money"]


def test_rename_in_the_menu_opens_the_name(app, page):
    # Not shown: off screen, a menu that closes takes the focus from the editor, which ends it.
    page.columns.offer_changes(menu := QMenu(page), [app.document.dataset.source["Spend"]])
    next(own for own in menu.actions() if own.text().startswith("Rename")).trigger()
    assert page.columns.findChild(QLineEdit).text() == "Spend"


def test_a_logarithm_and_a_weight_give_what_python_gives(app, page, tmp_path):
    app.tick_column("Spend", Place.LOG)
    click_cell(app, "Age", Place.WEIGHT)
    box = page.columns.findChild(QDoubleSpinBox)
    QTest.keyClicks(box, "2.5")
    QTest.keyClick(box, Qt.Key.Key_Return)
    app.settle()
    app.press("Ctrl+R")
    expected = clusterlab.cluster(tmp_path / "survey.csv", k=3, log=["Spend"], weights={"Age": 2.5})
    assert np.array_equal(app.shown.features.points, expected.features.points)
    assert says(app, page, "Age", Place.WEIGHT) == "2.5"


def test_the_kind_of_every_selected_column_changes_at_once(app, page):
    click_cell(app, OFTEN[0], Place.QUESTION)
    app.choose(page.change, "Kind")
    app.menu_entry("Categories")
    assert {says(app, page, name, Place.KIND) for name in OFTEN} == {"Categories"}
    click_cell(app, "Member", Place.KIND)
    app.menu_entry("Number")
    assert app.document.dataset.source["Member"].kind is Kind.NUMBER
    assert "Member" in used(app)


def test_missing_codes_go_to_every_selected_column(app, page):
    click_cell(app, AGREE[0], Place.QUESTION)
    app.choose(page.change, "Missing codes")
    QTest.keyClicks(app.dialog().findChild(QLineEdit), "Neutral")
    app.click(app.dialog().ok)
    table = app.document.dataset.source
    for name in AGREE:
        assert says(app, page, name, Place.GAPS) == str((table[name].cells == "Neutral").sum())


def test_rows_that_are_left_out_are_not_counted(app, page):
    app.workspace.select(np.array([0]))
    app.page("Plot")
    app.command("delete")
    app.page("Data")
    assert says(app, page, "Age", Place.GAPS) == ""


def test_one_click_undoes_a_decision_and_takes_it_off_the_list(app, page):
    def offers():
        return [b for b in page.decisions.findChildren(QPushButton) if b.isVisible()]

    app.click(next(own for own in offers() if own.text() == "Keep as values"))
    assert app.document.dataset.source["Age"].values[0] == 999
    assert "Keep as values" not in [own.text() for own in offers()]
    app.press("Ctrl+Z")
    assert "Keep as values" in [own.text() for own in offers()]


def test_its_lines_are_copied_with_whole_names(app, page):
    click_cell(app, OFTEN[0], Place.QUESTION)
    app.press("Ctrl+C")
    lines = QApplication.clipboard().text().splitlines()
    assert [line.split("\t")[0] for line in lines] == ["Column", *OFTEN]


@pytest.mark.parametrize("keys", ["Ctrl+K", "Ctrl+R"])
def test_a_weight_that_is_being_typed_reaches_the_run(app, page, keys):
    click_cell(app, AGREE[0], Place.QUESTION)
    click_cell(app, AGREE[1], Place.WEIGHT)
    QTest.keyClicks(QApplication.focusWidget(), "3")
    app.press(keys)
    assert app.shown.finished.features.preparation.weights == dict.fromkeys(AGREE, 3)
    assert bool(app.window.advisor.advice_on(app.document)) == (keys == "Ctrl+K")


def test_a_name_that_is_being_typed_reaches_auto_and_the_project(app, page, tmp_path):
    app.press("Ctrl+S")
    app.choose_file(path := tmp_path / "segments.clusterlab")
    type_name(app, "Spend", "Money")
    app.press("Ctrl+S")
    assert open_to_edit(path).document.dataset.source.renamed == {"Spend": "Money"}
    type_name(app, "Age", "Years")
    app.click(page.find_clusters)
    assert app.window.advisor.advice_on(app.document)
    assert app.shown.features.table.title("Age") == "Years"


def test_a_new_name_leaves_a_run_where_it_stands(app, page):
    for _ in range(3):
        app.command("step")
    before = app.document.settings, app.shown.moment.index
    type_name(app, "Spend", "Money")
    app.press("Return")
    assert (app.document.settings, app.shown.moment.index) == before


def test_going_back_to_a_pin_keeps_the_names(app, page):
    app.press("Ctrl+R")
    app.press("Ctrl+P")
    app.column_menu("Member", "Kind", "Number")
    type_name(app, "Spend", "Money")
    app.press("Return")
    compare = app.page("Compare")
    app.tab(compare.findChild(QTabBar), "Pinned")
    plot = next(own for own in compare.findChildren(Thumbnail) if own.isVisible())
    app.click(plot.viewport())
    table = app.document.dataset.source
    assert (table["Member"].kind, table.title("Spend")) == (Kind.CATEGORY, "Money")


def test_missing_codes_for_several_columns_leave_each_its_own(app, page):
    app.workspace.apply(app.document.with_missing_codes("Member", ["0"]), "Set missing codes")
    app.choose(page.change, "Missing codes")
    QTest.keyClicks(app.dialog().findChild(QLineEdit), "-1")
    app.click(app.dialog().ok)
    codes = app.document.dataset.source.options["missing_in"]
    assert (codes["Member"], codes["Age"]) == (["0", "-1"], ["-1"])


def test_copy_keeps_its_key_after_the_menu_was_open(app, page):
    app.choose(page.change, "Tick the default")
    QApplication.clipboard().clear()
    app.press("Ctrl+C")
    assert "Spend" in QApplication.clipboard().text()


def test_delete_spares_rows_that_are_out_of_sight(app):
    app.sample("iris")
    app.press("Ctrl+A")
    app.page("Data")
    app.window.views.tabs.setFocus()
    app.press("Delete")
    assert not len(app.document.dataset.removed)


def test_no_components_reads_off(app):
    app.sample("iris")
    assert app.page("Data").preparation.fields["components"].box.text() == "off"
