"""A folder of students' projects -> one row each."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing
from clusterlab.document.project import SUFFIX
from clusterlab.document.storage.project_file import open_project
from clusterlab.teaching.lessons.coursework import Work, read_coursework
from clusterlab.teaching.lessons.lesson import Lesson

_MOST_LETTERS = 30_000
"""A cell of a workbook holds little more."""


@dataclass(frozen=True)
class Submission:
    file: str
    student: str = ""
    work: tuple[Work, ...] = ()
    """One for each step; empty if there is nothing to grade."""
    problem: str = ""


def read_submissions(lesson: Lesson, folder: Path) -> list[Submission]:
    """Subfolders count, since course websites give each student one."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    paths = sorted(
        path
        for path in folder.rglob("*")
        # A zip made on a Mac has a ._ twin of every file.
        if path.suffix.lower() == SUFFIX and path.is_file() and not path.name.startswith("._")
    )
    if not paths:
        raise Refusal(f"There are no {SUFFIX} projects in {folder}.")
    return [_read_submission(lesson, path, folder) for path in paths]


def grade_sheet(lesson: Lesson, submissions: list[Submission]) -> pl.DataFrame:
    """A submission that cannot be graded has empty marks, never zeros."""
    rows = [_row(lesson, submission) for submission in submissions]
    return pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.String})


def _read_submission(lesson: Lesson, path: Path, folder: Path) -> Submission:
    file = _encodable(path.relative_to(folder).as_posix())
    try:
        coursework = read_coursework(open_project(path).coursework)
    except Refusal as refusal:
        return Submission(file, problem=_encodable(str(refusal)))
    except MemoryError:
        return Submission(file, problem="It is too large to open.")
    student = coursework.student.strip()[:_MOST_LETTERS]
    if lesson.title not in coursework.work:
        others = f", only to {listing([*coursework.work], 3)}" if coursework.work else ""
        return Submission(file, student, problem=f"It has no answers to this lesson{others}.")
    work = tuple(coursework.work_on(lesson, step) for step in lesson.steps)
    problems = [] if student else ["It has no name in it."]
    if strays := coursework.work[lesson.title].keys() - {step.title for step in lesson.steps}:
        problems.append(f"It answers {count(len(strays), 'step')} that this lesson does not have.")
    return Submission(file, student, work, " ".join(problems))


def _row(lesson: Lesson, submission: Submission) -> dict[str, str | int | None]:
    score = first_time = 0
    by_step: dict[str, str | int | None] = {}
    for index, step in enumerate(lesson.steps):
        work = submission.work[index] if submission.work else Work()
        heading = f"{index + 1}. {step.title}"
        if step.scored:
            by_step[f"{heading}: mark"] = int(work.earns(step)) if submission.work else None
            score += work.earns(step)
            first_time += work.earns(step) and Work(work.checked, work.answers[:1]).earns(step)
        if step.question is not None:
            by_step[f"{heading}: answer"] = work.answer[:_MOST_LETTERS] or None
    return {
        "student": submission.student or None,
        "file": submission.file,
        "score": score if submission.work else None,
        "out of": sum(step.scored for step in lesson.steps),
        "right first time": first_time if submission.work else None,
        "problem": submission.problem or None,
        **by_step,
    }


def _encodable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()
