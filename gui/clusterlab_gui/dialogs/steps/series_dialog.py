"""Cluster by shape, not size: which way, and of which columns."""

from clusterlab.tables.row_titles import name_column
from clusterlab.tables.step_forms import BY_ROW, ByRow, Step
from clusterlab.tables.steps.series import usual_series
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.dialogs.steps.step_dialog import Slot, StepDialog
from clusterlab_gui.widgets.controls import Chooser
from clusterlab_gui.widgets.tick_list import TickList


class SeriesDialog(StepDialog):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, "Cluster by shape, not size")
        table, document = self.table, slot.workspace.document
        ticked = document.preparation.columns if "columns" in document.settled else ()
        chosen = slot.columns if len(slot.columns) > 1 else ticked
        step = (
            slot.old if isinstance(slot.old, ByRow) else ByRow("shape", usual_series(table, chosen))
        )
        self.how = Chooser("Compare by", "Shape suits seasons; shares suit budgets.", self.refresh)
        self.how.offer(BY_ROW, step.how)
        tip = "The months, or the parts of a budget. Shift+click ticks a range."
        self.columns = TickList[str]("Columns", tip, self.refresh)
        numbers = {*table.measurements, *step.columns}
        titles = {name: table.title(name) for name in table.names if name in numbers}
        self.columns.offer(titles, set(step.columns))
        self.show_with(form(self.how), self.columns)

    def steps(self) -> tuple[Step, ...]:
        return (ByRow(self.how.value, tuple(self.columns.ticked)),)

    def leading(self, after: Table) -> list[str]:
        return [*filter(None, [name_column(after)]), *after.default_columns]
