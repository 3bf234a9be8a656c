import numpy as np
import pytest
from driver import wait_until
from PySide6.QtTest import QTest

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab_gui.panels.method.parameter_form import Form
from clusterlab_gui.state.editing import switch_method


def test_the_retail_customers_step_as_on_the_answer_sheet(app):
    app.sample("retail")
    app.tool("centroid")
    app.type_position(5.39, 2.27)
    app.type_position(5.53, 3.34)
    step = app.window.timeline.step

    assert "Assign" in step.text()
    app.click(step)
    assert "".join(map(str, app.shown.moment.labels)) == "100111111010111110111111110101"

    assert "Move" in step.text()
    app.click(step)
    centers = app.shown.features.encoder.decode(app.shown.moment.frame.centers)
    np.testing.assert_allclose(centers, [(5.12714286, 2.59), (6.0573913, 3.04913043)], atol=1e-8)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_stepping_to_the_end_gives_what_the_python_call_gives(app, name):
    app.sample("retail")
    app.algorithm(name)
    app.press("Right")
    assert app.shown.moment.index == 0
    while app.window.timeline.step.isEnabled():
        app.click(app.window.timeline.step)

    table = app.document.dataset.source
    expected = clusterlab.cluster(table, name, scale="none", **app.document.settings)
    assert app.shown.moment.labels.tolist() == expected.labels.tolist()
    assert str(expected.final.stop).capitalize() in app.window.timeline.status.text()


def test_back_restart_and_the_slider_move_along_the_same_run(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    result, last = app.shown.result, app.shown.moment.index
    app.press("Left")
    assert app.shown.moment.index == last - 1
    app.click(app.window.timeline.restart)
    assert app.shown.moment.index == 0
    app.window.timeline.slider.setValue(2)
    app.settle()
    assert (app.shown.moment.index, app.shown.result) == (2, result)


def test_play_runs_to_the_end_and_space_pauses(app):
    app.sample("blobs")
    app.press("Space")
    assert app.window.timeline.play.text() == "Pause"
    app.press("Space")
    assert app.window.timeline.play.text() == "Play"
    assert app.shown.finished is None

    app.pick(app.window.timeline.speed, "16×")
    app.click(app.window.timeline.play)
    wait_until(lambda: not app.window.playback.playing)
    assert app.shown.finished.sizes.tolist() == [125] * 4
    start, end = app.shown.result.frames[0].centers, app.shown.result.final.centers
    assert np.linalg.norm(end - start, axis=1).mean() > 1  # they really travel


def test_an_edit_in_mid_run_keeps_the_centroids(app):
    app.sample("blobs")
    app.press("Right", times=3)
    before = app.shown.features.encoder.decode(app.shown.moment.frame.centers)
    app.click_at((4, 7))
    after = app.shown.features.encoder.decode(app.shown.moment.frame.centers)
    assert len(app.shown.moment.labels) == 501
    np.testing.assert_allclose(after, before)
    assert app.field("start").chooser.currentText() == "By hand"


def test_centroids_are_placed_dragged_and_removed_by_hand(app):
    app.sample("blobs")
    app.pick(app.field("start").chooser, "By hand")
    for spot in [(0, 0.5), (3, 6), (-3, 6)]:
        app.click_at(spot)
    app.press("Right")
    app.drag([(3, 6), (3.5, 5), (4, 4)])
    app.click_at((-3, 6))
    np.testing.assert_allclose(app.document.settings["centroids"], [(0, 0.5), (4, 4)], atol=0.05)
    assert (app.shown.moment.frame.step, len(app.shown.moment.sizes)) == ("assign", 2)


def test_a_centroid_that_is_only_still_on_show_cannot_be_moved(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    center = app.shown.finished.centers[0]
    switch_method(app.window.workspace, "gmm")
    assert app.shown.document.algorithm == "kmeans"
    app.drag([center, center + 1])
    assert app.shown.finished.algorithm.name == "gmm"
    assert not app.document.settings_by_algorithm["kmeans"].get("centroids")


def test_the_limit_is_named_when_it_ends_the_run(app):
    app.sample("uniform")
    app.set("max_iter", 1)
    app.press("Ctrl+R")
    assert "limit" in app.window.timeline.status.text()


def test_each_algorithm_keeps_its_settings(app):
    app.sample("moons")
    app.set("k", 5)
    app.algorithm("gmm")
    assert app.window.method.form.fields["k"].box.value() == 5
    app.set("k", 2)
    app.algorithm("dbscan")
    app.set("eps", "0,25")
    assert app.shown.display.radius == 0.25
    app.algorithm("kmeans")
    assert app.window.method.form.fields["k"].box.value() == 5
    app.algorithm("dbscan")
    assert app.window.method.form.fields["eps"].box.value() == 0.25


def test_an_estimate_is_shown_before_any_run(app):
    app.sample("blobs")
    app.algorithm("meanshift")
    field = app.window.method.form.fields["bandwidth"]
    assert field.automatic.isChecked()
    assert field.box.value() == pytest.approx(0.5856328213569906)


def test_a_method_of_stages_counts_them(app):
    app.sample("moons")
    app.algorithm("spectral")
    app.press("Right", times=2)
    assert app.window.timeline.status.text() == "Step 2 of 4"


def test_numbers_hold_through_live_edits_and_run_gives_the_commands_own(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    before = app.shown.moment.labels
    for seed in (1, 2, 3):
        app.set("seed", seed)
        assert app.shown.moment.labels.tolist() == before.tolist()
    app.press("Ctrl+R")
    assert app.shown.moment.labels.tolist() == app.document.run().labels.tolist()


def test_run_gives_the_commands_numbers_even_while_a_live_update_is_under_way(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    app.window.commands["hierarchical"].trigger()
    app.window.commands["run"].trigger()
    app.settle()
    assert app.shown.moment.labels.tolist() == app.document.run().labels.tolist()


def test_undo_brings_the_same_numbers_back(app):
    app.sample("uniform")
    app.press("Ctrl+R")
    app.set("k", 6)
    before = app.shown.moment.labels
    app.set("k", 2)
    app.press("Ctrl+Z")
    assert app.shown.moment.labels.tolist() == before.tolist()


def test_a_letter_is_a_shortcut_while_a_box_holds_an_entered_number(app):
    app.sample("blobs")
    app.set("k", 4)
    box = app.field("k").box
    box.setFocus()
    box.selectAll()
    app.press("X")
    assert app.window.charts.title == "Explain"
    assert app.document.settings["k"] == 4


def test_a_shortcut_takes_a_value_that_was_typed_but_not_entered(app):
    app.sample("blobs")
    box = app.window.method.form.fields["k"].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "5")
    app.press("Ctrl+R")
    assert app.shown.finished.clusters == 5


def test_the_arrow_keys_go_on_stepping_after_a_value_was_entered(app):
    app.sample("blobs")
    box = app.window.method.form.fields["k"].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "5")
    app.press("Return")
    app.press("Right", times=2)
    assert (app.shown.moment.index, len(app.shown.moment.sizes)) == (1, 5)


def test_an_estimate_that_is_on_its_way_shows_no_number(app):
    app.sample("moons")
    form = Form(app.workspace, app.window.toolbox, ALGORITHMS["dbscan"])
    for name in ("eps", "min_samples"):
        assert (form.fields[name].box.text(), form.fields[name].automatic.isChecked()) == (
            "…",
            True,
        )


def test_the_step_button_names_the_first_step_too(app):
    app.sample("blobs")
    assert app.window.timeline.step.text() == "Place centroids"
    app.algorithm("dbscan")
    assert app.window.timeline.step.text() == "Find core points"
