"""A student's name, answers and place, as a project keeps them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

from clusterlab.base.errors import Refusal
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.questions import ComputedQuestion


@dataclass(frozen=True)
class Work:
    """On one step. It holds no marks: those are worked out from the lesson each time."""

    checked: bool = False
    """The step's check was met."""
    answers: tuple[str, ...] = ()
    """Every try, in order."""
    accepted: bool = False
    """The last try was right for the run on show."""

    @property
    def answer(self) -> str:
        return self.answers[-1] if self.answers else ""

    def earns(self, step: Step) -> bool:
        """True if all that can be marked is right."""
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

    def work_on(self, lesson: Lesson, step: Step) -> Work:
        return self.work.get(lesson.title, {}).get(step.title, Work())

    def with_work(self, lesson: Lesson, step: Step, work: Work) -> Coursework:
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
