"""A table as it was read, and its steps in order -> the table that is clustered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.tables.rereading import keeping_extremes
from clusterlab.tables.step_forms import ByRow, Compute, Per, Step, Where
from clusterlab.tables.steps import row_steps
from clusterlab.tables.steps.formula_operations import TRUTH
from clusterlab.tables.steps.formula_types import Formula, day_number
from clusterlab.tables.steps.grouping import Grouping, group_of_each_line, remarks
from clusterlab.tables.steps.series import without_size
from clusterlab.tables.table import Table

MOST_STEPS = 50


class StepRefusal(Refusal):
    def __init__(self, step: Step, cause: Refusal) -> None:
        super().__init__(f"{cause} (In the step: {step!s:.200})")
        self.step, self.cause = step, cause


def apply_steps(table: Table, steps: Sequence[Step], *, again: bool = False) -> Table:
    """In place of the steps that it has. `again` is for a later file, which has its own today."""
    *_, stepped = stages(table, steps, again=again)
    return finished(stepped, table)


def stages(table: Table, steps: Sequence[Step], *, again: bool = False) -> Iterator[Table]:
    """As it was read, and then after each step."""
    stage = replace(table.as_read, renamed=table.renamed)
    yield stage
    for step in steps:
        yield (stage := taken(stage, step, again=again))


def taken(table: Table, step: Step, *, again: bool = False) -> Table:
    """With one more step, which is kept with all that it settled."""
    try:
        if len(table.steps) >= MOST_STEPS:
            raise Refusal(f"A table may have {MOST_STEPS} steps.")
        if isinstance(step, Per | ByRow) and any(type(own) is type(step) for own in table.steps):
            raise Refusal("There is such a step already. Change that one.")
        after, step = _take(table, step, again)
    except Refusal as refusal:
        raise StepRefusal(step, refusal) from None
    effects = (*table.effects, _effect(step, table, after))
    return replace(after, steps=(*table.steps, step), effects=effects, before=table.as_read)


def finished(stepped: Table, like: Table) -> Table:
    """The last stage, ready to be clustered. It is known to have the rows of `like` if it does."""
    if len(stepped.outside):
        if far := row_steps.usual_among_kept_rows(stepped):
            as_read = keeping_extremes(stepped.as_read, far)
            *_, stepped = stages(replace(stepped, before=as_read), stepped.steps)
        stepped = row_steps.judged_by_kept_rows(stepped)
    now, then = stepped.grouping, like.grouping
    is_same_log = stepped.as_read.has_rows_of(like.as_read)
    if now and then and is_same_log and stepped[now.key].cells.equals(like[then.key].cells):
        return replace(stepped, identity=like.identity)
    return stepped


def formula_of(step: Where | Compute, table: Table) -> Formula:
    today = day_number(date.today()) if step.today is None else step.today
    if isinstance(step, Where):
        return Formula(step.condition, table, today, TRUTH)
    return Formula(step.formula, table, today)


def before_grouping(table: Table) -> tuple[Table, Ints] | None:
    """The log, and for each of its lines the row of `table` that it went into, or -1."""
    if (step := table.grouping) is None:
        return None
    *_, log = stages(table, table.steps[: table.steps.index(step)])
    return log, group_of_each_line(log, step.key)[0]


def _effect(step: Step, before: Table, after: Table) -> str:
    rows, kept = before.rows - len(before.outside), after.rows - len(after.outside)
    if isinstance(step, Where):
        return f"Keeps {kept:,} of {count(rows, 'row')}."
    if isinstance(step, Per):
        return " ".join(
            [f"Turns {count(rows, 'line')} into {count(kept, 'row')}.", *remarks(before, step)]
        )
    made = after.columns[len(before.columns) :]
    blank = int(np.count_nonzero(np.all([own.gaps for own in made], axis=0) & after.kept_rows()))
    what = f'"{step.name}"' if isinstance(step, Compute) else count(len(made), "column")
    return f"Adds {what}" + f", with no value in {count(blank, 'row')}" * bool(blank) + "."


def _take(table: Table, step: Step, again: bool) -> tuple[Table, Step]:
    if isinstance(step, Per):
        grouping = Grouping(table, step)
        step = step if again else grouping.settled()
        return grouping.table(), step
    if isinstance(step, ByRow):
        return without_size(table, step, again=again), step
    if again or step.today is None:
        step = replace(step, today=day_number(date.today()))
    formula = formula_of(step, table)
    step = step if formula.uses_today else replace(step, today=None)
    if isinstance(step, Where):
        after = row_steps.filtered(table, formula)
        notes = () if again else tuple(row_steps.absent_values(formula))
        if len(after.outside) == after.rows and not again:
            raise Refusal(" ".join(notes) or "No row meets the condition.")
        return replace(after, notes=after.notes + notes), replace(step, condition=formula.text)
    if not (name := " ".join(step.name.split())):
        raise Refusal("Give the new column a name.")
    step = replace(step, name=name, formula=formula.text)
    column = row_steps.computed(name, formula)
    if column.gaps.all() and not again:
        raise Refusal("The formula gives no value in any row.")
    return row_steps.with_added(table, [column], again=again), step
