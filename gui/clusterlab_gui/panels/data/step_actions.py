"""Add, change and remove steps, and the menu entries that do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from clusterlab.document.document import Document
from clusterlab.tables.step_forms import ByRow, Compute, Per, Step, Where
from clusterlab.tables.table import Table
from clusterlab_gui.state.editing import edit_slowly
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.workspace import Workspace

if TYPE_CHECKING:
    from clusterlab_gui.dialogs.steps.step_dialog import Slot, StepDialog

_ENTRIES: dict[type[Step], str] = {
    Where: "Keep rows where…",
    Compute: "Compute a column…",
    Per: "One row for each customer…",
    ByRow: "Cluster by shape, not size…",
}


class StepActions:
    """The steps' own modules need polars, which the window starts without."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    @property
    def _table(self) -> Table:
        return self._workspace.document.dataset.source

    def offer(self, menu: QMenu, columns: Sequence[str] = (), place: int | None = None) -> None:
        """For a new step at `place`, or else at the end."""
        steps, is_drawn = self._table.steps, self._workspace.document.dataset.drawn
        for kind, text in _ENTRIES.items():
            ask = partial(self._ask, kind, len(steps) if place is None else place, None, columns)
            is_taken = kind in (Per, ByRow) and any(isinstance(step, kind) for step in steps)
            menu.addAction(text, ask).setEnabled(not is_taken and not is_drawn)

    def change(self, place: int) -> None:
        step = self._table.steps[place]
        self._ask(type(step), place, step, ())

    def remove(self, place: int) -> None:
        from clusterlab.document.step_changes import with_steps

        steps = self._table.steps
        others = steps[:place] + steps[place + 1 :]
        edit_slowly(self._workspace, partial(with_steps, steps=others), "Remove a step")

    def add_usual(self, words: tuple[str, ...], label: str) -> None:
        """As the command names it, and with no question."""
        from clusterlab.document.step_changes import after_steps
        from clusterlab.tables.steps.step_words import with_steps_named

        def stepped(document: Document) -> Document:
            return after_steps(document, with_steps_named(document.dataset.source, [words]))

        edit_slowly(self._workspace, stepped, label)

    def _ask(self, kind: type[Step], place: int, old: Step | None, columns: Sequence[str]) -> None:
        from clusterlab.tables.steps.step_runner import stages
        from clusterlab_gui.dialogs.steps.step_dialog import Slot

        workspace, table = self._workspace, self._table

        def before() -> Table:
            return [*stages(table, table.steps[:place])][-1]

        def show(stage: Table) -> None:
            if self._table is table:
                _dialog_for(kind)(Slot(self._parent.window(), workspace, stage, old, columns))

        workspace.run_task("Reading the steps", before, show, Jobs.EDITS)


def _dialog_for(kind: type[Step]) -> "Callable[[Slot], StepDialog]":
    from clusterlab_gui.dialogs.steps.filter_dialog import FilterDialog
    from clusterlab_gui.dialogs.steps.formula_dialog import FormulaDialog
    from clusterlab_gui.dialogs.steps.grouping_dialog import GroupingDialog
    from clusterlab_gui.dialogs.steps.series_dialog import SeriesDialog

    return {Where: FilterDialog, Compute: FormulaDialog, Per: GroupingDialog, ByRow: SeriesDialog}[
        kind
    ]
