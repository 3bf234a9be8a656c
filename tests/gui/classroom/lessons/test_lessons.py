import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.teaching.lessons.coursework import read_coursework
from clusterlab.teaching.lessons.lesson import TABS, TOOLS
from clusterlab.teaching.lessons.library import built_in
from clusterlab_gui.shell import view_tabs

LESSON = """
title = "<b>Shops</b> & more"

[[step]]
title = "Count"
text = "Some **bold** words, <img src='x.png'> and <u>tags</u>."
setup = { table = "shops.csv", settings = { k = 3 } }
question = { ask = "How many rows?", answer = 6 }

[[step]]
title = "Run"
text = "Make two clusters."
check = { settings = { k = 2 }, finished = true }
question = { ask = "Which?", choices = ["This", "That"], answer = "That" }

[[step]]
title = "Say"
setup.sample = "retail"
question.ask = "Why?"
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "shops.csv").write_text("a,b\n1.5,2.1\n1.1,2.4\n1.2,2\n8.5,9\n8.1,9.4\n8,9.9\n")
    (tmp_path / "shops.toml").write_text(LESSON)
    return tmp_path / "shops.toml"


@pytest.fixture
def pupil(app, file):
    """In the first step of LESSON, with its question answered."""
    app.open(file)
    type_answer(app, "6")
    return app


def type_answer(app, text):
    app.press("F6")
    QTest.keyClicks(QApplication.focusWidget(), text)
    app.press("Ctrl+Return")


def answers(record):
    work = read_coursework(record).work["<b>Shops</b> & more"]
    return {step: own.answers for step, own in work.items()}


def test_the_window_starts_without_the_lessons_parts():
    code = (
        "import sys; from PySide6.QtWidgets import QApplication; app = QApplication([]);"
        "from clusterlab_gui.window.main_window import Window; window = Window();"
        "print([m for m in sys.modules if '.lessons.' in m], flush=True);"
        "import os; os._exit(0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['clusterlab_gui.classroom.lessons.lesson_menu']"


def test_the_format_names_the_windows_own_tabs_and_tools(app):
    assert list(dict.fromkeys(TABS.values())) == list(view_tabs.TABS)
    assert list(TOOLS) == [tool.name for tool in app.window.toolbox.tools]


def test_a_lessons_html_is_shown_as_text(pupil):
    panel = pupil.window.lessons.panel
    assert panel.title.text() == "<b>Shops</b> & more"
    assert "<img" not in panel.page.text.text()
    assert panel.page.text.accessibleName() == "Some bold words, <img src='x.png'> and <u>tags</u>."


def test_a_lesson_can_be_done_with_keys_alone(pupil):
    session = pupil.window.lessons.session
    pupil.press("Return")
    pupil.set("k", 2)
    pupil.press("Ctrl+R")
    for key in ("F6", "Space", "Return"):
        pupil.press(key)
    assert session.work.answers == ("This",)
    assert not pupil.window.playback.playing
    for key in ("Down", "Return", "Return"):
        pupil.press(key)
    type_answer(pupil, "Because a space is a space")
    pupil.press("Ctrl+Return")
    assert "complete" in pupil.window.lessons.panel.page.verdict.text()
    assert answers(pupil.workspace.coursework)["Say"] == ("Because a space is a space",)


def test_every_control_has_a_name_and_a_tooltip(pupil):
    panel = pupil.window.lessons.panel
    for index in range(4):
        pupil.window.lessons.session.go_to(index)
        pupil.settle()
        for control in [*panel.findChildren(QAbstractButton), *panel.findChildren(QLineEdit)]:
            assert control.accessibleName()
            assert control.toolTip()


def test_a_right_answer_does_not_stand_in_for_the_task(pupil):
    panel = pupil.window.lessons.panel
    pupil.click(panel.forward)
    pupil.click(panel.page.answer.buttons[1])
    pupil.click(panel.forward)
    assert panel.page.objection.heading.text() == "Set Clusters (k) to 2."
    assert not pupil.window.lessons.session.done


def test_words_for_a_number_are_not_counted_as_a_try(app, file):
    app.open(file)
    type_answer(app, "six")
    assert "just a number" in app.window.lessons.session.objection
    assert app.window.lessons.session.work.answers == ()


def test_a_wrong_answer_after_a_change_points_to_reset(app, file):
    app.open(file)
    app.set("k", 5)
    type_answer(app, "5")
    assert "Reset" in app.window.lessons.session.objection
    app.click(app.window.lessons.panel.reset)
    assert app.document.settings == {"k": 3}


def test_a_saved_project_resumes_without_the_lesson_file(launch, file, tmp_path):
    app = launch()
    app.open(file)
    QTest.keyClicks(app.window.lessons.panel.page.name.box, "Student A")
    type_answer(app, "6")
    app.press("Ctrl+Return")
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "mine.clusterlab")
    file.unlink()

    app = launch(closing=app.window)
    app.open(tmp_path / "mine.clusterlab")
    session = app.window.lessons.session
    assert (session.step.title, session.coursework.student) == ("Run", "Student A")
    assert not app.window.saver.modified
    app.set("k", 2)
    app.press("Ctrl+R")
    assert session.work.checked
    app.click(app.window.lessons.panel.skip)
    assert app.window.saver.path == tmp_path / "mine.clusterlab"


def test_a_project_resumes_on_a_method_that_the_new_window_has_not_shown(launch, file, tmp_path):
    file.write_text(LESSON.replace("settings = { k = 3 }", 'algorithm = "gmm"'))
    app = launch()
    app.open(file)
    type_answer(app, "6")
    app.press("Ctrl+Return")
    save_project(tmp_path / "mine.clusterlab", app.workspace.project())

    app = launch(closing=app.window)
    app.open(tmp_path / "mine.clusterlab")
    assert (app.window.lessons.session.step.title, app.document.algorithm) == ("Run", "gmm")
    assert app.window.method.form.fields["k"].isVisible()


def test_a_bookmark_leads_to_no_other_computer(pupil, monkeypatch):
    monkeypatch.setattr("clusterlab.base.network_paths.ON_WINDOWS", True)
    session = pupil.window.lessons.session
    bookmark = replace(session.coursework.bookmark, folder="//server.invalid/course")
    session.coursework = replace(session.coursework, bookmark=bookmark)
    session.resume()
    pupil.settle()
    assert session.lesson.tables
    assert "server" not in str(session.lesson.tables)


def test_answers_come_along_when_a_sample_is_opened(pupil):
    pupil.sample("moons")
    assert pupil.document.dataset.source.name == "Moons"
    assert answers(pupil.workspace.coursework) == {"Count": ("6",)}
    assert pupil.window.saver.modified
    pupil.click(pupil.window.lessons.panel.forward)
    assert pupil.document.dataset.source.name == "shops.csv"
    assert answers(pupil.workspace.coursework) == {"Count": ("6",)}


def test_answers_come_along_into_a_sample_after_the_panel_was_closed(pupil, tmp_path):
    pupil.press("Ctrl+S")
    pupil.choose_file(tmp_path / "mine.clusterlab")
    pupil.click(pupil.window.lessons.panel.close_button)
    pupil.sample("moons")
    assert (pupil.dialog(), pupil.window.lessons.is_open) == (None, False)
    assert not pupil.window.isWindowModified()
    pupil.window.lessons.start(built_in()[0])
    pupil.settle()
    pupil.press("Ctrl+S")
    pupil.choose_file(tmp_path / "mine.clusterlab")
    assert answers(open_project(tmp_path / "mine.clusterlab").coursework) == {"Count": ("6",)}


def test_unsaved_answers_outlast_samples_and_are_named_before_they_go(pupil, data):
    pupil.click(pupil.window.lessons.panel.close_button)
    pupil.sample("moons")
    pupil.sample("circles")
    assert answers(pupil.workspace.coursework) == {"Count": ("6",)}
    for leave in (lambda: pupil.press("Ctrl+N"), lambda: pupil.press("Ctrl+Q")):
        leave()
        assert "Your answers to the lesson are not saved" in pupil.dialog().text()
        pupil.answer("Cancel")
    pupil.open(data / "retail.csv")
    pupil.answer("Discard")
    assert not pupil.workspace.coursework
    assert not pupil.window.commands["lesson_show"].isEnabled()


def test_a_step_never_replaces_the_data_of_another_project(pupil, tmp_path):
    save_project(tmp_path / "thesis.clusterlab", Project(Document()))
    pupil.open(tmp_path / "thesis.clusterlab")
    pupil.click_at((3, 3))
    pupil.command("lesson_show")
    pupil.command("lesson_show")
    pupil.click(pupil.window.lessons.panel.forward)
    pupil.answer("Save")
    assert open_project(tmp_path / "thesis.clusterlab").document.dataset.remaining == 1
    assert pupil.window.lessons.session.step.title == "Run"
    assert pupil.window.saver.path is None


def test_starting_asks_about_unsaved_work_and_cancel_keeps_it(app):
    app.click_at((3, 3))
    app.window.lessons.start(built_in()[0])
    app.settle()
    app.answer("Cancel")
    assert app.document.dataset.remaining == 1
    assert not app.window.lessons.is_open
    assert not app.workspace.coursework


def test_another_lesson_joins_the_same_project_unasked(pupil):
    pupil.window.lessons.start(built_in()[0])
    pupil.settle()
    assert pupil.dialog() is None
    assert pupil.document.dataset.source.name == "Blobs"
    assert answers(pupil.workspace.coursework) == {"Count": ("6",)}


def test_closing_gives_the_room_back_and_the_menu_resumes(app, file):
    file.write_text(f"format = 2\n{LESSON}")  # it opens no chart
    width = app.canvas.width()
    app.open(file)
    app.click(app.window.lessons.panel.skip)
    app.click(app.window.lessons.panel.close_button)
    assert app.canvas.width() == width
    app.command("lesson_show")
    assert app.window.lessons.session.step.title == "Run"


def test_the_summary_leads_back_to_skipped_steps(pupil):
    panel = pupil.window.lessons.panel
    for control in (panel.forward, panel.skip, panel.skip):
        pupil.click(control)
    assert panel.page.verdict.text() == "1 of 3 steps done"
    assert [own.text() for own in panel.page.unfinished] == ["Step 2: Run", "Step 3: Say"]
    assert (panel.page.save.property("role"), panel.forward.property("role")) == ("primary", "")
    pupil.click(panel.page.unfinished[0])
    assert pupil.window.lessons.session.step.title == "Run"
    assert pupil.document.dataset.source.name == "shops.csv"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("k = 2", "k = 0", 'step 2 ("Run")'), ("shops.csv", "gone.csv", 'step 1 ("Count")')],
)
def test_a_faulty_lesson_is_reported_and_changes_nothing(app, file, old, new, words):
    file.write_text(LESSON.replace(old, new))
    app.open(file)
    assert words in app.notice
    assert not app.window.lessons.is_open


def test_a_project_with_damaged_answers_still_opens(app, tmp_path):
    save_project(tmp_path / "odd.clusterlab", Project(Document(), coursework={"work": 7}))
    app.open(tmp_path / "odd.clusterlab")
    assert "damaged" in app.notice
    assert app.window.saver.name == "odd"


MOONS = """
title = "Moons"

[[step]]
title = "Switch"
text = "Switch to DBSCAN."
setup = { sample = "moons", settings = { start = "distant", k = 2 }, run = true }

[[step]]
title = "Look"
text = "The same again."
setup = { algorithm = "dbscan", run = true }
"""


def has_fresh_numbers(app):
    return app.workspace.result.point_labels.tolist() == app.document.run().point_labels.tolist()


def test_clusters_have_the_answer_sheets_numbers_however_the_student_came(app, tmp_path):
    (tmp_path / "moons.toml").write_text(MOONS)
    app.open(tmp_path / "moons.toml")
    app.algorithm("dbscan")
    assert has_fresh_numbers(app)
    sizes = app.shown.moment.sizes.tolist()
    app.click(app.window.lessons.panel.forward)
    assert app.shown.moment.sizes.tolist() == sizes
    app.algorithm("kmeans")
    for k in (5, 3, 6):
        app.set("k", k)
        assert has_fresh_numbers(app)
    app.click(app.window.lessons.panel.close_button)
    app.set("k", 7)
    assert not has_fresh_numbers(app)  # colors hold through edits again
    app.command("lesson_write")
    assert has_fresh_numbers(app)


def test_the_next_student_at_the_computer_is_asked_and_gets_an_empty_project(app, file):
    app.open(file)
    session = app.window.lessons.session
    QTest.keyClicks(app.window.lessons.panel.page.name.box, "Ann")
    type_answer(app, "6")
    app.sample("moons")
    app.open(file)
    assert "answers of Ann" in app.dialog().text()
    app.answer("Yes, go on")
    assert (session.coursework.student, session.index) == ("Ann", 1)
    app.open(file)
    app.answer("No, start my own project")
    assert "Your answers to the lesson are not saved" in app.dialog().text()
    app.answer("Discard")
    assert (app.window.lessons.panel.page.name.box.text(), session.index) == ("", 0)
    assert answers(app.workspace.coursework) == {}


def test_a_step_says_when_other_data_is_open(pupil, launch, data, tmp_path):
    assert not pupil.window.lessons.panel.page.other_data.isVisible()
    pupil.open(data / "retail.csv")
    assert pupil.window.lessons.panel.page.other_data.isVisible()
    pupil.press("Ctrl+S")
    pupil.choose_file(tmp_path / "mine.clusterlab")
    app = launch(closing=pupil.window)
    app.open(tmp_path / "mine.clusterlab")
    panel = app.window.lessons.panel
    assert panel.page.other_data.isVisible()
    app.click(panel.reset)
    assert app.document.dataset.source.name == "shops.csv"
    assert not panel.page.other_data.isVisible()


def test_a_product_keeps_its_stars(pupil):
    text = pupil.window.lessons.panel.page.text
    text.put("*Is* 2*x*y **equal** to `2*x*y`, or (a)*(b)*c?")
    assert text.accessibleName() == "Is 2*x*y equal to 2*x*y, or (a)*(b)*c?"
