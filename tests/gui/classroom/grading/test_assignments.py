"""A lesson with each student's own data, done and graded through the real controls."""

import csv
import shutil
import threading

import pytest
from driver import LEFT, wait_until
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from clusterlab.base.work import checkpoint
from clusterlab.teaching.lessons.grading import class_grades
from clusterlab.teaching.lessons.grading.class_grades import grade_folder
from clusterlab.teaching.lessons.lesson_file import read_lesson

LESSON = """
format = 2
title = "Wines"

[[step]]
title = "Four"
text = "Make four clusters."
setup = { sample = "wine", per_student = true }
check = { settings = { k = 4 }, finished = true }

[[step]]
title = "Inertia"
question = { ask = "What is the inertia?", answer_from = "objective" }

[[step]]
title = "Name"
text = "Name a cluster."
check.named = 1
question.ask = "Why?"
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "wines.toml").write_text(LESSON)
    return tmp_path / "wines.toml"


def type_and_enter(app, text):
    app.activate()
    QApplication.focusWidget().selectAll()
    QTest.keyClicks(QApplication.focusWidget(), text)
    app.press("Ctrl+Return")


def answer(app, text):
    app.canvas.setFocus()
    app.press("F6")
    type_and_enter(app, text)


def inertia(app):
    return f"{app.workspace.result.final.objective:.5g}"


def do_first_step(app):
    app.set("k", 4)
    app.press("Ctrl+R")
    app.press("Ctrl+Return")


def name_a_cluster(app, text):
    grid = app.window.legend.list
    grid.setFocus()
    grid.setCurrentIndex(grid.cells.index(0, 0))
    app.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), text)
    app.press("Return")


def begin(app, file, student):
    app.open(file)
    type_and_enter(app, student)
    do_first_step(app)
    return app.window.lessons.session


def change_name(app, student):
    panel = app.window.lessons.panel
    while panel.back.isEnabled():
        app.click(panel.back)
    app.click(panel.page.name.change)
    type_and_enter(app, student)


def hand_in(app, path):
    app.command("save_as")
    app.choose_file(path)


def values(app):
    return app.document.dataset.source.columns[0].values.tolist()


def test_no_data_are_shown_until_there_is_a_name(app, file):
    app.open(file)
    type_and_enter(app, "  ")
    assert not app.document.dataset.rows
    assert app.window.lessons.panel.page.objection.isVisible()
    type_and_enter(app, "Ann Lee")
    own = read_lesson(file).steps[0].setup.data.load("ann lee")
    assert values(app) == own.dataset.source.columns[0].values.tolist()
    assert app.window.lessons.panel.page.name.box.isReadOnly()


def test_an_answer_about_another_run_is_not_taken(app, file):
    session = begin(app, file, "Ann")
    right = inertia(app)
    app.set("k", 1)
    answer(app, inertia(app))
    assert session.objection == "Set Clusters (k) to 4."
    app.click(app.window.lessons.panel.reset)
    app.set("k", 4)
    answer(app, right)
    assert "press Run" in session.objection
    assert not session.work.answers
    app.press("Ctrl+R")
    answer(app, "1")
    assert not session.done
    answer(app, right)
    assert session.done


def test_the_whole_sample_from_the_menu_does_not_tick_the_task(app, file):
    file.write_text(LESSON.replace("wine", "blobs"))
    app.open(file)
    type_and_enter(app, "Ann")
    app.sample("blobs")
    do_first_step(app)
    assert "not the step's data" in app.window.lessons.session.objection


def test_another_name_sets_the_answers_aside_and_the_first_brings_them_back(app, file):
    session, panel = begin(app, file, "Ann"), app.window.lessons.panel
    anns = values(app)
    app.click(panel.back)
    app.click(panel.page.name.change)
    assert not panel.page.caution.isVisible()
    QTest.keyClicks(panel.page.box, "e")
    assert "1 step would no longer count" in panel.page.caution.body.accessibleName()
    app.press("Return")
    assert values(app) != anns
    assert (session.index, session.done) == (0, False)
    app.click(panel.forward)  # too soon, and so no work on the step
    change_name(app, "ANN")
    assert values(app) == anns
    assert session.index == 1


def test_a_computed_answer_can_be_given_after_reopening(launch, file, tmp_path):
    begin(app := launch(), file, "Ann")
    hand_in(app, tmp_path / "in" / "ann.clusterlab")
    app = launch(closing=app.window)
    app.open(tmp_path / "in" / "ann.clusterlab")
    answer(app, inertia(app))
    app.press("Ctrl+S")
    (graded,) = grade_folder(read_lesson(file), tmp_path / "in").files
    assert (graded.score, graded.problems) == (2, ())


def test_a_released_project_can_be_finished_here(app, data, tmp_path):
    folder = data / "released-lesson"
    app.open(shutil.copy(folder / "bo.clusterlab", tmp_path))
    lesson = read_lesson(folder / "k-means-by-hand.toml")
    (before,) = grade_folder(lesson, tmp_path).files
    app.press("Left", 10)  # through the frame that the step asks for
    answer(app, app.window.lessons.session.step.question.solution.split()[0])
    app.press("Ctrl+S")
    (after,) = grade_folder(lesson, tmp_path).files
    assert after.score == before.score + 1


def test_a_preview_leaves_no_answers_behind(app, file):
    session = app.window.lessons.session
    session.preview(read_lesson(file))
    app.settle()
    do_first_step(app)
    answer(app, inertia(app))
    assert session.done
    app.click(app.window.lessons.panel.close_button)
    assert not app.workspace.coursework
    assert not session.coursework.work


def graded_in_window(app, file):
    app.command("grade_folder")
    window = app.window.lessons.grading
    app.click(window.source.lesson_button)
    app.choose_file(file)
    app.click(window.source.folder_button)
    app.choose_file(file.parent / "in")
    return window


def cells(table, title):
    model = table.grid.cells
    return [model.index(row, model.titles.index(title)).data() for row in range(model.rows)]


def click_line(table, row):
    spot = table.grid.visualRect(table.grid.cells.index(row, 0)).center()
    QTest.mouseClick(table.grid.viewport(), LEFT, pos=spot)


def test_a_class_of_three_with_a_copy_is_graded_in_the_window(launch, file, tmp_path):
    begin(app := launch(), file, "Ann")
    answer(app, inertia(app))
    app.press("Ctrl+Return")
    name_a_cluster(app, "<b>Dry</b>")
    answer(app, "It is dry.")
    hand_in(app, tmp_path / "in" / "ann.clusterlab")
    change_name(app, "Cy")
    hand_in(app, tmp_path / "in" / "cy.clusterlab")
    begin(app := launch(closing=app.window), file, "Bo")
    answer(app, "7")
    hand_in(app, tmp_path / "in" / "bo.clusterlab")

    window = graded_in_window(app := launch(closing=app.window), file)
    students = window.students
    assert cells(students, "Score (of 3)") == ["0", "3", "1"]
    assert [text[:9] for text in cells(students, "Copies")] == ["A copy of", "Copied by", ""]
    assert cells(students, "Segment names")[1] == "<b>Dry</b>"
    assert cells(students, "Written answers")[1] == "It is dry."
    assert cells(window.steps, "Wrong answers")[0] == "7 (×1)"
    assert all(own.toolTip() for own in window.source.findChildren(QAbstractButton))

    app.click(window.gradebook)
    app.choose_file(tmp_path / "book.csv")
    with (tmp_path / "book.csv").open(newline="") as book:
        assert [row[:2] for row in csv.reader(book)][1:] == [["Ann", "3"], ["Bo", "1"], ["Cy", "0"]]
    app.click(window.sheet)
    app.choose_file(tmp_path / "all.xlsx")
    assert (tmp_path / "all.xlsx").exists()

    file.write_text(LESSON.replace('answer_from = "objective"', "answer = 7"))
    app.click(window.again)
    assert cells(students, "Score (of 3)") == ["0", "2", "2"]

    header = students.grid.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(15, 5))
    assert cells(students, "Student") == ["Ann", "Bo", "Cy"]
    click_line(students, 2)
    assert students.details.toPlainText().startswith("Cy (cy.clusterlab)")
    app.click(window.open_file)
    assert app.window.saver.path.name == "cy.clusterlab"
    app.answer("Back to the grades")
    assert window.isVisible()


def test_a_gradebook_that_is_open_in_excel_gets_another_name(app, file, tmp_path, held_open):
    begin(app, file, "Ann")
    hand_in(app, tmp_path / "in" / "ann.clusterlab")
    window = graded_in_window(app, file)
    (book := tmp_path / "book.csv").write_text("earlier")
    with held_open(book):
        app.click(window.gradebook)
        app.choose_file(book)
    assert "book.csv: it is open in another program" in window.message.text()
    app.answer("Use another name…")
    app.click_save()
    assert "Ann" in (tmp_path / "book-2.csv").read_text("utf-8")


def test_a_folder_with_no_projects_is_said_so(app, file):
    window = graded_in_window(app, file)
    assert "no .clusterlab projects" in window.message.text()
    assert not window.gradebook.isEnabled()


def test_grading_shows_its_progress_and_can_be_stopped(app, file, monkeypatch):
    window = graded_in_window(app, file)
    (file.parent / "in" / "ann.clusterlab").touch()

    def endless(*_):
        while not threading.Event().wait(0.01):
            checkpoint()

    monkeypatch.setattr(class_grades, "grade", endless)
    QTest.mouseClick(window.again, LEFT)
    wait_until(lambda: "ann.clusterlab" in window.message.text())
    app.click(window.stop)
    assert window.message.text() == "Stopped."
    assert window.again.isVisible()


@pytest.mark.parametrize(("top", "step"), [("", "start"), ("format = 2", "pick")])
def test_frame_0_of_a_released_lesson_is_still_the_start(app, file, top, step):
    setup = 'setup = { sample = "blobs", settings.start = "k-means++", frame = 0 }'
    file.write_text(f'{top}\ntitle = "T"\n[[step]]\ntitle = "S"\ntext = "Look."\n{setup}')
    app.open(file)
    assert app.shown.moment.frame.step == step


def test_a_released_lesson_s_presses_of_step_still_count(app, file):
    step = 'text = "Step twice."\nsetup.sample = "blobs"\ncheck.frame = 1'
    file.write_text(f'title = "T"\n[[step]]\ntitle = "S"\n{step}')
    app.open(file)
    app.canvas.setFocus()
    app.press("Right", times=2)
    assert app.window.lessons.session.work.checked
    app.press("Home")
    assert app.shown.moment.frame.step == "start"


def test_the_file_to_hand_in_is_named_for_the_lesson_and_the_student(app, file):
    begin(app, file, "Ann")
    app.command("save")
    assert app.dialog().selectedFiles()[0].endswith("/Wines Ann.clusterlab")
    app.dialog().reject()


def test_grading_begins_at_the_lesson_in_use_and_counts_students(app, file, tmp_path):
    begin(app, file, "Ann")
    hand_in(app, tmp_path / "in" / "ann.clusterlab")
    app.command("grade_folder")
    window = app.window.lessons.grading
    assert window.source.lesson == str(file)
    app.click(window.source.folder_button)
    app.choose_file(tmp_path / "in")
    grid = window.students.grid
    assert grid.horizontalHeader().length() < grid.width() / 2  # no number is far from its heading
    one_line = grid.rowHeight(0)
    (tmp_path / "in" / "again.clusterlab").write_bytes(
        (tmp_path / "in/ann.clusterlab").read_bytes()
    )
    (tmp_path / "in" / "cut.clusterlab").write_text("PK")
    app.click(window.again)
    assert "graded 2 of 3 projects, from 1 student." in window.message.text()
    assert grid.rowHeight(0) > one_line  # the problem is not cut off
