"""Ask which cluster a spot would join, without refitting."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.wording import number, percent
from clusterlab.document.palette import NOISE_COLOR
from clusterlab.results.probe import Probe, probe
from clusterlab.results.result import Result
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.positions import Position, why_not_addable
from clusterlab_gui.canvas.tools.point_tools import add_point
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.plotting.markers import Marker, paint_marker
from clusterlab_gui.plotting.strokes import lines, pen, point, tag, text_box
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import tint

_MOST_LINES = 3


@dataclass(frozen=True, eq=False)
class Probed:
    position: Position
    values: tuple[float, ...]
    """On the two axes, in the user's units."""
    result: Result
    answer: Probe


class ProbeTool(Tool):
    name, icon, key = "Probe", "crosshairs-question", "P"
    hint = "Click a spot to see which cluster a new point there would join, and why."
    tells_rows = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._probed = Derived[Probed](workspace.jobs, "Probing", self._answer)

    @property
    def probed(self) -> Probed | None:
        """The last answer, if it is about the result on show."""
        probed = self._probed.value
        return probed if probed and probed.result is self.workspace.shown.finished else None

    def obstacle(self, shown: Shown) -> str:
        reason = why_not_addable(shown)
        return reason and f"{reason} For whole rows, use Export > Label another file."

    def click(self, position: Position) -> None:
        self.workspace.with_result(lambda result: self._ask(result, position))

    def draw(self, drawing: Drawing, pointer: Position | None) -> None:
        probed, moment, painter = self.probed, drawing.shown.moment, drawing.painter
        if probed is None or moment is None or drawing.shown.layout is None:
            return
        answer, here = probed.answer, drawing.mapping.pixels(probed.position.xy)
        if drawing.frame is not None and drawing.frame.centers is not None and len(answer.values):
            centers = drawing.pixels(probed.result.space_centers)
            for cluster in np.argsort(np.hypot(*(centers - here).T))[:_MOST_LINES]:
                wins = cluster == answer.cluster
                painter.setPen(pen(tint(drawing.theme.ink, 0.9 if wins else 0.4), 2 if wins else 1))
                lines(painter, here[None], centers[cluster])
                value = answer.values[cluster]
                text = percent(value) if answer.measure == "Probability" else number(value, 3)
                box = text_box(painter, text)
                box.moveCenter(point((here + centers[cluster]) / 2))
                tag(painter, box, text, drawing.theme)
        color = moment.colors[answer.cluster] if answer.cluster >= 0 else NOISE_COLOR
        for marker in (Marker(color, "star"), Marker(drawing.theme.ink, "star", hollow=True)):
            paint_marker(painter, marker, point(here), 8 * drawing.magnify)

    def _ask(self, result: Result, position: Position) -> None:
        layout = self.workspace.shown.layout
        if layout is None or layout.features is not result.features:
            return
        values = position.values(layout.axes)
        on_axes = dict(zip((axis.column for axis in layout.axes), values.tolist(), strict=True))
        encoder = result.features.encoder
        if not set(encoder.titles) <= set(on_axes):
            self.workspace.complain("A spot cannot be probed while a category is clustered.")
            return
        spot = encoder.encode(np.array([[on_axes[title] for title in encoder.titles]]))[0]
        titles = moment.titles if (moment := self.workspace.shown.moment) else []
        self._probed.want(
            (result, position),
            lambda: Probed(position, tuple(on_axes.values()), result, probe(result, spot, titles)),
        )

    def _answer(self) -> None:
        if self._probed.busy or (probed := self._probed.value) is None:
            return
        where = ", ".join(number(value, 6) for value in probed.values)
        offer = Offer("Add it and refit", lambda: add_point(self.workspace, probed.position))
        self.workspace.tell(Notice(f"At ({where}): {probed.answer.sentence}", offers=(offer,)))
        self.workspace.changed.emit()
