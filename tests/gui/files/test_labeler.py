from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from clusterlab.document.cluster_names import renamed

GROUPS = np.arange(120) % 3


def write(path, groups, ids, shift=0):
    noise = np.random.default_rng(len(path.name)).normal(size=(120, 2))
    age, spend = (np.array([[20, 50], [40, 90], [60, 50]])[groups] + noise).T
    cells = {"row": range(1, 121), "customer": ids, "shop": [f"s{g}" for g in groups]}
    pl.DataFrame(cells | {"age": age, "spend": spend + shift * (groups == 0)}).write_csv(path)
    return path


@pytest.fixture
def view(app, tmp_path):
    """Five have moved, one has given way to another, and the first group spends more."""
    ids, groups = [f"C{row}" for row in range(120)], GROUPS.copy()
    app.open(write(tmp_path / "may.csv", groups, ids))
    app.press("Ctrl+R")
    groups[:15:3], ids[-1] = 2, "new"
    app.command("predict")
    app.choose_file(write(tmp_path / "june.csv", np.roll(groups, 1), np.roll(ids, 1), shift=4))
    return app.dialog()


def test_the_answer_is_shown_before_anything_is_saved(app, view, tmp_path):
    first, second = app.shown.result.labels[[0, 2]].tolist()
    assert view.id.value == "customer"
    assert "114 stayed and 5 moved" in view.finding.text()
    assert view.headline.text() == "The clusters no longer fit well."
    assert f'Cluster {first} has shifted: "spend" went from about 50' in view.grounds.text()
    assert view.grid.cells.index(first, 1 + second).data() == "5"
    plain = view.picture.grab().toImage()
    app.tab(view.tabs, "Largest moves")
    line = view.grid.visualRect(view.grid.cells.index(0, 0)).center()
    QTest.mouseClick(view.grid.viewport(), Qt.MouseButton.LeftButton, pos=line)
    assert view.picture.focus == (first, second)
    assert view.picture.grab().toImage() != plain

    app.click(view.save)
    app.choose_file(tmp_path / "labels.csv")
    assert pl.read_csv(tmp_path / "labels.csv").filter(change="moved").height == 5
    assert view.status.text() == "Wrote 120 rows to labels.csv."
    for entry, name in {"The table": "t.csv", "The picture": "p.svg", "The rows": "g.csv"}.items():
        app.choose(view.more, entry)
        app.choose_file(tmp_path / name)
    assert pl.read_csv(tmp_path / "t.csv")["Total"][-1] == 121
    assert "Gone (1)" in (tmp_path / "p.svg").read_text("utf-8")
    assert pl.read_csv(tmp_path / "g.csv")["customer"].to_list() == ["C119"]
    app.choose(view.more, "The table")
    app.choose_file(tmp_path / "june.csv")
    assert "holds your own rows" in view.status.text()


def test_labels_that_are_open_in_excel_get_another_name(app, view, tmp_path, held_open):
    (path := tmp_path / "labels.csv").write_text("earlier")
    with held_open(path):
        app.click(view.save)
        app.choose_file(path)
    assert "labels.csv: it is open in another program" in view.status.text()
    app.answer("Use another name…")
    app.click_save()
    assert view.status.text() == "Wrote 120 rows to labels-2.csv."
    assert path.read_text() == "earlier"


def test_an_id_that_will_not_do_leaves_the_verdict_and_the_labels(app, view, tmp_path):
    app.pick(view.id, "shop")
    assert '"shop" repeats 3 IDs' in view.finding.text()
    assert view.grid.cells.titles[:2] == ["Cluster", "Rows before"]
    app.click(view.save)
    app.choose_file(tmp_path / "labels.csv")
    assert pl.read_csv(tmp_path / "labels.csv").columns[-1] == "cluster"
    app.pick(view.id, "Nothing")
    assert "To see who moved" in view.finding.text()
    app.pick(view.id, "customer")
    assert view.grid.cells.titles[-2:] == ["Gone", "Total"]


def test_a_refit_keeps_numbers_and_names_and_is_one_undo(app, view, tmp_path):
    old = app.shown.result
    names = renamed((), old, int(old.labels[0]), "<b>Savers")
    app.workspace.apply(before := replace(app.document, names=names), "Rename")
    assert "<b>Savers has shifted" in view.grounds.text()
    app.click(view.refit)
    assert app.dialog() is None
    assert "3 of 3 clusters kept" in app.notice
    assert app.document.dataset.source.name == "june.csv"
    assert np.array_equal(app.shown.result.labels, old.predict(tmp_path / "june.csv"))
    assert not np.array_equal(app.shown.result.labels, app.document.run().labels)
    assert app.shown.moment.titles[old.labels[0]] == "<b>Savers"
    app.press("Ctrl+Z")
    assert app.document is before
    assert np.array_equal(app.shown.result.labels, old.labels)


def test_a_refit_is_not_saved_over_the_earlier_project(app, view, tmp_path):
    app.command("save")
    app.choose_file(earlier := tmp_path / "may.clusterlab")
    saved = earlier.read_bytes()
    app.click(view.refit)
    app.command("save")
    app.choose_file(tmp_path / "june.clusterlab")
    assert earlier.read_bytes() == saved != (tmp_path / "june.clusterlab").read_bytes()


def test_the_view_closes_once_it_is_out_of_date(app, view):
    app.activate()
    app.set("k", 2)
    assert app.dialog() is None


def test_long_names_are_whole_and_the_total_is_in_sight(app, view):
    view.resize(1280, 660)  # as on a laptop; the off-screen desktop is smaller
    result, names = app.shown.result, ()
    for cluster, part in enumerate(["Party", "Bags", "Home decor"]):
        names = renamed(names, result, cluster, f"High share of the category {part}")
    app.workspace.apply(replace(app.document, names=names), "Rename")
    titles = view.grid.cells.titles
    assert [title.split() for title in titles[1:4]] == [name.text.split() for name in names]
    assert view.grid.horizontalHeader().length() <= view.grid.viewport().width()


def test_the_sample_of_purchases_brings_its_next_month(app):
    app.sample("purchases")
    app.answer("One row for each customer")
    app.press("Ctrl+R")
    app.command("predict")
    app.answer("Use next month's file")
    assert "16 are new, and 11 are gone" in app.dialog().finding.text()
