"""A whole folder, graded."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from clusterlab.base.wording import count, listing
from clusterlab.base.work import report
from clusterlab.teaching.lessons.grading.copies import by_student, find_copies, may_be_namesakes
from clusterlab.teaching.lessons.grading.marks import Graded, grade
from clusterlab.teaching.lessons.grading.replay import Replayer
from clusterlab.teaching.lessons.grading.submissions import find_submissions, read_submission
from clusterlab.teaching.lessons.lesson import Lesson

_MOST_WRONG_ANSWERS, _LONGEST_ANSWER = 5, 200
_NAMESAKE = (
    "It has the name of {}, but was done apart. If this is another student, add their score."
)


@dataclass(frozen=True)
class StepOutcome:
    """How the class did on a step that has a mark. Each student counts once."""

    index: int
    title: str
    missed: int
    not_first_time: int
    """Those who missed it included."""
    task_undone: int
    wrong_answers: tuple[tuple[str, int], ...]
    """The commonest first, each with how many students tried it."""

    @property
    def wrong_in_words(self) -> str:
        return "; ".join(f"{answer} (×{students})" for answer, students in self.wrong_answers)


@dataclass(frozen=True)
class ClassGrades:
    lesson: Lesson
    files: tuple[Graded, ...]
    students: tuple[Graded, ...]
    """Each student's best file."""

    @property
    def graded_students(self) -> list[Graded]:
        return [student for student in self.students if student.marks]

    @property
    def summary(self) -> str:
        graded = sum(bool(file.marks) for file in self.files)
        students = len(self.graded_students)
        whose = f", from {count(students, 'student')}" * (students != graded)
        parts = [f"graded {graded:,} of {count(len(self.files), 'project')}{whose}."]
        if scores := [student.score or 0 for student in self.graded_students]:
            mean = sum(scores) / len(scores)
            parts.append(f"The mean score is {mean:.1f} of {self.lesson.marks}.")
        if copies := sum(bool(file.copies) for file in self.files):
            parts.append(f"Matching another student's: {count(copies, 'project')}.")
        if problems := sum(bool(file.problems) for file in self.files):
            parts.append(f"With a problem: {count(problems, 'project')}.")
        return f"{self.lesson.title}: {' '.join(parts)}"

    @property
    def steps(self) -> list[StepOutcome]:
        """The most missed first."""
        scored = [index for index, step in enumerate(self.lesson.steps) if step.scored]
        outcomes = map(self._outcome, scored)
        return sorted(outcomes, key=lambda own: (-own.missed, -own.not_first_time))

    def _outcome(self, index: int) -> StepOutcome:
        marks = [student.marks[index] for student in self.graded_students]
        tried = (dict.fromkeys(own[:_LONGEST_ANSWER] for own in m.wrong_answers) for m in marks)
        wrong = Counter(answer for answers in tried for answer in answers)
        return StepOutcome(
            index,
            self.lesson.steps[index].title,
            missed=sum(not mark.earned for mark in marks),
            not_first_time=sum(not mark.first_time for mark in marks),
            task_undone=sum(mark.task_undone for mark in marks),
            wrong_answers=tuple(wrong.most_common(_MOST_WRONG_ANSWERS)),
        )


def grade_folder(lesson: Lesson, folder: Path) -> ClassGrades:
    found, replayer, graded = find_submissions(folder), Replayer(lesson), {}
    for done, unread in enumerate(found):
        submission = read_submission(lesson, unread)
        report(f"Grading {submission.file}", done / len(found))
        graded[submission] = grade(lesson, submission, replayer)
    students, best = by_student(list(graded)), []
    copies = find_copies(lesson, students)
    for uploads in students:
        counted = max(uploads, key=lambda own: (bool(graded[own].marks), graded[own].score or 0))
        for own in uploads:
            notes, problems = graded[own].notes, graded[own].problems
            if others := [other.file for other in uploads if other is not own]:
                which = "This one" if own is counted else counted.file
                notes += (f"The same student handed in {listing(others, 3)}. {which} counts.",)
            if own is not counted and own.work and may_be_namesakes(own, counted):
                problems += (_NAMESAKE.format(counted.file),)
            graded[own] = replace(graded[own], notes=notes, problems=problems, copies=copies[own])
        best.append(counted)
    files = tuple(graded.values())
    return ClassGrades(lesson, files, tuple(own for own in files if own.submission in best))
