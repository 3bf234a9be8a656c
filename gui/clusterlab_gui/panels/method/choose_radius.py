"""Help with a radius: the k-distance plot for DBSCAN, and clusters by bandwidth for mean-shift."""

import numpy as np

from clusterlab.algorithms.density.dbscan import core_size, k_distances
from clusterlab.analysis.scores.every_method import clusters_by_bandwidth
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis, Log
from clusterlab.base.wording import number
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
    def __init__(self, workspace: Workspace, name: str, chart: Curve, advice: str) -> None:
        super().__init__(workspace)
        self._name, self.chart = name, chart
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


class ChooseEps(RadiusPage):
    def __init__(self, workspace: Workspace) -> None:
        chart = Curve("k-distance plot", "Share of the points (%)", "")
        advice = "Points under the line are core points. Drag it to where the curve bends upward."
        super().__init__(workspace, "eps", chart, advice)
        self._distances = Derived[Floats](workspace.jobs, "Measuring neighborhoods", self.refresh)
        self.work = [self._distances]
        chart.picked.connect(lambda xy: self.set_radius(max(xy[1], chart.mapping.top / 1000)))

    def present(self, shown: Shown) -> None:
        self.chart.set_theme(shown.display.theme)
        features = shown.features
        if features is None or shown.document.algorithm != "dbscan":
            self.chart.set_message("Add points to see their distances.")
            return
        size = core_size(len(features.rows), shown.document.settings)
        metric = "haversine" if features.geographic else "euclidean"
        distances = self._distances.want(
            (features, size), lambda: k_distances(features.space, size, metric)
        )
        if distances is None:
            self.chart.set_message(str(self._distances.refusal or "Working…"))
            return
        eps = self.radius(shown)
        self.chart.level = (eps, f"eps {number(eps, 3)}") if eps else None
        self.chart.y_axis.set_axis(Axis(f"Radius that holds {size} points"))
        # A few far points would flatten the bend that matters.
        ceiling = max(min(distances[-1], 3 * np.quantile(distances, 0.95)), 1.1 * (eps or 0))
        shares = np.linspace(0, 100, len(distances))
        self.chart.show_curve(np.column_stack([shares, distances]), from_zero=True, ceiling=ceiling)


class ChooseBandwidth(RadiusPage):
    def __init__(self, workspace: Workspace) -> None:
        chart = Curve("Clusters by bandwidth", "", "")
        advice = "A long flat stretch is a count that the data supports. Click to use a bandwidth."
        super().__init__(workspace, "bandwidth", chart, advice)
        chart.x_axis.set_axis(Axis("Bandwidth", log=_LOG))
        chart.y_axis.set_axis(Axis("Clusters", log=_LOG), whole=True)
        self._counts: Derived[tuple[tuple[float, int], ...]]
        self._counts = Derived(workspace.jobs, "Trying bandwidths", self.refresh)
        self.work = [self._counts]
        chart.picked.connect(
            lambda xy: self.set_radius(
                np.exp(np.clip(xy[0], chart.mapping.left, chart.mapping.right))
            )
        )

    def present(self, shown: Shown) -> None:
        self.chart.set_theme(shown.display.theme)
        features = shown.features
        if features is None or shown.document.algorithm != "meanshift":
            self.chart.set_message("Add points to compare bandwidths.")
            return
        others = {k: v for k, v in shown.document.settings.items() if k != "bandwidth"}
        counts = self._counts.stream(
            (features, others), lambda: growing(clusters_by_bandwidth(features, others))
        )
        if not counts:
            self.chart.set_message(str(self._counts.refusal or "Working…"))
            return
        bandwidth = self.radius(shown)
        self.chart.upright = np.log(bandwidth) if bandwidth else None
        self.chart.show_curve(np.log(np.array(counts[::-1])))
