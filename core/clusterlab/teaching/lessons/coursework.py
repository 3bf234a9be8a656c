"""A student's name, answers and place, as a project keeps them."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

from clusterlab.base.errors import Refusal
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab.teaching.lessons.questions import ComputedQuestion

MOST_TRIES = 10
"""So many of the first answers to a step are marked, and the last."""
MOST_OTHER_STATES = 3


@dataclass(frozen=True)
class Work:
    """On one step. It holds no marks, and a state in it is a packed `Snapshot`.

    The window goes by `checked` and `accepted`. Grading goes by the states.
    """

    checked: bool = False
    """The step's check was met."""
    answers: tuple[str, ...] = ()
    """Every try, in order."""
    accepted: bool = False
    """The last try was right for the run on show."""
    met_state: str = ""
    """The state in which the check was met."""
    other_states: tuple[str, ...] = ()
    """The last few that the student pressed Check in, or left. A corrected check may want one."""
    answer_states: Mapping[int, str] = field(default_factory=dict)
    """By the place of the try."""
    names: tuple[str, ...] = ()
    """What the student called the clusters."""
    data_of: str = ""
    """The plain name of the student whose own data it was done on; empty for the class's data."""
    stamp: str = ""
    """A random text from when it was begun. Only a copy of the file has the same one."""
    begun_by: str = ""
    """The name in the project at that time."""

    @property
    def answer(self) -> str:
        return self.answers[-1] if self.answers else ""

    def with_try(self, answer: str, state: str) -> Work:
        """The same answer twice running is one try."""
        answers = self.answers if answer == self.answer else (*self.answers, answer)
        states = {place: own for place, own in self.answer_states.items() if place < MOST_TRIES}
        return replace(self, answers=answers, answer_states={**states, len(answers) - 1: state})

    def earns(self, step: Step) -> bool:
        """True if all that can be marked is right, as far as the window can tell."""
        question = step.marked_question
        if isinstance(question, ComputedQuestion):
            answered = self.accepted
        else:
            answered = question is None or question.accepts(self.answer)
        return answered and (step.check is None or self.checked)

    def completes(self, step: Step) -> bool:
        return self.earns(step) and (step.question is None or bool(self.answer.strip()))


@dataclass(frozen=True)
class Bookmark:
    """It carries the lesson itself, so that the project resumes on any computer."""

    source: str
    folder: str
    step: Annotated[int, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class Coursework:
    student: str = ""
    bookmark: Bookmark | None = None
    work: Mapping[str, Mapping[str, Work]] = field(default_factory=dict)
    """By the lesson's title, and then by the step's."""

    @property
    def steps_on_own_data(self) -> int:
        """In all lessons: those that another name would set aside."""
        owners = [work.data_of for steps in self.work.values() for work in steps.values()]
        return owners.count(name) if (name := plain_name(self.student)) else 0

    def filed_under(self, lesson: Lesson, step: Step) -> Work:
        """Whoever's data it was done on."""
        return self.work.get(lesson.title, {}).get(step.title, Work())

    def work_on(self, lesson: Lesson, step: Step) -> Work:
        """Work on another name's data is set aside, until that name is typed again."""
        work = self.filed_under(lesson, step)
        return work if work.data_of == step.owner(self.student) else Work()

    def has_set_aside(self, lesson: Lesson, step: Step) -> bool:
        """Any work on this step under the present name would take its place."""
        return self.work_on(lesson, step) != self.filed_under(lesson, step)

    def with_work(self, lesson: Lesson, step: Step, work: Work) -> Coursework:
        begun = self.filed_under(lesson, step)
        if not begun.stamp:
            begun = Work(stamp=secrets.token_hex(12), begun_by=self.student)
        owner = step.owner(self.student)
        work = replace(work, data_of=owner, stamp=begun.stamp, begun_by=begun.begun_by)
        steps = {**self.work.get(lesson.title, {}), step.title: work}
        return replace(self, work={**self.work, lesson.title: steps})

    def at(self, lesson: Lesson, step: int) -> Coursework:
        marked = Bookmark(lesson.source, str(lesson.folder), step)
        return replace(self, bookmark=marked, work={lesson.title: {}, **self.work})

    def record(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        record: dict[str, Any] = json.loads(json.dumps(self, default=vars))
        return record


def read_coursework(record: Mapping[str, Any]) -> Coursework:
    # JSON can hold half a surrogate pair, which no spreadsheet can.
    text = json.dumps(record, ensure_ascii=False).encode(errors="replace")
    try:
        return msgspec.json.decode(text, type=Coursework)
    except msgspec.DecodeError as error:
        raise Refusal("The answers in this project are damaged.") from error
