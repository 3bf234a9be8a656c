"""Ask which cluster a spot would join, without refitting."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from clusterlab.analysis.layouts import view_positions as spots
from clusterlab.analysis.layouts.projections import Layout, ViewKind
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import number, percent
from clusterlab.document.palette import NOISE_COLOR
from clusterlab.results.probe import Probe, probe
from clusterlab.results.result import Result
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.layer_order import centers_on_top
from clusterlab_gui.canvas.positions import Position, values_at, why_not_addable
from clusterlab_gui.canvas.probe_dialog import ProbeDialog
from clusterlab_gui.canvas.tools.point_tools import add_point
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.plotting.markers import Marker, paint_marker
from clusterlab_gui.plotting.strokes import lines, pen, point
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import tint

_MOST_LINES = 3
_STAR = 8.0


@dataclass(frozen=True, eq=False)
class MadeUpRow:
    layout: Layout
    """The view that it was made in."""
    xy: Floats
    values: Floats
    """(2,) on that view's axes, in the user's units."""
    position: Floats
    """(width,) every clustered value."""
    lead: str = ""
    note: str = ""
    """What is said before the answer, and after it."""

    def changed_to(self, position: Floats) -> "MadeUpRow":
        xy = spots.spot_of(self.layout, position)
        if self.layout.kind is ViewKind.PCA:  # whole answers lie a little off the click
            xy += self.xy - spots.spot_of(self.layout, self.position)
        xy = np.where(np.isnan(xy), self.xy, xy)
        moved = [float(f"{value:.12g}") for value in values_at(xy[None], self.layout.axes, None)[0]]
        values = np.where(xy == self.xy, self.values, moved)
        return MadeUpRow(self.layout, xy, values, position, "With your values: ")

    def xy_in(self, layout: Layout) -> Floats:
        """With NaN if that view has no place for it."""
        return self.xy if layout is self.layout else spots.spot_of(layout, self.position)


@dataclass(frozen=True, eq=False)
class Probed:
    row: MadeUpRow
    result: Result
    answer: Probe

    @property
    def values(self) -> tuple[float, ...]:
        """On the two axes, in the user's units."""
        return tuple(self.row.values.tolist())


class ProbeTool(Tool):
    name, icon, key = "Probe", "crosshairs-question", "P"
    hint = "Click a spot to see which cluster a new point there would join, and why."
    tells_rows = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.dialog_parent: QWidget | None = None
        self._asked = Derived[Probed](workspace.jobs, "Probing", self._answer)
        self._last: Probed | None = None
        self._dialog: ProbeDialog | None = None

    @property
    def probed(self) -> Probed | None:
        """The last answer, if it is about the result on show."""
        probed = self._last
        return probed if probed and probed.result is self.workspace.shown.finished else None

    def click(self, position: Position) -> None:
        def ask(result: Result) -> None:
            layout = self.workspace.shown.layout
            if layout is not None and layout.features is result.features:
                self._ask(result, lambda: _row_at(layout, position))

        self.workspace.with_result(ask)

    def draw(self, drawing: Drawing, pointer: Position | None) -> None:
        probed, moment, layout = self.probed, drawing.shown.moment, drawing.shown.layout
        if probed is None or moment is None or layout is None:
            return
        answer, here = probed.answer, drawing.mapping.pixels(probed.row.xy_in(layout))
        if not np.isfinite(here).all():
            return
        if drawing.frame is not None and drawing.frame.centers is not None:
            _draw_lines(drawing, here, drawing.pixels(probed.result.space_centers), answer)
        color = moment.colors[answer.cluster] if answer.cluster >= 0 else NOISE_COLOR
        for marker in (
            Marker(drawing.theme.paper, "star", size=1.4),  # or it is lost on a disc of its color
            Marker(color, "star"),
            Marker(drawing.theme.ink, "star", hollow=True),
        ):
            paint_marker(drawing.painter, marker, point(here), _STAR * drawing.magnify)
        drawing.keep_clear(here)

    def _ask(self, result: Result, make_row: Callable[[], MadeUpRow]) -> None:
        titles = moment.titles if (moment := self.workspace.shown.moment) else []

        def work() -> Probed:
            row = make_row()
            spot = result.features.encoder.encode(row.position[None])[0]
            return Probed(row, result, probe(result, spot, titles))

        self._asked.want(make_row, work)

    def _answer(self) -> None:
        if self._asked.busy:
            return
        if (probed := self._asked.value) is None:
            if self._asked.refusal is not None:
                self.workspace.report_failure("Probing", self._asked.refusal)
            return
        self._last, workspace, row = probed, self.workspace, probed.row
        tip = "See every clustered value of this point, and try others."
        offers = [Offer("Change values…", lambda: self._change_values(probed), tip)]
        if not (spots.hides_values(row.layout) or why_not_addable(workspace.shown)):
            axes = row.layout.axes
            offers.append(Offer("Add it and refit", lambda: add_point(workspace, axes, row.values)))
        workspace.tell(Notice(row.lead + probed.answer.sentence + row.note, offers=tuple(offers)))
        if self._dialog is not None:
            self._dialog.answer.setText(probed.answer.sentence)
        workspace.changed.emit()

    def _change_values(self, probed: Probed) -> None:
        def change(position: Floats) -> None:
            self._ask(probed.result, lambda: probed.row.changed_to(position))

        def forget() -> None:
            self._dialog = None

        features, position = probed.result.features, probed.row.position
        self._dialog = ProbeDialog(self.dialog_parent, features, position, change)
        self._dialog.finished.connect(forget)
        self._answer()  # taking the offer closed the notice
        self._dialog.open()


def _row_at(layout: Layout, click: Position) -> MadeUpRow:
    values, features = click.values(layout.axes), layout.features
    nearest = spots.nearest_point(layout, click.xy, click.mapping.scale)
    position = spots.row_at(layout, spots.position_of(features, nearest), click.xy, values)
    pairs = zip(layout.axes, values, strict=True)
    where = ", ".join(axis.text(value, 6) for axis, value in pairs)
    lead = f"At ({where}): " if layout.kind is ViewKind.COLUMNS else ""
    note = f" Hidden values are from the nearest row ({features.point_title(nearest)})."
    return MadeUpRow(layout, click.xy, values, position, lead, note * spots.hides_values(layout))


def _draw_lines(drawing: Drawing, here: Floats, centers: Floats, answer: Probe) -> None:
    """To the best clusters, which in a view that hides columns may not look the nearest."""
    are_chances = answer.are_chances
    for cluster in np.argsort(-answer.values if are_chances else answer.values)[:_MOST_LINES]:
        wins, value = cluster == answer.cluster, answer.values[cluster]
        drawing.painter.setPen(pen(tint(drawing.theme.ink, 0.9 if wins else 0.4), 2 if wins else 1))
        lines(drawing.painter, here[None], centers[cluster])
        text = percent(value) if are_chances else number(value, 3)
        drawing.tags.add((here + centers[cluster]) / 2, text)
    centers_on_top(drawing)
