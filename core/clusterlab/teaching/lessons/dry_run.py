"""Try each step's setup before a class does."""

from clusterlab.analysis.projections import lay_out
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.lesson import Lesson, Step, step_name
from clusterlab.teaching.lessons.step_setup import Setup
from clusterlab.teaching.lessons.toml_fields import blaming


def rehearse(lesson: Lesson) -> None:
    """Refuse missing data, columns and rows, a run that fails, and a check that asks nothing."""
    setup, loaded = None, Document()
    for index, step in enumerate(lesson.steps):
        with blaming(step_name(index, step.title)):
            if setup is None or step.setup.data != setup.data:
                loaded = step.setup.data.load()
            _require_targets(step, loaded)
            if step.setup is not setup:
                setup, state = step.setup, _opening_state(step.setup, loaded)
                if step.check is not None and not step.check.unmet(state):
                    raise Refusal("its check is met before the student has done anything.")


def _opening_state(setup: Setup, loaded: Document) -> State:
    document = setup.document(loaded)
    if not document.dataset.remaining and not setup.run:
        return State(document)
    view = setup.view or lay_out(document.features(), document.view).kind
    if not setup.run:
        return State(document, view=view)
    result = document.run()
    last = len(result.frames) - 1
    if setup.frame is not None and setup.frame > last:
        raise Refusal(f"setup.frame is {setup.frame}, but the run ends at frame {last}.")
    return State(document, result, last if setup.frame is None else setup.frame, view)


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
