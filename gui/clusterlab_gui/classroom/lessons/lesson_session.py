"""Where the student is in a lesson, and what they have done. The panel only shows this."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from clusterlab.base.errors import Refusal
from clusterlab.teaching.lessons.coursework import Coursework, Work, read_coursework
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.lesson_file import parse_lesson
from clusterlab.teaching.lessons.questions import ChoiceQuestion, ComputedQuestion, readings
from clusterlab_gui.classroom.lessons.step_loader import StepLoader
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.notices import Notice, Tone


class LessonSession(QObject):
    moved = Signal()
    """To another step or lesson, or out of it."""
    changed = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._workspace, self._loader = host.workspace, StepLoader(host)
        self.lesson: Lesson | None = None
        self.index = 0
        """One past the last step is the summary."""
        self.coursework = Coursework()
        self._recorded: object = None
        """`coursework`, as the workspace has it."""
        self.objection = ""
        """Why the last press of Check was not accepted."""
        self.hinted = self._drafting = False
        self._workspace.changed.connect(self._watch)

    @property
    def step(self) -> Step | None:
        steps = self.lesson.steps if self.lesson else ()
        return steps[self.index] if self.index < len(steps) else None

    @property
    def work(self) -> Work:
        lesson, step = self.lesson, self.step
        return self.coursework.work_on(lesson, step) if lesson and step else Work()

    @property
    def done(self) -> bool:
        return self.step is not None and self.work.completes(self.step) and not self._drafting

    def steps_left(self, lesson: Lesson) -> list[int]:
        work_on = partial(self.coursework.work_on, lesson)
        return [i for i, step in enumerate(lesson.steps) if not work_on(step).completes(step)]

    # Moving

    def start(self, lesson: Lesson) -> None:
        """At the first step that is still to do, if the student has been here before."""
        touched = any(self.coursework.work_on(lesson, step) != Work() for step in lesson.steps)
        self._enter(lesson, min(self.steps_left(lesson), default=0) if touched else 0, afresh=True)

    def go_to(self, index: int) -> None:
        if self.lesson is not None and 0 <= index <= len(self.lesson.steps):
            self._enter(self.lesson, index, afresh=False)

    def reset(self) -> None:
        if self.lesson is not None:
            self._enter(self.lesson, self.index, afresh=True)

    def close(self) -> None:
        self._loader.suspend()
        self._arrive(None, 0)

    def resume(self) -> None:
        """At the project's bookmark. The window stays as it is."""
        if (bookmark := self.coursework.bookmark) is None:
            self.close()
            return
        try:
            lesson = parse_lesson(bookmark.source, Path(bookmark.folder))
        except Refusal as refusal:
            self.close()
            self._report(f"The lesson in this project cannot go on: {refusal}")
            return
        self._arrive(lesson, min(bookmark.step, len(lesson.steps)))
        self._loader.resume(self.step)

    def follow_load(self) -> None:
        """A project with answers brings its own lesson. Ours may have come along instead."""
        record = self._workspace.coursework
        if self._loader.loading:
            return
        came_along, self._recorded = record is self._recorded, record
        self._loader.note_load(own_project=bool(record) and not came_along)
        if came_along:
            return
        try:
            self.coursework = read_coursework(record)
        except Refusal as refusal:
            self.coursework = Coursework()
            self._report(str(refusal))
        self.resume()

    def _report(self, problem: str) -> None:
        """Lasting, or the end of the load would sweep it away."""
        self._workspace.tell(Notice(problem, Tone.PROBLEM, lasting=True))

    def _enter(self, lesson: Lesson, index: int, afresh: bool) -> None:
        def arrive() -> None:
            self._keep(self.coursework.at(lesson, index))
            self._arrive(lesson, index)

        if index == len(lesson.steps):
            arrive()
        else:
            self._loader.load(lesson, index, afresh, arrive)

    def _arrive(self, lesson: Lesson | None, index: int) -> None:
        self.lesson, self.index = lesson, index
        self.objection, self.hinted, self._drafting = "", False, False
        self.moved.emit()

    # Answering

    def submit(self, answer: str) -> None:
        """Check the task, and then the answer."""
        if (step := self.step) is not None:
            self._watch()
            self._drafting = False
            self.objection = self._to_do(step) if not self.work.checked else ""
            self.objection = self.objection or self._mark(step, answer.strip())
            self.changed.emit()

    def draft(self, text: str) -> None:
        """The student's own words are kept as they are typed."""
        self._drafting, self.objection = True, ""
        self._record(replace(self.work, answers=(text,)))

    def sign(self, student: str) -> None:
        self._keep(replace(self.coursework, student=student))

    def show_hint(self) -> None:
        self.hinted = True
        self.changed.emit()

    def _mark(self, step: Step, answer: str) -> str:
        question, work = step.marked_question, self.work
        if step.question is None or work.completes(step):
            return ""
        if not answer or question is None:
            return "Now answer the question."
        if not isinstance(question, ChoiceQuestion) and not readings(answer):
            return "Type just a number, such as 12 or 0.5."
        if isinstance(question, ComputedQuestion):
            state, loaded = self._loader.state(), self._loader.loaded
            if state is None or loaded is None:
                return "Still working. Try again in a moment."
            if unmet := step.demand.unmet(state, loaded):
                return unmet
            work = replace(work, accepted=question.accepts_in(state, answer))
        if answer != work.answer:
            work = replace(work, answers=(*work.answers, answer))
        self._record(work)
        if work.earns(step):
            return ""
        self.hinted = True
        if step.check is None and self._loader.disturbed:
            return "Not quite. You have changed the data or a setting: Reset puts it back."
        return f"Not quite. {self._to_do(step) or 'Try again.'}"

    def _to_do(self, step: Step) -> str:
        if step.check is None:
            return ""
        state = self._loader.state()
        return "Still working. Try again in a moment." if state is None else step.check.unmet(state)

    def _watch(self) -> None:
        """A task is ticked off the moment it is done, and stays so."""
        step = self.step
        if step and step.check and not self.work.checked and not self._to_do(step):
            self.objection = ""
            self._record(replace(self.work, checked=True))

    def _record(self, work: Work) -> None:
        assert self.lesson is not None
        assert self.step is not None
        self._keep(self.coursework.with_work(self.lesson, self.step, work))
        self.changed.emit()

    def _keep(self, coursework: Coursework) -> None:
        record = coursework.record()
        self.coursework, self._recorded = coursework, record
        self._workspace.set_coursework(record)
