"""The linked table: every row with its label and scores, to sort, search and select."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.base.arrays import NOISE, Bools, Ints
from clusterlab.base.wording import count
from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.layers.points import cluster_marker
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.results.legend import swatch
from clusterlab_gui.panels.results.little_images import row_image
from clusterlab_gui.panels.results.row_figures import row_figures
from clusterlab_gui.panels.results.row_list import CLUSTER, RowList, list_rows, order_rows
from clusterlab_gui.plotting.markers import CROSS, Marker
from clusterlab_gui.shown import Selection, Shown, no_rows
from clusterlab_gui.state.cell_text import ESTIMATED
from clusterlab_gui.state.coloring import OUTLIERS
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, checkbox, named
from clusterlab_gui.widgets.figures import Figures
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import column, em, row


class _RowGrid(Grid):
    """Its rows may be millions, and be selected elsewhere, so the page says what is copied."""

    def __init__(self, page: "RowTable") -> None:
        super().__init__("Rows")
        self._page = page

    def figures(self) -> Figures | None:
        return self._page.figures()


class RowTable(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._listed = Derived[RowList](workspace.jobs, "Listing rows", self.refresh)
        self._ordered = Derived[Ints](workspace.jobs, "Sorting", self.refresh)
        self._row_list: RowList | None = None
        self._shown, self.order = Shown(), no_rows()
        self._selected: Bools = np.zeros(0, bool)
        self._sort: tuple[int, bool] = 0, False
        self._own: Selection | None = None
        self._filter: Selection | None = None
        self._selecting = self._may_scroll = False
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        named(self.search, "Search", "Show the rows that hold this text.")
        self.search.setMaximumWidth(em(self, 12))
        self.search.textChanged.connect(self.refresh)
        self.only_selected = checkbox("Selected only", "Hide the rows that are not selected.")
        self.outliers = checkbox("Outlier score", "Add a column that is high for unusual rows.")
        for box in (self.only_selected, self.outliers):
            box.clicked.connect(self.refresh)
        self.note = Line("muted")
        self.note.setAlignment(RIGHT)
        self.grid = _RowGrid(self)
        self.grid.placeholder = "Rows are listed here once there are any that match."
        header = self.grid.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort_by)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        controls = self.search, self.only_selected, self.outliers, self.note
        self.setLayout(column(row(*controls, spacing=10, grow=self.note), self.grid))
        workspace.changed.connect(self._follow_selection)
        workspace.loaded.connect(self.search.clear)
        self._follow_selection()

    def select_all(self) -> None:
        """The rows that are listed, and none that are hidden."""
        with QSignalBlocker(self.grid.selectionModel()):
            self.grid.clearSelection()
        self._pick(self.order)

    def figures(self) -> Figures | None:
        """Of the rows that are listed, the selected ones, or all if none is."""
        if self._ordered.value is not self.order or self._listed.value is None:
            return None  # the list is of an earlier table or search
        selected = self.order[self._selected[self.order]]
        rows = selected if len(selected) else self.order
        return row_figures(self._shown, rows, self.outliers.isChecked())

    def present(self, shown: Shown) -> None:
        last, self._shown = self._shown, shown
        if shown.display.color_by == OUTLIERS != last.display.color_by:
            self.outliers.setChecked(True)
        odd = self.outliers.isChecked()
        self._may_scroll |= shown.selection is not last.selection
        sources = shown.document.dataset, shown.features, shown.moment, shown.scored, odd
        row_list = self._listed.want(sources, lambda: list_rows(*sources))
        order = None
        if row_list is not None:
            selection = shown.selection if self.only_selected.isChecked() else None
            if selection is not None and (self._selecting or selection is self._own):
                selection = self._filter or selection  # picking among them must not hide the rest
            self._filter = selection
            query = row_list, self._sort, self.search.text(), selection
            order = self._ordered.want(query, lambda: order_rows(*query))
        fresh = row_list is not None and order is not None and order is not self.order
        if row_list is not None and order is not None and fresh:
            self._show(row_list, order)
        if self._selecting:
            self._own = shown.selection
        if fresh or shown.selection is not last.selection:
            self._mark(shown.selection)
        self.grid.viewport().update()
        self.note.setText(count(len(self.order), "row") if order is not None else "Working…")
        if fresh and shown.selection is self._own and self._own:
            listed = self.order[self._selected[self.order]]
            if len(listed) < len(self._own):  # or Delete would take rows that are now hidden
                self._pick(listed)

    def _follow_selection(self) -> None:
        """Also while the table is hidden, so that "Selected only" ends with its selection."""
        selected = bool(self.workspace.shown.selection)
        self.only_selected.setEnabled(selected)
        if not selected and self.only_selected.isChecked():
            self.only_selected.setChecked(False)
            self.refresh()

    def _show(self, row_list: RowList, order: Ints) -> None:
        titles_before, moved = self.grid.cells.titles, not np.array_equal(order, self.order)
        self._row_list, self.order = row_list, order
        with QSignalBlocker(self.grid.selectionModel()):
            self.grid.fill(len(order), row_list.titles, self._cell, row_list.titles_by(str))
            if moved:
                self.grid.clearSelection()
        if titles_before != row_list.titles:
            self.grid.fit_columns()
            least = em(self, 6 if grid_of(row_list.table) else 4.2)
            self.grid.setColumnWidth(0, max(self.grid.columnWidth(0), least))
            marked = self.fontMetrics().horizontalAdvance(f"{ESTIMATED}…") + em(self, 1)
            for place in row_list.places_with_estimates():
                self.grid.setColumnWidth(place, max(self.grid.columnWidth(place), marked))
        names = row_list.moment.titles[:100] if row_list.moment else []
        widest = max(map(self.fontMetrics().horizontalAdvance, ["Cluster 0", *names]))
        needed = min(widest, em(self, 10)) + em(self, 2.6)
        self.grid.setColumnWidth(CLUSTER, max(self.grid.columnWidth(CLUSTER), needed))

    def _mark(self, selection: Selection) -> None:
        """Rows selected elsewhere are only tinted: Qt would need a range for each run of them."""
        self._selected = np.zeros(self._row_list.table.rows if self._row_list else 0, bool)
        self._selected[selection.rows[selection.rows < len(self._selected)]] = True
        if selection is not self._own:
            with QSignalBlocker(self.grid.selectionModel()):
                self.grid.clearSelection()
            if self._may_scroll and (hits := self._selected[self.order]).any():
                self._may_scroll = False
                self.grid.scrollTo(self.grid.cells.index(int(hits.argmax()), 0))

    def _cell(self, line: int, place: int, role: Role) -> Any:
        row_list, display = self._row_list, self._shown.display
        if row_list is None:
            return None
        at, moment = int(self.order[line]), row_list.moment
        stale = 0 < place < row_list.own_from and moment is not self._shown.moment
        match role:
            case Role.DisplayRole:
                return "" if stale else row_list.text(at, place)
            case Role.TextAlignmentRole if row_list.is_numeric(place):
                return RIGHT
            case Role.BackgroundRole if at < len(self._selected) and self._selected[at]:
                return QColor(display.theme.highlight)
            case Role.DecorationRole if place == 0:
                return row_image(row_list.table, at, self.grid.rowHeight(line) - 2)
            case Role.DecorationRole if place == CLUSTER and moment and not stale:
                label = int(row_list.labels[at])
                if label >= 0:
                    return swatch(cluster_marker(label, moment.colors[label], display))
                return swatch(Marker(NOISE_COLOR, CROSS)) if label == NOISE else None
        return None

    def _sort_by(self, place: int, order: Qt.SortOrder) -> None:
        self._sort = place, order is Qt.SortOrder.DescendingOrder
        self.refresh()

    def _select(self) -> None:
        chosen, ranges = np.zeros(len(self.order), bool), self.grid.selectionModel().selection()
        for index in range(ranges.count()):
            chosen[ranges.at(index).top() : ranges.at(index).bottom() + 1] = True
        self._pick(self.order[chosen])

    def _pick(self, rows: Ints) -> None:
        self._selecting = True
        try:
            self.workspace.select(rows)
        finally:
            self._selecting = False
