"""Two pinned results side by side, with the points on which they differ."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.analysis.scores.agreement import differing_rows
from clusterlab.base.arrays import UNLABELED
from clusterlab.base.wording import count
from clusterlab.document.pins import Pin
from clusterlab.features.matrix import Features
from clusterlab_gui.panels.results.all_methods import Tile, TilePage, link, scored_moment
from clusterlab_gui.shown import Moment, Selection, Shown, no_rows
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Chooser, Line, button
from clusterlab_gui.widgets.layouts import column, row


@dataclass(frozen=True, eq=False)
class Difference:
    moments: tuple[Moment, ...]
    rows: Selection


class PinTile(Tile):
    def __init__(self, name: str, page: "PinnedPair") -> None:
        super().__init__(name)
        self.chooser = Chooser(name, "Which pinned result to show here.", lambda _: page.refresh())
        self.title.hide()
        self.time.hide()
        self.layout.insertWidget(0, self.chooser)
        self.plot.setToolTip("Click to go back to this result's settings.")
        self.plot.clicked.connect(lambda: page.adopt(self.chooser.value))


class PinnedPair(TilePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._newest: tuple[Pin, ...] = ()
        self._difference = Derived[Difference](workspace.jobs, "Comparing", self.refresh)
        self.sides = PinTile("Left result", self), PinTile("Right result", self)
        link([side.plot for side in self.sides])
        self.finding = Line("heading")
        self.select = button("Select them", "Select these points everywhere.", self._select)
        foot = row(self.finding, self.select, grow=self.finding)
        self.setLayout(column(row(*(side.layout for side in self.sides), spacing=8), foot))
        workspace.pins_changed.connect(self.refresh)

    def named_tiles(self) -> Iterable[tuple[str, Tile]]:
        return ((side.chooser.currentText(), side) for side in self.sides)

    def present(self, shown: Shown) -> None:
        pins, features = self.workspace.pins_of(shown.document), shown.features
        options = {pin: pin.title for pin in pins}
        if pins[-2:] != self._newest:
            self._newest = pins[-2:]
            for side, pin in zip(self.sides, [*self._newest, *self._newest], strict=False):
                side.chooser.offer(options, pin)
        for side in self.sides:
            side.chooser.offer(options, side.chooser.value)
        chosen, found = tuple(side.chooser.value for side in self.sides), None
        if pins and features is not None:
            found = self._difference.want((chosen, features), lambda: _compare(chosen, features))
        hint = (
            self._difference.why_missing
            if pins
            else "Pin a result, change something, and pin again."
        )
        for place, side in enumerate(self.sides):
            moment, rows = (found.moments[place], found.rows) if found else (None, Selection())
            picture = replace(shown, moment=moment, coloring=None, selection=rows)
            side.plot.present(picture, "" if found else hint)
            side.describe(moment.result if moment else None)
        self.select.setEnabled(bool(found and found.rows))
        if found is None or len(pins) < 2:
            self.finding.setText("Pin a second result to see which points differ." if pins else "")
        else:
            differ = count(len(found.rows), "point differs", "points differ")
            self.finding.setText(f"{differ}." if found.rows else "The two agree on every point.")

    def adopt(self, pin: Pin | None) -> None:
        if pin is not None:
            self.workspace.apply(pin.restored_in(self.workspace.document), "Go back to a pin")
            self.workspace.seek(None)

    def _select(self) -> None:
        if self._difference.value is not None:
            self.workspace.select(self._difference.value.rows.rows)


def _compare(pins: tuple[Pin, ...], features: Features) -> Difference:
    left, right = (pin.result() for pin in pins)
    moments = []
    for moment in (scored_moment(left, None), scored_moment(right, left)):
        # The pin may have had other rows than the points that are on show now.
        size = max(features.table.rows, len(moment.result.row_labels))
        by_row = np.full(size, UNLABELED, np.int32)
        by_row[moment.result.features.rows] = moment.labels
        labels = by_row[features.rows]
        moments.append(replace(moment, labels=labels, changed=no_rows(), doubt=None, core=None))
    rows = differing_rows(left, right)
    return Difference(tuple(moments), Selection(rows[rows < features.table.rows]))
