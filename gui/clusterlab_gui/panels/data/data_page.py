"""The Data page: the steps, the columns and how they are read, and what was decided for them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter

from clusterlab.features.preparation import PREPARATION_PARAMETERS
from clusterlab.tables.table import Column
from clusterlab_gui.panels.data.column_lines import ColumnLines
from clusterlab_gui.panels.data.column_list import ColumnList
from clusterlab_gui.panels.data.column_summaries import ColumnSummary, summarize
from clusterlab_gui.panels.data.data_line import describe_data
from clusterlab_gui.panels.data.decision_list import DecisionList
from clusterlab_gui.panels.data.preparation_form import PreparationForm
from clusterlab_gui.panels.data.step_list import StepList
from clusterlab_gui.panels.data.step_offer import StepOffer
from clusterlab_gui.panels.find_button import find_button
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, button, label, menu_button, named
from clusterlab_gui.widgets.grid_view import RIGHT
from clusterlab_gui.widgets.layouts import SideScroll, column, em, holder, row

_WHICH = "the selected columns, or else all that are listed"


class DataPage(Page):
    def __init__(
        self,
        workspace: Workspace,
        advisor: Advisor,
        step_offer: StepOffer,
        import_options: Callable[[], object],
    ) -> None:
        super().__init__(workspace)
        self._summaries = Derived[dict[str, ColumnSummary]](workspace.jobs, "", self.refresh)
        self._listed: object = None
        self.columns = ColumnList(workspace)
        self.preparation = PreparationForm(workspace, PREPARATION_PARAMETERS)
        self.decisions = DecisionList(workspace, import_options)
        self.find_clusters = find_button(advisor)
        self.steps = StepList(workspace, step_offer)
        parts = self.steps, label("Preparation", "heading"), self.preparation, self.decisions
        side = holder(column(*parts, None, spacing=8))
        side.setContentsMargins(0, 0, 4, 0)
        self._split = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._split.addWidget(self.columns)
        self._split.addWidget(SideScroll(side))
        self._build_controls()
        picking = self.search, self.only, self.tick, self.untick, self.change
        top = row(*picking, self.summary, self.find_clusters, grow=self.summary)
        top.setStretchFactor(self.search, 1)
        self.setLayout(column(top, self._split, grow=self._split))
        self.setFocusProxy(self.columns)
        workspace.edited.connect(self.refresh)
        workspace.loaded.connect(self.search.clear)

    def _build_controls(self) -> None:
        columns, edits = self.columns, self.columns.edits
        self.search = QLineEdit(placeholderText="Search the columns", clearButtonEnabled=True)
        named(self.search, "Search the columns", "By any words of a name, or a kind (Ctrl+F).")
        self.search.setMinimumWidth(em(self, 6))
        self.search.setMaximumWidth(em(self, 18))
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(columns.setFocus)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        columns.typed.connect(self._type)
        self.only = button(
            "Use only these",
            f"Tick {_WHICH}, and untick the rest.",
            lambda: edits.tick(self._meant(), True, alone=True),
        )
        self.tick = button("Tick", f"Cluster {_WHICH}.", lambda: edits.tick(self._meant(), True))
        self.untick = button(
            "Untick", f"Leave out {_WHICH}.", lambda: edits.tick(self._meant(), False)
        )
        self.change = menu_button("Change", f"The kind, codes or weight of {_WHICH}.", QMenu(self))
        self.change.menu().aboutToShow.connect(self._offer_changes)
        self.summary = Line("muted")
        self.summary.setAlignment(RIGHT)
        columns.selectionModel().selectionChanged.connect(self._count)

    def present(self, shown: Shown) -> None:
        document, before = self.workspace.document, self.columns.lines
        dataset, logged = document.dataset, document.preparation.log
        is_same = dataset.source.has_rows_of(before.table)
        earlier = before.summaries if is_same else {}
        found = self._summaries.want(
            (dataset, logged), lambda: summarize(dataset, {*logged}, earlier)
        )
        listed = dataset, document.preparation, document.metric, id(found), self.search.text()
        if listed != self._listed:
            self._listed = listed
            self.columns.present(ColumnLines(document, found or earlier), self.search.text())
            self.summary.setText(describe_data(document))
            self.find_clusters.setEnabled(dataset.remaining > 0)
            self._count()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Short of room, the decisions go under the list."""
        ways, narrow = Qt.Orientation, self.width() < em(self, 54)
        self._split.setOrientation(ways.Vertical if narrow else ways.Horizontal)
        side = min(em(self, 21), self.width() // 4)
        self._split.setSizes([2000, 1000] if narrow else [self.width() - side, side])

    def _meant(self) -> list[Column]:
        return self.columns.selected or self.columns.listed

    def _count(self) -> None:
        """The buttons say how many columns they are about."""
        amount = len(self._meant())
        is_all = amount == len(self.columns.lines.table.columns)
        for control, verb in ((self.tick, "Tick"), (self.untick, "Untick")):
            control.setText(f"{verb} all" if is_all else f"{verb} {amount:,}")
        for control in (self.tick, self.untick, self.change):
            control.setEnabled(amount > 0)
        self.only.setEnabled(amount > 0 and not is_all)

    def _type(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)

    def _offer_changes(self) -> None:
        self.change.menu().clear()
        self.columns.offer_changes(self.change.menu(), self._meant())
