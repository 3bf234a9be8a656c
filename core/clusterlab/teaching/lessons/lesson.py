"""A lesson, as it is once read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clusterlab.base.wording import listing
from clusterlab.teaching.lessons.checks import Check
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab.teaching.lessons.questions import ComputedQuestion, MarkedQuestion, Question
from clusterlab.teaching.lessons.requirements import Requirement
from clusterlab.teaching.lessons.step_setup import Setup

_VIEWS = "Data", "Plot", "Rows", "Profiles", "Compare", "Rules"
TABS = {own: own for own in _VIEWS} | {"Table": "Rows"}
"""By the word in a lesson file."""
CHARTS = ("Silhouette", "Choose k", "Progress", "Tree", "Check", "Explain")
"""Beside those that an algorithm brings."""
TOOLS = ("Pan", "Add", "Brush", "Select", "Erase", "Centroid", "Probe")


@dataclass(frozen=True)
class Show:
    """Where a step turns the window. None of it changes the clustering."""

    tab: str
    chart: str
    tool: str
    regions: bool
    row_names: bool
    select: tuple[int, ...]
    """Rows, counted from 1."""


@dataclass(frozen=True, kw_only=True)
class Step:
    title: str
    """Unique in its lesson: answers are filed under it."""
    text: str
    hint: str
    takeaway: str
    setup: Setup
    """The very object of the step before, if this one carries on from the student's work."""
    show: Show
    check: Check | None
    question: Question | None
    requirement: Requirement
    """The state that a computed answer is about."""

    @property
    def marked_question(self) -> MarkedQuestion | None:
        return self.question if isinstance(self.question, MarkedQuestion) else None

    @property
    def scored(self) -> bool:
        return self.check is not None or self.marked_question is not None

    def owner(self, student: str) -> str:
        """Whose data this student gets here; empty for those of the whole class."""
        return plain_name(student) if self.setup.data.per_student else ""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    title: str
    """Answers are filed under it."""
    about: str
    minutes: int | None
    steps: tuple[Step, ...]
    source: str
    """The text of its file."""
    folder: Path
    format: int

    @property
    def per_student(self) -> bool:
        return any(step.setup.data.per_student for step in self.steps)

    @property
    def needs_states(self) -> bool:
        """No ClusterLab that could play it has ever saved a tick alone."""
        computed = (isinstance(step.question, ComputedQuestion) for step in self.steps)
        return self.per_student or any(computed)

    @property
    def marks(self) -> int:
        return sum(step.scored for step in self.steps)

    @property
    def tables(self) -> list[Path]:
        """The files beside it that it reads."""
        return [step.setup.data.table for step in self.steps if step.setup.data.table]


def step_name(index: int, title: str = "") -> str:
    return f"step {index + 1}" + (f' ("{title:.60}")' if title else "")


def step_names(indexes: Sequence[int]) -> str:
    """'step 2', 'steps 1, 2 and 5'."""
    numbers = listing([str(index + 1) for index in indexes], 12)
    return f"step {numbers}" if len(indexes) == 1 else f"steps {numbers}"
