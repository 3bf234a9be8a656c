"""One student's way through a setup and the steps that carry on from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clusterlab.analysis.layouts.projections import lay_out
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.teaching.authoring.solving.attempts import Attempt, Goal, attempt
from clusterlab.teaching.authoring.solving.directions import directions
from clusterlab.teaching.authoring.solving.drawn_points import datasets_for, may_draw
from clusterlab.teaching.authoring.solving.search import Search
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.file_formats import frame_zero
from clusterlab.teaching.lessons.lesson import Step
from clusterlab.teaching.lessons.questions import ComputedQuestion
from clusterlab.teaching.lessons.step_setup import Setup
from clusterlab.teaching.lessons.toml_fields import blaming

_DRAWING = "it depends on the points that the student draws"
_LARGE = "the data is too large to try every setting"


@dataclass(frozen=True)
class Verdict:
    """On one step. With neither a fault nor a doubt, all that it asks was done."""

    way: str = ""
    """How: "k = 3, Run"."""
    answer: str = ""
    """To a computed question, after going that way."""
    fault: str = ""
    doubt: str = ""
    """Why no way was found, though there may well be one."""


class Walkthrough:
    def __init__(self, setup: Setup, loaded: Document) -> None:
        """`loaded` is what the setup's data gave."""
        self._loaded = loaded
        self._opening = self.state = opening_state(setup, loaded)
        self._has_begun = False

    def take(self, step: Step) -> Verdict:
        """The state moves on to where the step is done, or as near to that as was found."""
        selected = frozenset(step.show.select) or self.state.selected
        self.state = replace(self.state, selected=selected)
        is_first = not self._has_begun
        self._has_begun |= step.check is not None or isinstance(step.question, ComputedQuestion)
        try:
            _require_targets(step, self._loaded)
            verdict = self._do_task(step, is_first)
            if isinstance(step.question, ComputedQuestion) and not (verdict.fault or verdict.doubt):
                return self._work_out(step, step.question, verdict.way)
        except Refusal as refusal:
            return Verdict(fault=str(refusal))
        return verdict

    def _do_task(self, step: Step, is_first: bool) -> Verdict:
        if step.check is None:
            return Verdict()
        if step.check.unmet(self.state):
            return self._reach(Goal(step.check), "meet its check", [self.state, self._opening])
        if is_first:
            raise Refusal("its check is met before the student has done anything.")
        return Verdict("it is met already")

    def _work_out(self, step: Step, question: ComputedQuestion, way: str) -> Verdict:
        start, requirement = self.state, step.requirement
        goal = Goal(requirement.check, lambda state: requirement.unmet(state, self._loaded))
        if not (tried := attempt(goal, start, start.document)).complaint:
            self.state = tried.state
            further = Verdict(", ".join(directions(goal.check, start, tried.state)))
        else:
            further = self._reach(goal, "reach the run that its question is about", [self._opening])
        if further.fault or further.doubt:
            return further
        with blaming("its question has no answer"):
            answer = question.solution_in(self.state)
        return Verdict(", ".join(filter(None, [way, further.way])), answer)

    def _reach(self, goal: Goal, what: str, starts: Sequence[State]) -> Verdict:
        """From the first of `starts` that allows it. Reset leads to the setup's own state."""
        misses: list[tuple[Attempt, str]] = []
        doubt = _DRAWING if may_draw(goal.check) else ""
        for start, search in self._searches(goal, starts):
            found = search.nearest()
            reset = [] if start.document is self.state.document else ["Reset"]
            way = ", ".join([*reset, *directions(goal.check, start, found.state)])
            if not found.complaint:
                self.state = found.state
                return Verdict(way)
            misses.append((found, way))
            doubt = doubt or ("" if search.is_thorough else _LARGE)
        if not misses:
            return Verdict(doubt=f"{_DRAWING}.")
        found, way = min(misses, key=lambda miss: miss[0].miss)
        self.state = found.state
        nearest = f"The nearest miss ({way or 'with no change'}): {found.complaint}"
        if doubt:
            return Verdict(doubt=f"{doubt}. {nearest}")
        return Verdict(fault=f"no way was found to {what}. {nearest}")

    def _searches(self, goal: Goal, starts: Sequence[State]) -> Iterator[tuple[State, Search]]:
        for at, start in enumerate(starts):
            if not any(start.document.runs_like(earlier.document) for earlier in starts[:at]):
                for dataset in datasets_for(goal.check, start.document):
                    yield start, Search(goal, start, start.document.with_dataset(dataset))


def opening_state(setup: Setup, loaded: Document) -> State:
    document = setup.document(loaded)
    if not document.dataset.remaining and not setup.run:
        return State(document)
    view = setup.view or lay_out(document.features(), document.view).kind
    if not setup.run:
        return State(document, view=view)
    result = document.run()
    if (position := setup.position(result)) >= len(result.frames):
        last = result.last_index - frame_zero(result, setup.format)
        raise Refusal(f"setup.frame is {setup.frame}, but the run ends at frame {last}.")
    return State(document, result, position, view)


def _require_targets(step: Step, loaded: Document) -> None:
    table, rows = loaded.dataset.source, set(step.show.select)
    if step.check is not None:
        rows |= step.check.selected | step.check.removed
        with blaming("check.columns"):
            for name in step.check.columns:
                table[name]
    for row in sorted(rows) if table.rows else ():
        if not 1 <= row <= table.rows:
            raise Refusal(f"it names row {row}, but the rows go from 1 to {table.rows:,}.")
