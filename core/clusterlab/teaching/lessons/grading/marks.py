"""One submission's marks, by the instructor's lesson as it is now."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from clusterlab.document.document import Document
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.coursework import MOST_OTHER_STATES, MOST_TRIES, Work
from clusterlab.teaching.lessons.grading.replay import Replayer
from clusterlab.teaching.lessons.grading.submissions import Submission
from clusterlab.teaching.lessons.grading.time_limit import OutOfTime, time_limit
from clusterlab.teaching.lessons.lesson import Lesson, Step, step_names
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab.teaching.lessons.questions import ComputedQuestion
from clusterlab.teaching.lessons.snapshots import DAMAGE

SECONDS_A_FILE, _CELLS_A_SECOND = 10.0, 50_000
"""A lesson with large tables gets longer."""


class Remark(Enum):
    ON_TRUST = auto()
    NO_STATE = auto()
    NOT_BORNE_OUT = auto()
    OTHER_DATA = auto()
    EARLIER_TRY = auto()


_PROBLEMS = {
    Remark.ON_TRUST: "Ticked with no saved state, and taken on trust: {}. The file was edited, or "
    "begun in an older ClusterLab.",
    Remark.NO_STATE: "Ticked with no saved state, which earns nothing: {}.",
    Remark.NOT_BORNE_OUT: "Ticked, but the saved state does not meet the lesson: {}.",
    Remark.OTHER_DATA: "Done on the data of another name, which earns nothing: {}.",
}
_NOTES = {Remark.EARLIER_TRY: "An earlier try was right: {}."}
_OLD_FILE = {Remark.ON_TRUST: "Saved by an older ClusterLab, so ticks were taken on trust: {}."}
_TOO_SLOW = "Its saved states take too long to run again. Open it, and mark it by hand."


@dataclass(frozen=True)
class Mark:
    """For one step. A step with nothing to mark has the default."""

    earned: bool = False
    first_time: bool = False
    task_undone: bool = False
    wrong_answers: tuple[str, ...] = ()
    """Those before the right one."""
    remarks: frozenset[Remark] = frozenset()


@dataclass(frozen=True, eq=False)
class Graded:
    submission: Submission
    marks: tuple[Mark, ...] = ()
    """One for each step; empty if the file cannot be graded."""
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    copies: tuple[str, ...] = ()

    @property
    def score(self) -> int | None:
        return sum(mark.earned for mark in self.marks) if self.marks else None

    @property
    def first_time(self) -> int | None:
        return sum(mark.first_time for mark in self.marks) if self.marks else None


def grade(lesson: Lesson, submission: Submission, replayer: Replayer) -> Graded:
    if not submission.work:
        return Graded(submission, problems=submission.problems)
    data = replayer.data_of(submission.student)
    cells = sum(own.dataset.rows * len(own.preparation.columns) for own in data)
    marker = _Marker(replayer, plain_name(submission.student), trusting=not lesson.needs_states)
    try:
        with time_limit(SECONDS_A_FILE + cells / _CELLS_A_SECOND):
            marks = tuple(map(marker.mark, lesson.steps, submission.work, data))
    except OutOfTime:
        return Graded(submission, problems=(*submission.problems, _TOO_SLOW))
    notes = _NOTES | (_OLD_FILE if submission.predates_states else {})
    problems = {remark: text for remark, text in _PROBLEMS.items() if remark not in notes}
    worded = (*submission.problems, *_worded(problems, marks))
    return Graded(submission, marks, worded, _worded(notes, marks))


def _worded(texts: dict[Remark, str], marks: Sequence[Mark]) -> tuple[str, ...]:
    steps = {own: [at for at, mark in enumerate(marks) if own in mark.remarks] for own in texts}
    return tuple(texts[own].format(step_names(steps[own])) for own in texts if steps[own])


_Holds = Callable[[str, Callable[[State], bool]], bool]
"""Whether a test holds in a packed state."""


@dataclass(frozen=True)
class _Marker:
    replayer: Replayer
    student: str
    trusting: bool
    """A tick with no state counts."""

    def mark(self, step: Step, work: Work, loaded: Document) -> Mark:
        if not step.scored:
            return Mark()
        if work.data_of not in ("", self.student):
            return Mark(task_undone=step.check is not None, remarks=frozenset([Remark.OTHER_DATA]))
        state_of = cache(lambda packed: self.replayer.state(packed, loaded))

        def holds(packed: str, test: Callable[[State], bool]) -> bool:
            try:
                return bool(packed) and test(state_of(packed))
            except DAMAGE:
                return False

        done, remarks = self._task(step, work, holds)
        right, wrong = _first_right_try(step, work, loaded, holds)
        earned = done and right is not None
        if earned and step.marked_question and right != len(work.answers) - 1:
            remarks.add(Remark.EARLIER_TRY)
        if right is None and work.accepted and isinstance(step.question, ComputedQuestion):
            remarks.add(Remark.NOT_BORNE_OUT if work.answer_states else Remark.NO_STATE)
        return Mark(earned, earned and right == 0, not done, wrong, frozenset(remarks))

    def _task(self, step: Step, work: Work, holds: _Holds) -> tuple[bool, set[Remark]]:
        if (check := step.check) is None:
            return True, set()
        answered_in = (work.answer_states.get(place, "") for place in _marked_tries(work))
        states = work.met_state, *work.other_states[-MOST_OTHER_STATES:], *answered_in
        if any(holds(packed, lambda state: not check.unmet(state)) for packed in states):
            return True, set()
        if not work.checked:
            return False, set()
        if work.met_state:
            return False, {Remark.NOT_BORNE_OUT}
        return self.trusting, {Remark.ON_TRUST if self.trusting else Remark.NO_STATE}


def _marked_tries(work: Work) -> list[int]:
    places = range(len(work.answers))
    return sorted({*places[:MOST_TRIES], *places[-1:]})


def _first_right_try(
    step: Step, work: Work, loaded: Document, holds: _Holds
) -> tuple[int | None, tuple[str, ...]]:
    """Its place, and the wrong answers before it.

    With the key as it is now, the window would have stopped the student there. So trying every
    choice earns what it would have earned then, and never "right first time".
    """
    if (question := step.marked_question) is None:
        return 0, ()

    def is_right(place: int) -> bool:
        answer = work.answers[place]
        if not isinstance(question, ComputedQuestion):
            return question.accepts(answer)
        return holds(
            work.answer_states.get(place, ""),
            lambda own: (
                not step.requirement.unmet(own, loaded) and question.accepts_in(own, answer)
            ),
        )

    tries = _marked_tries(work)
    right = next(filter(is_right, tries), None)
    return right, tuple(work.answers[at] for at in tries if right is None or at < right)
