"""Every mark and answer, one row for each file."""

import polars as pl

from clusterlab.teaching.lessons.grading.class_grades import ClassGrades
from clusterlab.teaching.lessons.grading.marks import Graded
from clusterlab.teaching.lessons.lesson import Lesson

Row = dict[str, str | int | None]

_MOST_LETTERS = 30_000
"""A cell of a workbook holds little more."""


def grade_sheet(grades: ClassGrades) -> pl.DataFrame:
    rows = [sheet_row(grades.lesson, file) for file in grades.files]
    return pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.String})


def sheet_row(lesson: Lesson, graded: Graded) -> Row:
    """A file that cannot be graded has empty marks, never zeros."""
    submission = graded.submission
    row: Row = {
        "student": submission.student,
        "file": submission.file,
        "score": graded.score,
        "out of": lesson.marks,
        "right first time": graded.first_time,
        "problem": " ".join(graded.problems),
        "copies": " ".join(graded.copies),
        "notes": " ".join(graded.notes),
        "segment names": submission.segment_names,
    }
    for index, step in enumerate(lesson.steps):
        heading = f"{index + 1}. {step.title}"
        if step.scored:
            row[f"{heading}: mark"] = int(graded.marks[index].earned) if graded.marks else None
        if step.question is not None:
            row[f"{heading}: answer"] = submission.work[index].answer if submission.work else ""
    return {
        name: cell[:_MOST_LETTERS] or None if isinstance(cell, str) else cell
        for name, cell in row.items()
    }
