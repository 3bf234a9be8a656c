"""The students, and the steps that they missed: a line for each, and the chosen one in full."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QSplitter

from clusterlab.teaching.lessons.grading.class_grades import ClassGrades, StepOutcome
from clusterlab.teaching.lessons.grading.marks import Graded, Mark
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.questions import OpenQuestion
from clusterlab_gui.widgets.controls import named
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import em

Cells = Mapping[str, str | int | None]
"""By the column's title."""

_LONGEST_CELL, _LONGEST_DETAILS = 500, 50_000
_MOST_TRIES_SHOWN = 50
_NARROWEST_TEXT, _TALLEST_LINE = 5, 3.6


class DetailedTable(QSplitter):
    """A click on a heading sorts by it."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._lines: Sequence[Cells] = ()
        self._details: Sequence[str] = ()
        self._order: list[int] = []
        self.grid = Grid(name)
        self.grid.placeholder = placeholder
        self.grid.setWordWrap(True)
        self.grid.verticalHeader().setMaximumSectionSize(em(self, _TALLEST_LINE))
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.grid.selectionModel().selectionChanged.connect(self._show_details)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setPlaceholderText("Click a line to read all of it.")
        named(self.details, "The chosen line in full")
        self.addWidget(self.grid)
        self.addWidget(self.details)
        self.setSizes([em(self, 18), em(self, 10)])

    @property
    def chosen(self) -> int | None:
        """Its place among the lines as they were given."""
        return next((self._order[line] for line in self.grid.selected_lines), None)

    def put(self, lines: Sequence[Cells], details: Sequence[str]) -> None:
        """A column with nothing in it is left out."""
        self.grid.clearSelection()
        self._lines, self._details, self._order = lines, details, list(range(len(lines)))
        titles = [t for t in next(iter(lines), {}) if any(n[t] not in ("", None) for n in lines)]
        self.grid.fill(len(lines), titles, self._cell)
        self.grid.horizontalHeader().setSortIndicatorShown(False)
        self.fit_columns()

    def fit_columns(self) -> None:
        """The widest columns give way, so that all are in sight, and their text wraps."""
        self.grid.fit_columns()
        header, room = self.grid.horizontalHeader(), self.width() - em(self, 1.2)
        places = sorted(range(header.count()), key=header.sectionSize)
        for done, place in enumerate(places):
            share = max(room // (len(places) - done), em(self, _NARROWEST_TEXT))
            header.resizeSection(place, min(header.sectionSize(place), share))
            room -= header.sectionSize(place)
        self.grid.resizeRowsToContents()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def _value(self, line: int, place: int) -> str | int | None:
        return self._lines[line][self.grid.cells.titles[place]]

    def _cell(self, row: int, place: int, role: Role) -> Any:
        value = self._value(self._order[row], place)
        if role in (Role.DisplayRole, Role.ToolTipRole) and value is not None:
            return " ".join(str(value)[:_LONGEST_CELL].split())
        return RIGHT if role == Role.TextAlignmentRole and isinstance(value, int) else None

    def _sort(self, place: int) -> None:
        def key(line: int) -> tuple[bool, Any]:
            value = self._value(line, place)
            return value in ("", None), value.casefold() if isinstance(value, str) else value

        header = self.grid.horizontalHeader()
        self.grid.clearSelection()
        is_down = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self._order.sort(key=key, reverse=is_down)
        header.setSortIndicatorShown(True)
        self.grid.resizeRowsToContents()
        self.grid.viewport().update()

    def _show_details(self) -> None:
        text = "" if self.chosen is None else self._details[self.chosen]
        self.details.setPlainText(text[:_LONGEST_DETAILS])


def student_line(lesson: Lesson, graded: Graded) -> Cells:
    own = graded.submission
    steps = zip(lesson.steps, own.work, strict=False)
    written = [work.answer for step, work in steps if isinstance(step.question, OpenQuestion)]
    return {
        "Student": own.student,
        "File": own.file,
        f"Score (of {lesson.marks})": graded.score,
        "Right first time": graded.first_time,
        "Copies": " ".join(graded.copies),
        "Problems": " ".join(graded.problems),
        "Notes": " ".join(graded.notes),
        "Segment names": own.segment_names,
        "Written answers": " | ".join(filter(None, written)),
    }


def student_details(lesson: Lesson, graded: Graded) -> str:
    own = graded.submission
    lines = [own.title, *graded.copies, *graded.problems, *graded.notes]
    lines += [f"Segment names: {own.segment_names}"] * bool(own.segment_names)
    for number, (step, work, mark) in enumerate(
        zip(lesson.steps, own.work, graded.marks, strict=False), start=1
    ):
        if step.scored or step.question:
            tries = f": {' → '.join(work.answers[-_MOST_TRIES_SHOWN:])}" * bool(work.answers)
            lines.append(f"{number}. {step.title} ({_verdict(step, mark)}){tries}")
    return "\n".join(lines)


def _verdict(step: Step, mark: Mark) -> str:
    if not step.scored:
        return "not in the score"
    return "✓" if mark.earned else "✗ task not done" if mark.task_undone else "✗"


def step_line(grades: ClassGrades, outcome: StepOutcome) -> Cells:
    has_task = grades.lesson.steps[outcome.index].check is not None
    return {
        "Step": outcome.index + 1,
        "Title": outcome.title,
        f"Missed (of {len(grades.graded_students)})": outcome.missed,
        "Not right first time": outcome.not_first_time,
        "Task not done": outcome.task_undone if has_task else None,
        "Wrong answers": outcome.wrong_in_words,
    }


def step_details(grades: ClassGrades, outcome: StepOutcome) -> str:
    lines = [f"{outcome.index + 1}. {outcome.title}"]
    if (question := grades.lesson.steps[outcome.index].marked_question) is not None:
        lines += [" ".join(question.ask.split()), f"The key: {question.solution}"]
    lines += [f"Wrong answers: {outcome.wrong_in_words}"] * bool(outcome.wrong_answers)
    missed = [g.submission for g in grades.graded_students if not g.marks[outcome.index].earned]
    names = ", ".join(own.student or own.file for own in missed)
    return "\n".join([*lines, f"Missed by: {names or 'nobody'}"])
