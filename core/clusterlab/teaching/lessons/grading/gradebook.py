"""One row and one score for each student, laid out for the website that the files came from."""

from pathlib import Path

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing
from clusterlab.tables.write.table_writer import write_frame
from clusterlab.teaching.lessons.grading.accounts import Account, Website
from clusterlab.teaching.lessons.grading.class_grades import ClassGrades
from clusterlab.teaching.lessons.grading.marks import Graded

_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def require_csv(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise Refusal(f"Cannot write {path.name}: end a gradebook's name with .csv.")


def write_gradebook(grades: ClassGrades, path: Path) -> str:
    """Returns what was written and who was left out, in a sentence or two."""
    require_csv(path)
    accounts = (student.submission.account for student in grades.students)
    website = next((account.website for account in accounts if account), None)
    listed, left_out = [], []
    for student in grades.students:
        own = student.submission
        # Canvas takes an empty score for a change, and would erase a grade that was given by hand.
        would_erase = website is Website.CANVAS and not student.marks
        if (own.account if website else own.student) and not would_erase:
            listed.append(student)
        else:
            left_out.append(own.file)
    if not any(student.marks for student in listed):
        raise Refusal("No file has both a name and a score, so there is nothing for a gradebook.")
    rows = [_row(grades, student, student.submission.account) for student in listed]
    write_frame(pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.String}), path)
    written = f"Wrote {count(len(rows), 'student')} to {path}{f', for {website}' * bool(website)}."
    if unscored := [student.submission.title for student in listed if not student.marks]:
        written += f" With an empty score: {listing(unscored)}."
    why = f" Left out, with no score or no known student: {listing(left_out)}."
    others = [own.submission.file for own in grades.files if own not in grades.students]
    further = f" Not counted, as a further file of the same student: {listing(others)}."
    return written + why * bool(left_out) + further * bool(others)


def _row(grades: ClassGrades, student: Graded, account: Account | None) -> dict[str, object]:
    name, title = student.submission.student, grades.lesson.title
    if account is None:
        return {"Student": name, "Score": student.score, "Out of": grades.lesson.marks}
    if account.website is Website.MOODLE:  # its importer insists on the last column
        return {
            "Identifier": f"Participant {account.number}",
            "Full name": account.name,
            "Grade": student.score,
            "Last modified (grade)": None,
        }
    known = {"Student": name or account.name, "ID": account.number}
    assignment = f"{title} score" if title in _CANVAS_COLUMNS else title
    return {**dict.fromkeys(_CANVAS_COLUMNS), **known, assignment: student.score}
