"""The settings of one algorithm."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QTimer, Signal

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC
from clusterlab.results.running import start
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.parameter_fields import (
    RADIUS_RANGE,
    ChoiceField,
    Field,
    RadiusField,
    field_for,
)
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.editing import set_parameter
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import column, holder

BY_HAND = "hand"


class Form(Page):
    """Its `rare` fields are for the owner to place."""

    needs_more = Signal()

    def __init__(self, workspace: Workspace, toolbox: Toolbox, algorithm: Algorithm) -> None:
        super().__init__(workspace)
        self._toolbox, self._algorithm, self._metric = toolbox, algorithm, EUCLIDEAN
        self._estimates = Derived[Settings](workspace.jobs, "", self.refresh)
        made = (field_for(parameter) for parameter in algorithm.parameters)
        self.fields = {field.parameter.name: field for field in made if field is not None}
        for field in self.fields.values():
            field.chosen.connect(partial(self._choose, field))
            field.let_go.connect(workspace.release)
            if field.parameter.default is None:  # until its first estimate arrives
                field.put(None, True)
        usual = [field for field in self.fields.values() if not field.parameter.rare]
        self.rare_names = [own.name for own in algorithm.parameters if own.rare]
        self.rare = holder(column(*(field for field in self.fields.values() if field not in usual)))
        self.setLayout(column(label(algorithm.summary, "muted", wrap=True), *usual))
        self._preview = QTimer(self, singleShot=True, interval=1800)
        self._preview.timeout.connect(lambda: workspace.set_display(radius=None))
        workspace.edited.connect(self.refresh)
        toolbox.changed.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        document = self.workspace.document
        if document.algorithm != self._algorithm.name:
            return
        own = document.settings
        values = self._algorithm.settings(own)
        estimates = self._estimated(shown, own) if None in values.values() else {}
        placing = not self.workspace.live and self._toolbox.current is self._toolbox.centroid
        positions, in_use = self._algorithm.positions, dict(own)
        if positions and (document.placed or placing):
            values[positions.instead_of] = in_use[positions.name] = BY_HAND
        overruled = {n for p in self._algorithm.parameters if p.name in in_use for n in p.overrules}
        for name, field in self.fields.items():
            if isinstance(field, RadiusField) and shown.features is not None:
                field.measure_in(shown.features.radius_unit, _slider_ends(shown.features))
            if isinstance(field, ChoiceField):
                field.options = document.options_of(field.choice)
                if positions and positions.instead_of == name:
                    field.options[BY_HAND] = "By hand"
            if (value := values[name]) is not None or estimates is not None:
                field.put(
                    value if value is not None else (estimates or {}).get(name), name not in own
                )
            field.setEnabled(name not in overruled)
        if document.metric is not self._metric:  # one that came along from another method must show
            self._metric = document.metric
            if self._metric is not EUCLIDEAN and self.fields[METRIC.name].parameter.rare:
                self.needs_more.emit()

    def _estimated(self, shown: Shown, own: Settings) -> Settings | None:
        """None while they are on their way: the old ones stay up until then."""
        features, algorithm = shown.features, self._algorithm
        if shown.document is not self.workspace.document or not shown.settled:
            return None
        if shown.result is not None or features is None:
            return shown.result.parameters if shown.result else {}
        found = self._estimates.want((features, own), lambda: start(features, algorithm, own)[0])
        return found or (None if self._estimates.busy else {})

    def _choose(self, field: Field, value: Any, drag: object) -> None:
        workspace, name, toolbox = self.workspace, field.parameter.name, self._toolbox
        positions = self._algorithm.positions
        if positions and value == BY_HAND:
            workspace.clear_run()
            toolbox.choose(toolbox.centroid)
            name, value = positions.name, None
        elif positions and name == positions.instead_of and toolbox.current is toolbox.centroid:
            toolbox.choose(toolbox.pan)
        if isinstance(field, RadiusField):
            workspace.set_display(radius=value)
            self._preview.start()
        workspace.follow(set_parameter(workspace, name, value), f"Set {field.parameter.name}", drag)
        if drag is None:
            self.refresh()


def _slider_ends(features: Features) -> list[float]:
    """From the embedded points' root mean square spread, in the metric's own distances."""
    stride = max(len(features.rows) // 2000, features.points.size // 100_000) + 1
    try:
        some = features.metric.embed(features.points[::stride])
    except Refusal:  # the run says why
        return list(RADIUS_RANGE)
    lengths = np.linalg.norm(some - some.mean(axis=0), features.metric.power, axis=1)
    spread = np.sqrt(np.square(lengths).mean()) or 1.0
    return [float(end) for end in features.metric.distances(spread * np.array(RADIUS_RANGE))]
