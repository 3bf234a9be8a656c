"""A student's name, answers and place, as a project keeps them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from clusterlab.base.errors import Refusal
from clusterlab.teaching.lessons.lesson import Lesson, Step

T = TypeVar("T")


@dataclass(frozen=True)
class Work:
    """On one step. It holds no marks: those are worked out from the lesson each time."""

    checked: bool = False
    """The step's check was met."""
    answers: tuple[str, ...] = ()
    """Every try, in order."""

    @property
    def answer(self) -> str:
        return self.answers[-1] if self.answers else ""

    def earns(self, step: Step) -> bool:
        """True if all that can be marked is right."""
        question = step.marked_question
        answered = question is None or question.accepts(self.answer)
        return answered and (step.check is None or self.checked)

    def completes(self, step: Step) -> bool:
        return self.earns(step) and (step.question is None or bool(self.answer.strip()))


@dataclass(frozen=True)
class Bookmark:
    """It carries the lesson itself, so that the project resumes on any computer."""

    source: str
    folder: str
    step: int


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
        return {
            "student": self.student,
            "bookmark": self.bookmark and dict(vars(self.bookmark)),
            "work": {
                lesson: {
                    step: {"checked": work.checked, "answers": list(work.answers)}
                    for step, work in steps.items()
                }
                for lesson, steps in self.work.items()
            },
        }


def read_coursework(record: Mapping[str, Any]) -> Coursework:
    if not record:
        return Coursework()
    work = {
        _text(lesson): {step: _read_work(_as(dict, own)) for step, own in _as(dict, steps).items()}
        for lesson, steps in _as(dict, record.get("work")).items()
    }
    marked = record.get("bookmark")
    bookmark = None if marked is None else _read_bookmark(_as(dict, marked))
    return Coursework(_text(record.get("student")), bookmark, work)


def _read_bookmark(record: Mapping[str, Any]) -> Bookmark:
    step = max(_as(int, record.get("step")), 0)
    return Bookmark(_text(record.get("source")), _text(record.get("folder")), step)


def _read_work(record: Mapping[str, Any]) -> Work:
    answers = tuple(map(_text, _as(list, record.get("answers"))))
    return Work(_as(bool, record.get("checked")), answers)


def _text(value: object) -> str:
    """JSON can hold half a surrogate pair, which no spreadsheet can."""
    return _as(str, value).encode(errors="replace").decode()


def _as(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise Refusal("The answers in this project are damaged.")
    return value
