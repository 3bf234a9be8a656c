"""An algorithm that the product has never heard of, through every door."""

import json

import numpy as np
import polars as pl
import pytest
import toy_algorithm

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.cli import main


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "slices", toy_algorithm.ALGORITHM)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    frame = pl.DataFrame({"spend": random.uniform(0, 99, 40), "visits": random.uniform(0, 9, 40)})
    frame.write_csv("in.csv")
    return frame


def quarters(table):
    return (table["spend"].to_numpy().argsort().argsort() // 10).tolist()


def test_in_the_form_the_timeline_and_explain(app, table, tmp_path):
    app.open(tmp_path / "in.csv")
    app.algorithm("slices")
    app.set("slices", 4)
    app.press("Right", times=2)
    assert app.shown.moment.caption == "Cut off cluster 1."
    assert app.shown.moment.sizes[:3].tolist() == [10, 10, 20]
    page = app.chart("Explain")
    app.click(page.next)
    assert "Cut off the next slice" in page.code.text()
    assert "Row 1 lies in the slice of Cluster" in page.text.toPlainText()
    app.press("Ctrl+R")
    assert app.shown.finished.labels.tolist() == quarters(table)
    for title in ("Silhouette", "Choose k", "Progress", "Check"):
        app.chart(title)
    app.tool("probe")
    app.click_at([1, 5])
    assert "Joins Cluster 0." in app.notice


def test_in_the_command_a_saved_project_predict_and_the_report(app, table, tmp_path, capsys):
    assert (
        main(["run", "in.csv", "--algorithm", "slices", "--slices", "4", "--save", "p", "--json"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["sizes"] == [10] * 4
    assert main(["predict", "p", "in.csv", "--out", "out.csv"]) == 0
    assert pl.read_csv("out.csv")["cluster"].to_list() == quarters(table)
    assert main(["report", "p", "--out", "report.html"]) == 0
    assert toy_algorithm.ALGORITHM.new_rows in (tmp_path / "report.html").read_text("utf-8")
    app.open(tmp_path / "p.clusterlab")
    assert app.window.method.form.fields["slices"].box.value() == 4
    assert app.shown.finished.labels.tolist() == quarters(table)


def test_in_python(table):
    assert clusterlab.cluster(table, "slices", slices=4).predict(table).tolist() == quarters(table)
