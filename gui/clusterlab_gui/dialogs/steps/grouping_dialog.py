"""One row for each customer: the ID, the order, and the summaries."""

from collections.abc import Iterable
from functools import reduce

from clusterlab.tables.step_forms import SUMMARIES, Per, Step, Summary
from clusterlab.tables.steps.grouping import can_summarize
from clusterlab.tables.steps.purchase_logs import likely_key, usual_filters, usual_steps
from clusterlab.tables.steps.step_runner import taken
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.dialogs.steps.step_dialog import Slot, StepDialog
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.widgets.controls import Chooser, button, label
from clusterlab_gui.widgets.layouts import row
from clusterlab_gui.widgets.tick_list import TickList


class GroupingDialog(StepDialog):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot, "One row for each customer")
        self._log = self.table
        """With the amount, if that had to be computed."""
        self._usual = Derived[tuple[Table, Per]](slot.workspace.jobs, "", self._take_usual)
        self.finished.connect(self._usual.drop)
        self.key = Chooser("One row for each", "The customer's ID.", self._choose_key, 24)
        self.order = Chooser("A purchase is", "What frequency counts.", self.refresh, 24)
        self.summaries = TickList[Summary]("Summaries", "The new columns.", self.refresh)
        self.how = Chooser("Summary", "What to work out.", self._offer_columns, 22)
        self.of = Chooser("Of", "The column to summarize.", letters=14)
        self.add = button("Add", "Add this summary to the list.", self._add)
        self.how.offer({how: kind.label for how, kind in SUMMARIES.items()}, "spend-shares")
        adding = row(self.how, label("of"), self.of, self.add, grow=self.of)
        self.show_with(form(self.key, self.order), self.summaries, adding)
        if isinstance(slot.old, Per):
            self._present(slot.old)
        else:
            self._choose_key(next(iter(slot.columns), ""))

    def steps(self) -> tuple[Step, ...]:
        if self._usual.busy or not (summaries := tuple(self.summaries.ticked)):
            return ()
        step = Per(self.key.value, summaries, self.order.value)
        return *self._log.steps[len(self.table.steps) :], step

    def completed(self, table: Table) -> Table:
        return reduce(taken, () if self.slot.old else usual_filters(table), table)

    def _choose_key(self, key: str) -> None:
        def usual() -> tuple[Table, Per]:
            *first, step = usual_steps(self.table, key or likely_key(self.table))
            assert isinstance(step, Per)
            return reduce(taken, first, self.table), step

        if not self.slot.old:
            self._usual.want(key, usual)
        self.refresh()

    def _take_usual(self) -> None:
        if self._usual.value and not self._usual.busy:
            self._log, step = self._usual.value
            self._present(step)

    def _present(self, step: Per) -> None:
        titles = {name: self.table.title(name) for name in self.table.names}
        self.key.offer(titles, step.key)
        orders = {name: f"all lines with one {title}" for name, title in titles.items()}
        self.order.offer({"": "one line", **orders}, step.order)
        self._offer_columns(self.how.value)
        self._list(step.summaries, step.summaries)

    def _offer_columns(self, how: str) -> None:
        log, takes = self._log, SUMMARIES[how].takes
        others = (column for column in log.columns if column.name != self.key.value)
        fit = [c.name for c in others if takes and can_summarize(takes, c)]
        likely = [name for name in fit if name in (*log.categories, *log.measurements)]
        self.of.offer({name: log.title(name) for name in (*likely, *fit)}, self.of.value)
        self.of.setEnabled(bool(fit))
        self.add.setEnabled(bool(fit) or not takes)

    def _add(self) -> None:
        new, listed = Summary(self.how.value, self.of.value or ""), self.summaries.values
        new = next((own for own in listed if own.name == new.name), new)
        self._list([*listed, new], [*self.summaries.ticked, new])
        self.summaries.scrollToBottom()

    def _list(self, summaries: Iterable[Summary], ticked: Iterable[Summary]) -> None:
        self.summaries.offer({own: own.name for own in summaries}, set(ticked))
        self.refresh()
