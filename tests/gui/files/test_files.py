import csv
import subprocess
import sys

import polars as pl
import pytest
from driver import wait_until
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox

import clusterlab


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_messy_sheet_is_right_with_nothing_touched_but_k(app, data, tmp_path):
    app.open(data / "customers.csv")
    assert app.dialog() is None
    app.set("k", 4)
    app.press("Ctrl+E")
    app.choose_file(tmp_path / "out.csv")
    rows = read(tmp_path / "out.csv")
    labels = [int(label) if (label := row.pop("cluster")) else None for row in rows]
    assert labels == clusterlab.cluster(data / "customers.csv", k=4).labels.tolist()
    assert sum(row.pop("gaps_estimated") != "0" for row in rows) == 72
    assert rows == read(data / "customers.csv")


def test_estimated_gaps_are_reported_and_left_out_in_one_click(app, data):
    app.open(data / "customers.csv")
    assert "72 rows have gaps" in app.notice
    app.answer("Leave out rows with gaps")
    assert "72 of 1,200" in app.notice
    assert (len(app.shown.features.rows), app.shown.hollow_estimates) == (1128, None)
    app.answer("Estimate the gaps")
    assert (len(app.shown.features.rows), app.shown.hollow_estimates.sum()) == (1200, 72)


def test_columns_are_ticked_in_and_out(app, data):
    app.open(data / "customers.csv")
    for name in ("Age", "Visits"):
        app.tick_column(name)
    assert [axis.column for axis in app.shown.layout.axes] == ["Income", "Spend"]
    app.tick_column("Region")
    assert app.shown.features.encoder.titles[0] == "Region=East"
    assert len(app.shown.features.encoder.titles) == 4 + 2  # north and North are one region


def test_a_file_opens_by_drop_and_cells_by_paste(app, data):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(data / "retail.csv")])
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *held))
    app.settle()
    assert app.window.windowTitle().startswith("retail")
    QApplication.clipboard().setText("a\tb\n1.5\t2\n3\t4.5\n7\t1\n")
    app.press("Ctrl+V")
    assert app.shown.layout.xy.tolist() == [[1.5, 2], [3, 4.5], [7, 1]]
    app.command("copy")
    assert QApplication.clipboard().text().startswith("a\tb\tcluster")


@pytest.mark.parametrize("name", ["bad.xlsx", "bad.clusterlab", "bad.csv"])
def test_an_unreadable_file_loses_nothing(app, tmp_path, name):
    app.click_at((1, 1))
    document = app.document
    (tmp_path / name).write_bytes(b"PK\x03\x04" + bytes(range(256)))
    app.open(tmp_path / name)
    assert name in app.notice
    assert (app.document, app.dialog()) == (document, None)


def test_only_a_truly_ambiguous_decimal_mark_is_asked(app, tmp_path):
    (path := tmp_path / "odd.tsv").write_text("a\tb\n1,250\t7\n2,500\t3\n4,125\t9\n")
    app.open(path)
    dialog = app.dialog()
    assert "1,250" in dialog.finding.text()
    assert not dialog.ok.isEnabled()
    app.pick(dialog.decimal, "Comma: 1,250 is 1.25")
    app.click(dialog.ok)
    assert app.document.dataset.source["a"].values.tolist() == [1.25, 2.5, 4.125]


def test_an_export_that_cannot_be_written_says_so(app, tmp_path):
    app.sample("retail")
    app.press("Ctrl+E")
    (tmp_path / "gone").mkdir()
    app.dialog().fileSelected.connect(lambda _: (tmp_path / "gone").rmdir())
    app.choose_file(tmp_path / "gone" / "out.csv")
    assert "Cannot write" in app.notice
    assert app.shown.finished is not None


def test_the_source_is_not_replaced_unasked(app, data, tmp_path):
    (source := tmp_path / "mine.csv").write_bytes((data / "retail.csv").read_bytes())
    app.open(source)
    app.press("Ctrl+E")
    app.choose_file(source)
    app.answer("Keep my file")
    assert source.read_bytes() == (data / "retail.csv").read_bytes()


def test_scores_centers_a_report_and_another_file(app, data, tmp_path):
    app.open(data / "retail.csv")
    app.command("scores")
    app.click(next(b for b in app.dialog().findChildren(QCheckBox) if "Distance" in b.text()))
    app.answer("Export")
    app.choose_file(tmp_path / "scores.parquet")
    scores = pl.read_parquet(tmp_path / "scores.parquet")
    assert scores["silhouette"].mean() == pytest.approx(app.shown.result.silhouette)
    assert "distance" in scores.columns

    app.command("centers")
    app.choose_file(tmp_path / "centers.csv")
    incomes = [float(row["income"]) for row in read(tmp_path / "centers.csv")]
    assert incomes == pytest.approx(app.shown.result.centers[:, 0])

    app.command("report")
    app.choose_file(tmp_path / "report.html")
    assert "retail.csv" in (tmp_path / "report.html").read_text("utf-8")

    app.command("predict")
    app.choose_file(data / "retail.csv")
    app.answer("Save the labeled rows…")
    app.choose_file(tmp_path / "new.csv")
    app.answer("Close")
    assert [int(row["cluster"]) for row in read(tmp_path / "new.csv")] == scores[
        "cluster"
    ].to_list()

    app.command("python")
    copied = {}
    exec(QApplication.clipboard().text(), copied)
    assert copied["labels"].tolist() == scores["cluster"].to_list()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_plot_is_exported_at_the_chosen_size(app, tmp_path, suffix):
    app.sample("blobs")
    app.press("Ctrl+R")
    mapping = app.canvas.mapping
    app.command("picture")
    app.answer("Export…")
    app.choose_file(path := tmp_path / f"plot{suffix}")
    if suffix == ".pdf":
        assert b"/Subtype /Image" not in path.read_bytes()
        assert path.stat().st_size > 10_000
    elif suffix == ".png":
        assert QImage(str(path)).size().toTuple() == (1200, 800)
    else:
        assert 'viewBox="0 0 1200 800"' in path.read_text("utf-8")
        assert path.read_text("utf-8").count("<path") > 500
    assert app.canvas.mapping == mapping


def test_a_project_comes_back_in_another_window(launch, data, tmp_path):
    first = launch()
    first.open(data / "customers.csv")
    first.press("Ctrl+R")
    first.set("k", 4)
    first.window.legend.restyle(1, text="Regulars")
    first.press("Ctrl+S")
    first.choose_file(tmp_path / "work")
    assert not first.window.isWindowModified()

    second = launch()
    second.window.menus.recent.aboutToShow.emit()
    second.window.menus.recent.actions()[0].trigger()
    second.settle()
    assert second.shown.moment.labels.tolist() == first.shown.moment.labels.tolist()
    assert second.shown.moment.titles[1] == "Regulars"
    assert len(second.shown.result.frames) > 1


def test_unsaved_work_is_not_dropped_unasked(app, tmp_path):
    app.click_at((1, 1))
    app.sample("moons")
    app.answer("Cancel")
    assert app.document.dataset.rows == 1
    app.window.close()
    assert app.window.isVisible()
    app.answer("Save")
    app.choose_file(tmp_path / "one.clusterlab")
    assert (tmp_path / "one.clusterlab").exists()
    assert not app.window.isVisible()


def test_trying_samples_asks_nothing(app):
    app.sample("moons")
    app.set("k", 5)
    app.sample("circles")
    assert app.dialog(QMessageBox) is None
    assert app.document.dataset.source.name == "Circles"


def test_work_is_recovered_after_a_crash_but_not_taken_from_a_living_window(launch, home):
    script = """
import numpy as np
from clusterlab_gui.window.startup import create_application, open_window
application, window = create_application(), open_window()
document = window.workspace.document
dataset = document.dataset.adding(["x", "y"], np.array([[1.0, 2.0], [3.0, 4.0]]))
window.workspace.apply(document.with_dataset(dataset), "Add")
application.exec()
"""
    with subprocess.Popen([sys.executable, "-c", script]) as other:
        try:
            wait_until(lambda: other.poll() is not None or list(home.glob("autosave/*.clusterlab")))
            app = launch()
            app.window.autosave.offer()
            assert app.notice == ""
        finally:
            other.kill()
    app.window.autosave.offer()
    app.answer("Recover")
    assert app.shown.layout.xy.tolist() == [[1, 2], [3, 4]]
    assert app.window.isWindowModified()

    app.window.close()
    app.answer("Discard")
    app.workspace.jobs.wait()
    assert not list(home.glob("autosave/*"))


def test_places_are_offered_distances_in_km(app, data):
    app.open(data / "lat_lon.csv")
    app.algorithm("dbscan")
    app.set("eps", 0.01)
    app.press("Ctrl+R")
    app.answer("Measure in km")
    assert "eps" not in app.document.settings
    assert (app.shown.features.radius_unit, app.shown.layout.axes[0].column) == ("km", "longitude")
