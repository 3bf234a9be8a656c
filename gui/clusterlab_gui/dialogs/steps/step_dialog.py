"""What the dialogs of all steps share: a preview that follows the controls, and OK."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from clusterlab.base.errors import Refusal
from clusterlab.base.work import linger
from clusterlab.document.document import Document
from clusterlab.document.step_changes import after_steps
from clusterlab.tables.step_forms import Step
from clusterlab.tables.steps.formula_syntax import Mistake
from clusterlab.tables.steps.step_runner import StepRefusal, finished, taken
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.prompts import Question
from clusterlab_gui.state.cell_text import cell_text
from clusterlab_gui.state.editing import edit_slowly
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import Part, em

_MOST_ROWS, _MOST_COLUMNS, _AROUND = 100, 30, 40


@dataclass(frozen=True)
class Slot:
    """Where a step goes."""

    window: QWidget
    workspace: Workspace
    table: Table
    """As the steps before it leave it."""
    old: Step | None
    """The step that is there, if it is being changed."""
    columns: Sequence[str]
    """Those that the user has pointed at."""


class StepDialog(Question):
    def __init__(self, slot: Slot, title: str) -> None:
        super().__init__(slot.window, title, "Change the step" if slot.old else "Add the step")
        self.slot, self.table = slot, slot.table
        self._outcome = Derived[Table](slot.workspace.jobs, "", self._show_outcome)
        self.finished.connect(self._outcome.drop)
        self.status = label(wrap=True)
        self.status.setTextFormat(Qt.TextFormat.RichText)
        self.status.setMinimumHeight(em(self, 2.3))
        self.preview = Grid("Preview")
        self.preview.setMinimumSize(em(self, 44), em(self, 10))

    def steps(self) -> tuple[Step, ...]:
        """As the controls stand; none while they do not say enough."""
        raise NotImplementedError

    def leading(self, after: Table) -> Sequence[str]:
        """The columns that the preview shows first."""
        return ()

    def completed(self, table: Table) -> Table:
        """With any steps that the outcome calls for. This runs in a worker."""
        return table

    def formula(self) -> str:
        """The text that a mistake points into."""
        return ""

    def show_with(self, *parts: Part) -> None:
        self.ask(lambda: None, *parts, self.status, self.preview)
        self.refresh()

    def refresh(self, *_: object) -> None:
        if steps := self.steps():
            self._outcome.want(steps, partial(self._after, steps, pause=0.15))
        else:
            self._outcome.drop()
        self._show_outcome()

    def accept(self) -> None:
        """It closes once every step has been taken: a later one may not suit this one."""
        slot, steps, place = self.slot, self.steps(), len(self.table.steps)
        previewed = self._outcome.value

        def edit(document: Document) -> Document:
            table, after = document.dataset.source, previewed or self._after(steps)
            after = reduce(taken, table.steps[place + bool(slot.old) :], after)
            return after_steps(document, finished(after, table))

        if steps and self.isEnabled():
            self.setEnabled(False)
            what = "Change a step" if slot.old else "Add a step"
            edit_slowly(slot.workspace, edit, what, self._end)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()

    def _end(self, refusal: Refusal | None) -> None:
        self.setEnabled(True)
        if refusal is None:
            QDialog.accept(self)
        else:
            self.status.setText(self._complaint(refusal))

    def _after(self, steps: Sequence[Step], pause: float = 0) -> Table:
        linger(pause)  # for the next key
        return self.completed(reduce(taken, steps, self.table))

    def _show_outcome(self) -> None:
        after, refusal = self._outcome.value, self._outcome.refusal
        self.ok.setEnabled(bool(self.steps()) and refusal is None)
        self.preview.setEnabled(after is not None or not self.steps())
        if refusal is not None:
            self.status.setText(self._complaint(refusal))
        elif after is not None:
            said = (*after.effects[len(self.table.steps) :], *after.notes[len(self.table.notes) :])
            self.status.setText(escape(after.with_titles(" ".join(said))))
            self._fill(after, self.leading(after))
        elif not self._outcome.busy:
            self.status.setText("")
            self._fill(self.table, self.slot.columns)

    def _complaint(self, refusal: Refusal) -> str:
        """With the faulty part of a formula marked."""
        theme, text = self.slot.workspace.shown.display.theme, self.formula()

        def marked(words: str) -> str:
            return f"<span style='background:{theme.problem}'>{escape(words)}</span>"

        is_own = isinstance(refusal, StepRefusal) and refusal.step in self.steps()
        cause = refusal.cause if isinstance(refusal, StepRefusal) and is_own else refusal
        if not isinstance(cause, Mistake):
            return marked(str(cause))
        start, stop = cause.span
        before, after = text[max(start - _AROUND, 0) : start], text[stop : stop + _AROUND]
        fault = marked(text[start:stop][:60].strip() or " ? ")
        return f"{escape(before)}<b><u>{fault}</u></b>{escape(after)}<br>{escape(str(cause))}"

    def _fill(self, table: Table, leading: Sequence[str]) -> None:
        names = dict.fromkeys((*table.unsplit(leading), *table.names))
        columns = [table[name] for name in names if name in table.names][:_MOST_COLUMNS]
        rows = np.flatnonzero(table.kept_rows())[:_MOST_ROWS].tolist()

        def cell(row: int, place: int, role: Role) -> Any:
            if role is Role.TextAlignmentRole and columns[place].values is not None:
                return RIGHT
            return cell_text(columns[place], rows[row]) if role is Role.DisplayRole else None

        self.preview.fill(len(rows), [table.title(column.name) for column in columns], cell)
        self.preview.fit_columns()
