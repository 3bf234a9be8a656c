import threading

import polars as pl
import pytest
from driver import wait_until
from PySide6.QtWidgets import QApplication

from clusterlab.base import work
from clusterlab.document.storage.project_file import open_project
from clusterlab_gui.state import pipeline


def test_long_work_is_stopped_and_a_late_result_is_never_shown(app, monkeypatch):
    started, run = threading.Event(), pipeline.run

    def endless(*_):
        started.set()
        while True:
            work.checkpoint()

    app.sample("blobs")
    app.press("Ctrl+R")
    monkeypatch.setattr(pipeline, "run", endless)
    app.window.method.form.fields["k"].box.setValue(6)
    assert app.workspace.result is None
    wait_until(lambda: started.is_set() and app.window.status.stop.isVisible())
    assert app.shown.moment is None
    app.click(app.window.status.stop)
    monkeypatch.setattr(pipeline, "run", run)
    assert (app.shown.moment, app.notice) == (None, "")
    app.press("Ctrl+R")
    assert app.shown.finished.clusters == 6


@pytest.fixture
def held_run(app, monkeypatch):
    """A live run that does not end until the event is set; the driver does not wait for it."""
    may_end, run = threading.Event(), pipeline.run
    app.sample("uniform")
    app.press("Ctrl+R")
    monkeypatch.setattr(pipeline, "run", lambda *given: may_end.wait() and run(*given))
    monkeypatch.setattr(app, "settle", QApplication.processEvents)
    app.set("k", 6)
    yield may_end
    may_end.set()


def test_an_export_waits_for_its_run_or_says_that_it_was_not_done(app, held_run, tmp_path):
    app.press("Ctrl+E")
    app.choose_file(tmp_path / "dropped.csv")
    app.set("k", 5)
    assert "dropped.csv was not done" in app.notice
    app.press("Ctrl+E")
    app.choose_file(tmp_path / "kept.csv")
    app.command("pin")
    app.window.close()
    app.answer("Keep waiting")
    held_run.set()
    wait_until((tmp_path / "kept.csv").exists)
    assert pl.read_csv(tmp_path / "kept.csv")["cluster"].n_unique() == 5
    assert not (tmp_path / "dropped.csv").exists()


def test_a_save_in_mid_run_is_done_at_once_and_gets_its_result_later(app, held_run, tmp_path):
    app.press("Ctrl+S")
    app.choose_file(path := tmp_path / "work.clusterlab")
    wait_until(path.exists)
    assert open_project(path).result is None
    held_run.set()
    wait_until(lambda: app.shown.finished and not app.workspace.jobs.running)
    assert open_project(path).result.labels.tolist() == app.shown.finished.labels.tolist()
