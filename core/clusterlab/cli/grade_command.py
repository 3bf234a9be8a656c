"""`clusterlab grade`: mark a folder of students' projects."""

import argparse
from pathlib import Path

from clusterlab.base.wording import count
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show

_ABOUT_LESSON = "a lesson file, or the number of a built-in lesson"
_PRINTED = ("student", "file", "score", "out of", "problem")


def add_grade(commands: options.Commands) -> None:
    parser = options.add_command(commands, "grade", "Mark students' projects.", grade)
    parser.add_argument("lesson", metavar="LESSON", help=_ABOUT_LESSON)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the .clusterlab projects")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="every mark and answer, as .csv or .xlsx"
    )


def grade(arguments: argparse.Namespace) -> None:
    from clusterlab.tables.write.table_writer import write_frame  # --help need not wait for polars
    from clusterlab.teaching.lessons.grading import grade_sheet, read_submissions
    from clusterlab.teaching.lessons.library import find_lesson

    lesson = find_lesson(arguments.lesson)
    if arguments.out:
        tables = [step.setup.data.table for step in lesson.steps if step.setup.data.table]
        options.check_targets(tables, arguments.out)
    submissions = read_submissions(lesson, arguments.folder)
    sheet = grade_sheet(lesson, submissions)
    if arguments.out:
        write_frame(sheet, arguments.out)
    graded = sum(bool(submission.work) for submission in submissions)
    printed = [["" if c is None else str(c) for c in row] for row in sheet.select(_PRINTED).rows()]
    lines = [
        f"{lesson.title}: graded {graded:,} of {count(len(submissions), 'project')}.",
        f"Wrote {arguments.out}." if arguments.out else "Add --out grades.xlsx for every answer.",
        "",
        *aligned([_PRINTED, *printed]),
    ]
    show(arguments, {"lesson": lesson.title, "students": sheet.to_dicts()}, lines)
