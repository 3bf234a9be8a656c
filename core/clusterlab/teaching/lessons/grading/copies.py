"""Which files are one student's, and which are copies of another student's.

Right answers are never evidence. Evidence is a step's random stamp, or a long written answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from clusterlab.teaching.lessons.grading.submissions import Submission
from clusterlab.teaching.lessons.lesson import Lesson, step_names
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab.teaching.lessons.questions import OpenQuestion

_FEWEST_WORDS, _LETTERS_COMPARED = 15, 5000
"""Two students may well write the same shorter answer."""
_MOST_NAMED = 3
_ALIKE = 0.85
"""The share of two names' letters that match, if one may be the other with a slip mended."""


def by_student(submissions: Sequence[Submission]) -> list[list[Submission]]:
    """Each student's uploads, the one with the fullest name first."""
    students: list[list[Submission]] = []
    for own in sorted(submissions, key=lambda submission: -len(submission.student)):
        known = next((uploads for uploads in students if _is_same_student(uploads[0], own)), None)
        if known is None:
            students.append([own])
        else:
            known.append(own)
    return students


def _is_same_student(fuller: Submission, other: Submission) -> bool:
    if fuller.account and other.account:
        return fuller.account == other.account
    name, part = plain_name(fuller.student), plain_name(other.student)
    if name and name == part:
        return True
    was_filled_in_later = {*part.split()} <= {*name.split()}
    return was_filled_in_later and bool(_same_stamps(fuller, other))


def may_be_namesakes(one: Submission, other: Submission) -> bool:
    """Nothing but the typed name makes these uploads one student's."""
    return not (one.account and other.account) and not _same_stamps(one, other)


def _same_stamps(one: Submission, other: Submission) -> list[int]:
    pairs = enumerate(zip(one.work, other.work, strict=False))
    return [index for index, (own, theirs) in pairs if own.stamp and own.stamp == theirs.stamp]


@dataclass(frozen=True)
class _File:
    submission: Submission
    student: int
    writing: frozenset[tuple[int, str]]
    """Its long answers in the student's own words, each with its step."""


def find_copies(
    lesson: Lesson, students: Sequence[Sequence[Submission]]
) -> dict[Submission, tuple[str, ...]]:
    """For each file, a sentence on each file of another student that it matches."""
    given = plain_name(lesson.source)
    files = [
        _File(own, student, frozenset(_writing(lesson, own, given)))
        for student, uploads in enumerate(students)
        for own in uploads
    ]
    found = {}
    for file in files:
        reasons = [_reason(file, other) for other in files if other.student != file.student]
        named = [reason for reason in reasons if reason]
        more = [f"It matches {len(named) - _MOST_NAMED} more."] * (len(named) > _MOST_NAMED)
        found[file.submission] = (*named[:_MOST_NAMED], *more)
    return found


def _writing(lesson: Lesson, submission: Submission, given: str) -> Iterator[tuple[int, str]]:
    """What is in the lesson's own text is `given` to everyone."""
    for index, (step, work) in enumerate(zip(lesson.steps, submission.work, strict=False)):
        text = plain_name(work.answer[:_LETTERS_COMPARED])
        is_long = len(text.split()) >= _FEWEST_WORDS
        if isinstance(step.question, OpenQuestion) and is_long and text not in given:
            yield index, text


def _reason(file: _File, other: _File) -> str:
    own, theirs = file.submission, other.submission
    if steps := _same_stamps(own, theirs):
        shared = step_names(steps)
        if _is_respelled(own.student, theirs.student):
            return f"Matches {theirs.title}, who may be the same student, with the name respelled."
        if _began(theirs, steps) and not _began(own, steps):
            return f"A copy of {theirs.title}: {shared} came from that student's file."
        if _began(own, steps) and not _began(theirs, steps):
            return f"Copied by {theirs.title}: it has this student's {shared}."
        return f"Matches {theirs.title}: {shared} came from one and the same file."
    if steps := sorted(index for index, _ in file.writing & other.writing):
        return f"Matches {theirs.title}: the same written answer, in {step_names(steps)}."
    return ""


def _is_respelled(name: str, other: str) -> bool:
    return _ALIKE <= SequenceMatcher(None, plain_name(name), plain_name(other)).ratio() < 1


def _began(submission: Submission, steps: Sequence[int]) -> bool:
    """One of these steps was begun under the name that it is handed in with."""
    names = {plain_name(submission.work[index].begun_by[:_LETTERS_COMPARED]) for index in steps}
    return plain_name(submission.student) in names - {""}
