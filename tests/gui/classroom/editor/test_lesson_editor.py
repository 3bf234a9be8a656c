import shutil
import tomllib

import numpy as np
import pytest
from driver import wait_until
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.cli import main
from clusterlab.teaching.authoring.draft_lessons import lesson_of
from clusterlab.teaching.lessons.lesson_file import read_lesson
from clusterlab.teaching.lessons.library import built_in


class Author:
    def __init__(self, app):
        app.command("lesson_write")
        self.app, self.panel = app, app.window.editor.panel

    @property
    def draft(self):
        return self.panel.session.draft

    @property
    def verdict(self):
        return self.panel.note.words.text()

    def type(self, box, text):
        assert box.isVisible()
        self.app.activate()
        box.setFocus()
        box.selectAll()
        for at, line in enumerate(text.split("\n")):
            if at:
                QTest.keyClick(box, Qt.Key.Key_Return)
            QTest.keyClicks(box, line)
        self.app.settle()
        self.app.canvas.setFocus()

    def page(self, title):
        self.app.tab(self.panel.tabs, title)

    def add(self, title, text="Do it."):
        self.app.click(self.panel.steps.add)
        self.type(self.panel.words.title, title)
        self.type(self.panel.words.boxes["text"], text)

    def box(self, words):
        self.page("Task")
        return next(box for box in self.panel.task.boxes if str(box.condition).startswith(words))

    def tick(self, *conditions):
        for words in conditions:
            self.app.click(self.box(words))

    def ask(self, kind, words):
        self.page("Question")
        self.app.pick(self.panel.question.kind, kind)
        self.type(self.panel.question.ask, words)

    def go_to(self, index):
        lines = self.panel.steps.lines
        lines.scrollToItem(lines.item(index))
        at = lines.visualItemRect(lines.item(index)).center()
        QTest.mouseClick(lines.viewport(), Qt.MouseButton.LeftButton, pos=at)
        self.app.settle()

    def save(self, path):
        self.app.click(self.panel.save)
        self.app.choose_file(path)
        return read_lesson(path)

    def edit(self, path):
        self.app.choose(self.panel.menu, "&Edit")
        self.app.choose_file(path)


@pytest.fixture
def author(app):
    author = Author(app)
    author.type(author.panel.details.title, "Shops")
    return author


@pytest.fixture
def begun(app, author):
    """With one step, whose task is done in the window."""
    app.sample("retail")
    author.add("Three")
    app.set("k", 3)
    app.command("run")
    author.tick("Clusters (k) is 3", "The run has finished")
    return author


def test_an_assignment_is_written_with_clicks_and_passes_the_command(app, begun, tmp_path, capsys):
    panel = begun.panel
    assert "k = 3, Run" in begun.verdict
    begun.ask("A number from the student's own result", "How large?")
    app.pick(panel.question.source, "A column's mean in the largest cluster")
    app.pick(panel.question.column, app.document.preparation.columns[0])
    assert panel.question.within.text() == "only rounding"
    begun.page("Start")
    app.click(panel.start.own_data)
    assert app.document.dataset.rows == 24
    assert "The answer is" in begun.verdict

    begun.add("Why")
    begun.page("Start")
    app.click(panel.start.carries_on)
    begun.ask("A choice", "Which?")
    begun.type(panel.question.choices, "This\nThat")
    app.pick(panel.question.right, "That")
    QTest.keyClicks(panel.question.choices, " one")

    first, second = begun.save(tmp_path / "shops.toml").steps
    assert app.notice.startswith("Saved shops.toml. Every step works. Students open this file.")
    assert (first.setup.data.sample, first.setup.data.per_student) == ("retail", True)
    assert (first.setup.settings["k"], first.check.settings, first.check.finished) == (
        2,
        {"k": 3},
        True,
    )
    assert first.question.source == "largest_mean"
    assert second.setup is first.setup
    assert (second.question.choices, second.question.answer) == (("This", "That one"), "That one")
    assert main(["lesson", "check", str(tmp_path / "shops.toml")]) == 0
    assert "k = 3, Run" in capsys.readouterr().out
    assert app.canvas.width() > panel.width()


def test_a_check_that_cannot_be_met_is_told_at_once_and_on_saving(app, begun, tmp_path):
    app.set("k", 4)
    begun.tick("The number of clusters is 4")
    assert "no way was found" in begun.verdict
    assert begun.panel.steps.lines.item(0).text().startswith("✗")
    begun.save(tmp_path / "a.toml")
    assert 'a fault in step 1 ("Three")' in app.notice

    app.click(begun.panel.task.ranges[begun.box("Clusters (k) is 3")])
    app.type_in(app.dialog().high, 2)
    assert not app.dialog().ok.isEnabled()
    app.type_in(app.dialog().high, 6)
    app.answer("OK")
    assert begun.draft.steps[0].part("check")["settings"] == {"k": {"min": 3, "max": 6}}
    assert "k = 4, Run" in begun.verdict


def test_steps_are_revisited_moved_and_deleted(app, begun):
    app.window.opener.sample("moons", {"size": 60, "noise": 1.0, "seed": 3})
    app.settle()
    app.algorithm("dbscan")
    app.command("step")
    begun.add("Moons")
    assert begun.draft.steps[1].setup["options"] == {"size": 60, "seed": 3}
    begun.go_to(0)
    assert (app.document.dataset.rows, app.document.settings["k"], app.shown.moment) == (
        30,
        2,
        None,
    )
    app.click(begun.panel.steps.down)
    begun.go_to(0)
    assert (app.document.algorithm, app.shown.moment.index) == ("dbscan", 0)
    app.click(begun.panel.steps.delete)
    app.answer("Delete")
    assert [step.title for step in begun.draft.steps] == ["Three"]
    assert begun.panel.words.title.text() == "Three"


def test_drawn_points_go_into_the_lesson_without_a_question(app, author, tmp_path):
    for spot in ((1, 1), (2, 1.5), (8, 8), (7, 8.5)):
        app.click_at(spot)
    drawn = app.document.features().points
    author.add("Mine")
    step = author.save(tmp_path / "a.toml").steps[0]
    assert np.allclose(step.setup.document(step.setup.data.load()).features().points, drawn)
    assert step.show.tool == "Pan"


def test_a_table_goes_beside_the_lesson_with_its_preparation(app, author, data, tmp_path):
    app.open(data / "customers.csv")
    first = app.document.preparation.columns[0]
    app.workspace.apply(app.document.with_preparation(weights={first: 3}, components=2), "Weigh")
    app.settle()
    prepared = app.document.preparation
    author.add("Table")
    setup = author.save(tmp_path / "a.toml").steps[0].setup
    assert "Hand out customers.csv with it." in app.notice
    assert setup.document(setup.data.load()).preparation == prepared


def test_an_unfinished_lesson_and_its_table_outlive_a_crash(app, author, launch, data, home):
    app.open(data / "customers.csv")
    app.click(author.panel.steps.add)  # it has no words yet, so it cannot be saved
    written, own = author.draft, app.window.editor.autosave.path
    wait_until(own.exists)
    app.window.editor.autosave.write()
    app.settle()
    shutil.copy(own, own.with_stem("left"))

    app = launch(closing=app.window)
    app.window.editor.autosave.offer()
    assert "kept your unfinished lesson" in app.notice
    app.answer("Recover")
    panel = app.window.editor.panel
    assert panel.isVisible()
    assert panel.session.draft == written
    assert "not saved" in panel.heading.text()
    assert app.document.dataset.source.name.startswith("customers")

    app.window.close()
    app.answer("Discard")
    app.workspace.jobs.wait()
    assert not list(home.glob("autosave/*.draft"))


def test_what_a_step_cannot_hold_is_asked_about(app, author):
    app.sample("iris")
    app.pick(app.window.views.view_bar.color, "species")
    app.click(author.panel.steps.add)
    assert "the coloring" in app.dialog(QMessageBox).text()
    app.answer("Cancel")
    assert not author.draft.steps
    assert app.shown.display.color_by == "species"


def test_a_step_can_carry_on_in_place_of_losing_something(app, begun):
    app.workspace.set_display(color_by=app.document.preparation.columns[0])
    app.settle()
    app.click(begun.panel.steps.add)
    app.answer("Carry on from the step before")
    assert [step.carries_on for step in begun.draft.steps] == [False, True]
    assert app.document.settings["k"] == 3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_method_and_chart_can_begin_a_step(app, author, algorithm):
    app.sample("retail")
    app.algorithm(algorithm)
    app.command("run")
    tabs = app.window.charts.tabs
    titles = [tabs.tabText(at) for at in range(tabs.count())]
    for title in titles:
        app.chart(title)
        author.add(title)
    steps = lesson_of(author.draft).steps
    assert [(step.show.chart, step.setup.algorithm) for step in steps] == [
        (t, algorithm) for t in titles
    ]


def test_an_unfinished_step_is_pointed_out_and_nothing_is_written(app, begun):
    app.click(begun.panel.steps.add)
    begun.go_to(0)
    app.click(begun.panel.save)
    assert app.dialog() is None
    assert "Step 2 needs a text or a question" in app.notice
    assert begun.panel.session.index == 1


def test_a_preview_plays_the_step_and_leaves_all_as_it_was(app, begun):
    app.command("add")
    app.click_at((5.5, 3.0))
    document, labels, draft = app.document, app.shown.moment.labels, begun.draft
    app.click(begun.panel.play)
    session = app.window.lessons.session
    assert app.dialog() is None
    assert not begun.panel.isVisible()
    assert (session.step.title, app.document.settings["k"]) == ("Three", 2)
    app.set("k", 3)
    app.command("run")
    assert session.done

    app.click(begun.panel.preview.back)
    assert begun.panel.isVisible()
    assert not app.window.lessons.panel.isVisible()
    assert (app.document, begun.draft, app.workspace.coursework) == (document, draft, {})
    assert np.array_equal(app.shown.moment.labels, labels)
    assert app.window.saver.modified
    app.command("undo")
    assert app.document.dataset.rows == 30


def test_a_lesson_that_is_played_borrows_the_column(app, begun):
    app.window.lessons.start(built_in()[0])
    app.settle()
    assert not begun.panel.isVisible()
    app.click(app.window.lessons.panel.close_button)
    assert begun.panel.isVisible()
    coursework = app.workspace.coursework
    app.click(begun.panel.play)
    app.click(app.window.lessons.panel.close_button)
    assert begun.panel.isVisible()
    assert app.workspace.coursework == coursework != {}


@pytest.mark.parametrize("way_out", ["panel", "window", "new", "preview"])
def test_unsaved_work_is_asked_about(app, begun, way_out):
    draft = begun.draft
    if way_out == "panel":
        app.click(begun.panel.close_button)
    elif way_out == "new":
        app.choose(begun.panel.menu, "&New")
    else:
        if way_out == "preview":
            app.click(begun.panel.play)
        app.window.close()
    assert 'The lesson "Shops" has changes' in app.dialog(QMessageBox).text()
    app.answer("Cancel")
    assert begun.panel.isVisible()
    assert begun.draft == draft


def test_saving_on_the_way_out_closes_the_window(app, begun, tmp_path):
    app.window.close()
    app.answer("Save")
    app.choose_file(tmp_path / "a.toml")
    assert read_lesson(tmp_path / "a.toml").title == "Shops"
    assert not app.window.isVisible()


def test_a_lesson_that_is_held_open_gets_another_name(app, begun, tmp_path, held_open):
    begun.save(path := tmp_path / "a.toml")
    begun.page("Words")
    begun.type(begun.panel.words.title, "Later")
    with held_open(path):
        app.click(begun.panel.save)
    app.answer("Use another name…")
    app.click_save()
    assert read_lesson(path).steps[0].title == "Three"
    assert read_lesson(tmp_path / "a-2.toml").steps[0].title == "Later"


def test_a_file_is_edited_in_place_unless_another_program_has_changed_it(app, tmp_path):
    (path := tmp_path / "a.toml").write_text(built_in()[1].source.replace("#", ""), "utf-8")
    before, author = read_lesson(path), Author(app)
    author.edit(path)
    assert not author.panel.files.modified
    for index in range(len(before.steps)):
        author.go_to(index)
        assert author.panel.steps.lines.item(index).text().startswith("✓")
    assert not author.panel.files.modified
    author.type(author.panel.words.boxes["hint"], "Look again.")
    author.panel.words.title.setFocus()
    app.press("Ctrl+S")
    after = read_lesson(path)
    assert after.steps[-1].hint == "Look again."
    assert [(s.question, s.show) for s in after.steps] == [
        (s.question, s.show) for s in before.steps
    ]

    path.write_text(after.source.replace("Look again.", "By hand."), "utf-8")
    app.click(author.panel.save)
    app.answer("Cancel")
    assert tomllib.loads(path.read_text("utf-8"))["step"][-1]["hint"] == "By hand."


def test_opening_a_lesson_asks_about_drawn_points_first(app):
    app.click_at((1, 1))
    author = Author(app)
    author.panel.files.adapt(built_in()[0])
    app.settle()
    app.answer("Cancel")
    assert app.document.dataset.remaining == 1


def test_trying_the_steps_can_be_stopped_and_taken_up_again(app, begun):
    QTest.mouseClick(begun.box("The silhouette"), Qt.MouseButton.LeftButton)
    app.workspace.jobs.stop()
    app.settle()
    assert begun.verdict == "This step was not tried."
    app.click(begun.panel.note.again)
    assert "It can be done" in begun.verdict


def test_a_preview_leaves_nothing_new_to_ask_about(app, tmp_path):
    app.window.lessons.start(built_in()[0])  # its bookmark is not saved
    app.settle()
    author = Author(app)
    author.type(author.panel.details.title, "Moons lab")
    app.sample("moons")
    author.add("Look")
    app.click(author.panel.play)
    app.click(author.panel.preview.back)
    author.save(tmp_path / "moons.toml")
    app.click(author.panel.close_button)
    assert app.window.lessons.last_used == str(tmp_path / "moons.toml")
    app.open(tmp_path / "moons.toml")
    assert app.dialog() is None
    assert app.window.lessons.session.lesson.title == "Moons lab"
