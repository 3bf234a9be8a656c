"""`clusterlab lesson`: list the lessons, or check one."""

import argparse

from clusterlab.base.wording import count
from clusterlab.cli import options
from clusterlab.cli.output import aligned, show

_ABOUT_LESSON = "a lesson file, or the number of a built-in lesson"


def add_lesson(commands: options.Commands) -> None:
    about = "List the lessons, or check one."
    parser = commands.add_parser("lesson", help=about, description=about)
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    options.add_command(actions, "list", "List the built-in lessons.", list_lessons)
    checker = options.add_command(
        actions, "check", "Do each step of a lesson, and print its answer sheet.", check_lesson
    )
    checker.add_argument("lesson", metavar="FILE", help=_ABOUT_LESSON)
    checker.add_argument(
        "--student", metavar="NAME", help="this student's answers, where each has their own data"
    )


def list_lessons(arguments: argparse.Namespace) -> None:
    from clusterlab.teaching.lessons.library import FOLDER, built_in  # --help need not wait

    records = [
        {"number": number, "title": lesson.title, "minutes": lesson.minutes, "about": lesson.about}
        for number, lesson in enumerate(built_in(), start=1)
    ]
    rows = [[f"{r['number']:>2}", str(r["title"]), f"{r['minutes']:>2} min"] for r in records]
    lines = [*aligned(rows), "", f"Their files, to copy and adapt, are in {FOLDER}"]
    show(arguments, {"lessons": records, "folder": str(FOLDER)}, lines)


def check_lesson(arguments: argparse.Namespace) -> None:
    from clusterlab.teaching.authoring.solving.lesson_check import STUDENTS, try_lesson
    from clusterlab.teaching.lessons.library import find_lesson
    from clusterlab.teaching.lessons.toml_fields import blaming

    lesson = find_lesson(arguments.lesson)
    with blaming(arguments.lesson):
        verdicts = try_lesson(lesson, arguments.student)
    records, rows, ways = [], [["step", "title", "task", "answer"]], []
    for number, (step, verdict) in enumerate(zip(lesson.steps, verdicts, strict=True), start=1):
        answer = verdict.answer or (step.marked_question.solution if step.marked_question else None)
        record = {"title": step.title, "task": step.check is not None, "answer": answer}
        records.append(record | {"way": verdict.way or None, "unproved": verdict.doubt or None})
        unmarked = "(in the student's words)" if step.question else ""
        rows.append([str(number), step.title, "yes" if step.check else "", answer or unmarked])
        if verdict.way or verdict.doubt:
            ways.append([str(number), verdict.way or f"Not proved: {verdict.doubt}"])
    marks, doubts = sum(step.scored for step in lesson.steps), sum(bool(v.doubt) for v in verdicts)
    but = f", but {count(doubts, 'step')} could not be proved" if doubts else ""
    size = f"{count(len(records), 'step')}, {count(marks, 'mark')}"
    lines = [f"{lesson.title}: {size}. No faults found{but}."]
    if lesson.per_student and arguments.student is None:
        lines.append(
            f"Each student has their own data, and {len(STUDENTS)} names were tried. "
            "For one student's answers, add --student NAME."
        )
    lines += ["", *aligned(rows)]
    lines += ["", *aligned([["step", "one way to do it"], *ways])] if ways else []
    show(arguments, {"title": lesson.title, "marks": marks, "steps": records}, lines)
