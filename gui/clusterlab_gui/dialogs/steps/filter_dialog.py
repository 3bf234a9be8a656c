"""Keep rows where…: pick a column and its values, or type the condition."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from clusterlab.base.wording import count, day, number
from clusterlab.tables.step_forms import Step, Where
from clusterlab.tables.steps import picked_conditions as picking
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.steps.step_runner import formula_of
from clusterlab.tables.table import Kind, Table
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.dialogs.steps.step_dialog import Slot, StepDialog
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.widgets.controls import Chooser, named
from clusterlab_gui.widgets.layouts import column, holder
from clusterlab_gui.widgets.tick_list import TickList


class FilterDialog(StepDialog):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, "Keep rows where…")
        table = self.table
        self._counts = Derived[dict[str, int]](slot.workspace.jobs, "", self._list_values)
        self.finished.connect(self._counts.drop)
        self.column = Chooser("Column", "The column to choose rows by.", self._turn_to, 24)
        worded = (c.name for c in table.columns if c.kind is Kind.CATEGORY)
        first = next(iter(slot.columns), None) or next(worded, table.names[0])
        self.column.offer({name: table.title(name) for name in table.names}, first)
        self.values = TickList[str]("Values", "Tick the values to keep.", self._pick)
        self.low = named(QLineEdit(), "At least", "Leave it empty for no limit.")
        self.high = named(QLineEdit(), "At most", "Leave it empty for no limit.")
        self._range = holder(column(form(self.low, self.high), None))
        self._range.hide()
        self._range.setFixedHeight(self.values.height())
        self.condition = named(
            QLineEdit(placeholderText="or type it, such as age >= 18 AND country = 'Peru'"),
            "Condition",
            "Other rows stay in the export, with no label.",
        )
        self.condition.setText(slot.old.condition if isinstance(slot.old, Where) else "")
        self.condition.textChanged.connect(self.refresh)
        for end in (self.low, self.high):
            end.textEdited.connect(self._pick)
        self.show_with(form(self.column), self.values, self._range, form(self.condition))
        self._turn_to(first)
        if slot.old:
            self.condition.setFocus()

    def formula(self) -> str:
        return self.condition.text()

    def steps(self) -> tuple[Step, ...]:
        return (Where(self.formula()),) if self.formula().strip() else ()

    def leading(self, after: Table) -> list[str]:
        step = after.steps[-1]
        assert isinstance(step, Where)
        return formula_of(step, self.table).columns

    def _turn_to(self, name: str) -> None:
        chosen = self.table[name]
        has_range = picking.has_range(chosen)
        self.values.setVisible(not has_range)
        self._range.setVisible(has_range)
        if not has_range:
            self._counts.want(name, lambda: picking.values_to_pick(self.table, name))
            self._list_values()
            return
        days = days_of(chosen)
        values, written = (chosen.values, number) if days is None else (days, day)
        assert values is not None
        for box, end in ((self.low, np.fmin), (self.high, np.fmax)):
            box.clear()
            box.setPlaceholderText(written(end.reduce(values)).replace(",", ""))

    def _list_values(self) -> None:
        counts = self._counts.value or {}
        self.values.offer({own: f"{own}  ({count(rows, 'row')})" for own, rows in counts.items()})

    def _pick(self) -> None:
        chosen = self.table[self.column.value]
        if picking.has_range(chosen):
            self.condition.setText(picking.between(chosen, self.low.text(), self.high.text()))
        else:
            self.condition.setText(picking.among(chosen, self.values.ticked))
