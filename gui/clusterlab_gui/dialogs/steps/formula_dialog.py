"""A computed column: start from an example, or type a formula."""

from PySide6.QtWidgets import QLineEdit

from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.step_forms import Compute, Step
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.steps.formula_syntax import quoted_name
from clusterlab.tables.steps.step_runner import formula_of
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.dialogs.steps.step_dialog import Slot, StepDialog
from clusterlab_gui.widgets.controls import Chooser, named
from clusterlab_gui.widgets.layouts import row

_MOST_SUMMED = 200


class FormulaDialog(StepDialog):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, "Compute a column")
        table, self._examples = self.table, _examples(slot)
        unnamed = free_name("Computed", set(table.names))
        self.name = named(QLineEdit(placeholderText=unnamed), "Name", "Of the new column.")
        self.text = named(
            QLineEdit(placeholderText="such as spend / income"),
            "Formula",
            "Columns, numbers, + - * / and brackets. Help > Manual lists the functions.",
        )
        if isinstance(slot.old, Compute):
            self.name.setText(slot.old.name)
            self.text.setText(slot.old.formula)
        self.example = Chooser("Example", "Fill in a formula to change.", self._start_from, 16)
        self.column = Chooser("Column", "Put its name at the cursor.", self._insert, 16)
        self.example.offer({"": "Start from an example…", **{n: n for n in self._examples}}, "")
        titles = {column.name: table.title(column.name) for column in table.split_columns}
        self.column.offer({"": "Insert a column…", **titles}, "")
        for box in (self.name, self.text):
            box.textChanged.connect(self.refresh)
        self.show_with(form(self.name, self.text), row(self.example, self.column))
        self.text.setFocus()

    def formula(self) -> str:
        return self.text.text()

    def steps(self) -> tuple[Step, ...]:
        name = self.name.text().strip() or self.name.placeholderText()
        return (Compute(name, self.formula()),) if self.formula().strip() else ()

    def leading(self, after: Table) -> list[str]:
        step = after.steps[-1]
        assert isinstance(step, Compute)
        return [step.name, *formula_of(step, self.table).columns]

    def _start_from(self, example: str) -> None:
        if example:
            self.name.setPlaceholderText(free_name(example, set(self.table.names)))
            self.text.setText(self._examples[example])
        self._back_to_text(self.example)

    def _insert(self, name: str) -> None:
        self.text.insert(name and quoted_name(name))
        self._back_to_text(self.column)

    def _back_to_text(self, chooser: Chooser) -> None:
        chooser.setCurrentIndex(0)
        self.text.setFocus()


def _examples(slot: Slot) -> dict[str, str]:
    """On the columns that were pointed at, or else on the first that fit."""
    table, examples = slot.table, {}
    pointed = [name for name in slot.columns if name in table.measurements]
    first = list(map(quoted_name, dict.fromkeys((*pointed, *table.measurements))))
    if len(first) > 1:
        listed = ", ".join(first[: min(max(len(pointed), 2), _MOST_SUMMED)])
        examples["Ratio"] = f"{first[0]} / {first[1]}"
        examples["Difference"] = f"{first[0]} - {first[1]}"
        examples |= {"Sum": f"SUM({listed})", "Average": f"AVG({listed})"}
    names = (name for name in (*slot.columns, *table.names) if days_of(table[name]) is not None)
    if date := next(names, None):
        examples["Days since"] = f"DAYS_SINCE({quoted_name(date)})"
    if first:
        examples["If and else"] = f"IF({first[0]} > 0, 'some', 'none')"
    return examples
