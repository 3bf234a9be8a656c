"""Every way in which work could be dropped, or written over, without a word."""

import shutil
import threading

import pytest
from driver import wait_until
from PySide6.QtWidgets import QApplication, QMessageBox

from clusterlab.base import work
from clusterlab.base.errors import Refusal
from clusterlab.document.storage.project_file import open_project
from clusterlab.tables.write.labeled_rows import LabeledRows
from clusterlab_gui.classroom.animation.step_renderer import StepRenderer
from clusterlab_gui.files import autosave


@pytest.fixture(autouse=True)
def prompt_autosaves(monkeypatch):
    monkeypatch.setattr(autosave, "AUTOSAVE_MS", 0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.clusterlab"


def save(app, path):
    app.press("Ctrl+S")
    app.choose_file(path)


def points_in(path):
    return open_project(path).document.dataset.remaining


def question(app):
    box = app.dialog(QMessageBox)
    return box.text() if box else ""


def crash(app, launch):
    """A new window, that finds the autosave of `app` as a crash would leave it."""
    app.window.autosave.write()
    app.settle()
    own = app.window.autosave.path
    shutil.copy(own, own.with_stem("left"))
    app = launch(closing=app.window)
    app.window.autosave.offer()
    return app


@pytest.fixture
def rivals(launch, path):
    """Two windows on a project of one point. The first has saved two; the second has three."""
    first = launch()
    first.click_at((1, 1))
    save(first, path)
    second = launch()
    second.open(path)
    first.click_at((2, 2))
    first.press("Ctrl+S")
    second.tool("add")
    for spot in (1.2, 1.3), (0.8, 0.7):
        second.click_at(spot)
    assert (points_in(path), second.document.dataset.remaining) == (2, 3)
    return first, second


def test_a_save_over_another_window_s_is_asked_about(rivals, path):
    first, second = rivals
    second.press("Ctrl+S")
    assert "work.clusterlab was changed by another window" in question(second)
    second.answer("Cancel")
    assert (points_in(path), second.window.isWindowModified()) == (2, True)
    second.press("Ctrl+Shift+S")
    second.choose_file(path)
    second.answer("Replace it")
    assert (points_in(path), second.window.isWindowModified()) == (3, False)
    first.press("Ctrl+S")
    assert "was changed" in question(first)


def test_both_windows_work_is_kept_under_two_names(rivals, path):
    _, second = rivals
    second.press("Ctrl+Q")
    second.answer("Save")
    assert second.window.isVisible()
    second.answer("Save under another name…")
    second.choose_file(path.with_stem("mine"))
    assert (points_in(path), points_in(path.with_stem("mine"))) == (2, 3)
    assert not second.window.isVisible()


def test_saves_in_quick_succession_are_no_rivals(app, path, monkeypatch):
    app.click_at((1, 1))
    save(app, path)
    may_write = threading.Event()
    app.workspace.run_task("", may_write.wait, lambda _: None)
    with monkeypatch.context() as hurry:
        hurry.setattr(app, "settle", QApplication.processEvents)
        for k in (4, 5):
            app.set("k", k)
            app.press("Ctrl+S")
    may_write.set()
    app.settle()
    assert (question(app), open_project(path).document.settings["k"]) == ("", 5)


@pytest.mark.parametrize("how", ["clear", "delete"])
def test_an_emptied_canvas_is_still_unsaved_and_autosaved(launch, how):
    app = launch()
    app.click_at((1, 1))
    app.click_at((4, 4))
    app.press("Ctrl+A")
    app.command(how)
    assert app.window.isWindowModified()
    app.press("Ctrl+N")
    app.answer("Cancel")
    app = crash(app, launch)
    app.answer("Recover")
    assert app.document.dataset.remaining == 2


def test_clearing_a_table_keeps_its_changes_unsaved_and_makes_none(app, data):
    app.open(data / "retail.csv")
    app.command("clear")
    assert not app.window.isWindowModified()
    app.press("Ctrl+Z")
    app.set("k", 4)
    app.command("clear")
    assert app.window.isWindowModified()


def test_undoing_all_that_was_drawn_leaves_nothing_to_save(app):
    app.click_at((1, 1))
    app.press("Ctrl+Z")
    assert not app.window.isWindowModified()


def test_a_run_after_a_save_is_a_change_but_the_run_on_opening_is_not(launch, path):
    app = launch()
    app.sample("blobs")
    save(app, path)
    app.press("Ctrl+R")
    assert app.window.isWindowModified()
    app.press("Ctrl+Q")
    app.answer("Save")
    assert open_project(path).result.clusters == 4
    app = launch()
    app.open(path)
    app.press("Ctrl+R")
    assert not app.window.isWindowModified()


def pinned_page(app):
    app.press("Ctrl+4")
    compare = app.window.views.pages.currentWidget()
    app.tab(compare.tabs, "Pinned")
    return compare.pages.currentWidget()


def words_on(page):
    sides = [(side.chooser.currentText(), side.score.text()) for side in page.sides]
    return page.finding.text(), sides


def test_pins_are_work_and_come_back_with_the_project(launch, path):
    app = launch()
    app.sample("moons")
    app.press("Ctrl+P")
    assert app.window.isWindowModified()
    app.algorithm("genie")
    save(app, path)
    app.press("Ctrl+P")
    assert app.window.isWindowModified()
    app.press("Ctrl+S")
    before = words_on(pinned_page(app))
    assert "points differ" in before[0]

    app = launch(closing=app.window)
    app.open(path)
    page = pinned_page(app)
    assert words_on(page) == before
    assert not app.window.isWindowModified()
    app.click_at((0.5, 0.25), page.sides[0].plot)
    assert app.shown.finished.algorithm.name == "kmeans"
    app.press("Ctrl+P")
    assert page.sides[1].chooser.currentText().startswith("3. k-means")


def test_keeping_far_cells_is_one_edit_that_the_run_and_the_pins_outlast(app, path, tmp_path):
    ages = [9999 if row == 7 else 20 + row % 40 for row in range(90)]
    lines = [f"{age},{row % 3 * 50 + row % 7}.5" for row, age in enumerate(ages)]
    (table := tmp_path / "ages.csv").write_text("\n".join(["age,spend", *lines]))
    app.open(table)
    app.press("Ctrl+P")
    before = app.document
    app.answer("Keep as values")
    assert app.shown.finished.features.table["age"].values[7] == 9999
    save(app, path)
    (pin,) = open_project(path).pins
    assert pin.document.dataset.source["age"].gaps[7]
    app.press("Ctrl+Z")
    assert app.document is before


def test_recovered_work_is_saved_to_its_own_project(launch, path):
    app = launch()
    app.click_at((1, 1))
    save(app, path)
    app.click_at((4, 4))
    app = crash(app, launch)
    app.answer("Recover")
    assert app.window.windowTitle().startswith("work")
    app.press("Ctrl+S")
    assert (app.dialog(), points_in(path), open_project(path).origin) == (None, 2, None)


def test_recovered_work_does_not_replace_a_later_save(launch, path):
    app = launch()
    app.click_at((1, 1))
    save(app, path)
    app.click_at((4, 4))
    app = crash(app, launch)
    app.open(path)
    app.set("k", 7)
    app.press("Ctrl+S")
    app.answer("Recover")
    app.press("Ctrl+S")
    assert "was changed" in question(app)
    assert open_project(path).document.settings["k"] == 7


def test_a_failing_autosave_is_said_for_as_long_as_it_takes(launch, home):
    home.mkdir()
    (home / "autosave").write_text("in the way")
    app = launch()
    app.click_at((1, 1))
    wait_until(lambda: app.notice)
    app.click_at((4, 4))
    assert "Autosave is not working" in app.notice


class Hold:
    """Keeps an export from going on until `release`."""

    def __init__(self):
        self.reached, self.release, self.failure = threading.Event(), threading.Event(), None

    def before(self, function):
        def held(*given):
            self.reached.set()
            while not self.release.wait(0.01):
                work.checkpoint()
            if self.failure:
                raise Refusal(self.failure)
            return function(*given)

        return held


@pytest.fixture(params=["run.gif", "labels.csv"])
def closing(request, app, tmp_path, monkeypatch):
    """The window was asked to close in the middle of an export."""
    hold, target = Hold(), tmp_path / request.param
    monkeypatch.setattr(StepRenderer, "render", hold.before(StepRenderer.render))
    monkeypatch.setattr(LabeledRows, "write", hold.before(LabeledRows.write))
    app.sample("retail")
    if target.suffix == ".gif":
        app.command("animation")
        app.answer("Export…")
    else:
        app.press("Ctrl+E")
    monkeypatch.setattr(app, "settle", QApplication.processEvents)
    app.choose_file(target)
    try:
        wait_until(hold.reached.is_set)
        app.press("Ctrl+Q")
        assert f"Exporting {target.name} is not finished" in question(app)
        yield hold, target
    finally:
        hold.release.set()


@pytest.mark.parametrize("answered", [False, True])
def test_the_window_closes_once_its_export_is_whole(app, closing, answered):
    hold, target = closing
    if answered:
        app.answer("Keep waiting")
    assert app.window.isVisible()
    hold.release.set()
    wait_until(lambda: not app.window.isVisible())
    assert target.stat().st_size > 100


@pytest.mark.parametrize("fails", [False, True])
def test_the_window_stays_after_cancel_or_for_an_export_that_failed(app, closing, qtbot, fails):
    hold, _ = closing
    hold.failure = "The disk is full." if fails else None
    app.answer("Keep waiting" if fails else "Cancel")
    hold.release.set()
    wait_until(lambda: not app.workspace.jobs.running)
    qtbot.wait(200)
    assert app.window.isVisible()
    assert ("The disk is full." in app.notice) == fails


def test_an_export_is_given_up_only_when_the_user_says_so(app, closing):
    _, target = closing
    app.answer("Stop it and close")
    app.workspace.jobs.wait()
    assert not app.window.isVisible()
    assert [path.name for path in target.parent.iterdir() if path.is_file()] == []
