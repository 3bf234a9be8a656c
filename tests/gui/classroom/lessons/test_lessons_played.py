"""Every built-in lesson, from its menu entry to its end, through the real controls."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from clusterlab.teaching.lessons.grading.class_grades import grade_folder
from clusterlab.teaching.lessons.library import built_in
from clusterlab.teaching.lessons.questions import ChoiceQuestion, NumberQuestion


def press(keys, times=1):
    return lambda app: app.press(keys, times)


def setting(name, value):
    return lambda app: app.set(name, value)


def option(name, text):
    return lambda app: app.pick(app.field(name).chooser, text)


def algorithm(name):
    return lambda app: app.algorithm(name)


def scaling(text):
    return lambda app: app.pick(app.field("scale").chooser, text)


def view(text):
    return lambda app: app.pick(app.window.views.view_bar.kind, text)


def at(*positions):
    return lambda app: [app.type_position(*position) for position in positions]


def clicks(*places):
    return lambda app: [app.click_at(place) for place in places]


def components(amount):
    def act(app):
        with app.data_page() as page:
            app.type_in(page.preparation.fields["components"].box, amount)

    return act


def names(*texts):
    def act(app):
        grid = app.window.legend.list
        for cluster, text in enumerate(texts):
            grid.setFocus()
            grid.setCurrentIndex(grid.cells.index(cluster, 0))
            app.press("F2")
            QTest.keyClicks(QApplication.focusWidget(), text)
            app.press("Return")

    return act


def relocate(app):
    app.click(app.field("relocate").box)


def untick(name):
    return lambda app: app.tick_column(name)


def find_unusual(app):
    app.command("unusual")


RUN, STEP = press("Ctrl+R"), press("Right")
CLUMPS = [
    (x + dx, y + dy) for x, y in ((2, 2), (8, 3), (5, 8)) for dx in (0, 0.6) for dy in (0, 0.6)
]

TASKS = {
    # step: (what a student might do wrong, what the lesson asks for)
    "Let the computer try": ([setting("k", 3), RUN], [setting("k", 4), RUN]),
    "Make your own": ([clicks(*CLUMPS[:5]), RUN], [clicks(*CLUMPS), RUN]),
    "Groups that are not there": ([STEP], [RUN]),
    "Place two centroids": ([at((5.39, 2.27), (7, 3))], [at((5.39, 2.27), (5.53, 3.34))]),
    "First move: assign": ([RUN], [STEP]),
    "Second move: average": ([press("Left")], [STEP]),
    "Repeat until nothing changes": ([STEP], [press("Right", 5)]),
    "Name the segments": ([names("Same", "Same")], [names("Thrifty", "Well off")]),
    "A new customer": ([at((3.5, 5.5))], [at((5.5, 3.5))]),
    "An unlucky start": ([setting("seed", 1), RUN], [RUN]),
    "Try your luck": ([setting("seed", 2)], [setting("seed", 1)]),
    "Restarts": ([setting("seed", 1)], [setting("restarts", 10)]),
    "A smarter start": ([RUN], [option("start", "k-means++"), RUN]),
    "One large move": ([setting("seed", 1)], [relocate]),
    "More clusters always fit better": ([setting("k", 4)], [setting("k", 8)]),
    "The best mean silhouette": ([setting("k", 5)], [setting("k", 4)]),
    "Two columns, one voice": ([scaling("Standardize"), RUN], [RUN]),
    "Standardize": ([scaling("Min-max")], [scaling("Standardize")]),
    "Does it help?": ([scaling("Robust")], [scaling("Standardize")]),
    "Where k-means fails": ([algorithm("gmm"), RUN], [RUN]),
    "Give each cluster a shape": ([RUN], [algorithm("gmm"), RUN]),
    "Soft membership": ([at((0, 1.1))], [at((0, 1.2))]),
    "Simpler shapes": (
        [option("covariance", "Circles (spherical)")],
        [option("covariance", "One shared ellipse (tied)")],
    ),
    "Climb the hill": ([STEP], [press("Right", 3)]),
    "Count the peaks": ([STEP], [RUN]),
    "Too narrow": ([setting("bandwidth", 3)], [setting("bandwidth", 0.3)]),
    "Too wide": ([setting("bandwidth", 4)], [setting("bandwidth", 2.5)]),
    "Follow the crowd": ([algorithm("gmm")], [algorithm("dbscan")]),
    "Too small an eps": ([setting("eps", 0.5)], [setting("eps", 0.05)]),
    "Find a good eps": ([setting("eps", 0.08)], [setting("eps", 0.12)]),
    "One eps for all": ([setting("eps", 0.55)], [algorithm("hdbscan")]),
    "The closest pair": ([algorithm("kmeans")], [STEP]),
    "Height is distance": ([STEP], [press("Right", 4)]),
    "Long branches": ([setting("k", 3)], [setting("k", 4)]),
    "The linkage sets the shape": (
        [option("linkage", "All pairs (average)")],
        [option("linkage", "Nearest pair (single)")],
    ),
    "Thirteen columns, one screen": ([view("Best pair")], [view("PCA")]),
    "Cluster on the components": ([components(3)], [components(2)]),
    "Odd rows": ([press("Ctrl+A")], [find_unusual]),
    "Leave them out": ([find_unusual], [find_unusual, lambda app: app.answer("Leave them out")]),
    "What should alike mean?": ([untick("The place is clean")], [untick("Age")]),
    "How many segments?": ([RUN], [press("Ctrl+K")]),
    "Give them names": (
        [names("Hurried", "Thrifty")],
        [press("Ctrl+K"), names("Hurried", "Staying", "Thrifty")],
    ),
}


def give(app, answer):
    panel = app.window.lessons.panel
    box = panel.page.answer
    if hasattr(box, "buttons"):
        app.click(next(choice for choice in box.buttons if choice.words == answer))
    else:
        box.selectAll()
        QTest.keyClicks(box, str(answer))
    app.click(panel.forward)


def clipped(page):
    texts = [text for text in page.findChildren(QLabel) if text.isVisible()]
    return [text.text() for text in texts if text.heightForWidth(text.width()) > text.height()]


def do_task(app, step):
    session, panel = app.window.lessons.session, app.window.lessons.panel
    wrong, right = TASKS[step.title]
    for act in wrong:
        act(app)
    app.click(panel.forward)
    assert not session.work.checked, step.title
    assert panel.page.objection.isVisible()
    app.click(panel.reset)
    for act in right:
        act(app)
    assert session.work.checked, step.title


def answer_question(app, question):
    session = app.window.lessons.session
    if isinstance(question, ChoiceQuestion):
        wrong = next(choice for choice in question.choices if choice != question.answer)
        right = question.answer
    elif isinstance(question, NumberQuestion):
        wrong, right = question.answer + 2, question.answer
    else:
        wrong, right = " ", "In my own words."
    give(app, wrong)
    assert not session.done
    give(app, right)


def area(widget):
    return widget.width() * widget.height()


@pytest.mark.parametrize("number", [*range(1, 11), 12])
def test_a_lesson_can_be_played_to_its_end_and_accepts_nothing_wrong(app, number, tmp_path):
    lessons, lesson = app.window.lessons, built_in()[number - 1]
    lessons.menu.aboutToShow.emit()
    lessons.menu.actions()[number - 1].trigger()
    app.settle()
    session, panel = lessons.session, lessons.panel

    for step in lesson.steps:
        assert session.step is step
        assert not app.shown.problem
        assert step.show.chart in ("", app.window.charts.title)
        assert app.window.toolbox.current.name == step.show.tool
        assert app.window.right.isVisible() == bool(step.show.chart)
        assert not session.done
        if step.check:
            do_task(app, step)
        if step.question:
            answer_question(app, step.question)
        assert panel.page.takeaway.isVisible(), step.title
        assert not clipped(panel.page)
        assert app.window.minimumSizeHint().width() <= 1366
        assert 330 <= panel.width() <= 350
        assert app.window.left.isVisible() or app.window.views.title == "Data"
        assert app.window.legend.isVisible() == app.window.left.isVisible()
        stage, others = app.window.views.pages, (panel, app.window.right)
        assert area(stage) > max(area(other) for other in others if other.isVisible())
        app.click(panel.forward)
        assert app.dialog() is None

    assert "complete" in panel.page.verdict.text()
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "played.clusterlab")
    (graded,) = grade_folder(lesson, tmp_path).files
    assert (graded.score, graded.problems) == (lesson.marks, ("It has no name in it.",))
