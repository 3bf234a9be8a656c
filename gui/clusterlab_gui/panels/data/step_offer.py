"""Notices a log of purchases or a series of months, and offers the step that it needs."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clusterlab.tables.table import Table
from clusterlab_gui.panels.data.step_actions import StepActions
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Workspace


class StepOffer(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._workspace, self._actions = workspace, StepActions(window, workspace)
        self._found = Derived[Notice | None](workspace.jobs, "", self._hear)
        self._is_news = False
        workspace.loaded.connect(lambda: setattr(self, "_is_news", not workspace.live))
        workspace.edited.connect(self._look)

    @property
    def notice(self) -> Notice | None:
        return self._found.value

    def _look(self) -> None:
        dataset = self._workspace.document.dataset
        if dataset.drawn or (table := dataset.source).grouping or table.series:
            self._found.drop()
        else:
            self._found.want((table.identity, table.steps), partial(self._notice_for, table))

    def _notice_for(self, table: Table) -> Notice | None:
        from clusterlab.tables.steps.purchase_logs import customer_of  # these need polars
        from clusterlab.tables.steps.series import is_mostly_size

        if key := customer_of(table):
            message, words = f'This looks like a log of purchases, by "{key}".', ("per", key)
            label, tip = "One row for each customer", "Their recency, frequency and amounts."
        elif is_mostly_size(table):
            message, words = "These rows are series that differ most in size.", ("by_row", "shape")
            label, tip = "Cluster by shape, not size", "Group those that rise and fall alike."
        else:
            return None
        offer = Offer(label, partial(self._actions.add_usual, words, label), tip)
        return Notice(message, offers=(offer,))

    def _hear(self) -> None:
        if self._is_news and (notice := self.notice):
            self._is_news = False
            self._workspace.tell(notice)
        self.changed.emit()
