"""`clusterlab grade`: mark a folder of students' projects."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clusterlab.cli import options
from clusterlab.cli.output import aligned, show

if TYPE_CHECKING:
    from clusterlab.teaching.lessons.grading.class_grades import ClassGrades, StepOutcome

_PRINTED = ("student", "file", "score", "out of", "problem")


def add_grade(commands: options.Commands) -> None:
    parser = options.add_command(commands, "grade", "Mark students' projects.", grade)
    parser.add_argument(
        "lesson", metavar="LESSON", help="a lesson file, or the number of a built-in lesson"
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the .clusterlab projects")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="every mark and answer, as .csv or .xlsx"
    )
    parser.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="one score for each student, as a .csv that Moodle, Canvas or a spreadsheet takes",
    )


def grade(arguments: argparse.Namespace) -> None:
    from clusterlab.tables.write.table_writer import write_frame  # --help need not wait for polars
    from clusterlab.teaching.lessons.grading.class_grades import grade_folder
    from clusterlab.teaching.lessons.grading.grade_sheet import grade_sheet
    from clusterlab.teaching.lessons.grading.gradebook import require_csv, write_gradebook
    from clusterlab.teaching.lessons.library import find_lesson

    lesson, out, gradebook = find_lesson(arguments.lesson), arguments.out, arguments.gradebook
    options.check_targets(lesson.tables, out, gradebook)
    if gradebook:
        require_csv(gradebook)
    grades = grade_folder(lesson, arguments.folder)
    sheet = grade_sheet(grades)
    if out:
        write_frame(sheet, out)
    written = [f"Wrote {out}." if out else "Add --out grades.xlsx for every answer."]
    if gradebook:
        written.append(write_gradebook(grades, gradebook))
    printed = [["" if c is None else str(c) for c in row] for row in sheet.select(_PRINTED).rows()]
    lines = [grades.summary, *written, "", *aligned([_PRINTED, *printed]), *_findings(grades)]
    steps = list(map(_step_record, grades.steps))
    show(arguments, {"lesson": lesson.title, "students": sheet.to_dicts(), "steps": steps}, lines)


def _findings(grades: ClassGrades) -> list[str]:
    """Copies, notes and missed steps, each after an empty line if there are any."""
    remarks = [
        f"{own.submission.file}: {text}" for own in grades.files for text in own.copies + own.notes
    ]
    missed = [
        [
            f"{step.index + 1}. {step.title}",
            f"{step.missed} of {len(grades.graded_students)}",
            str(step.not_first_time),
            step.wrong_in_words,
        ]
        for step in grades.steps
        if step.not_first_time
    ]
    table = aligned([["step", "missed", "not right first time", "wrong answers"], *missed])
    return ["", *remarks] * bool(remarks) + ["", *table] * bool(missed)


def _step_record(step: StepOutcome) -> dict[str, Any]:
    return {
        "step": step.index + 1,
        "title": step.title,
        "missed": step.missed,
        "not_right_first_time": step.not_first_time,
        "task_not_done": step.task_undone,
        "wrong_answers": dict(step.wrong_answers),
    }
