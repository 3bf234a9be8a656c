import gc
import weakref

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import clusterlab
from clusterlab.document import document as document_module
from clusterlab.results import result as result_module
from clusterlab_gui.state import pipeline, recent_values
from clusterlab_gui.state.memory_use import own_bytes


@pytest.fixture
def worked_out(app, monkeypatch):
    """The names of the costly steps that are taken after a first run on blobs."""
    app.sample("blobs")
    app.press("Ctrl+R")
    names = []

    def watch(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: names.append(name) or real(*given))

    watch(document_module, "prepare")
    watch(pipeline, "lay_out")
    watch(pipeline, "run")
    watch(result_module, "score")
    return names


def picture(app):
    shown = app.shown
    assert shown.document is app.document
    assert shown.result.given == app.document.settings
    return shown.layout.xy.tolist(), shown.moment.labels.tolist(), shown.judgment.verdict


def test_undo_and_redo_bring_back_each_picture_with_no_work(app, worked_out):
    pictures = [picture(app)]
    app.tool("erase")
    for change in (
        lambda: app.set("k", 5),
        lambda: app.click_at(app.shown.layout.xy[0]),
        lambda: app.algorithm("gmm"),
    ):
        change()
        pictures.append(picture(app))
    assert set(worked_out) == {"prepare", "lay_out", "run", "score"}
    worked_out.clear()
    for keys, expected in (("Ctrl+Z", pictures[-2::-1]), ("Ctrl+Shift+Z", pictures[1:])):
        for each in expected:
            app.press(keys)
            assert picture(app) == each
    assert worked_out == []


def test_going_back_to_a_method_or_a_k_is_no_work_and_run_gives_the_plain_numbers(app, worked_out):
    app.algorithm("gmm")
    app.press("Ctrl+R")
    app.algorithm("kmeans")
    k = app.shown.result.clusters
    app.set("k", 6)
    assert worked_out == ["run", "score"] * 2
    worked_out.clear()
    for each in (k, 6):
        app.set("k", each)
        app.press("Ctrl+R")
        assert np.array_equal(picture(app)[1], app.document.run().point_labels)
    assert "run" not in worked_out
    assert "score" not in worked_out


def test_a_drag_does_not_push_out_what_undo_leads_to(app, worked_out, monkeypatch):
    monkeypatch.setattr(recent_values, "MOST_VALUES", 12)
    app.set("k", 2)
    slider = app.window.method.form.fields["k"].slider
    QTest.mousePress(slider, LEFT, pos=QPoint(8, 5))
    passed = []
    for x in range(8, slider.width(), 6):
        QTest.mouseMove(slider, QPoint(x, 5))
        app.settle()
        passed.append(weakref.ref(app.shown.result))
    QTest.mouseRelease(slider, LEFT, pos=QPoint(x, 5))
    assert worked_out.count("run") > 8
    gc.collect()
    assert len({ref() for ref in passed} - {None}) <= 5
    worked_out.clear()
    app.press("Ctrl+Z", 2)
    assert not app.workspace.history.undo_label.startswith("Set")
    assert worked_out == []


def test_what_does_not_fit_the_budget_is_let_go_and_worked_out_again(app, worked_out, monkeypatch):
    before, result = picture(app), weakref.ref(app.shown.result)
    monkeypatch.setattr(recent_values, "MOST_BYTES", 1000)
    app.set("k", 5)
    gc.collect()
    assert result() is None
    app.press("Ctrl+Z")
    assert picture(app) == before
    assert worked_out.count("run") == 2


def test_a_value_is_charged_for_its_own_arrays_and_not_for_the_points():
    result = clusterlab.cluster(np.random.default_rng(0).normal(size=(20_000, 30)), "kmeans", k=2)
    points = result.features.points.nbytes
    assert result.point_labels.nbytes < own_bytes(result, [result.features]) < points
    assert own_bytes(result.features, []) > points
