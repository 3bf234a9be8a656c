import csv

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import clusterlab
from clusterlab.analysis.baskets.rule_list import in_words
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab_gui.widgets.grid_view import Role


@pytest.fixture
def log(tmp_path):
    """Dear orders have cheese with their wine, and cheap ones crackers."""
    random, lines = np.random.default_rng(0), ["invoice,shopper,product,price"]
    for order in range(300):
        items = ["<b>soap", "tea"][: random.integers(1, 3)]
        items += ["wine", "cheese" if order % 3 else "crackers"] * int(random.random() < 0.5)
        price = random.normal(90 if order % 3 else 9)
        lines += [f"{5000 + order},S{order % 70},{own},{price:.2f}" for own in items]
    (path := tmp_path / "log.csv").write_text("\n".join(lines))
    return path


@pytest.fixture
def page(app, log):
    app.open(log)
    return app.page("Rules")


def listed(page):
    model = page.grid.cells
    return [[model.cell(row, at, Role.DisplayRole) for at in range(6)] for row in range(model.rows)]


def of_python(*source, **options):
    return [in_words(rule) for rule in clusterlab.rules(*source, **options).rules]


def test_the_tab_is_only_there_for_a_table(app, log):
    views = app.window.views
    app.click_at((0, 0))
    app.press("Ctrl+5")
    assert (views.title, views.tabs.isTabVisible(5)) == ("Plot", False)
    app.press("Ctrl+Z")
    app.open(log)
    app.press("Ctrl+5")
    assert (views.title, views.tabs.isTabVisible(5)) == ("Rules", True)
    app.command("new")
    assert (views.title, views.tabs.isTabVisible(5)) == ("Plot", False)


def test_it_lists_the_rules_of_all_rows_or_of_a_segment(app, page, log):
    assert listed(page) == of_python(log) != []
    assert page.note.text().startswith('Read as a log: 300 baskets, one for each "invoice"')
    app.set("k", 2)
    app.press("Ctrl+R")
    app.pick(page.segment, "Cluster 1")
    assert listed(page) == of_python(app.workspace.result, segment=1) != of_python(log)


def test_a_setting_is_one_undo_and_is_saved(app, page, log, tmp_path):
    app.click(page.more)
    app.type_in(page.form.boxes["min_confidence"], 90)
    app.pick(page.form.order, "each shopper")
    app.click(page.form.all)
    wanted = of_python(log, min_confidence=0.9, order="shopper", all=True)
    assert listed(page) == wanted
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "p.clusterlab")
    assert of_python(tmp_path / "p.clusterlab") == wanted
    app.press("Ctrl+Z", 2)
    assert app.document.rules == RuleSettings(min_confidence=0.9)
    assert page.form.order.currentText() == "each invoice"
    app.click(page.form.reset)
    assert listed(page) == of_python(log)


def test_the_form_and_the_item_columns_can_be_changed(app, page):
    app.click(page.more)
    app.choose(page.form.items, "shopper")
    assert 'from "shopper"' in page.note.text()
    app.pick(page.form.form, "Flags and categories")
    assert app.document.rules == RuleSettings(form="table")
    assert page.note.text().startswith("Read as flags and categories")


def test_a_table_without_baskets_says_so_and_opens_the_form(app, data):
    app.open(data / "retail.csv")
    page = app.page("Rules")
    assert "No baskets were found" in page.grid.placeholder
    assert page.form.isVisible()
    assert not page.export.isEnabled()


def test_copies_and_exports_are_in_the_order_on_show(app, page, tmp_path):
    header, before = page.grid.horizontalHeader(), listed(page)
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 8))
    items = [line[1] for line in listed(page)]
    assert items == sorted(items) != [line[1] for line in before]
    app.press("Ctrl+A")
    assert len(page.grid.selected_lines) == len(items)
    app.click(page.copy)
    copied = QGuiApplication.clipboard().text().splitlines()
    assert [line.split("\t")[1] for line in copied] == ["Then", *items]
    app.click(page.export)
    app.choose_file(tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["then"] for row in csv.DictReader(file)] == items


def test_the_tab_comes_into_sight_after_drawn_points(app):
    app.sample("blobs")
    app.sample("survey")
    tabs = app.window.views.tabs
    assert tabs.rect().contains(tabs.tabRect(tabs.count() - 1).center())
