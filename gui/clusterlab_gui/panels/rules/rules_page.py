"""What goes with what, in all rows or in one segment."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from clusterlab.analysis.baskets.rule_list import TITLES, Rules, cells_of, find_rules, in_words
from clusterlab.analysis.baskets.rule_search import Rule
from clusterlab.base.wording import count, percent
from clusterlab.export import labels
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.rules.rule_form import RuleForm
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Chooser, button, label, more_button
from clusterlab_gui.widgets.figures import copy_from
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import column, row

_LIFT = TITLES.index("Lift")


class RulesPage(Page):
    def __init__(
        self, workspace: Workspace, ask_where: Callable[[Callable[[Destination], object]], object]
    ) -> None:
        super().__init__(workspace)
        self._found = Derived[Rules](workspace.jobs, "Finding rules", self.refresh)
        self._listed: list[Rule] = []
        self._listing: object = None
        self.segment = Chooser(
            "Segment", "All rows, or one cluster of a finished run.", lambda _: self.refresh(), 10
        )
        self.form = RuleForm(workspace)
        self.form.hide()
        self.more = more_button("How the table is read, and the thresholds.", self.form.setVisible)
        self.note, self.reading = label(wrap=True), label(role="muted", wrap=True)
        self.grid = Grid("Rules")
        self.grid.copied_cell = lambda line, place: cells_of(self._listed[line])[place]
        self.grid.selectionModel().selectionChanged.connect(self._read_out)
        header = self.grid.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_LIFT, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self.refresh)
        self.copy = button("Copy", "The selected rules, or all.", partial(copy_from, self.grid))
        self.export = button(
            "Export…", "Write the rules to a file.", partial(ask_where, self._write)
        )
        bar = row(self.segment, self.more, None, self.copy, self.export, grow=self.segment)
        self.setLayout(column(bar, self.form, self.note, self.grid, self.reading, grow=self.grid))
        self.setFocusProxy(self.grid)
        workspace.edited.connect(self.refresh)
        workspace.loaded.connect(partial(self.segment.offer, {}, None))

    def present(self, shown: Shown) -> None:
        found = self._find(shown)
        if not self._found.busy:  # or what was worked out would blink
            self.form.put(self.workspace.document.rules if found is None else found.settings)
        self.note.setText("" if found is None else " ".join(found.notes))
        self.grid.placeholder = self._found.why_missing if found is None else "No rules."
        if self._found.refusal and not self._found.stopped:
            self.more.setChecked(True)  # it is where a refusal is mended
        self._list(found)

    def _find(self, shown: Shown) -> Rules | None:
        document = self.workspace.document
        dataset, settings = document.dataset, document.rules
        moment = shown.moment if shown.finished else None
        if moment is not None or shown.settled:  # the choice outlasts a rerun
            titles = dict(enumerate(moment.titles[: moment.result.clusters] if moment else ()))
            self.segment.offer({None: "All rows", **titles}, self.segment.value)
        segment, result = self.segment.value, self.workspace.result
        if segment is None:
            result = None
        elif result is None:
            self._found.drop()
            return None

        def find() -> Rules:
            members = None if result is None else result.row_labels == segment
            return find_rules(dataset.table(), settings, dataset.removed, members)

        return self._found.want((dataset, settings, segment, result), find)

    def _list(self, found: Rules | None) -> None:
        header = self.grid.horizontalHeader()
        place, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        if (found, place, order) == self._listing:
            return
        self._listing, rules = (found, place, order), [] if found is None else found.rules

        def key(rule: Rule) -> Any:
            value = cells_of(rule)[place] if place < 2 else rule[place]
            return value.lower() if isinstance(value, str) else value

        self._listed = sorted(rules, key=key, reverse=order is Qt.SortOrder.DescendingOrder)
        self.grid.clearSelection()
        self.grid.fill(len(rules), TITLES, self._cell)
        self.grid.fit_columns()
        for text in (0, 1):
            self.grid.stretch(text)
        for control in (self.copy, self.export):
            control.setEnabled(bool(rules))
        self._read_out()

    def _cell(self, line: int, place: int, role: Role) -> Any:
        if role is Role.DisplayRole:
            return in_words(self._listed[line])[place]
        if role is Role.ToolTipRole:
            return _sentence(self._listed[line])
        return RIGHT if role is Role.TextAlignmentRole and place >= 2 else None

    def _read_out(self) -> None:
        """The selected rule, or else the first, says what the columns mean."""
        lines = self.grid.selected_lines or [0]
        self.reading.setText(_sentence(self._listed[lines[0]]) if self._listed else "")

    def _write(self, to: Destination) -> None:
        workspace, source = self.workspace, self.workspace.document.dataset.source
        if self._found.value is None:
            workspace.complain(
                "The rules changed before they could be exported. Export them again."
            )
            return
        found = replace(self._found.value, rules=self._listed)

        def write() -> str:
            labels.write(found.to_frame(), to.path, replace(source, columns=()))
            return f"Exported {count(len(found), 'rule')} to {to.path}"

        workspace.write("Exporting", to, write, workspace.remarked.emit)


def _sentence(rule: Rule) -> str:
    return (
        f"Of the baskets with {' and '.join(rule.given)}, {percent(rule.confidence, 1)} also have "
        f"{rule.then} (confidence). That is {rule.lift:.2f} times as often as in all baskets "
        f"(lift). {percent(rule.support, 1)} of the baskets have them together (support)."
    )
