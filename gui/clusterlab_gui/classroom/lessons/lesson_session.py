"""Where the student is in a lesson, and what they have done. The panel only shows this."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from clusterlab.base.errors import Refusal
from clusterlab.base.network_paths import is_on_unknown_computer
from clusterlab.document.cluster_names import ClusterName
from clusterlab.document.document import Document
from clusterlab.teaching.lessons.answering import (
    pack_if_small,
    with_computed_answer,
    with_names,
    with_state,
    with_task_done,
)
from clusterlab.teaching.lessons.checks import OTHER_DATA, State
from clusterlab.teaching.lessons.coursework import Coursework, Work, read_coursework
from clusterlab.teaching.lessons.file_formats import frame_zero
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.lesson_file import parse_lesson
from clusterlab.teaching.lessons.library import lesson_after
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab.teaching.lessons.questions import ChoiceQuestion, ComputedQuestion, readings
from clusterlab_gui.classroom.lessons.step_loader import StepLoader
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.notices import Notice, Tone
from clusterlab_gui.state.preferences import recent_files, state_folder

_WORKING = "Still working. Try again in a moment."


class LessonSession(QObject):
    moved = Signal()
    """To another step or lesson, or out of it."""
    changed = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._workspace, self._loader = host.workspace, StepLoader(host, self._compare_data)
        self.lesson: Lesson | None = None
        self.index = 0
        """One past the last step is the summary."""
        self.coursework = Coursework()
        self._recorded: object = None
        """`coursework`, as the workspace has it."""
        self.objection = ""
        """Why the last press of Check was not accepted."""
        self.hinted = self._drafting = False
        self.naming = False
        """The student is being asked for their name, in place of a step."""
        self.has_other_data = False
        """The student has opened something else in mid-step."""
        self._set_aside: Coursework | None = None
        """The project's own, during a preview."""
        self._names: tuple[ClusterName, ...] = ()
        """The clusters', as last seen."""
        self._workspace.edited.connect(self._compare_data)
        self._workspace.changed.connect(self._watch)
        self._workspace.changed.connect(
            self._skip_to_frame_zero, Qt.ConnectionType.QueuedConnection
        )

    @property
    def step(self) -> Step | None:
        steps = self.lesson.steps if self.lesson and not self.naming else ()
        return steps[self.index] if self.index < len(steps) else None

    @property
    def work(self) -> Work:
        lesson, step = self.lesson, self.step
        return self.coursework.work_on(lesson, step) if lesson and step else Work()

    @property
    def done(self) -> bool:
        return self.step is not None and self.work.completes(self.step) and not self._drafting

    @property
    def previewing(self) -> bool:
        return self._set_aside is not None

    @property
    def following(self) -> Lesson | None:
        return lesson_after(self.lesson) if self.lesson and not self.previewing else None

    @property
    def name_is_fixed(self) -> bool:
        """Data depend on it, so it is not to be changed by a stray key."""
        return bool((self.lesson and self.lesson.per_student) or self.coursework.steps_on_own_data)

    def steps_left(self, lesson: Lesson) -> list[int]:
        work_on = partial(self.coursework.work_on, lesson)
        return [i for i, step in enumerate(lesson.steps) if not work_on(step).completes(step)]

    # Moving

    def start(self, lesson: Lesson) -> None:
        """At the first step that is still to do, if the student has been here before."""
        if self.previewing:
            self.close()
        if self._lacks_name(lesson) or (lesson.per_student and not self._has_begun(lesson)):
            self._arrive(lesson, 0, naming=True)
        else:
            self._begin(lesson)

    def preview(self, lesson: Lesson, index: int = 0) -> None:
        """Under no name, with answers that the project never sees. It lasts until `close`."""

        def arrive() -> None:
            self._set_aside, self.coursework = self._set_aside or self.coursework, Coursework()
            self._arrive(lesson, index)

        self._loader.load(lesson, index, True, arrive)

    def go_to(self, index: int) -> None:
        if self.lesson is not None and 0 <= index <= len(self.lesson.steps):
            if self.work.checked or self._loader.disturbed:
                self._note_state()
            self._enter(self.lesson, index, afresh=False)

    def reset(self) -> None:
        if self.lesson is not None:
            self._enter(self.lesson, self.index, afresh=True)

    def close(self) -> None:
        self._end_preview()
        self._loader.suspend()
        self._arrive(None, 0)

    def resume(self) -> None:
        """At the project's bookmark. The window stays as it is."""
        self._end_preview()
        if (bookmark := self.coursework.bookmark) is None:
            self.close()
            return
        if is_on_unknown_computer(folder := Path(bookmark.folder), recent_files()):
            folder = state_folder()  # it has no tables, so the project's own stands for them
        try:
            lesson = parse_lesson(bookmark.source, folder)
        except Refusal as refusal:
            self.close()
            self._report(f"The lesson in this project cannot go on: {refusal}")
            return
        index = min(bookmark.step, len(lesson.steps))
        self._arrive(lesson, index, naming=self._lacks_name(lesson))
        self._loader.resume(self.step, self.coursework.student)

    def follow_load(self) -> None:
        """A project with answers brings its own lesson. Ours may have come along instead."""
        record = self._workspace.coursework
        if self._loader.loading:
            return
        came_along, self._recorded = record is self._recorded, record
        self._loader.note_load(own_project=bool(record) and not came_along)
        if came_along:
            return
        self._set_aside = None
        try:
            self.coursework = read_coursework(record)
        except Refusal as refusal:
            self.coursework = Coursework()
            self._report(str(refusal))
        self.resume()

    def _report(self, problem: str) -> None:
        """Lasting, or the end of the load would sweep it away."""
        self._workspace.tell(Notice(problem, Tone.PROBLEM, lasting=True))

    def _has_begun(self, lesson: Lesson) -> bool:
        return any(self.coursework.work_on(lesson, step) != Work() for step in lesson.steps)

    def _begin(self, lesson: Lesson) -> None:
        index = min(self.steps_left(lesson), default=0) if self._has_begun(lesson) else 0
        self._enter(lesson, index, afresh=True)

    def _end_preview(self) -> None:
        self.coursework, self._set_aside = self._set_aside or self.coursework, None

    def _enter(self, lesson: Lesson, index: int, afresh: bool) -> None:
        def arrive() -> None:
            self._keep(self.coursework.at(lesson, index))
            self._arrive(lesson, index)

        if index == len(lesson.steps):
            arrive()
        else:
            self._loader.load(lesson, index, afresh, arrive, self.coursework.student)

    def _arrive(self, lesson: Lesson | None, index: int, naming: bool = False) -> None:
        self.lesson, self.index, self.naming = lesson, index, naming
        self.objection, self.hinted, self._drafting = "", False, False
        self._names = self._workspace.document.names
        self.moved.emit()
        self._compare_data()

    def _compare_data(self) -> None:
        step, student = self.step, self.coursework.student
        is_other = step is not None and self._loader.has_other_data(step, student)
        if is_other != self.has_other_data:
            self.has_other_data = is_other
            self.changed.emit()

    # The student's name

    def sign(self, student: str) -> None:
        self._keep(replace(self.coursework, student=student))

    def ask_for_name(self) -> None:
        self._arrive(self.lesson, self.index, naming=True)

    def confirm_name(self, student: str) -> None:
        """Another name has other data, and so takes the lesson up where that name left it."""
        assert self.lesson is not None
        if not plain_name(student):
            self.objection = "Type your name first."
            self.changed.emit()
            return
        is_other = plain_name(student) != plain_name(self.coursework.student)
        self.sign(student.strip())
        if is_other and self.lesson.per_student:
            self._begin(self.lesson)
        else:
            self._enter(self.lesson, self.index, afresh=False)

    def _lacks_name(self, lesson: Lesson) -> bool:
        return lesson.per_student and not plain_name(self.coursework.student)

    # Answering

    def submit(self, answer: str) -> None:
        """Check the task, and then the answer."""
        if (step := self.step) is None:
            return
        self._drafting = False
        try:
            if step.check is not None and not self.work.checked:
                self._check_task(step)
            self._answer(step, answer.strip())
            self.objection = ""
        except Refusal as refusal:
            self.objection = str(refusal)
        self.changed.emit()

    def draft(self, text: str) -> None:
        """The student's own words are kept as they are typed."""
        self._drafting, self.objection = True, ""
        self._record(replace(self.work, answers=(text,)))

    def show_hint(self) -> None:
        self.hinted = True
        self.changed.emit()

    def _check_task(self, step: Step) -> None:
        try:
            self._record(with_task_done(self.work, step, self._state(step)))
        except Refusal:
            self._note_state()
            raise

    def _answer(self, step: Step, answer: str) -> None:
        """Refuses with what the student should hear."""
        question = step.marked_question
        if step.question is None or self.work.completes(step):
            return
        if not answer or question is None:
            raise Refusal("Now answer the question.")
        if not isinstance(question, ChoiceQuestion) and not readings(answer):
            raise Refusal("Type just a number, such as 12 or 0.5.")
        self._record(self._with_answer(step, answer))
        if not self.work.earns(step):
            self.hinted = True
            raise Refusal(f"Not quite. {self._advice(step) or 'Try again.'}")

    def _with_answer(self, step: Step, answer: str) -> Work:
        """Only a computed answer has to wait for the window."""
        if isinstance(step.question, ComputedQuestion):
            return with_computed_answer(self.work, step, answer, *self._state_and_data(step))
        with suppress(Refusal):
            return self.work.with_try(answer, pack_if_small(self._state(step)))
        return self.work.with_try(answer, "")

    def _advice(self, step: Step) -> str:
        """Why the window may not be showing the answer."""
        if isinstance(step.question, ComputedQuestion):
            return ""
        if step.check is None:
            changed = "You have changed the data or a setting: Reset puts it back."
            return changed if self._loader.disturbed else ""
        try:
            return step.check.unmet(self._state(step))
        except Refusal as refusal:
            return str(refusal)

    def _state(self, step: Step) -> State:
        return self._state_and_data(step)[0]

    def _state_and_data(self, step: Step) -> tuple[State, Document]:
        """Refuses unless it is one that grading can bring about again."""
        state, loaded = self._loader.state(), self._loader.loaded(step, self.coursework.student)
        if state is None or loaded is None:
            raise Refusal(_WORKING)
        if self._loader.has_other_data(step, self.coursework.student):
            raise Refusal(OTHER_DATA)
        return state, loaded

    def _note_state(self) -> None:
        if (step := self.step) is not None and step.check is not None:
            with suppress(Refusal):
                self._record_in_passing(with_state(self.work, self._state(step)))

    def _watch(self) -> None:
        """A task is ticked off the moment it is done, and stays so."""
        if (step := self.step) is None:
            return
        with suppress(Refusal):
            if self._workspace.document.names is not self._names:
                state = self._state(step)
                self._names = state.document.names
                self._record_in_passing(with_names(self.work, state))
            if step.check is not None and not self.work.checked:
                work, self.objection = with_task_done(self.work, step, self._state(step)), ""
                self._record(work)

    def _skip_to_frame_zero(self) -> None:
        """A step that counts frames counts presses of Step too, so its run begins at frame 0."""
        check, workspace = self.step.check if self.step else None, self._workspace
        if check and check.frame and workspace.result and workspace.cursor is not None:
            zero = frame_zero(workspace.result, check.format)
            if workspace.cursor < zero:
                workspace.seek(zero)

    def _record(self, work: Work) -> None:
        assert self.lesson is not None
        assert self.step is not None
        if work != self.work:
            self._keep(self.coursework.with_work(self.lesson, self.step, work))
        self.changed.emit()

    def _record_in_passing(self, work: Work) -> None:
        """What the student did not hand in must not replace the work of another name."""
        if self.lesson and self.step and not self.coursework.has_set_aside(self.lesson, self.step):
            self._record(work)

    def _keep(self, coursework: Coursework) -> None:
        self.coursework = coursework
        if not self.previewing:
            self._recorded = record = coursework.record()
            self._workspace.set_coursework(record)
