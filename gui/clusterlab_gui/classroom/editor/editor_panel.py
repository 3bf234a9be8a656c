"""The editor's column of the window: the lesson, its steps, and the pages of the one on show."""

from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from clusterlab.base.errors import Refusal
from clusterlab.teaching.authoring.draft import Draft
from clusterlab.teaching.authoring.draft_lessons import Omission, lesson_of
from clusterlab.teaching.lessons.library import built_in
from clusterlab_gui.classroom.editor.draft_files import DraftFiles
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.lesson_details import LessonDetails
from clusterlab_gui.classroom.editor.live_verdicts import LiveVerdicts
from clusterlab_gui.classroom.editor.preview import Preview
from clusterlab_gui.classroom.editor.question_page import QuestionPage
from clusterlab_gui.classroom.editor.start_page import StartPage
from clusterlab_gui.classroom.editor.step_list import StepList
from clusterlab_gui.classroom.editor.task_page import TaskPage
from clusterlab_gui.classroom.editor.verdict_note import VerdictNote
from clusterlab_gui.classroom.editor.words_page import WordsPage
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.classroom.lessons.markdown_labels import MarkdownLabel
from clusterlab_gui.files.saver import Then
from clusterlab_gui.panels.lazy_pages import tab_bar
from clusterlab_gui.shell.host import Host
from clusterlab_gui.widgets.controls import Line, button, literal, menu_button, tool_button
from clusterlab_gui.widgets.layouts import SideScroll, column, holder, row

_PAGES = {
    "Words": "What the step says.",
    "Start": "How the window stands when the step begins.",
    "Task": "What the student must do in the window.",
    "Question": "What the student must answer.",
}
_FIRST_STEPS = """
1. Set the window up as a student should find it: open a sample or a table, and pick a method.
2. Press **Add as step**, and type its words.
3. Under **Task**, do it yourself, and tick what to check.

To change a lesson that exists, press **Lesson**, below.
"""


class EditorPanel(QWidget):
    def __init__(self, host: Host, lessons: Lessons) -> None:
        super().__init__()
        self._host, self._lessons = host, lessons
        self._is_open = False
        self.session = session = DraftSession(host)
        self.verdicts = LiveVerdicts(host.workspace.jobs, session)
        self.files = DraftFiles(host, session, self.verdicts)
        self.preview = Preview(host, lessons)
        self.details, self.steps = LessonDetails(session), StepList(session, self.verdicts)
        self.words, self.start = WordsPage(session), StartPage(session)
        self.task = TaskPage(host.workspace, session)
        self.question = QuestionPage(host.workspace, session)
        self.note = VerdictNote(session, self.verdicts)
        self._lay_out()
        self.setAccessibleName("Lesson editor")
        session.changed.connect(self._present)
        session.added.connect(self._begin_typing)
        self.files.changed.connect(self._present)
        self.files.changed.connect(self._note_file)
        self.files.lacking.connect(self._point_out)
        lessons.session.moved.connect(self._take_place)
        self.files.begin(Draft())

    def _lay_out(self) -> None:
        self.heading = Line("heading")
        self.close_button = tool_button("×", "Close the editor", act=self.leave)
        self.tabs, pages = tab_bar("Parts of the step", _PAGES), QStackedWidget()
        for page in (self.words, self.start, self.task, self.question):
            pages.addWidget(SideScroll(page))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self._step = holder(column(self.tabs, pages, grow=pages))
        (advice := MarkdownLabel()).put(_FIRST_STEPS)
        self._advice = holder(column(advice, None, margin=4))
        tip = "Start another lesson, or change one that exists."
        self.menu = menu_button("Lesson", tip, self._menu())
        tip = "Play it from this step, as a student would."
        self.play = button("Preview", tip, self._start_preview)
        self.save = button("Save", "Write the lesson's file, to hand out.", self.files.save)
        heading = row(self.heading, self.close_button, grow=self.heading)
        parts = heading, self.details, self.steps, self._advice, self._step, self.note
        layout = column(*parts, row(self.menu, self.play, self.save, spacing=4), grow=self._step)
        layout.setStretchFactor(self._advice, 1)
        self.setLayout(layout)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("&New", self.files.new)
        menu.addAction("&Edit a lesson file…", self.files.ask)
        adapt = menu.addMenu("Adapt a &built-in lesson")
        for number, lesson in enumerate(built_in(), start=1):
            adapt.addAction(f"{number}. {literal(lesson.title)}", partial(self.files.adapt, lesson))
        menu.addSeparator()
        menu.addAction("Save &as…", lambda: self.files.save_as())
        return menu

    def open(self) -> None:
        self._is_open = True
        self._lessons.session.close()  # its column is then ours
        self._host.panes.want(self._host.panes.results, False)
        self.details.title.setFocus()

    def leave(self, then: Then = lambda: None) -> None:
        def close() -> None:
            self._is_open = False
            self.files.begin(Draft())
            self._take_place()
            self._host.canvas.setFocus()
            then()

        self.files.after_asking(close)

    def event(self, event: QEvent) -> bool:
        """Here Ctrl+S saves the lesson; elsewhere it saves the project."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            if event.type() is QEvent.Type.KeyPress:
                self.files.save()
            event.accept()
            return True
        return super().event(event)

    def _take_place(self) -> None:
        """A lesson that is being played has the column first."""
        self._host.panes.show_lesson(self, self._is_open and not self._lessons.is_open)

    def _note_file(self) -> None:
        if self.files.path is not None:
            self._lessons.last_used = str(self.files.path)

    def _present(self) -> None:
        path, has_step = self.files.path, self.session.step is not None
        name = path.name if path else "Write a lesson"
        self.heading.setText(name + " (not saved)" * self.files.modified)
        self._advice.setVisible(not has_step)
        self._step.setVisible(has_step)
        self.play.setEnabled(has_step)
        self.save.setEnabled(has_step)

    def _begin_typing(self) -> None:
        self._focus_on("title")
        self.words.title.selectAll()

    def _start_preview(self) -> None:
        if self.files.is_whole():
            self.session.window.stop()
            try:
                self.preview.start(lesson_of(self.session.draft), self.session.index)
            except Refusal as refusal:
                self._host.workspace.complain(refusal)

    def _point_out(self, omission: Omission) -> None:
        def tell() -> None:
            if omission.step is not None:
                self._focus_on(omission.key)
            self._host.workspace.complain(omission.words)

        self.open()
        if omission.step is not None:
            self.session.go_to(omission.step, tell)  # again, since setting up clears the notices
        tell()

    def _focus_on(self, key: str) -> None:
        boxes = {"title": self.words.title, "question": self.question.ask, **self.words.boxes}
        self.tabs.setCurrentIndex(list(_PAGES).index("Question" if key == "question" else "Words"))
        boxes[key].setFocus()
