"""Help with a radius: where each point comes in, or how many clusters each radius gives."""

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, RadiusChart, Thresholds
from clusterlab.analysis.scores.run_series import clusters_by_radius
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis, Log
from clusterlab.base.parameters import Radius, without
from clusterlab.base.wording import number
from clusterlab.features.matrix import Features
from clusterlab_gui.charts.curve import Curve
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.editing import set_parameter
from clusterlab_gui.state.jobs import Derived, growing
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import column

_LOG = Log(0.0, 1e-300)


class RadiusPage(Page):
    def __init__(
        self, workspace: Workspace, algorithm: Algorithm, chart: Curve, advice: str
    ) -> None:
        super().__init__(workspace)
        self.algorithm, self.chart = algorithm, chart
        (self._name,) = algorithm.names_of(Radius)
        chart.hint = advice
        chart.let_go.connect(self._let_go)
        self.setLayout(layout := column(chart, label(advice, "muted", wrap=True)))
        layout.setStretchFactor(chart, 1)

    def radius(self, shown: Shown) -> float | None:
        own = self.workspace.document.settings.get(self._name)
        return own or (shown.result.parameters.get(self._name) if shown.result else None)

    def set_radius(self, value: float) -> None:
        radius, workspace = float(f"{value:.3g}"), self.workspace
        workspace.set_display(radius=radius)
        workspace.follow(
            set_parameter(workspace, self._name, radius), f"Set {self._name}", self.chart.gesture
        )
        workspace.seek(None)

    def _let_go(self) -> None:
        self.workspace.release()
        self.workspace.set_display(radius=None)


class ThresholdPage(RadiusPage):
    def __init__(
        self, workspace: Workspace, algorithm: Algorithm, advice: str, thresholds: Thresholds
    ) -> None:
        chart = Curve("k-distance plot", "Share of the points (%)", "")
        super().__init__(workspace, algorithm, chart, advice)
        self._thresholds = thresholds
        self._measured: Features | None = None
        self._distances = Derived[tuple[str, Floats]](workspace.jobs, "Measuring", self.refresh)
        chart.picked.connect(lambda xy: self.set_radius(max(xy[1], chart.mapping.top / 1000)))

    def present(self, shown: Shown) -> None:
        self.chart.set_theme(shown.display.theme)
        features = shown.features
        if features is None or shown.document.method is not self.algorithm:
            self.chart.set_message("Add points to see their distances.")
            return
        settings = shown.document.settings
        found = self._distances.want(
            (features, settings), lambda: self._thresholds(features.space, settings)
        )
        if found is None and self._distances.busy and self._measured is features:
            return  # the curve that is up stays under a hand that drags its line
        if found is None:
            self.chart.set_message(self._distances.why_missing)
            return
        (title, distances), radius, self._measured = found, self.radius(shown), features
        self.chart.level = (radius, f"{self._name} {number(radius)}") if radius else None
        self.chart.set_y(Axis(title))
        # A few far points would flatten the bend that matters.
        ceiling = max(min(distances[-1], 3 * np.quantile(distances, 0.95)), 1.1 * (radius or 0))
        shares = np.linspace(0, 100, len(distances))
        self.chart.show_curve(np.column_stack([shares, distances]), from_zero=True, ceiling=ceiling)


class ClusterCountPage(RadiusPage):
    def __init__(self, workspace: Workspace, algorithm: Algorithm, advice: str) -> None:
        chart = Curve(f"Clusters by {algorithm.names_of(Radius)[0]}", "", "")
        super().__init__(workspace, algorithm, chart, advice)
        chart.set_x(Axis(self._name.capitalize(), log=_LOG))
        chart.set_y(Axis("Clusters", log=_LOG), whole=True)
        self._counts: Derived[tuple[tuple[float, int], ...]]
        self._counts = Derived(workspace.jobs, f"Trying each {self._name}", self.refresh)
        chart.picked.connect(
            lambda xy: self.set_radius(
                np.exp(np.clip(xy[0], chart.mapping.left, chart.mapping.right))
            )
        )

    def present(self, shown: Shown) -> None:
        self.chart.set_theme(shown.display.theme)
        features = shown.features
        if features is None or shown.document.method is not self.algorithm:
            self.chart.set_message(f"Add points to compare each {self._name}.")
            return
        others = without(shown.document.settings, self._name)
        counts = self._counts.stream(
            (features, others),
            lambda: growing(clusters_by_radius(features, self.algorithm, others)),
        )
        if not counts:
            self.chart.set_message(self._counts.why_missing)
            return
        radius = self.radius(shown)
        self.chart.upright = np.log(radius) if radius else None
        self.chart.show_curve(np.log(np.array(counts[::-1])))


def radius_page(workspace: Workspace, algorithm: Algorithm, chart: RadiusChart) -> RadiusPage:
    if chart.thresholds is None:
        return ClusterCountPage(workspace, algorithm, chart.advice)
    return ThresholdPage(workspace, algorithm, chart.advice, chart.thresholds)
