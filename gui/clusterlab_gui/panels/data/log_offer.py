"""Notices a table that is a log of purchases, and offers to make one row for each customer."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clusterlab.tables.table import Kind, Table
from clusterlab_gui.panels.data.step_actions import StepActions
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Workspace


class LogOffer(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._workspace, self._actions = workspace, StepActions(window, workspace)
        self._key = Derived[str | None](workspace.jobs, "", self._hear)
        self._is_news = False
        workspace.loaded.connect(lambda: setattr(self, "_is_news", not workspace.live))
        workspace.edited.connect(self._look)

    @property
    def notice(self) -> Notice | None:
        if (key := self._key.value) is None:
            return None
        tip = "Their recency, frequency and amounts. The Data page adds other summaries."
        offer = Offer("One row for each customer", partial(self._actions.group_by, key), tip)
        return Notice(f'This looks like a log of purchases, by "{key}".', offers=(offer,))

    def _look(self) -> None:
        table = self._workspace.document.dataset.source
        if table.grouping or not any(column.kind is Kind.DATE for column in table.columns):
            self._key.drop()
        else:
            self._key.want((table.identity, table.steps), partial(_customer_of, table))

    def _hear(self) -> None:
        if self._is_news and (notice := self.notice):
            self._is_news = False
            self._workspace.tell(notice)
        self.changed.emit()


def _customer_of(table: Table) -> str | None:
    from clusterlab.tables.steps.purchase_logs import customer_of  # it needs polars

    return customer_of(table)
