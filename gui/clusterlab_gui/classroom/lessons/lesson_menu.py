"""The lessons' menu and commands. Their panel is built on first use."""

from __future__ import annotations

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from clusterlab.base.wording import shortened
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.teaching.lessons import SUFFIX
from clusterlab_gui.dialogs.prompts import ask_to_open, choose
from clusterlab_gui.files.saver import Then
from clusterlab_gui.shell.actions import Command, Commands
from clusterlab_gui.shell.host import Host
from clusterlab_gui.widgets.controls import literal, tip_text
from clusterlab_gui.widgets.mac import with_remark

if TYPE_CHECKING:
    from clusterlab.teaching.lessons.lesson import Lesson
    from clusterlab_gui.classroom.grading.grading_window import GradingWindow
    from clusterlab_gui.classroom.lessons.lesson_panel import LessonPanel
    from clusterlab_gui.classroom.lessons.lesson_session import LessonSession


class Lessons:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._built = False
        self.last_used = ""
        """The number or the file of the last lesson that was picked or saved. Never a project's."""
        self.menu = QMenu("&Lessons", host.window(), toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._list_lessons)
        host.commands.add(commands := self._commands())
        host.commands.fill(host.menus.learn, [self.menu, *commands, None])
        host.opener.other_kinds[SUFFIX] = self.open
        host.workspace.loaded.connect(self._follow_load)

    @cached_property
    def panel(self) -> LessonPanel:
        from clusterlab_gui.classroom.lessons.lesson_panel import LessonPanel

        panel, self._built = LessonPanel(self._host), True
        return panel

    @cached_property
    def grading(self) -> GradingWindow:
        from clusterlab_gui.classroom.grading.grading_window import GradingWindow

        return GradingWindow(self._host)

    @property
    def session(self) -> LessonSession:
        return self.panel.session

    @property
    def is_open(self) -> bool:
        return self._built and self.session.lesson is not None

    def name_to_hand_in(self) -> str:
        """For the project's file, so that a class's files do not all have one name."""
        if not self.is_open or (lesson := self.session.lesson) is None:
            return ""
        return f"{lesson.title[:80]} {self.session.coursework.student[:80]}".strip()

    def start(self, lesson: Lesson) -> None:
        """On a shared computer, the name and answers in the window may be the last student's."""
        saver, begin = self._host.saver, partial(self.session.start, lesson)
        if not (student := shortened(self.session.coursework.student.strip(), 60)):
            begin()
            return

        def begin_afresh() -> None:
            saver.load(Project(Document()))
            begin()

        answers: dict[str, Then] = {
            "Yes, go on": begin,
            "No, start my own project": partial(saver.after_asking, begin_afresh),
        }
        question = f"This window holds the answers of {student}. Is that you?"
        choose(self._host.window(), question, answers)

    def open(self, path: Path) -> None:
        def read() -> Lesson:
            from clusterlab.teaching.lessons.lesson_file import read_lesson

            return read_lesson(path)

        start = partial(self._pick, str(path))
        self._host.workspace.run_task("Opening the lesson", read, start, "lesson")

    def _pick(self, name: str, lesson: Lesson) -> None:
        self.last_used = name
        self.start(lesson)

    def _grade(self) -> None:
        if not self.grading.source.lesson:
            self.grading.source.choose_lesson(self.last_used)
        self.grading.bring_up()

    def _commands(self) -> Commands:
        def needs_lesson() -> str:
            return "" if self.is_open and not self.panel.isHidden() else "No lesson is on show."

        def needs_bookmark() -> str:
            marked = self._built and self.session.coursework.bookmark is not None
            return "" if marked else "This project has no lesson yet."

        return {
            "lesson_open": Command(
                "&Open a lesson file…",
                lambda: ask_to_open(self._host.window(), "Open a lesson", [SUFFIX], self.open),
                "A lesson that your instructor wrote.",
            ),
            "lesson_show": Command(
                "&Show the lesson",
                lambda: self.session.close() if self.is_open else self.session.resume(),
                "Close the lesson's panel, or go on where you left off.",
                obstacle=needs_bookmark,
                checked=lambda: self.is_open,
            ),
            "lesson_next": Command(
                "&Check, or next step",
                lambda: self.panel.advance(),
                "Check your work; once it is right, go on.",
                ["Ctrl+Return", "Ctrl+Enter"],
                obstacle=needs_lesson,
            ),
            "lesson_focus": Command(
                "&Jump to the answer box",
                lambda: self.panel.toggle_focus(),
                "Move the keyboard between the lesson and the canvas.",
                ["F6"],
                obstacle=needs_lesson,
            ),
            "grade_folder": Command(
                "Grade a &folder…",
                self._grade,
                "Mark the projects that a class handed in.",
            ),
        }

    def _list_lessons(self) -> None:
        from clusterlab.teaching.lessons.library import built_in

        for number, lesson in enumerate(built_in() if self.menu.isEmpty() else (), start=1):
            text = with_remark(f"{number}. {literal(lesson.title)}", f"{lesson.minutes} min")
            action = self.menu.addAction(text, partial(self._pick, str(number), lesson))
            action.setToolTip(tip_text(lesson.about))

    def _follow_load(self) -> None:
        if self._built or self._host.workspace.coursework:
            self.session.follow_load()
